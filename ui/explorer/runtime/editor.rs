//! Handing a file to the user's editor.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use symwalk::os::files;
use symwalk::tool::Cursor;

/// Blocks until the editor ends. The error is a sentence for the user.
pub fn open(path: &Path, cursor: Cursor) -> Result<(), String> {
    let set = |name| std::env::var(name).ok().filter(|value: &String| !value.trim().is_empty());
    let editor = set("VISUAL").or_else(|| set("EDITOR")).ok_or("Set $EDITOR to open files in an editor.")?;
    // The variable may hold arguments, as it may for git. The file's name is never part of the script.
    let mut command = Command::new(files::SHELL);
    command.args(["-c", &format!("{editor} \"$@\""), "sh"]).args(arguments(&editor, path, cursor));
    // Our own input may have been a config.
    let status = files::terminal().and_then(|tty| command.stdin(tty).status());
    match status {
        Ok(status) if status.success() => Ok(()),
        Ok(status) if status.code() == Some(127) => Err(format!("The editor `{editor}` was not found.")),
        Ok(status) => Err(format!("`{editor}` ended with {status}.")),
        Err(error) => Err(format!("Cannot start `{editor}`: {error}.")),
    }
}

fn arguments(editor: &str, path: &Path, cursor: Cursor) -> Vec<OsString> {
    let program = editor.split_whitespace().next().and_then(|program| program.rsplit('/').next());
    let mut place = path.as_os_str().to_owned();
    place.push(format!(":{cursor}"));
    match program.unwrap_or_default() {
        "code" | "codium" | "cursor" => vec!["--goto".into(), place],
        "hx" | "helix" | "subl" | "zed" => vec![place],
        _ => vec![format!("+{}", cursor.line).into(), path.into()],
    }
}
