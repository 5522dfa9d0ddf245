//! Drawing the rows of a list.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use ratatui::layout::Rect;
use symwalk::syntax::Usage;

use super::row::{Look, Row, RowId, Site};
use super::tree::{Entry, Tree};
use crate::explorer::context::Context;
use crate::explorer::paint::glyph::{self, Column};
use crate::explorer::paint::{Canvas, Line, Role, Span, rich, span};
use crate::explorer::panes::scroll::Scroll;
use crate::explorer::store::Excerpt;

pub enum Manner {
    /// With seen marks and folds, and a status at the right of the first row.
    Active {
        status: Line,
    },
    Passive,
}

pub struct Drawing<'a> {
    pub tree: &'a Tree,
    pub scroll: Scroll,
    pub seen: &'a HashSet<RowId>,
    pub stale: &'a HashSet<Arc<Path>>,
    /// Of the selected row.
    pub tint: Option<Role>,
    pub manner: Manner,
    pub cx: &'a Context,
}

impl Drawing<'_> {
    pub fn draw(&self, area: Rect, canvas: &mut Canvas) {
        let visible = self.scroll.visible(self.tree.lines().len(), area.height);
        let entry = |line: usize| self.tree.entry(self.tree.lines()[line]);
        let last_line = visible.clone().filter_map(|line| Some(entry(line).row.site.as_ref()?.range.start.line)).max();
        let digits = (last_line.unwrap_or(0).saturating_add(1).ilog10() as usize + 1).max(3);
        let status = if let Manner::Active { status } = &self.manner { spaced(status.clone()) } else { Line::new() };
        if visible.is_empty() {
            canvas.right(area, &status);
        }
        for (cells, line) in area.rows().zip(visible) {
            let (is_selected, is_top) = (line == self.scroll.selected, line == self.scroll.top);
            canvas.tinted(cells, self.tint.filter(|_| is_selected), |canvas| {
                let cells = if is_top { canvas.right(cells, &status) } else { cells };
                // A file's heading stays on screen while its hits scroll under it.
                let heading =
                    entry(line).parent.filter(|_| is_top && !is_selected && matches!(entry(line).row.look, Look::Code));
                let is_marked = is_selected && (self.tint.is_some() || matches!(self.manner, Manner::Active { .. }));
                self.draw_row(
                    heading.map_or(entry(line), |parent| self.tree.entry(parent)),
                    is_marked,
                    digits,
                    cells,
                    canvas,
                );
            });
        }
    }

    fn draw_row(&self, entry: &Entry, is_marked: bool, digits: usize, cells: Rect, canvas: &mut Canvas) {
        let row = &*entry.row;
        let fold = if self.tree.is_folded(row) { "▹ " } else { "▾ " };
        let words = match &row.look {
            Look::Unconfirmed => {
                canvas.text(cells, &format!("{fold}{} unconfirmed, by name", entry.hits), Role::Warning);
                return;
            }
            Look::File { label, path } => {
                let cells = canvas.text(cells, fold, Role::Dim);
                let count = format!(" ({}){}", entry.hits, if row.is_unconfirmed { " unconfirmed" } else { "" });
                let name = path.as_ref().map_or_else(|| label.to_string(), |path| self.cx.short_path(path));
                let name = glyph::keep_end(&name, usize::from(cells.width).saturating_sub(count.len()));
                canvas.spans(cells, &[span(name, Role::Path), span(count, Role::Dim)]);
                return;
            }
            Look::Code => {
                let line = row.site.as_ref().map_or(0, |site| u64::from(site.range.start.line) + 1);
                vec![span(format!("{line:digits$} "), Role::LineNumber)]
            }
            Look::Words(words) if matches!(self.manner, Manner::Passive) => words.clone(),
            Look::Words(words) => {
                let fold = if row.can_fold() {
                    fold
                } else if entry.depth > 0 {
                    "  "
                } else {
                    ""
                };
                let indent = "  ".repeat(entry.depth.min(usize::from(cells.width / 5)));
                [&[span(indent + fold, Role::Dim)], &words[..], &[span("  ", Role::Text)]].concat()
            }
        };
        let mut cells = canvas.text(cells, if is_marked { "▸ " } else { "  " }, Role::Focus);
        if matches!(self.manner, Manner::Active { .. }) {
            cells = canvas.text(cells, if self.seen.contains(&row.id) { "✓ " } else { "  " }, Role::Good);
        }
        let room = cells.width.saturating_sub(rich::width(&words) as u16) / 3;
        let cells = canvas.right(cells, &spaced(rich::joined(self.tags(row, room), " · ")));
        let cells = canvas.spans(cells, &words);
        if let Some(excerpt) = row.site.as_ref().and_then(|site| site.excerpt.as_ref()) {
            self.draw_excerpt(excerpt, cells, canvas);
        }
    }

    /// What stands at the right of a row.
    fn tags(&self, row: &Row, room: u16) -> Vec<Span> {
        let Some(site) = row.site.as_ref().filter(|_| matches!(self.manner, Manner::Active { .. })) else {
            return Vec::from_iter(row.tag.clone());
        };
        let Some(path) = &site.path else { return vec![span("not a file", Role::Dim)] };
        if site.excerpt.is_none() || self.stale.contains(path) {
            return vec![span("stale", Role::Warning)];
        }
        let usage = row.usage.map(|usage| match usage {
            Usage::Declaration => span(usage.to_string(), Role::Good),
            Usage::Write => span(usage.to_string(), Role::Warning),
            Usage::Call | Usage::Read | Usage::Type | Usage::Import => span(usage.to_string(), Role::Dim),
        });
        let is_in_code = matches!(row.look, Look::Code) && row.usage != Some(Usage::Declaration);
        let progress = if self.tree.is_filling(row) {
            Some(span("checking…", Role::Warning))
        } else {
            self.tree.remark(row).cloned()
        };
        [self.enclosing(path, site, room).filter(|_| is_in_code), usage, row.tag.clone(), progress]
            .into_iter()
            .flatten()
            .collect()
    }

    fn enclosing(&self, path: &Path, site: &Site, room: u16) -> Option<Span> {
        let symbols = self.cx.outlines.enclosing(path, site.range.start);
        let symbol = symbols.into_iter().rfind(|symbol| symbol.name_range.start.line != site.range.start.line)?;
        Some(span(format!("in {}", glyph::keep_end(&symbol.name, usize::from(room).saturating_sub(3))), Role::Dim))
    }

    /// A coloured line with its hit marked, and centred if it would otherwise be cut off.
    fn draw_excerpt(&self, Excerpt { snippet, mark }: &Excerpt, mut row: Rect, canvas: &mut Canvas) {
        let (start, end) = (glyph::width(&snippet.text[..mark.start]), glyph::width(&snippet.text[..mark.end]));
        let (cells, width) = (usize::from(row.width.saturating_sub(1)), glyph::width(&snippet.text));
        let centred = ((start + end) / 2).saturating_sub(cells / 2).min(start).min(width.saturating_sub(cells));
        let left = if end <= cells { 0 } else { centred };
        if left > 0 {
            row = canvas.text(row, "…", Role::Dim);
        }
        if width - left > usize::from(row.width) {
            row = canvas.right(row, &[span("…", Role::Dim)]);
        }
        canvas.code(
            row,
            &snippet.text,
            Column(left),
            self.cx.colours.of_one_line(snippet),
            &[(mark.clone(), Role::Hit)],
        );
    }
}

fn spaced(line: Line) -> Line {
    if line.is_empty() { line } else { [vec![span(" ", Role::Text)], line, vec![span(" ", Role::Text)]].concat() }
}
