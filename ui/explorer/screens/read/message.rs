//! What a result pane says of its answer. Waiting, empty, unsupported, failed and no server each read differently.

use symwalk::seam::{Code, Note, ServerState};
use symwalk::tool::Cursor;

use super::subject::Subject;
use crate::explorer::context::Context;
use crate::explorer::keymap::Action;
use crate::explorer::lists::Kind;
use crate::explorer::paint::{Line, Role, Span, rich, span};
use crate::explorer::panes::{Reply, ResultPane, Status};

/// A word or two for a tab or a title: the count, or why there is none.
pub fn summary(pane: &ResultPane, is_brief: bool) -> Span {
    let (short, long, role) = match pane.status() {
        Status::Unasked => ("", "", Role::Dim),
        Status::Waiting { .. } => ("…", "waiting", Role::Warning),
        Status::Checking { .. } => return span(format!("{}…", pane.list().counts().total), Role::Warning),
        Status::Cancelled => ("×", "cancelled", Role::Dim),
        Status::Failed(error) => {
            let (words, role) = failure(error.code);
            (if role == Role::Error { "!" } else { "–" }, words, role)
        }
        Status::Answered(_) if pane.has_text() => ("", "", Role::Dim),
        Status::Answered(_) => {
            let counts = pane.list().counts();
            let shown = if counts.shown == counts.total { String::new() } else { format!("{}/", counts.shown) };
            return match counts.unconfirmed {
                0 => span(format!("{shown}{}", counts.total), Role::Text),
                more => span(format!("{shown}{}+{more}?", counts.total), Role::Warning),
            };
        }
    };
    span(if is_brief { short.into() } else { long.to_lowercase() }, role)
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

pub struct Message<'a> {
    pub subject: &'a Subject,
    pub kind: &'a Kind,
    /// Whether to say why there is no server. That is the same for every answer, so it soon gives way to the hits.
    pub explains_routing: bool,
    pub cx: &'a Context,
}

impl Message<'_> {
    pub fn lines(&self, cells: usize) -> Vec<Line> {
        let pane = self.subject.pane(self.kind);
        let hint = |action| self.cx.keymap.hint(action);
        let mut lines: Vec<Line> = Vec::new();
        if pane.is_stale() {
            lines.push(vec![span(
                format!("Stale: files have changed. {} asks again.", hint(Action::AskAgain)),
                Role::Warning,
            )]);
        }
        match pane.status() {
            Status::Unasked => {}
            Status::Waiting { since } => lines.push(self.waiting(self.cx.now.duration_since(*since).as_secs())),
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
                lines.extend(self.off_symbol().filter(|_| error.code == Code::ServerError));
                let (words, role) = failure(error.code);
                let message = error.message();
                let mut text = message.lines().map(|line| span(line, Role::Text));
                let lead = span(format!("{words}: "), if role == Role::Dim { Role::Warning } else { role });
                let code = span(format!(" ({})", error.code), Role::Dim);
                lines.push([lead].into_iter().chain(text.next()).chain([code]).collect());
                lines.extend(text.map(|line| vec![line]));
            }
            Status::Answered(reply) => {
                if reply.is_empty {
                    lines.push(self.empty(reply));
                } else if let Some(usage) = pane.list().usage().filter(|_| pane.list().hit_count() == 0) {
                    lines.push(vec![span(
                        format!("No {usage}s. {} goes on to the next kind of use.", hint(Action::NextUsage)),
                        Role::Dim,
                    )]);
                } else if pane.has_list() && pane.list().hit_count() == 0 {
                    let text = format!(
                        "Every hit is hidden: {} changes the filter, {} shows tests.",
                        hint(Action::Search),
                        hint(Action::HideTests)
                    );
                    lines.push(vec![span(text, Role::Dim)]);
                }
                let role = if reply.provider.is_builtin() { Role::Dim } else { Role::Warning };
                let explain = self.explains_routing || reply.is_empty;
                let is_general = |note: &Note| reply.provider.is_builtin() && note.is_about_routing();
                let notes = reply.notes.iter().filter(|note| **note != Note::ByName && (explain || !is_general(note)));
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

    fn waiting(&self, seconds: u64) -> Line {
        let provider = self.cx.provider_for(&self.subject.place().path).map(|provider| &provider.id);
        let mut line = vec![span("Waiting", Role::Warning)];
        line.extend(provider.filter(|id| !id.is_builtin()).map(|id| span(format!(" for {id}"), Role::Warning)));
        line.extend((seconds > 0).then(|| span(format!(" · {seconds} s"), Role::Dim)));
        if let Some(state @ (ServerState::Starting | ServerState::Loading(_))) =
            provider.and_then(|id| self.cx.servers.state(id))
        {
            // Cut to a fixed length, so that changing progress does not make the pane jump.
            line.push(span(format!(" · {state:.44}", state = state.to_string()), Role::Text));
        }
        line
    }

    fn empty(&self, reply: &Reply) -> Line {
        let (what, subject) = (self.kind.lacking, self.subject);
        let who = if reply.provider.is_builtin() { "by name".into() } else { format!("from {}", reply.provider) };
        let none = || vec![span(format!("No {what} {} {who}.", subject.title()), Role::Text)];
        self.off_symbol().filter(|_| !subject.pane(self.kind).has_list()).unwrap_or_else(none)
    }

    fn off_symbol(&self) -> Option<Line> {
        let subject = self.subject;
        let place = if subject.is_in_prose() { "in a comment or a string" } else { "not on a symbol" };
        let (at, key) = (Cursor::from(subject.place().at), self.cx.keymap.hint(Action::NextIdentifier));
        let text = format!("No results: {at} is {place}. {key} goes to the next name.");
        (subject.is_in_prose() || subject.name().is_none()).then(|| vec![span(text, Role::Text)])
    }
}
