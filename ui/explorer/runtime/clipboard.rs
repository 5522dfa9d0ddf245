//! Copying inside tmux, which by default ignores a program's own request to the terminal.

use std::io::Write;
use std::process::{Command, Stdio};

/// Puts the text into tmux's buffer, and has tmux pass it to the clipboard. It does nothing outside tmux.
pub fn through_tmux(text: &str) {
    if std::env::var_os("TMUX").is_none() {
        return;
    }
    let text = text.to_owned();
    std::thread::spawn(move || {
        let mut command = Command::new("tmux");
        let mut tmux = command
            .args(["load-buffer", "-w", "-"])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .ok()?;
        tmux.stdin.take()?.write_all(text.as_bytes()).ok();
        tmux.wait().ok()
    });
}
