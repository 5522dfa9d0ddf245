//! The real terminal, as the loop uses it.

use std::io;
use std::path::Path;

use ratatui::layout::Size;
use symwalk::os::signals;
use symwalk::tool::Cursor;

use super::event_loop::Console;
use super::keyboard::Keyboard;
use super::terminal::{self, Terminal};
use super::{clipboard, editor};
use crate::explorer::app::App;
use crate::explorer::paint::theme::{Background, Depth, Theme};

/// The theme in use, and whether it follows the terminal's background.
pub struct Look {
    pub theme: Theme,
    pub adapts: Option<(Depth, Option<Background>)>,
}

pub struct RealConsole {
    /// It comes first, so that it has stopped reading by the time the shell has the terminal back.
    pub keyboard: Keyboard,
    pub terminal: Terminal,
    pub look: Look,
}

impl Console for RealConsole {
    fn draw(&mut self, app: &App) -> io::Result<()> {
        self.terminal.draw(|frame| {
            if let Some(caret) = app.draw(&self.look.theme, frame.buffer_mut()) {
                frame.set_cursor_position(caret);
            }
        })
    }

    fn set_background(&mut self, background: Background) -> io::Result<()> {
        if let Some((depth, known)) = self.look.adapts.as_mut().filter(|(_, known)| *known != Some(background)) {
            *known = Some(background);
            self.look.theme = Theme::suiting(*depth, *known).map_err(io::Error::other)?;
        }
        Ok(())
    }

    fn copy(&mut self, text: &str) -> io::Result<()> {
        clipboard::through_tmux(text);
        self.terminal.copy(text)
    }

    fn set_mouse(&mut self, is_on: bool) -> io::Result<()> {
        self.terminal.set_mouse(is_on)
    }

    fn suspend(&mut self) -> io::Result<()> {
        terminal::restore();
        signals::suspend()
    }

    fn edit(&mut self, file: &Path, cursor: Cursor) -> Result<(), String> {
        self.keyboard.pause();
        terminal::restore();
        let outcome = editor::open(file, cursor);
        self.keyboard.resume();
        outcome
    }

    fn resume(&mut self) -> io::Result<Size> {
        self.terminal.resume()?;
        self.terminal.size()
    }
}
