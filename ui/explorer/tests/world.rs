//! A world for tests: files in memory, and questions that wait for the test to answer them.

use std::any::Any;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use async_trait::async_trait;
use parking_lot::{Mutex, RwLock};
use symwalk::host::{Asking, Interim, Mode};
use symwalk::navigate::Asker;
use symwalk::seam::{Answer, Cancel, Code, Error, ProviderId};
use symwalk::syntax::Syntax;
use symwalk::text::{ReadError, Text};
use symwalk::tool::{Call, Cursor};
use symwalk::workspace::Reach;
use tokio::sync::mpsc;

use crate::explorer::highlight::{Coloured, Task, Worker};
use crate::explorer::saved::TrailFolder;
use crate::explorer::work::{Mending, News, World};

/// Under `tests`, which must not make every file a test.
pub const ROOT: &str = "/work/tests/shop";

#[derive(Clone)]
pub struct Asked {
    pub call: Call,
    pub is_by_name: bool,
    pub cancel: Cancel,
    pub replies: mpsc::UnboundedSender<Said>,
}

pub enum Said {
    Interim(Interim),
    Outcome(Result<Answer, Error>),
}

pub struct Fake {
    /// Reading waits while a test holds it for writing.
    pub files: RwLock<BTreeMap<PathBuf, String>>,
    pub asked: Mutex<Vec<Asked>>,
    pub exported: Mutex<Vec<(PathBuf, String)>>,
    pub mended: Mutex<Vec<Mending>>,
    pub tell: OnceLock<Box<dyn Fn(News) + Send + Sync>>,
    syntax: Arc<Syntax>,
}

impl Fake {
    pub fn new(files: &[(&str, &str)]) -> Arc<Self> {
        let files =
            RwLock::new(files.iter().map(|(name, text)| (Path::new(ROOT).join(name), text.to_string())).collect());
        let (asked, exported, mended, tell) = Default::default();

        Arc::new(Self { files, asked, exported, mended, tell, syntax: Syntax::new(Reach::Root) })
    }
}

#[async_trait]
impl Asker for Fake {
    fn root(&self) -> &Path {
        Path::new(ROOT)
    }

    fn syntax(&self) -> &Arc<Syntax> {
        &self.syntax
    }

    fn hold(&self) -> Box<dyn Any + Send + Sync> {
        Box::new(())
    }

    async fn ask(&self, call: &Call, asking: Asking<'_>) -> Result<Answer, Error> {
        let (replies, mut said) = mpsc::unbounded_channel();
        if !matches!(asking.mode, Mode::Raw) {
            let is_by_name = matches!(asking.mode, Mode::ByName);
            self.asked.lock().push(Asked { call: call.clone(), is_by_name, cancel: asking.cancel, replies });
        } else {
            drop(replies);
        }
        loop {
            match said.recv().await {
                Some(Said::Interim(interim)) => asking.listener.unwrap()(interim),
                Some(Said::Outcome(outcome)) => return outcome,
                None => return Err(Error::new(Code::Cancelled, "nobody answers")),
            }
        }
    }
}

#[async_trait]
impl World for Fake {
    fn listen(&self, tell: Box<dyn Fn(News) + Send + Sync>) {
        self.tell.get_or_init(|| tell);
    }

    fn mend(&self, mending: Mending) {
        self.mended.lock().push(mending);
    }

    fn colour(&self, tasks: Vec<Task>, deliver: Box<dyn Fn(Coloured) + Send + Sync>) {
        let mut worker = Worker::new(Default::default(), Default::default());
        tasks.into_iter().for_each(|task| deliver(worker.run(task)));
    }

    fn trails(&self) -> Option<&TrailFolder> {
        None
    }

    fn is_source(&self, file: &Path) -> bool {
        file.extension().is_some_and(|it| it == "py")
    }

    fn read(&self, file: &Path) -> Result<Text, ReadError> {
        self.files.read().get(file).map(Text::new).ok_or(ReadError::Missing)
    }

    fn follow(&self, _: &Path) {}

    fn resolve(&self, typed: &Path) -> Result<PathBuf, ReadError> {
        Some(self.root().join(typed)).filter(|file| self.files.read().contains_key(file)).ok_or(ReadError::Missing)
    }

    fn files(&self, visit: &(dyn Fn(PathBuf) -> bool + Sync)) {
        self.files.read().keys().cloned().all(visit);
    }

    fn export(&self, file: &Path, text: &str, overwrite: bool) -> io::Result<()> {
        let mut exported = self.exported.lock();
        if !overwrite && exported.iter().any(|(earlier, _)| earlier == file) {
            return Err(io::ErrorKind::AlreadyExists.into());
        }
        exported.push((file.into(), text.into()));
        Ok(())
    }

    async fn check(&self, id: &ProviderId, place: Option<(PathBuf, Cursor)>) -> String {
        format!("checked {id} at {:?}", place.map(|(_, cursor)| cursor.to_string()))
    }
}
