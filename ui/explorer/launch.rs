//! What every full-screen command does before its first frame.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::sync::Arc;

use symwalk::host::{self, Host, Options, Purpose};

use super::app::{App, Opening};
use super::highlight::Highlighter;
use super::keymap::Keymap;
use super::paint::theme::{Depth, Theme};
use super::runtime::{self, Ending, Look, Machine, background_from_environment};
use crate::cli::Failure;

#[derive(clap::Args)]
pub struct Appearance {
    /// dark, light, ansi, contrast, plain, or your own. By default, whichever suits the terminal
    #[arg(long, value_name = "NAME", env = "SYMWALK_THEME")]
    theme: Option<String>,
    /// Leave the mouse to the terminal, for selecting text
    #[arg(long)]
    no_mouse: bool,
}

pub struct Launch {
    highlighter: Highlighter,
    keymap: Keymap,
    look: Look,
    mouse: bool,
}

impl Launch {
    /// `instead` says what to use where there is no terminal.
    pub fn begin(appearance: &Appearance, instead: &str) -> Result<Self, Failure> {
        if !io::stdout().is_terminal() {
            return Err(Failure::usage(format!("standard output is not a terminal; {instead}")));
        }
        // It loads its grammars while the file is read.
        let highlighter = Highlighter::start();
        let folder = host::config_dir();
        let keymap = folder.as_ref().map(|folder| Keymap::load(&folder.join("keys.yml"))).transpose();
        let (depth, background) = (Depth::from_environment(), background_from_environment());
        let theme = match &appearance.theme {
            Some(name) => Theme::named(name, folder.map(|folder| folder.join("themes")).as_deref(), depth),
            None => Theme::suiting(depth, background),
        };
        let adapts = (appearance.theme.is_none() && depth > Depth::Sixteen).then_some((depth, background));
        let (keymap, theme) = (keymap.map_err(Failure::usage)?.unwrap_or_default(), theme.map_err(Failure::usage)?);
        Ok(Self { highlighter, keymap, look: Look { theme, adapts }, mouse: !appearance.no_mouse })
    }

    /// Runs until the user ends it.
    pub fn run(
        self,
        options: Options,
        root: &Path,
        purpose: Purpose,
        record: Option<&Path>,
        opening: Opening,
    ) -> Result<Ending, Failure> {
        let host = Host::open(options, root.into(), purpose)?;
        record.iter().try_for_each(|file| host.record_to(file)).map_err(Failure::usage)?;
        let machine = Arc::new(Machine::new(host.clone(), self.highlighter));
        let app = App::new(machine.clone(), machine.setup(), self.keymap, self.mouse, opening);
        Ok(runtime::run_in_terminal(app, self.look, self.mouse, &host)?)
    }
}
