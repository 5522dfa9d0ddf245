//! What commands do only on a terminal.

use std::io::{Read, Write};
use std::sync::Arc;

use parking_lot::Mutex;
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::run::{project, python, run};
use crate::support::{Workspace, wait_until};

struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    screen: Arc<Mutex<vt100::Parser>>,
    reader: std::thread::JoinHandle<()>,
    keys: Box<dyn Write + Send>,
    _master: Box<dyn MasterPty + Send>,
}

impl Terminal {
    fn open(workspace: &Workspace, line: &str) -> Self {
        let pty = native_pty_system().openpty(PtySize { rows: 30, cols: 200, ..PtySize::default() }).unwrap();
        let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_symwalk"));
        command.args(line.split(' '));
        command.cwd(workspace.root());
        command.env("TERM", "xterm");
        workspace.environment().into_iter().for_each(|(name, value)| command.env(name, value));
        let child = pty.slave.spawn_command(command).unwrap();
        let screen = Arc::new(Mutex::new(vt100::Parser::new(30.try_into().unwrap(), 200.try_into().unwrap(), 0)));
        let (mut output, shared) = (pty.master.try_clone_reader().unwrap(), screen.clone());
        let reader = std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = output.read(&mut bytes) {
                shared.lock().process(&bytes[..count]);
            }
        });
        Self { child, screen, reader, keys: pty.master.take_writer().unwrap(), _master: pty.master }
    }

    fn wait_for(&self, text: &str) {
        wait_until(text, || self.screen.lock().screen().contents().contains(text));
    }

    /// The exit status, and what is left on the screen.
    fn finish(mut self) -> (u32, String) {
        let status = self.child.wait().unwrap().exit_code();
        self.reader.join().unwrap();
        (status, self.screen.lock().screen().contents().trim_end().into())
    }
}

#[test]
fn progress_shows_while_a_server_loads_and_leaves_no_trace() {
    let workspace = project();
    let loaded = workspace.outside("loaded");
    workspace.write("c.yml", python(&format!("command: scripted\nargs: [--load, progress, --load-until, {loaded:?}]")));
    let terminal = Terminal::open(&workspace, "query refs a.py:5:7 --config c.yml");
    terminal.wait_for("py loading");
    workspace.write(loaded, "");
    assert_eq!(terminal.finish(), (0, "a.py:1:5\na.py:5:7".into()));
}

#[test]
fn a_command_asks_for_trust_and_remembers_a_yes() {
    let workspace = project();
    workspace.write("cordis.yml", python("command: scripted"));
    for (reply, status) in [("\n", 2), ("y\n", 0)] {
        let mut terminal = Terminal::open(&workspace, "query def a.py:5:7");
        terminal.wait_for("Its cordis.yml runs scripted. [y/N]");
        terminal.keys.write_all(reply.as_bytes()).unwrap();
        assert_eq!(terminal.finish().0, status);
        run(&workspace, "query def a.py:5:7").says(status as i32, &[]);
    }
}

#[test]
fn control_codes_are_shown_on_a_terminal_and_kept_in_a_pipe() {
    let workspace = project();
    workspace.write("a.py", "helper = 1 # \x1b[2J\n");
    workspace.write("c.yml", python("command: scripted"));
    let line = "query def a.py:1:1 --lines --config c.yml";
    assert_eq!(Terminal::open(&workspace, line).finish().1, "a.py:1:1: helper = 1 # ␛[2J");
    assert_eq!(run(&workspace, line).stdout, "a.py:1:1: helper = 1 # \x1b[2J\n");
}
