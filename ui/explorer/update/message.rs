//! What a result pane says of its answer. Waiting, empty, unsupported, failed and no server each read differently.

use symwalk::seam::{Answer, Code, Note, Operation, ServerState};
use symwalk::tool::Cursor;

use crate::explorer::keymap::Action;
use crate::explorer::model::{Slot, State, Status, Subject};
use crate::explorer::rich::{self, Line, Span, span};
use crate::explorer::theme::Role;

/// A word or two for a tab or a title: the count, or why there is none.
pub fn summary(slot: &Slot, brief: bool) -> Span {
    let (short, long, role) = match &slot.status {
        Status::Unasked => ("", "", Role::Dim),
        Status::Waiting { .. } => ("…", "waiting", Role::Warning),
        Status::Checking { .. } => return span(format!("{}…", slot.list.counts.total), Role::Warning),
        Status::Cancelled => ("×", "cancelled", Role::Dim),
        Status::Failed(error) => {
            let (words, role) = failure(error.code);
            (if role == Role::Error { "!" } else { "–" }, words, role)
        }
        Status::Answered(_) if slot.hover.is_some() => ("", "", Role::Dim),
        Status::Answered(_) => {
            let counts = slot.list.counts;
            let shown = if counts.shown == counts.total { String::new() } else { format!("{}/", counts.shown) };
            return match counts.unconfirmed {
                0 => span(format!("{shown}{}", counts.total), Role::Text),
                more => span(format!("{shown}{}+{more}?", counts.total), Role::Warning),
            };
        }
    };
    span(if brief { short.into() } else { long.to_lowercase() }, role)
}

fn failure(code: Code) -> (&'static str, Role) {
    match code {
        Code::UnsupportedOperation => ("Not supported", Role::Dim),
        Code::Unavailable => ("No server", Role::Warning),
        Code::Untrusted => ("Not trusted", Role::Warning),
        Code::NotReady => ("Not ready", Role::Warning),
        _ => ("Failed", Role::Error),
    }
}

impl State {
    pub(super) fn message(&self, subject: &Subject, operation: Operation, cells: usize) -> Vec<Line> {
        let slot = &subject[operation];
        let hint = |action| self.keymap.hint(action);
        let mut lines: Vec<Line> = Vec::new();
        if slot.stale {
            lines.push(vec![span(
                format!("Stale: files have changed. {} asks again.", hint(Action::AskAgain)),
                Role::Warning,
            )]);
        }
        match &slot.status {
            Status::Unasked => {}
            Status::Waiting { since } => lines.push(self.waiting(subject, self.now.duration_since(*since).as_secs())),
            Status::Checking { left } => {
                let matches = if *left == 1 { "match" } else { "matches" };
                lines.push(vec![span(format!("Checking {left} other {matches} of the name…"), Role::Dim)]);
            }
            Status::Cancelled => {
                lines.push(vec![span(format!("Cancelled. {} asks again.", hint(Action::AskAgain)), Role::Dim)])
            }
            Status::Failed(error) if error.code == Code::Untrusted => {
                let text = format!("no server starts until you press {} to trust this workspace.", hint(Action::Trust));
                lines.push(vec![span("Not trusted: ", Role::Warning), span(text, Role::Text)]);
            }
            Status::Failed(error) => {
                // Some servers answer with an error where there is no name.
                lines.extend(self.off_symbol(subject).filter(|_| error.code == Code::ServerError));
                let (words, role) = failure(error.code);
                let message = error.message();
                let mut text = message.lines().map(|line| span(line, Role::Text));
                let lead = span(format!("{words}: "), if role == Role::Dim { Role::Warning } else { role });
                let code = span(format!(" ({})", error.code), Role::Dim);
                lines.push([lead].into_iter().chain(text.next()).chain([code]).collect());
                lines.extend(text.map(|line| vec![line]));
            }
            Status::Answered(answer) => {
                if answer.result.is_empty() {
                    lines.push(self.empty(subject, operation, answer));
                } else if slot.has_list() && slot.list.seen().1 == 0 {
                    let text = format!(
                        "Every hit is hidden: {} changes the filter, {} shows tests.",
                        hint(Action::Search),
                        hint(Action::HideTests)
                    );
                    lines.push(vec![span(text, Role::Dim)]);
                }
                let role = if answer.provider.is_builtin() { Role::Dim } else { Role::Warning };
                // Why there is no server is the same for every answer, so after the first it gives way to the hits.

                let explain =
                    self.zoom || answer.result.is_empty() || self.first_by_name == self.reading.shown.map(|(id, _)| id);
                let is_general = |note: &Note| answer.provider.is_builtin() && note.is_about_routing();
                let notes = answer.notes.iter().filter(|note| **note != Note::ByName && (explain || !is_general(note)));
                let worded = |note: &Note| match note {
                    // The list names the places.
                    Note::Unconfirmed { cause, count, .. } => format!("{count} unconfirmed: {cause}."),
                    other => other.to_string(),
                };
                lines.extend(notes.map(|note| vec![span(worded(note), role)]));
            }
        }
        lines.iter().flat_map(|line| rich::wrap(line, cells, 2)).collect()
    }

    fn waiting(&self, subject: &Subject, seconds: u64) -> Line {
        let provider = self.setup.provider_for(&subject.place.path).map(|provider| &provider.id);
        let mut line = vec![span("Waiting", Role::Warning)];
        line.extend(provider.filter(|id| !id.is_builtin()).map(|id| span(format!(" for {id}"), Role::Warning)));
        line.extend((seconds > 0).then(|| span(format!(" · {seconds} s"), Role::Dim)));
        if let Some(state @ (ServerState::Starting | ServerState::Loading(_))) =
            provider.and_then(|id| self.servers.state(id))
        {
            // Cut to a fixed length, so that changing progress does not make the pane jump.
            line.push(span(format!(" · {state:.44}", state = state.to_string()), Role::Text));
        }
        line
    }

    fn empty(&self, subject: &Subject, operation: Operation, answer: &Answer) -> Line {
        let what = match operation {
            Operation::GoToDefinition => "definition of",
            Operation::FindReferences => "references to",
            Operation::GoToImplementation => "implementations of",
            Operation::Hover => "hover information for",
        };
        let who = if answer.provider.is_builtin() { "by name".into() } else { format!("from {}", answer.provider) };
        let none = || vec![span(format!("No {what} {} {who}.", subject.title()), Role::Text)];
        self.off_symbol(subject).unwrap_or_else(none)
    }

    fn off_symbol(&self, subject: &Subject) -> Option<Line> {
        let place = if subject.in_prose { "in a comment or a string" } else { "not on a symbol" };
        let (at, key) = (Cursor::from(subject.place.at), self.keymap.hint(Action::NextIdentifier));
        let text = format!("No results: {at} is {place}. {key} goes to the next name.");
        (subject.in_prose || subject.name.is_none()).then(|| vec![span(text, Role::Text)])
    }
}
