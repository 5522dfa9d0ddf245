//! The source lines that an agent has read so far. A DSH log has no other record of its files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::events::SourceLine;
use crate::log::context;
use crate::log::excerpt::{self, Lines, LogExcerpt};
use crate::log::{Action, Step};
use crate::seam::Position;
use crate::text::Text;

/// Past this, all is forgotten: an agent asks about what it read lately.
const MAX_LINES: usize = 100_000;

#[derive(Default)]
pub struct Seen {
    files: HashMap<PathBuf, Lines>,
    lines: usize,
}

impl Seen {
    pub fn add(&mut self, root: Option<&Path>, path: &Path, lines: Vec<SourceLine>) {
        if self.lines > MAX_LINES {
            *self = Self::default();
        }
        if lines.is_empty() {
            return;
        }
        let file = self.files.entry(key(root, path)).or_default();
        self.lines -= file.len();
        // One line that has changed outdates all the others.
        if lines.iter().any(|line| file.get(&line.number).is_some_and(|old| **old != *excerpt::cut(&line.text))) {
            file.clear();
        }
        for line in lines {
            file.entry(line.number).or_insert_with(|| Arc::from(excerpt::cut(&line.text)));
        }
        self.lines += file.len();
    }

    pub fn forget(&mut self, root: Option<&Path>, path: &Path) {
        self.lines -= self.files.remove(&key(root, path)).map_or(0, |file| file.len());
    }

    /// Gives a step the lines around its places. Lines that it has already stay as they are.
    pub fn quote(&self, step: &mut Step) {
        for (rank, (path, spans)) in context::wanted(step).into_iter().enumerate() {
            let Some(file) = self.files.get(&key(step.root.as_deref(), &path)) else { continue };
            if let (0, Action::Lsp(call), None) = (rank, &step.action, &step.symbol) {
                let in_line = Position::new(0, call.character.get() - 1);
                step.symbol =
                    file.get(&call.line).and_then(|line| Text::new(&**line).name_under(in_line).map(str::to_owned));
            }
            let lines = spans.into_iter().flat_map(|span| file.range(span));
            let mut lines: Lines = lines.map(|(number, line)| (*number, line.clone())).collect();
            match step.excerpts.iter_mut().find(|excerpt| excerpt.path == path) {
                Some(known) if known.lines.iter().all(|(number, line)| file.get(number) == Some(line)) => {
                    known.lines.append(&mut lines);
                }
                None if !lines.is_empty() => step.excerpts.push(LogExcerpt { path, sha256: None, lines }),
                Some(_) | None => {}
            }
        }
    }
}

fn key(root: Option<&Path>, path: &Path) -> PathBuf {
    root.unwrap_or(Path::new("/")).join(path)
}
