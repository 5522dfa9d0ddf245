//! Work that runs beside the loop. Its owner holds a [`Job`], takes its results when it settles, and cancels it by
//! dropping it. A late result therefore has nowhere to arrive.

use std::sync::Arc;

use parking_lot::Mutex;
use symwalk::seam::{Cancel, StopOnDrop};
use tokio::sync::{Notify, mpsc};

use super::world::World;

pub struct Job<T> {
    inbox: mpsc::UnboundedReceiver<T>,
    _stop: StopOnDrop,
}

impl<T> Job<T> {
    /// The next result, if one has arrived.
    pub fn take(&mut self) -> Option<T> {
        self.inbox.try_recv().ok()
    }

    /// Takes the one result of an optional job, and then forgets the job.
    pub fn finish(job: &mut Option<Self>) -> Option<T> {
        job.as_mut()?.take().inspect(|_| *job = None)
    }
}

/// Where a job's results go. Each one wakes the loop.
pub struct Outlet<T> {
    sender: mpsc::UnboundedSender<T>,
    wake: Arc<Notify>,
}

impl<T> Clone for Outlet<T> {
    fn clone(&self) -> Self {
        Self { sender: self.sender.clone(), wake: self.wake.clone() }
    }
}

impl<T> Outlet<T> {
    pub fn send(&self, result: T) {
        if self.sender.send(result).is_ok() {
            self.wake.notify_one();
        }
    }
}

/// What a running job has to work with.
pub struct Work<T> {
    pub world: Arc<dyn World>,
    /// Fires when the job is dropped.
    pub cancel: Cancel,
    pub outlet: Outlet<T>,
}

#[derive(Clone)]
pub struct Jobs {
    world: Arc<dyn World>,
    wake: Arc<Notify>,
    /// The loop chooses when these start, so that none competes with the first frame.
    queued: Arc<Mutex<Vec<Start>>>,
}

type Start = Box<dyn FnOnce() + Send>;

impl Jobs {
    pub fn new(world: Arc<dyn World>) -> Self {
        Self { world, wake: Arc::default(), queued: Arc::default() }
    }

    pub fn world(&self) -> &Arc<dyn World> {
        &self.world
    }

    /// A job that nothing runs yet: the caller sends its results.
    pub fn channel<T>(&self) -> (Job<T>, Work<T>) {
        let ((sender, inbox), stop) = (mpsc::unbounded_channel(), Cancel::default().stop_on_drop());
        let work = Work {
            world: self.world.clone(),
            cancel: stop.clone(),
            outlet: Outlet { sender, wake: self.wake.clone() },
        };
        (Job { inbox, _stop: stop }, work)
    }

    pub fn spawn<T: Send + 'static, F: Future<Output = ()> + Send + 'static>(
        &self,
        run: impl FnOnce(Work<T>) -> F,
    ) -> Job<T> {
        let (job, work) = self.channel();
        let future = run(work);
        self.queued.lock().push(Box::new(|| drop(tokio::spawn(future))));
        job
    }

    pub fn blocking<T: Send + 'static>(&self, run: impl FnOnce(Work<T>) + Send + 'static) -> Job<T> {
        let (job, work) = self.channel();
        self.queued.lock().push(Box::new(|| drop(tokio::task::spawn_blocking(|| run(work)))));
        job
    }

    /// A blocking job with one result.
    pub fn compute<T: Send + 'static>(&self, run: impl FnOnce(&dyn World) -> T + Send + 'static) -> Job<T> {
        self.blocking(|work| work.outlet.send(run(&*work.world)))
    }

    /// Needs a runtime.
    pub fn start_queued(&self) {
        let queued = std::mem::take(&mut *self.queued.lock());
        queued.into_iter().for_each(|start| start());
    }

    /// Waits until some job has a result.
    pub async fn woken(&self) {
        self.wake.notified().await;
    }
}
