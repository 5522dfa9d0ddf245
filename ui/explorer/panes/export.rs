//! Writing a list or a trail to a file, and asking before one is replaced.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use crate::explorer::context::{Context, spelt};
use crate::explorer::paint::{Line, Role, glyph, span};
use crate::explorer::work::{Job, World};

type MakeText = dyn Fn(&dyn World) -> String + Send + Sync;

pub struct Export {
    file: PathBuf,
    /// What is written, in a few words.
    what: String,
    text: Arc<MakeText>,
    /// `None` while the user is being asked.
    job: Option<Job<io::Result<()>>>,
}

impl Export {
    pub fn start(
        file: PathBuf,
        what: String,
        text: impl Fn(&dyn World) -> String + Send + Sync + 'static,
        cx: &Context,
    ) -> Self {
        Self { file, what, text: Arc::new(text), job: None }.write(false, cx)
    }

    fn write(self, overwrite: bool, cx: &Context) -> Self {
        let (file, text) = (self.file.clone(), self.text.clone());
        Self { job: Some(cx.jobs.compute(move |world| world.export(&file, &text(world), overwrite))), ..self }
    }

    pub fn is_asking(&self) -> bool {
        self.job.is_none()
    }

    pub fn question(&self, cells: u16) -> Line {
        let name = glyph::keep_end(&self.file.display().to_string(), usize::from(cells).saturating_sub(38));
        [vec![span(format!("{name} exists.  "), Role::Warning)], spelt([("y", "overwrite"), ("n", "keep it")])].concat()
    }

    /// Gives itself back if it goes on.
    pub fn answer(self, is_yes: bool, cx: &mut Context) -> Option<Self> {
        if !is_yes {
            cx.notify(Role::Dim, "Nothing was written.");
        }
        is_yes.then(|| self.write(true, cx))
    }

    /// Gives itself back until it is done.
    pub fn settle(mut self, cx: &mut Context) -> Option<Self> {
        match Job::finish(&mut self.job) {
            None => return Some(self),
            Some(Err(error)) if error.kind() == io::ErrorKind::AlreadyExists => return Some(self),
            Some(Err(error)) => cx.notify(Role::Error, format!("Cannot write {}: {error}.", self.file.display())),
            Some(Ok(())) => {
                cx.notify(Role::Good, format!("Wrote {} to {}.", self.what, self.file.display()));
            }
        }
        None
    }
}
