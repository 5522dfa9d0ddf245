//! What to do about a server that is missing or has failed.

use std::path::Path;

use super::presets;
use super::routes::Slot;
use crate::config;
use crate::seam::{Detail, Error, Extension};
use crate::stdio::{Settings, resolve_command};

/// How to get a server for an extension. It reads on from "For exact answers, ".
pub fn how_to_route(extension: &Extension) -> String {
    let known = presets::taking(extension).find_map(|server| {
        let command = &server.settings.command;
        Some(format!("install {command} with `{}`", presets::install_command(command)?))
    });
    known.unwrap_or_else(|| format!("add a server for {extension} to cordis.yml"))
}

/// Arguments as a config would have them.
pub fn args_line(settings: &Settings) -> String {
    let quoted = config::masked_args(settings).into_iter().map(|arg| format!("'{}'", arg.replace('\'', "''")));
    format!("`args: [{}]`", Vec::from_iter(quoted).join(", "))
}

impl Slot {
    /// What is wrong with a command that is there and cannot be run.
    pub fn unrunnable(&self, root: &Path) -> Option<String> {
        let settings = &self.server.settings;
        let path = Path::new(&settings.command);
        (path.is_absolute() && path.exists() && resolve_command(settings, root).is_none())
            .then(|| format!("the command {:?} is not an executable file", settings.command))
    }

    /// What to do if `error` refuses a source for this server's limit.
    pub fn fix_for_size(&self, error: &Error) -> Option<String> {
        let limit = self.server.settings.max_document_bytes;
        error
            .details
            .contains(&Detail::SizeLimit(limit))
            .then(|| format!("raise this server's `maxDocumentBytes`, which is {limit} and counts bytes"))
    }

    /// What to do about a command that is not there. `None` if it is.
    pub fn fix_for_command(&self, root: &Path) -> Option<String> {
        let settings = &self.server.settings;
        if resolve_command(settings, root).is_some() {
            return None;
        }
        let command = settings.command.as_str();
        let known = presets::servers().iter().map(|server| server.settings.command.as_str());
        Some(if self.unrunnable(root).is_some() {
            "name the program itself, and `chmod +x` it; or name its interpreter, with the script in `args`".into()
        } else if let Some(split) = split_command(settings) {
            format!("no shell splits `command`: write `command: {}` and {}", split.command, args_line(&split))
        } else if self.server.origins.variables.contains_key("PATH") {
            "its `env.PATH` replaces yours: add the program's folder there, or write its absolute path".into()
        } else if let Some(install) = presets::install_command(command) {
            format!("install it with `{install}`, or write its absolute path")
        } else if let Some(near) = config::nearest(command, known) {
            format!("did you mean `{near}`? Otherwise install it, or write its absolute path")
        } else {
            "install it, or write the absolute path of where it is".into()
        })
    }
}

/// The settings that were meant, if `command` holds arguments too and is not only a path with a space.
fn split_command(settings: &Settings) -> Option<Settings> {
    let mut words = settings.command.split_whitespace().map(String::from);
    let (command, mut args) = (words.next()?, Vec::from_iter(words));
    let is_program = !command.contains('/') || Path::new(&command).is_file();
    let holds_args = args.iter().any(|arg| is_program || arg.starts_with('-'));
    args.extend(settings.args.clone());
    holds_args.then(|| Settings { command, args, ..settings.clone() })
}
