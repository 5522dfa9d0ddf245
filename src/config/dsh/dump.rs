//! The effective config, written out so that it loads again.

use serde_json::{Value, json};

use super::Package;
use crate::config::mask::{MASK, mask};
use crate::seam::Mapping;
use crate::stdio::Settings;
use crate::text::visible_line;
use crate::tool::Limits;

/// Each server and the limits come with the source to name above them. Secrets are masked.
pub fn dump<'a>(
    servers: impl IntoIterator<Item = (&'a Mapping, &'a Settings, String)>,
    (limits, limits_source): (Limits, &str),
) -> String {
    let row = |id: &str, package: Package| format!("- id: {id}\n  name: '{}'\n", package.name());
    let mut text = row("lsp", Package::Registry);
    let mut any_masked = false;
    let entries = servers.into_iter().map(|(mapping, settings, source)| {
        let (masked, secrets) = mask(settings);
        any_masked |= !secrets.is_empty();
        block(6, &source, &json!({mapping.id().as_str(): entry(mapping, &masked)}))
    });
    let entries: String = entries.collect();
    let limits = json!({"config": {
        "maxLocations": limits.max_locations,
        "maxResultChars": limits.max_result_chars,
        "timeoutMs": limits.timeout.as_millis(),
    }});
    if any_masked {
        text.insert_str(
            0,
            &format!("# Values that look secret are masked as {MASK}. Put them back before you use this.\n"),
        );
    }
    if !entries.is_empty() {
        text += &format!("{}  config:\n    servers:\n{entries}", row("lsp-stdio", Package::Stdio));
    }
    text + &row("tool-lsp", Package::Tool) + &block(2, limits_source, &limits)
}

fn entry(mapping: &Mapping, settings: &Settings) -> Value {
    json!({
        "command": settings.command,
        "args": settings.args,
        "env": settings.env,
        "extensionToLanguage": mapping.languages().map(|(extension, id)| (extension.as_str(), id)).collect::<Value>(),
        "initializationOptions": settings.initialization_options,
        "configuration": settings.configuration,
        "maxMessageBytes": settings.max_message_bytes,
        "maxStderrBytes": settings.max_stderr_bytes,
        "maxDocumentBytes": settings.max_document_bytes,
        "shutdownTimeoutMs": settings.shutdown_timeout.as_millis(),
        "killGraceMs": settings.kill_grace.as_millis(),
        "lingerMs": settings.linger.as_millis(),
    })
}

fn block(indent: usize, source: &str, value: &Value) -> String {
    // Whatever JSON holds, YAML holds too.
    let yaml = serde_yaml::to_string(value).unwrap_or_default();
    format!("# from {}\n{yaml}", visible_line(source)).lines().map(|line| format!("{:indent$}{line}\n", "")).collect()
}
