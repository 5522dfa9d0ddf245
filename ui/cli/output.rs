//! Standard output and error. Foreign text is made safe here, also for a pipe, which may end at a terminal.

use std::io::{self, IsTerminal, Write};

use serde::Serialize;
use symwalk::config::Style;
use symwalk::os::environment::refuses_colour;
use symwalk::text::{visible, visible_json};

/// Writes `text` and a line end to stdout, flushed.
pub fn print_line(text: &str) -> io::Result<()> {
    print_rendered(&visible(&text.replace("\r\n", "\n")))
}

/// Writes one line of JSON. What a terminal would obey is escaped, so a parser still gets the exact text.
pub fn print_json(value: &impl Serialize) -> io::Result<()> {
    print_rendered(&visible_json(&serde_json::to_string(value)?))
}

/// Like [`print_line`], for text that is safe already and may hold colours.
pub fn print_rendered(text: &str) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    writeln!(stdout, "{text}").and_then(|()| stdout.flush())
}

/// Writes `label: text` to stderr, with further lines indented.
pub fn say(label: &str, text: &str) {
    say_rendered(&format!("{label}: {}", visible(text).replace('\n', "\n  ")));
}

pub fn note(text: &str) {
    say("note", text);
}

pub fn say_rendered(text: &str) {
    // With stderr gone there is nobody left to tell.
    writeln!(io::stderr(), "{text}").ok();
}

pub fn style(stream: &impl IsTerminal) -> Style {
    let dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
    if stream.is_terminal() && !refuses_colour() && !dumb { Style::Coloured } else { Style::Plain }
}
