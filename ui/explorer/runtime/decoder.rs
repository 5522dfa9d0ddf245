//! The terminal's input as events, with its answer about the background taken out of the keys.

use crossterm::event::{Event as TerminalEvent, KeyCode, KeyEventKind, KeyModifiers, MouseEventKind};
use ratatui::layout::Size;

use crate::explorer::input::Input;
use crate::explorer::keymap::Key;
use crate::explorer::paint::theme::Background;

const REPLY_START: &str = "11;";
const MAX_REPLY: usize = 40;

/// crossterm reads the reply `ESC ] 11;rgb:… BEL` as Alt-], plain keys and Ctrl-G. Gathering those, rather than
/// waiting for a reply at the start, costs no time, loses no typed key, and holds however late the reply comes.
#[derive(Default)]
pub struct Decoder {
    reply: Option<String>,
}

impl Decoder {
    pub fn decode(&mut self, event: TerminalEvent) -> Option<Input> {
        match event {
            TerminalEvent::Key(key) if key.kind == KeyEventKind::Release => None,
            TerminalEvent::Key(key) if key.code == KeyCode::Char(']') && key.modifiers == KeyModifiers::ALT => {
                self.reply = Some(String::new());
                None
            }
            TerminalEvent::Key(key) => {
                let Some(mut reply) = self.reply.take() else { return Some(Input::Key(key)) };
                let Some(c) = Key::from(key).char() else {
                    return reply.strip_prefix(REPLY_START).map_or(Some(Input::Key(key)), background);
                };
                reply.push(c);
                if reply.len() > MAX_REPLY || !(REPLY_START.starts_with(&reply) || reply.starts_with(REPLY_START)) {
                    return Some(Input::Key(key));
                }
                self.reply = Some(reply);
                None
            }
            TerminalEvent::Mouse(mouse) => (mouse.kind != MouseEventKind::Moved).then_some(Input::Mouse(mouse)),
            TerminalEvent::Paste(text) => Some(Input::Paste(text)),
            TerminalEvent::Resize(width, height) => Some(Input::Resize(Size { width, height })),
            TerminalEvent::FocusGained | TerminalEvent::FocusLost => None,
        }
    }
}

fn background(colour: &str) -> Option<Input> {
    let light = xterm_color::Color::parse(colour.as_bytes()).ok()?.perceived_lightness() > 0.5;
    Some(Input::Background(if light { Background::Light } else { Background::Dark }))
}

/// What `COLORFGBG` says, for terminals that answer no queries.
pub fn background_from_environment() -> Option<Background> {
    let index: u8 = std::env::var("COLORFGBG").ok()?.rsplit(';').next()?.parse().ok()?;
    Some(if matches!(index, 7 | 9..=15) { Background::Light } else { Background::Dark })
}

#[cfg(test)]
mod tests {
    use crossterm::event::KeyEvent;

    use super::*;

    fn decode(after_alt_bracket: &str) -> Vec<Input> {
        let key = |c, modifiers| TerminalEvent::Key(KeyEvent::new(KeyCode::Char(c), modifiers));
        let rest = after_alt_bracket.chars().map(|c| match c {
            '\x07' => key('g', KeyModifiers::CONTROL),
            c => key(c, KeyModifiers::NONE),
        });
        let mut decoder = Decoder::default();
        std::iter::once(key(']', KeyModifiers::ALT)).chain(rest).filter_map(|event| decoder.decode(event)).collect()
    }

    #[test]
    fn a_reply_is_never_taken_for_keys() {
        assert!(matches!(
            decode("11;rgb:fdfd/f6f6/e3e3\x07q")[..],
            [Input::Background(Background::Light), Input::Key(_)]
        ));
        assert!(matches!(decode("11;rgb:28/2c/34\x07")[..], [Input::Background(Background::Dark)]));
        assert!(matches!(decode("jk")[..], [Input::Key(_), Input::Key(_)]));
    }
}
