//! Keeping a document open through a series of questions about it.

use tokio::sync::watch;

/// While any is alive, each process of the provider keeps its one document open between queries.
#[must_use = "it holds only until it is dropped"]
pub struct Hold(watch::Sender<usize>);

impl Hold {
    pub(super) fn new(count: &watch::Sender<usize>) -> Self {
        count.send_modify(|count| *count += 1);
        Self(count.clone())
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        self.0.send_modify(|count| *count -= 1);
    }
}
