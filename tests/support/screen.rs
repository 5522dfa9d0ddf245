//! A shell script on a pseudo-terminal, with the binary as `symwalk`.
#![allow(dead_code, clippy::unwrap_used, clippy::panic)]

use std::io::{Read, Write};
use std::sync::Arc;

use parking_lot::Mutex;
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::support::{PATIENCE, Workspace};

pub struct Screen {
    /// The screen, and every byte that made it.
    seen: Arc<Mutex<(vt100::Parser, Vec<u8>)>>,
    input: Box<dyn Write + Send>,
    shell: Box<dyn Child + Send + Sync>,
    master: Box<dyn MasterPty + Send>,
}

impl Screen {
    /// Runs `script` in the root at 80x24, and then prints `EXIT status`. The terminal answers no queries.
    pub fn run(workspace: &Workspace, script: &str) -> Self {
        let pty = native_pty_system().openpty(size(80, 24)).unwrap();
        let mut command = CommandBuilder::new("/bin/sh");
        let define = format!(
            "symwalk() {{ /bin/sh -c 'echo $$ >\"$HOME/pid\"; exec \"$@\"' sh '{}' \"$@\"; }}",
            env!("CARGO_BIN_EXE_symwalk")
        );
        command.args(["-c", &format!("{define}; {script}; echo \"EXIT $?\"; read -r _")]);
        command.cwd(workspace.root());
        ["NO_COLOR", "COLORTERM", "COLORFGBG", "SYMWALK_THEME", "VISUAL", "EDITOR"]
            .iter()
            .for_each(|name| command.env_remove(name));
        command.env("TERM", "xterm-256color");
        workspace.environment().iter().for_each(|(name, value)| command.env(name, value));

        let seen = Arc::new(Mutex::new((vt100::Parser::default(), Vec::new())));
        let (mut output, shared) = (pty.master.try_clone_reader().unwrap(), seen.clone());
        std::thread::spawn(move || {
            let mut buffer = [0; 1 << 16];
            while let Ok(length @ 1..) = output.read(&mut buffer) {
                let mut seen = shared.lock();
                seen.0.process(&buffer[..length]);
                seen.1.extend(&buffer[..length]);
            }
        });
        let (shell, input) = (pty.slave.spawn_command(command).unwrap(), pty.master.take_writer().unwrap());
        Self { seen, input, shell, master: pty.master }
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.input.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn resize(&mut self, columns: u16, rows: u16) -> &mut Self {
        self.seen.lock().0.screen_mut().set_size(rows.try_into().unwrap(), columns.try_into().unwrap());
        self.master.resize(size(columns, rows)).unwrap();
        self
    }

    /// Each row ends in one space, whether or not blanks were written there.
    pub fn text(&self) -> String {
        self.seen.lock().0.screen().rows(0, u16::MAX).map(|row| format!("{} \n", row.trim_end())).collect()
    }

    pub fn bytes(&self) -> String {
        String::from_utf8_lossy(&self.seen.lock().1).into_owned()
    }

    #[track_caller]
    pub fn until(&mut self, what: &str, holds: impl Fn(&Self) -> bool) -> &mut Self {
        let began = std::time::Instant::now();
        while !holds(self) {
            assert!(began.elapsed() < PATIENCE, "gave up waiting for {what}:\n{}", self.text());
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        self
    }

    #[track_caller]
    pub fn shows(&mut self, text: &str) -> &mut Self {
        self.until(&format!("{text:?}"), |screen| screen.text().contains(text))
    }

    #[track_caller]
    pub fn hides(&mut self, text: &str) -> &mut Self {
        self.until(&format!("{text:?} to go"), |screen| !screen.text().contains(text))
    }

    /// Whether each of the explorer's modes is on: raw input, alternate screen, mouse, bracketed paste, hidden cursor.
    pub fn modes(&self) -> [bool; 5] {
        let raw = !format!("{:?}", self.master.get_termios().unwrap().local_flags).contains("ICANON");
        let seen = self.seen.lock();
        let screen = seen.0.screen();
        let mouse = screen.mouse_protocol_mode() != vt100::MouseProtocolMode::None;
        [raw, screen.alternate_screen(), mouse, screen.bracketed_paste(), screen.hide_cursor()]
    }

    /// What is on the screen once the script has ended with `status`.
    #[track_caller]
    pub fn left_behind(&mut self, status: u8) -> String {
        self.ends_with(status);
        let text = self.text();
        text.lines().map(str::trim_end).take_while(|line| !line.starts_with("EXIT ")).collect::<Vec<_>>().join("\n")
    }

    #[track_caller]
    pub fn ends_with(&mut self, status: u8) {
        let last = format!("EXIT {status}");
        assert_eq!(
            self.until(&last, |screen| screen.text().lines().any(|line| line.trim_end() == last)).modes(),
            [false; 5]
        );
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        self.shell.kill().ok();
        self.shell.wait().ok();
    }
}

fn size(cols: u16, rows: u16) -> PtySize {
    PtySize { rows, cols, ..PtySize::default() }
}
