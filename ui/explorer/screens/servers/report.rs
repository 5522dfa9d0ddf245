//! The Servers screen's text: every provider in a line, then one of them in full.

use std::path::Path;

use symwalk::host::{ProviderInfo, how_to_route};
use symwalk::seam::{Direction, Extension, Operation, ServerState};
use symwalk::tool::Cursor;
use symwalk::workspace::shorten_home;

use crate::explorer::context::Context;
use crate::explorer::paint::{Line, Role, Span, count, rich, span};
use crate::explorer::store::ServerLog;

const LABEL: usize = 10;
const STDERR_LINES: usize = 8;

pub struct Report<'a> {
    pub selected: usize,
    pub shows_bodies: bool,
    /// What checking the selected provider gave.
    pub check: &'a str,
    /// The file that the reader is in.
    pub open: Option<&'a Path>,
    pub cx: &'a Context,
}

impl Report<'_> {
    pub fn lines(&self, cells: usize) -> Vec<Line> {
        let (servers, setup, selected) = (&self.cx.servers, self.cx.servers.setup(), self.selected);
        let mut page = Writer { lines: Vec::new(), cells };
        if let Some((_, error)) = &setup.error {
            page.section("The edited config was not loaded; the last good one is in force", error, Role::Error);
            page.lines.push(Line::new());
        }
        let pad = setup.providers.iter().map(|provider| provider.id.as_str().len()).max().unwrap_or(0);
        for (index, provider) in setup.providers.iter().enumerate() {
            let state = servers.describe(provider, true);
            let (marker, role) = if index == selected { ("▸", Role::Focus) } else { (" ", Role::Text) };
            page.lines.push(vec![
                span(format!("{marker} {:pad$}  ", provider.id), role),
                span(format!("{:12.24}  ", state.text), state.role),
                span(routes(provider), Role::Dim),
            ]);
        }
        if setup.providers.is_empty() {
            page.lines.push(vec![span("This config has no servers.", Role::Warning)]);
        }
        page.section("Config warnings", &setup.warnings.join("\n"), Role::Warning);
        if let Some(provider) = setup.providers.get(selected) {
            page.section("Check", self.check, Role::Text);
            page.heading(provider.id.as_str());
            page.field("routes", &routes(provider));
            page.field("source", &provider.source);
            page.field("command", &provider.command_line);
            page.field("root", &shorten_home(self.cx.root()));
            page.field("state", &servers.describe(provider, true).text);
            let open = self.open.and_then(Extension::of);
            if let Some(extension) = open.filter(|open| provider.id.is_builtin() && provider.extensions.contains(open))
            {
                page.field(extension.as_str(), &format!("For exact answers, {}.", how_to_route(&extension)));
            }
            servers.log(&provider.id).into_iter().for_each(|log| self.write_log(&mut page, log));
        }
        page.lines
    }

    fn write_log(&self, page: &mut Writer, log: &ServerLog) {
        let bodies = self.shows_bodies;
        if let Some((command, pid)) = &log.process {
            page.field("process", &format!("{pid}, {}", shorten_home(command)));
        }
        for found in log.found.values().flatten() {
            page.field("found", &format!("{}: {}", found.label(), shorten_home(found.path())));
        }
        if let Some(info) = &log.info {
            page.field(
                "version",
                &[info.name.as_deref(), info.version.as_deref()].into_iter().flatten().collect::<Vec<_>>().join(" "),
            );
            let nouns = |offered| {
                let operations =
                    Operation::ALL.into_iter().filter(|operation| info.operations.contains(operation) == offered);
                operations.map(Operation::noun).collect::<Vec<_>>().join(", ")
            };
            page.field("supports", &nouns(true));
            page.field("lacks", &nouns(false));
        }
        if let Some(ServerState::Failed(error)) = &log.state {
            page.section("Failure", &error.to_string(), Role::Text);
        }
        // All that is kept of stderr would push the queries far down, so its start waits for the bodies.
        let tail = log.stderr.trim_end().rmatch_indices('\n').nth(STDERR_LINES - 1).filter(|_| !bodies);
        page.section("The end of stderr", &log.stderr[tail.map_or(0, |(at, _)| at + 1)..], Role::Text);
        page.section("Stray text on stdout", &log.stray, Role::Warning);
        if !log.queries.is_empty() {
            page.heading("Queries, newest first");
        }
        for query in &log.queries {
            let request = &query.request;
            let place = format!(
                "{}:{}",
                self.cx.short_path(&self.cx.root().join(&request.file_path)),
                Cursor::from(request.position)
            );
            let outcome = match &query.outcome {
                None => span("running", Role::Warning),
                Some((elapsed, None)) => span(format!("{elapsed:.1?}"), Role::Good),
                Some((elapsed, Some(error))) => span(format!("{} after {elapsed:.1?}", error.code), Role::Error),
            };
            page.wrap(
                &[span(format!("{} ", request.operation), Role::Strong), span(place + " ", Role::Text), outcome],
                2,
            );
            for message in &query.messages {
                let arrow = if message.direction == Direction::Sent { "→" } else { "←" };
                page.lines.push(vec![
                    span(format!("{:>10.1} ms ", message.after.as_secs_f64() * 1000.0), Role::Dim),
                    span(format!("{arrow} {}", message.summary), Role::Text),
                    span(format!("  {}", count(message.bytes, "byte")), Role::Dim),
                ]);
                if bodies {
                    page.wrap(&[span(format!("{:16}{}", "", message.body), Role::Code)], 16);
                }
            }
            if query.dropped > 0 {
                page.lines.push(vec![span(
                    format!("{:14}and {} in the middle", "", count(query.dropped, "message")),
                    Role::Dim,
                )]);
            }
        }
    }
}

fn routes(provider: &ProviderInfo) -> String {
    provider.extensions.iter().map(Extension::as_str).collect::<Vec<_>>().join(" ")
}

struct Writer {
    lines: Vec<Line>,
    cells: usize,
}

impl Writer {
    fn wrap(&mut self, line: &[Span], hang: usize) {
        self.lines.extend(rich::wrap(line, self.cells, hang));
    }

    fn heading(&mut self, text: &str) {
        self.lines.extend((!self.lines.is_empty()).then(Line::new));
        self.wrap(&[span(text, Role::Heading)], 0);
    }

    fn field(&mut self, label: &str, value: &str) {
        if !value.is_empty() {
            self.wrap(&[span(format!("{label:LABEL$}"), Role::Dim), span(value, Role::Text)], LABEL);
        }
    }

    fn section(&mut self, heading: &str, text: &str, role: Role) {
        if !text.trim().is_empty() {
            self.heading(heading);
            self.lines.extend(rich::paragraphs(text, role, self.cells));
        }
    }
}
