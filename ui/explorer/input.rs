//! What the user and the terminal do.

use crossterm::event::{KeyEvent, MouseEvent};
use ratatui::layout::Size;
use symwalk::os::signals::Signal;

use super::paint::theme::Background;

pub enum Input {
    Key(KeyEvent),
    Mouse(MouseEvent),
    Paste(String),
    Resize(Size),
    Background(Background),
    Signal(Signal),
}
