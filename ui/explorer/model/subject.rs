//! The symbol last asked about, and its four answers.

use std::ops::{Index, IndexMut};
use std::path::Path;
use std::time::Instant;

use symwalk::seam::{Answer, Error, Operation, QueryResult};
use symwalk::text::{self, Text};
use symwalk::tool::Call;

use super::{Document, Found, HitList, HoverText, Origin, Spot, Target, motion};
use crate::explorer::event::Ticket;
use crate::explorer::highlight::language_of;
use crate::explorer::rich::Line;

pub type SubjectId = Ticket;

#[derive(Default)]
pub enum Status {
    #[default]
    Unasked,
    Waiting {
        since: Instant,
    },
    /// The server's answer is on show, and this many other occurrences are still to be checked.
    Checking {
        left: usize,
    },
    Cancelled,
    Failed(Error),
    Answered(Answer),
}

/// One result pane's contents.
#[derive(Default)]
pub struct Slot {
    pub status: Status,
    pub ticket: Option<Ticket>,
    pub list: HitList,
    pub hover: Option<(Origin, HoverText)>,
    /// Files have changed since it was asked.
    pub stale: bool,
    /// What stands above the answer, or in its place, wrapped to the pane.
    pub message: Vec<Line>,
    /// The first line shown, when the pane holds text and not a list.
    pub top: usize,
}

impl Slot {
    pub fn is_waiting(&self) -> bool {
        matches!(self.status, Status::Waiting { .. } | Status::Checking { .. })
    }

    pub fn has_failed(&self) -> bool {
        matches!(self.status, Status::Failed(_))
    }

    pub fn answer(&self) -> Option<&Answer> {
        if let Status::Answered(answer) = &self.status { Some(answer) } else { None }
    }

    /// Whether what the pane lists was matched by name.
    pub fn is_by_name(&self) -> bool {
        self.answer().is_some_and(|answer| answer.provider.is_builtin())
            || self.list.stands_in()
            || matches!(self.hover, Some((Origin::ByName, _)))
    }

    pub fn has_list(&self) -> bool {
        !self.list.groups.is_empty()
    }

    /// The message and then the hover.
    pub fn text(&self) -> impl Iterator<Item = &Line> {
        self.message.iter().chain(self.hover.iter().flat_map(|(_, hover)| &hover.lines))
    }

    pub fn rows(&self) -> usize {
        self.text().count() + self.list.counts.rows
    }
}

pub struct Subject {
    pub place: Target,
    /// `None` off an identifier.
    pub name: Option<String>,
    /// The name is a word of a comment or a string.
    pub in_prose: bool,
    /// The line as it was, to find the place again after an edit.
    line: String,
    slots: [Slot; Operation::ALL.len()],
}

impl Subject {
    pub fn new(place: Target, document: &Document) -> Self {
        let text = &document.text;
        let (line, spot) = (text.line(place.at.line), Spot::of(text, place.at));
        let name = text::identifier_at(line, spot.byte).map(|word| line[word].to_owned());
        Self {
            place,
            name,
            in_prose: document.is_prose(spot.line, spot.byte),
            line: line.into(),
            slots: Default::default(),
        }
    }

    pub fn title(&self) -> String {
        self.name.clone().unwrap_or_else(|| symwalk::tool::Cursor::from(self.place.at).to_string())
    }

    /// Whether a cursor is on this very occurrence of the name.
    pub fn is_at(&self, place: &Target, text: &Text) -> bool {
        let line = text.line(place.at.line);
        let word = |at| text::identifier_at(line, Spot::of(text, at).byte);
        (&place.path, place.at.line, line) == (&self.place.path, self.place.at.line, &self.line)
            && (place.at == self.place.at || (self.name.is_some() && word(place.at) == word(self.place.at)))
    }

