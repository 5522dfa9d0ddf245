//! The terminal's modes, and the one path that restores them.

use std::io::{self, BufWriter, Stdout, Write};
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicBool, Ordering};

use crossterm::event::{DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture};
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{clipboard, cursor, execute, queue, style};
use ratatui::backend::CrosstermBackend;
use ratatui::layout::Size;

/// Large enough that a frame leaves in one write.
const FRAME_BYTES: usize = 1 << 17;
/// A global because a panic on any thread must restore the terminal, and only once.
static TAKEN: AtomicBool = AtomicBool::new(false);

pub struct Terminal {
    /// Never dropped: its own teardown panics after a hang-up, and `restore` does that work.
    inner: ManuallyDrop<ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
    mouse: bool,
}

impl Terminal {
    pub fn take(mouse: bool) -> io::Result<Self> {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
            // Other threads would go on drawing over the shell.
            std::process::exit(101);
        }));
        // NO_COLOR is the theme's business: crossterm's way with it would also reset bold and reverse.
        style::force_color_output(true);
        let backend = CrosstermBackend::new(BufWriter::with_capacity(FRAME_BYTES, io::stdout()));
        let mut terminal = Self { inner: ManuallyDrop::new(ratatui::Terminal::new(backend)?), mouse };
        terminal.resume()?;
        Ok(terminal)
    }

    /// Sets every mode, and has the next frame drawn whole.
    pub fn resume(&mut self) -> io::Result<()> {
        // crossterm skips raw mode if it believes it set, but a shell resets it under a stopped program.
        terminal::disable_raw_mode()?;
        TAKEN.store(true, Ordering::SeqCst);
        terminal::enable_raw_mode()?;
        queue!(self.inner.backend_mut(), EnterAlternateScreen, EnableBracketedPaste, cursor::Hide)?;
        self.set_mouse(self.mouse)?;
        let size = self.size()?;
        self.inner.resize(size.into())
    }

    pub fn size(&self) -> io::Result<Size> {
        self.inner.size()
    }

    /// Takes effect with the next frame.
    pub fn set_mouse(&mut self, on: bool) -> io::Result<()> {
        self.mouse = on;
        let out = self.inner.backend_mut();
        if on { queue!(out, EnableMouseCapture) } else { queue!(out, DisableMouseCapture) }
    }

    /// Asks for the background colour. The answer, if one ever comes, arrives among the keys.
    pub fn ask_background(&mut self) -> io::Result<()> {
        self.inner.backend_mut().write_all(b"\x1b]11;?\x07")
    }

    pub fn copy(&mut self, text: &str) -> io::Result<()> {
        execute!(self.inner.backend_mut(), clipboard::CopyToClipboard::to_clipboard_from(text))
    }

    pub fn draw(&mut self, draw: impl FnOnce(&mut ratatui::Frame)) -> io::Result<()> {
        self.inner.draw(draw).map(drop)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

/// Gives the terminal back. Failures are ignored: after a hang-up there is none to restore.
pub fn restore() {
    if TAKEN.swap(false, Ordering::SeqCst) {
        let mut out = io::stdout();
        execute!(
            out,
            DisableMouseCapture,
            DisableBracketedPaste,
            style::ResetColor,
            LeaveAlternateScreen,
            cursor::Show
        )
        .ok();
        terminal::disable_raw_mode().ok();
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use portable_pty::{CommandBuilder, PtySize, native_pty_system};

    use super::*;

    /// It runs itself again on a pseudo-terminal, and there it panics.
    #[test]
    fn a_panic_on_any_thread_restores_the_terminal() {
        const INNER: &str = "SYMWALK_TEST_PANIC";
        if std::env::var_os(INNER).is_some() {
            let _terminal = Terminal::take(true).unwrap();
            std::thread::spawn(|| panic!("on a worker")).join().ok();
            unreachable!("the panic ends the process");
        }
        let pty = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
        command.args(["a_panic_on_any_thread_restores_the_terminal", "--nocapture"]);
        command.env(INNER, "1");
        let mut child = pty.slave.spawn_command(command).unwrap();
        drop(pty.slave);
        let mut output = Vec::new();
        pty.master.try_clone_reader().unwrap().read_to_end(&mut output).unwrap();
        assert_eq!(child.wait().unwrap().exit_code(), 101);

        let mut parser = vt100::Parser::default();
        parser.process(&output);
        let screen = parser.screen();
        assert!(String::from_utf8_lossy(&output).contains("\x1b[?1049h") && screen.contents().contains("on a worker"));
        assert!(!screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        assert!(format!("{:?}", pty.master.get_termios().unwrap().local_flags).contains("ICANON"));
    }
}
