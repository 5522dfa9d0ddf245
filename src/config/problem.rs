//! Something wrong with a config, and how it is shown.

use std::cmp::Ordering;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::Serialize;

use super::Origin;
use super::mask::mask_source;
use crate::seam::Code;
use crate::text::{Offset, visible};

/// Nobody reads further than this many problems.
const MAX_SHOWN: usize = 50;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Severity {
    Error,
    Warning,
    /// Works here, but not in DSH. Only `check` shows these.
    Dsh,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Plain,
    Coloured,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Problem {
    pub severity: Severity,
    pub code: Option<Code>,
    /// One line.
    pub message: String,
    pub origin: Option<Origin>,
    /// A second place that has a part in it, with a label.
    pub related: Option<(Origin, String)>,
    /// Evidence, such as a server's stderr.
    pub detail: Option<String>,
    pub fix: Option<String>,
}

impl Problem {
    pub fn new(severity: Severity, message: impl Into<String>) -> Self {
        Self { severity, code: None, message: message.into(), origin: None, related: None, detail: None, fix: None }
    }

    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message)
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message)
    }

    pub fn at(self, origin: &Origin) -> Self {
        Self { origin: Some(origin.clone()), ..self }
    }

    pub fn related(self, origin: &Origin, label: impl Into<String>) -> Self {
        Self { related: Some((origin.clone(), label.into())), ..self }
    }

    pub fn code(self, code: Code) -> Self {
        Self { code: Some(code), ..self }
    }

    pub fn detail(self, detail: impl Into<String>) -> Self {
        Self { detail: Some(detail.into()).filter(|detail| !detail.is_empty()), ..self }
    }

    pub fn fix(self, fix: impl Into<String>) -> Self {
        Self { fix: Some(fix.into()), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The worst first, and then as they stand in their files.
    pub fn order(&self, other: &Self) -> Ordering {
        fn key(problem: &Problem) -> impl Ord {
            (problem.severity, problem.origin.as_ref().map(|origin| (&origin.file().name, origin.start())))
        }
        key(self).cmp(&key(other))
    }

    /// `FILE:LINE: message; fix`, for where there is no room for a snippet.
    pub fn one_line(&self) -> String {
        let place = self.origin.as_ref().map(|origin| format!("{origin}: ")).unwrap_or_default();
        let fix = self.fix.as_ref().map(|fix| format!("; {fix}")).unwrap_or_default();
        format!("{place}{}{fix}", self.message)
    }

    /// As a compiler would show it. Safe for a terminal.
    pub fn render(&self, style: Style) -> String {
        let level = if self.is_error() { Level::ERROR } else { Level::WARNING };
        let mut title = level.primary_title(visible(&self.message));
        let dsh = (self.severity == Severity::Dsh).then(|| "DSH".into());
        if let Some(id) = self.code.map(|code| code.to_string()).or(dsh) {
            title = title.id(id);
        }
        let own = self.origin.iter().map(|origin| snippet(origin, AnnotationKind::Primary, None));
        let related = self.related.iter().map(|(origin, label)| snippet(origin, AnnotationKind::Context, Some(label)));
        let group = Group::with_title(title)
            .elements(own.chain(related))
            .elements(self.detail.iter().map(|detail| Level::NOTE.message(visible(detail))))
            .elements(self.fix.iter().map(|fix| Level::HELP.with_name("fix").message(visible(fix))));
        match style {
            Style::Plain => Renderer::plain(),
            Style::Coloured => Renderer::styled(),
        }
        .render(&[group])
    }
}

fn snippet<'a>(
    origin: &'a Origin,
    kind: AnnotationKind,
    label: Option<&'a str>,
) -> Snippet<'a, annotate_snippets::Annotation<'a>> {
    let (text, span) = (&origin.file().text, origin.first_line());
    let line = text.line_of(Offset(span.start));
    let start = text.line_start(line).0;
    let masked = mask_source(text.as_str());
    let parts = [start..span.start, span.clone(), span.end..start + text.line(line).len()];
    let [before, marked, after] = parts.map(|part| visible(masked.get(part).unwrap_or_default()));
    Snippet::source(format!("{before}{marked}{after}"))
        .line_start(line as usize + 1)
        .path(visible(&origin.file().name))
        .annotation(kind.span(before.len()..before.len() + marked.len()).label(label))
}

/// Each problem, with an empty line between them.
pub fn render_problems<'a>(problems: impl IntoIterator<Item = &'a Problem>, style: Style) -> String {
    let mut problems = problems.into_iter();
    let mut parts: Vec<_> = problems.by_ref().take(MAX_SHOWN).map(|problem| problem.render(style)).collect();
    parts.extend(Some(problems.count()).filter(|&more| more > 0).map(|more| format!("… and {more} more")));
    parts.join("\n\n")
}

/// Written by hand because the public shape has the file, line and column beside the message.
impl Serialize for Problem {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let cursor = self.origin.as_ref().map(|origin| origin.cursor());
        serde_json::json!({
            "severity": self.severity,
            "code": self.code,
            "message": self.message,
            "file": self.origin.as_ref().map(|origin| &origin.file().name),
            "line": cursor.map(|cursor| cursor.line),
            "column": cursor.map(|cursor| cursor.character),
            "detail": self.detail,
            "fix": self.fix,
        })
        .serialize(serializer)
    }
}
