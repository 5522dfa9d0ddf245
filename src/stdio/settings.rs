//! How one server is run.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value;

use crate::project::user_cache;

#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    /// A path, or a name on the server's own PATH. It never goes through a shell.
    pub command: String,
    pub args: Vec<String>,
    /// Goes on top of our own environment, from which secret-looking names are removed.
    pub env: BTreeMap<String, String>,
    pub initialization_options: Value,
    pub configuration: Value,
    pub max_message_bytes: u64,
    pub max_stderr_bytes: u64,
    pub max_document_bytes: u64,
    pub shutdown_timeout: Duration,
    pub kill_grace: Duration,
    /// How long a file stays open after its query.
    pub linger: Duration,
    /// How long an idle server may leave it unclear whether it has loaded. No config key sets it.
    pub patience: Duration,
    /// The folder for what servers would write into projects. No config key sets it.
    pub cache: Option<PathBuf>,
}

impl Settings {
    pub fn new(command: impl Into<String>) -> Self {
        Self {
            command: command.into(),
            args: Vec::new(),
            env: BTreeMap::new(),
            initialization_options: Value::Null,
            configuration: Value::Null,
            max_message_bytes: 16_000_000,
            max_stderr_bytes: 1_000_000,
            max_document_bytes: 4_000_000,
            shutdown_timeout: Duration::from_secs(5),
            kill_grace: Duration::from_secs(2),
            linger: Duration::ZERO,
            patience: Duration::from_secs(10),
            cache: user_cache(),
        }
    }

    pub(super) fn environment(&self) -> impl Iterator<Item = (OsString, OsString)> {
        let inherited = std::env::vars_os().filter(|(name, _)| {
            let name = name.to_string_lossy();
            !is_secret_name(&name) && !name.to_uppercase().starts_with("DSH_")
        });
        inherited.chain(self.env.iter().map(|(name, value)| (name.into(), value.into())))
    }

    /// The subtree of `configuration` at a dotted section if there is one, else all of it.
    pub(super) fn section(&self, section: Option<&str>) -> &Value {
        let whole = &self.configuration;
        let subtree = |name: &str| name.split('.').try_fold(whole, |value, key| value.get(key)).or(whole.get(name));
        section.and_then(subtree).unwrap_or(whole)
    }
}

pub fn is_secret_name(name: &str) -> bool {
    let name = name.to_uppercase();
    ["KEY", "PASSWORD", "SECRET", "TOKEN"].iter().any(|word| name.contains(word))
}

/// The program that would run. A relative path starts at `root`.
pub fn resolve_command(settings: &Settings, root: &Path) -> Option<PathBuf> {
    let path = settings.env.get("PATH").map(OsString::from).or_else(|| std::env::var_os("PATH"));
    which::which_in(&settings.command, path, root).ok().map(|command| root.join(command))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_section_gets_its_subtree_or_the_whole() {
        let settings = Settings { configuration: json!({"a": {"b": 1}, "c.d": 2}), ..Settings::new("x") };
        assert_eq!(settings.section(Some("a.b")), 1);
        assert_eq!(settings.section(Some("c.d")), 2);
        for section in [None, Some(""), Some("a.z")] {
            assert_eq!(settings.section(section), &settings.configuration);
        }
    }

    #[test]
    fn a_name_is_found_on_the_servers_own_path() {
        let with_path = |path: &str| Settings { env: [("PATH".into(), path.into())].into(), ..Settings::new("sh") };
        assert_eq!(resolve_command(&with_path("/bin"), Path::new("/")), Some("/bin/sh".into()));
        assert_eq!(resolve_command(&with_path("/no/such/folder"), Path::new("/")), None);
    }
}
