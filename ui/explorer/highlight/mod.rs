//! Colour, on a thread of its own: text is drawn first and never waits for it.

mod painter;
mod parser;
mod roles;

use std::collections::{HashSet, VecDeque};
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, LazyLock, mpsc};
use std::time::{Duration, Instant};

use indexmap::IndexMap;
use parking_lot::Mutex;
use symwalk::text::Text;

use self::painter::Painter;
use self::parser::{GRAMMARS, Parser, grammar};
use self::roles::Roles;
use super::theme::Role;

/// Documents whose checkpoints are kept.
const PAINTERS: usize = 8;
/// A step that takes this long is taken never to return.
const STUCK: Duration = Duration::from_secs(5);

/// A line's bytes up to `end` that earlier runs do not cover.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Run {
    pub end: usize,
    pub role: Role,
}

pub type Runs = Box<[Run]>;

pub fn role_at(runs: &[Run], byte: usize) -> Role {
    runs.iter().find(|run| byte < run.end).map_or(Role::Text, |run| run.role)
}

/// One reading of one file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Revision(pub u64);

/// Code that stands alone: a row of a list, or a block of a hover.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Snippet {
    /// A file name or a language.
    pub language: Arc<str>,
    pub text: Arc<str>,
}

pub fn language_of(path: &Path) -> Arc<str> {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

#[derive(Debug, Clone)]
pub enum Task {
    Lines { revision: Revision, language: Arc<str>, text: Arc<Text>, lines: Range<u32> },
    Snippets(Vec<Snippet>),
}

impl Task {
    /// Whether doing this also does `other`.
    pub fn covers(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Lines { revision, lines, .. }, Self::Lines { revision: others, lines: part, .. }) => {
                revision == others && lines.start <= part.start && part.end <= lines.end
            }
            (Self::Snippets(all), Self::Snippets(some)) => some.iter().all(|snippet| all.contains(snippet)),
            (Self::Lines { .. } | Self::Snippets(_), _) => false,
        }
    }
}

/// Text with no grammar comes back with no runs, so that it is not asked for again.
#[derive(Debug)]
pub enum Coloured {
    Lines { revision: Revision, first: u32, lines: Vec<Runs> },
    Snippets(Vec<(Snippet, Vec<Runs>)>),
}

type Sink = Arc<dyn Fn(Coloured) + Send + Sync>;
/// When the worker's step began, and in which language.
type Busy = Arc<Mutex<Option<(Instant, Arc<str>)>>>;

pub struct Highlighter {
    jobs: mpsc::Sender<Vec<Task>>,
    sink: Sink,
    busy: Busy,
    hopeless: HashSet<Arc<str>>,
}

impl Highlighter {
    pub fn start(sink: impl Fn(Coloured) + Send + Sync + 'static) -> Self {
        Self::spawn(Arc::new(sink), HashSet::new())
    }

    fn spawn(sink: Sink, hopeless: HashSet<Arc<str>>) -> Self {
        let (jobs, inbox) = mpsc::channel();
        let (busy, out, skipped) = (Busy::default(), sink.clone(), hopeless.clone());
        let shared = busy.clone();
        std::thread::spawn(move || Worker::new(shared, skipped).serve(&inbox, &*out));
        Self { jobs, sink, busy, hopeless }
    }

    /// Replaces whatever is still to do with `tasks`, most urgent first.
    pub fn submit(&mut self, tasks: Vec<Task>) {
        let stuck = self.busy.lock().clone().filter(|(since, _)| since.elapsed() > STUCK);
        if let Some((_, language)) = stuck {
            // A thread cannot be stopped, but other files can have a new one.
            self.hopeless.insert(language);
            *self = Self::spawn(self.sink.clone(), std::mem::take(&mut self.hopeless));
        }
        self.jobs.send(tasks).ok();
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

    fn serve(mut self, inbox: &mpsc::Receiver<Vec<Task>>, sink: &dyn Fn(Coloured)) {
        let mut tasks = VecDeque::new();
        loop {
            *self.busy.lock() = None;
            let correcting = self.painters.last().is_some_and(|(_, (_, painter))| painter.has_guesses());
            if tasks.is_empty() && !correcting {
                let Ok(next) = inbox.recv() else { return };
                tasks = next.into();
            }
            tasks = inbox.try_iter().last().map_or(tasks, VecDeque::from);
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