    /// Finds the same line, or else the same name, in a new reading of its file.
    pub fn follow(&mut self, text: &Text) {
        let at = &mut self.place.at;
        if text.line(at.line) == self.line {
            return;
        }
        if let Some(line) = motion::nearest_line(text, at.line, |line| line == self.line) {
            at.line = line;
        } else if let Some(pattern) = self.name.as_deref().and_then(motion::whole_word)
            && let Some(line) = motion::nearest_line(text, at.line, |line| pattern.is_match(line))
            && let Some(found) = pattern.find(text.line(line))
        {
            *at = Spot { line, byte: found.start() }.position(text);
            self.line = text.line(line).into();
        }
    }

    pub fn call(&self, operation: Operation, root: &Path) -> Call {
        Call::new(operation, self.place.path.strip_prefix(root).unwrap_or(&self.place.path), self.place.at.into())
    }

    /// Takes in a part of an answer.
    pub fn grow(&mut self, operation: Operation, found: Option<Found>, left: usize) {
        if let Some(found) = found {
            self.receive(operation, Origin::Routed, Ok(found));
        }
        self[operation].status = Status::Checking { left };
    }

    pub fn receive(&mut self, operation: Operation, origin: Origin, outcome: Result<Found, Error>) {
        let language = language_of(&self.place.path);
        let slot = &mut self[operation];
        match (outcome, origin) {
            (Ok(Found { answer, mut groups }), _) => {
                match &answer.result {
                    QueryResult::Locations { .. } if origin == Origin::ByName && slot.list.is_answered() => {}
                    QueryResult::Locations { .. } => {
                        // Only the order of matches by name means anything.
                        for group in groups
                            .iter_mut()
                            .filter(|group| group.origin == Origin::Routed && !answer.provider.is_builtin())
                        {
                            group.hits.sort_by_key(|hit| hit.range.start);
                        }
                        slot.list.replace(origin, groups);
                    }
                    QueryResult::Hover { .. } if origin == Origin::ByName && slot.answer().is_some() => {}
                    QueryResult::Hover { hover } => {
                        slot.hover = hover.as_ref().map(|hover| (origin, HoverText::new(&hover.contents, &language)));
                    }
                }
                if origin == Origin::Routed {
                    slot.status = Status::Answered(answer);
                }
            }
            (Err(error), Origin::Routed) => {
                slot.list.forget_answer();
                slot.hover.take_if(|(origin, _)| *origin == Origin::Routed);
                slot.status = Status::Failed(error);
            }
            // By-name matches are an extra: where there can be none, the pane already says what matters.
            (Err(_), Origin::ByName) => {}
        }
        self.sort_after(operation);
    }

    fn sort_after(&mut self, operation: Operation) {
        let definitions = &self[Operation::GoToDefinition];
        // Of definitions ranked by name, only the first is likely to be this one.
        let trusted = if definitions.is_by_name() { 1 } else { usize::MAX };
        let declared: Vec<_> =
            definitions.list.hits().take(trusted).filter_map(|(group, hit)| group.target(hit)).collect();
        match operation {
            Operation::GoToDefinition | Operation::FindReferences => {
                self[Operation::FindReferences].list.sort_around(&declared);
            }
            Operation::GoToImplementation => self[operation].list.sort_around(&[]),
            Operation::Hover => {}
        }
    }

    /// Whether the definition is the very place that was asked from.
    pub fn is_declaration(&self) -> bool {
        let slot = &self[Operation::GoToDefinition];
        let here = |(group, hit): (&super::Group, &super::Hit)| {
            group.path.as_ref() == Some(&self.place.path)
                && hit.range.contains(self.place.at)
                && hit.range.start.line == self.place.at.line
        };
        (slot.list.counts.total == 1 || slot.is_by_name()) && slot.list.hits().next().is_some_and(here)
    }

    pub fn slots_mut(&mut self) -> impl Iterator<Item = &mut Slot> {
        self.slots.iter_mut()
    }
}

impl Index<Operation> for Subject {
    type Output = Slot;

    fn index(&self, operation: Operation) -> &Slot {
        &self.slots[operation as usize]
    }
}

impl IndexMut<Operation> for Subject {
    fn index_mut(&mut self, operation: Operation) -> &mut Slot {
        &mut self.slots[operation as usize]
    }
}
