//! The package names that rows go by.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Package {
    Registry,
    Stdio,
    Tool,
    Group,
    Include,
    AgentPreset,
}

const NAMES: [(&str, Package); 9] = [
    ("@deepseek-ai/dsh-lsp", Package::Registry),
    ("@deepseek-ai/dsh-lsp-stdio", Package::Stdio),
    ("@deepseek-ai/dsh-lsp-local", Package::Stdio),
    ("@deepseek-ai/dsh-tool-lsp", Package::Tool),
    ("cordis:group", Package::Group),
    ("@deepseek-ai/cordis-plugin-group", Package::Group),
    ("cordis:include", Package::Include),
    ("@deepseek-ai/cordis-plugin-include", Package::Include),
    ("@deepseek-ai/dsh-agent-preset", Package::AgentPreset),
];

impl Package {
    pub const LSP: [Self; 3] = [Self::Registry, Self::Stdio, Self::Tool];

    pub fn named(name: &str) -> Option<Self> {
        NAMES.iter().find(|(known, _)| *known == name).map(|(_, package)| *package)
    }

    pub fn name(self) -> &'static str {
        NAMES.iter().find(|(_, package)| *package == self).map_or("", |(name, _)| name)
    }

    /// The package that an unknown name is a slip for: one or two letters off, or without its scope.
    pub(super) fn meant_by(name: &str) -> Option<Self> {
        let unscoped =
            |name: &str| name.rsplit('/').next().unwrap_or_default().trim_start_matches("dsh-").to_lowercase();
        let own = unscoped(name);
        // Other plugins' names are as close to ours as a slip is: "fs-local", "tool-fs".
        let slack = if own.contains("lsp") { 2 } else { usize::from(own.len() > 6) };
        let known = NAMES.iter().filter(|(_, package)| *package != Self::AgentPreset);
        let distances = known.map(|(known, package)| (strsim::osa_distance(&own, &unscoped(known)), *package));
        distances.min_by_key(|(distance, _)| *distance).filter(|(distance, _)| *distance <= slack).map(|found| found.1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_are_told_from_other_plugins() {
        for slip in ["dsh-lsp-stdio", "@deepseek/dsh-lsp-stdio", "@deepseek-ai/dsh-lsp-stido", "lsp-stdio"] {
            assert_eq!(Package::meant_by(slip), Some(Package::Stdio), "{slip}");
        }
        for other in ["@deepseek-ai/dsh-llm", "@deepseek-ai/dsh-tool-fs", "@deepseek-ai/dsh-fs-local"] {
            assert_eq!(Package::meant_by(other), None, "{other}");
        }
        assert_eq!(Package::meant_by("@deepseek-ai/dsh-agent-presets"), None);
    }
}
