//! Standard output and error. Foreign text is made safe here whenever a terminal may read it.

use std::io::{self, IsTerminal, Write};

use symwalk::config::Style;
use symwalk::text::visible;

use super::Failure;

/// Writes `text` and a line end to stdout, flushed. A closed pipe gives a failure that is silent and exits 0.
pub fn print_line(text: &str) -> Result<(), Failure> {
    print_rendered(&if io::stdout().is_terminal() { visible(text) } else { text.into() })
}

/// Like [`print_line`], for text that is safe already and may hold colours.
pub fn print_rendered(text: &str) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    Ok(writeln!(stdout, "{text}").and_then(|()| stdout.flush())?)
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
    let refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    let dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
    if stream.is_terminal() && !refused && !dumb { Style::Coloured } else { Style::Plain }
}
