//! The highlighter's thread.

use std::collections::{HashSet, VecDeque};

use std::sync::{Arc, LazyLock, mpsc};
use std::time::{Duration, Instant};

use indexmap::IndexMap;
use parking_lot::Mutex;

use super::painter::Painter;
use super::parser::{GRAMMARS, Parser, grammar};
use super::roles::Roles;
use super::task::{Coloured, Revision, Task};
use crate::explorer::paint::{Runs, Snippet};

/// Documents whose checkpoints are kept.
const PAINTERS: usize = 8;
/// A step that takes this long is taken never to return.
const STUCK: Duration = Duration::from_secs(5);

type Sink = Box<dyn Fn(Coloured) + Send + Sync>;
/// When the worker's step began, and in which language.
type Busy = Arc<Mutex<Option<(Instant, Arc<str>)>>>;

pub struct Highlighter {
    jobs: mpsc::Sender<(Vec<Task>, Sink)>,
    busy: Busy,
    hopeless: HashSet<Arc<str>>,
}

impl Highlighter {
    /// Loads the grammars at once.
    pub fn start() -> Self {
        Self::spawn(HashSet::new())
    }

    fn spawn(hopeless: HashSet<Arc<str>>) -> Self {
        let ((jobs, inbox), busy) = (mpsc::channel(), Busy::default());
        let (shared, skipped) = (busy.clone(), hopeless.clone());
        std::thread::spawn(move || Worker::new(shared, skipped).serve(&inbox));
        Self { jobs, busy, hopeless }
    }

    /// Replaces whatever is still to do with `tasks`, most urgent first.
    pub fn submit(&mut self, tasks: Vec<Task>, sink: Sink) {
        let stuck = self.busy.lock().clone().filter(|(since, _)| since.elapsed() > STUCK);
        if let Some((_, language)) = stuck {
            // A thread cannot be stopped, but other files can have a new one.
            self.hopeless.insert(language);
            *self = Self::spawn(std::mem::take(&mut self.hopeless));
        }
        self.jobs.send((tasks, sink)).ok();
    }
}

pub struct Worker {
    roles: Roles,
    /// The most recently used comes last.
    painters: IndexMap<Revision, (Arc<str>, Painter)>,
    busy: Busy,
    hopeless: HashSet<Arc<str>>,
}

impl Worker {
    pub fn new(busy: Busy, hopeless: HashSet<Arc<str>>) -> Self {
        LazyLock::force(&GRAMMARS);
        Self { roles: Roles::new(), painters: IndexMap::new(), busy, hopeless }
    }

    fn serve(mut self, inbox: &mpsc::Receiver<(Vec<Task>, Sink)>) {
        let (mut tasks, mut sink): (_, Sink) = (VecDeque::new(), Box::new(drop));
        loop {
            *self.busy.lock() = None;
            let correcting = self.painters.last().is_some_and(|(_, (_, painter))| painter.has_guesses());
            let awaited = (tasks.is_empty() && !correcting).then(|| inbox.recv());
            let Ok(awaited) = awaited.transpose() else { return };
            if let Some((latest, its_sink)) = inbox.try_iter().last().or(awaited) {
                (tasks, sink) = (latest.into(), its_sink);
            }
            if let Some(coloured) = tasks.pop_front().map(|task| self.run(task)).or_else(|| self.correct()) {
                sink(coloured);
            }
        }
    }

    fn begin(&self, language: &Arc<str>) -> Option<&'static syntect::parsing::SyntaxReference> {
        *self.busy.lock() = Some((Instant::now(), language.clone()));
        grammar(language).filter(|_| !self.hopeless.contains(language))
    }

    pub fn run(&mut self, task: Task) -> Coloured {
        match task {
            Task::Lines { revision, language, text, lines } => {
                let Some(grammar) = self.begin(&language) else {
                    return Coloured::Lines { revision, first: lines.start, lines: vec![Runs::default(); lines.len()] };
                };
                let known = self.painters.shift_remove(&revision);
                let (language, mut painter) = known.unwrap_or_else(|| (language, Painter::new(text, grammar)));
                let coloured =
                    Coloured::Lines { revision, first: lines.start, lines: painter.paint(lines, &mut self.roles) };
                self.painters.insert(revision, (language, painter));
                self.painters.drain(..self.painters.len().saturating_sub(PAINTERS));
                coloured
            }
            Task::Snippets(snippets) => {
                let colour = |snippet: Snippet| {
                    let lines = self.begin(&snippet.language).map(|grammar| {
                        let mut parser = Parser::new(grammar, 0);
                        snippet.text.lines().map(|line| parser.advance(line, &mut self.roles)).collect()
                    });
                    (snippet, lines.unwrap_or_default())
                };
                Coloured::Snippets(snippets.into_iter().map(colour).collect())
            }
        }
    }

    fn correct(&mut self) -> Option<Coloured> {
        let (&revision, (language, painter)) = self.painters.last_mut()?;
        *self.busy.lock() = Some((Instant::now(), language.clone()));
        let (first, lines) = painter.correct(&mut self.roles)?;
        Some(Coloured::Lines { revision, first, lines })
    }
}
