//! What stands below every screen: a banner when there is a question or a broken config, and the footer.

use std::path::Path;

use ratatui::layout::Rect;

use super::context::Context;
use super::keymap::Action;
use super::paint::{Canvas, Line, Role, glyph, rich, span};
use super::screens::Footer;

/// It wraps, because nobody should trust what they cannot read.
pub fn banner(cells: u16, shows_config_error: bool, cx: &Context) -> Vec<Line> {
    let line = match (cx.servers.trust_question(), &cx.servers.setup().error) {
        (Some(question), _) => [
            vec![span(format!("{question}  "), Role::Warning)],
            cx.hints(&[(Action::Trust, "yes"), (Action::Cancel, "later")]),
        ],
        (_, Some((error, _))) if shows_config_error => {
            let first = span(format!("{}  ", error.lines().next().unwrap_or_default()), Role::Text);
            [vec![span("Config not reloaded: ", Role::Error), first], cx.hints(&[(Action::Servers, "details")])]
        }
        _ => return Vec::new(),
    };
    let mut lines = rich::wrap(&line.concat(), cells.into(), 0);
    lines.retain(|line| line.iter().any(|span| !span.text.trim().is_empty()));
    lines
}

/// Whose server the footer reports on.
pub struct Reported<'a> {
    pub file: &'a Path,
    /// A result pane's title names the server already.
    pub is_named: bool,
}

pub fn draw_footer(footer: Footer, reported: Option<Reported>, row: Rect, cx: &Context, canvas: &mut Canvas) {
    let (mut keys, help) = match footer {
        Footer::Prompt(prompt) => return prompt.draw(row, cx.notice(), canvas),
        Footer::Question(line) => return canvas.lines(row, [&line]),
        Footer::Keys(keys) => (keys, cx.hints(&[(Action::Help, "help")])),
        Footer::OnlyKeys(keys) => (keys, Line::new()),
    };
    let notice = Vec::from_iter(cx.notice().cloned());
    let is_crowded = rich::width(&notice) + 20 > usize::from(row.width);
    let row = canvas.right(row, &status(reported.filter(|_| !is_crowded), usize::from(row.width) * 2 / 5, cx));
    // Help is the one hint that must always fit.
    while !keys.is_empty() && rich::width(&keys) + rich::width(&help) > usize::from(row.width) + 1 {
        keys.truncate(keys.len() - 2);
    }
    canvas.spans(row, &if notice.is_empty() { [keys, help].concat() } else { notice });
}

/// The root's name, and the state of the open file's server as far as `room` allows.
fn status(reported: Option<Reported>, room: usize, cx: &Context) -> Line {
    let root = cx.root().file_name().map_or_else(|| "/".into(), |name| name.display().to_string());
    let mut line = vec![span(format!(" {}", glyph::keep_end(&root, 20)), Role::Text)];
    let Some(Reported { file, is_named }) = reported else { return line };
    line.push(span(" · ", Role::Dim));
    let Some(provider) = cx.provider_for(file) else { return [line, vec![span("no server", Role::Dim)]].concat() };
    let room = if is_named { room / 2 } else { room };
    let mut name = if provider.id.is_builtin() { String::new() } else { format!("{} ", provider.id) };
    let is_over = |name: &str, state: &str| rich::width(&line) + glyph::width(name) + glyph::width(state) > room;
    let state = Some(cx.servers.describe(provider, true)).filter(|state| !is_over(&name, &state.text));
    let state = state.unwrap_or_else(|| cx.servers.describe(provider, false));
    if is_over(&name, &state.text) && !name.is_empty() {
        name = if is_named { String::new() } else { "server ".into() };
    }
    [line, vec![span(name, Role::Dim), state]].concat()
}
