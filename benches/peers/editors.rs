//! Opening a file in symwalk, Helix or Neovim. The editors run as installed, with only a server added to their config.

use std::path::Path;

use serde_json::json;
use symwalk::tool::Cursor;

use crate::Result;
use crate::lab::{Lab, Server};
use crate::report::Program;
use crate::terminal::Terminal;

#[derive(Clone, Copy)]
pub enum Editor {
    Symwalk,
    Helix,
    Neovim,
}

impl Editor {
    pub const ALL: [Self; 3] = [Self::Symwalk, Self::Helix, Self::Neovim];

    pub fn program(self) -> Program {
        match self {
            Self::Symwalk => Program::Symwalk,
            Self::Helix => Program::Helix,
            Self::Neovim => Program::Neovim,
        }
    }

    /// With no `server`, none of the three finds one.
    pub fn open(
        self,
        lab: &Lab,
        root: &Path,
        file: &Path,
        cursor: Cursor,
        server: Option<&Server>,
    ) -> Result<Terminal> {
        let place = format!("{}:{cursor}", file.display());
        let mut command = match self {
            Self::Symwalk => lab.symwalk(root, server.cloned().as_slice())?,
            // The program itself, since the package's launcher is a shell script that would add to its time.
            Self::Helix => lab.command(lab.peer("editors/libexec/helix/hx"), root),
            Self::Neovim => lab.command(lab.peer("editors/bin/nvim"), root),
        };
        match self {
            Self::Symwalk => command.arg(place),
            Self::Helix => {
                let languages = server.map(|server| helix_languages(server, file)).unwrap_or_default();
                lab.write("XDG_CONFIG_HOME/helix/languages.toml", languages)?;
                command.env("HELIX_RUNTIME", lab.peer("editors/libexec/helix/runtime")).arg(place)
            }
            Self::Neovim => {
                // No swap file and no history, which only saves it time.
                command.args(["-n", "-i", "NONE"]).arg(format!("+call cursor({},{})", cursor.line, cursor.character));
                command.args(server.iter().flat_map(|server| ["-c".into(), neovim_setup(server)])).arg(file)
            }
        };
        if server.is_none() {
            command.env("PATH", lab.path("nothing"));
        }
        Terminal::start(&command)
    }
}

fn helix_languages(server: &Server, file: &Path) -> String {
    let (words, language) = (server.words(), server.language(file));
    let (command, arguments) = (json!(words[0]), json!(words[1..]));
    format!(
        "[language-server.given]\ncommand = {command}\nargs = {arguments}\n\
         [[language]]\nname = '{language}'\nlanguage-servers = ['given']\n"
    )
}

fn neovim_setup(server: &Server) -> String {
    let words = json!(server.words());
    format!(
        "lua vim.lsp.start({{cmd = vim.json.decode([=[{words}]=]), root_dir = vim.fn.getcwd()}}); \
         vim.keymap.set('n', 'gd', vim.lsp.buf.definition)"
    )
}
