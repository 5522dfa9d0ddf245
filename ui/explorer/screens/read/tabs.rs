//! The titles of result panes: a row of tabs for one pane, or a title each where they are stacked.

use super::message::summary;
use super::results::Results;
use super::subject::Subject;
use crate::explorer::lists::Kind;
use crate::explorer::paint::{Line, Role, Span, glyph, rich, span};
use crate::explorer::panes::FRAME;

pub fn stacked_title(subject: &Subject, kind: &Kind, has_focus: bool) -> Line {
    let name = span(kind.title, if has_focus { Role::Focus } else { Role::Title });
    words([name, summary(subject.pane(kind), false), span(format!("· {}", subject.title()), Role::Dim)])
}

fn words(parts: impl IntoIterator<Item = Span>) -> Line {
    rich::joined(parts.into_iter().filter(|part| !part.text.is_empty()), " ")
}

/// The subject's name, and its tabs with what parts them.
pub struct Tabs(Vec<(Option<&'static Kind>, Line)>);

impl Tabs {
    /// Where room is short the tabs behind are abbreviated, and then the name.
    pub fn of(results: &Results, has_focus: bool, cells: u16) -> Option<Self> {
        let (subject, front) = results.subject().zip(results.tab())?;
        let build = |is_brief: bool| {
            let mut parts = Vec::new();
            for kind in subject.kinds() {
                let name = match (kind == front, has_focus) {
                    (true, true) => span(kind.title, Role::Focus),
                    (true, false) => span(kind.title, Role::Title),
                    (false, _) => span(if is_brief { kind.brief } else { kind.title }, Role::Dim),
                };
                parts.push((None, vec![span(if parts.is_empty() { "  " } else { " │ " }, Role::Border)]));
                parts.push((Some(kind), words([name, summary(subject.pane(kind), true)])));
            }
            Self(parts)
        };
        let taken = FRAME + rich::width(&subject.pane(front).source());
        let room = |tabs: &Self| usize::from(cells).saturating_sub(taken + rich::width(&tabs.line()));
        let title = subject.title();
        let mut tabs = build(room(&build(false)) < glyph::width(&title));
        tabs.0.insert(0, (None, vec![span(glyph::keep_end(&title, room(&tabs).max(8)), Role::Code)]));
        Some(tabs)
    }

    pub fn line(&self) -> Line {
        self.0.iter().flat_map(|(_, line)| line.clone()).collect()
    }

    /// The tab under a cell of the title row.
    pub fn at(&self, x: u16) -> Option<&'static Kind> {
        let mut end = 2;
        let under = self.0.iter().find(|(_, line)| {
            end += rich::width(line);
            usize::from(x) < end
        });
        under?.0
    }
}
