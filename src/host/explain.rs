//! Adding to a server's failure what would mend it.

use std::time::Duration;

use super::options::{Purpose, Wait};
use super::routes::Slot;
use super::setup::Layer;
use super::state::Host;
use crate::config;
use crate::seam::{Code, Detail, Error, ProviderId};
use crate::tool::Limits;

impl Host {
    /// What to do about a query that ran out of time, if it was allowed less than `usual`.
    pub fn fix_for_timeout(&self, usual: Duration) -> Option<String> {
        if let Wait::AtMost(limit) = self.options.wait {
            return Some(format!(
                "--timeout allows only {} s, the server's start included: raise it",
                limit.as_secs_f32()
            ));
        }
        let (limits, origin) = self.setup().limits.clone().filter(|(limits, _)| limits.timeout < usual)?;
        let (allowed, default) = (limits.timeout.as_millis(), Limits::default().timeout.as_millis());
        Some(format!(
            "`timeoutMs` at {origin} allows only {allowed} milliseconds, the server's start included: raise it; the default is {default}"
        ))
    }

    /// An agent can only ask again, and its server goes on loading meanwhile.
    fn how_to_wait_longer(&self) -> Option<String> {
        match self.purpose {
            Purpose::Command => Some("allow more time with --timeout SECONDS, or with the tool's timeoutMs".into()),
            Purpose::Explorer | Purpose::Replay => Some("raise the tool's timeoutMs".into()),
            Purpose::Agent => None,
        }
    }

    /// Adds the fix and where the server is configured, and takes its secrets out.
    pub(super) fn explain(&self, slot: &Slot, mut error: Error) -> Error {
        if let Some(fault) = slot.unrunnable(self.root()).filter(|_| error.code == Code::StartFailed) {
            (error.server, error.summary) = (None, fault);
        }
        let fix = match error.code {
            Code::NotReady | Code::Timeout => {
                self.fix_for_timeout(Limits::default().timeout).or_else(|| self.how_to_wait_longer())
            }
            Code::StartFailed => slot.fix_for_command(self.root()),
            _ => slot.fix_for_size(&error),
        };
        let is_its_own =
            matches!(error.code, Code::StartFailed | Code::ServerFailed | Code::MalformedResponse | Code::NotReady);
        let source = if slot.layer == Layer::Preset { "a preset".into() } else { slot.source() };
        let source = (is_its_own || fix.is_some()).then_some(Detail::Config(source));
        let mut error = error.with(fix.map(Detail::Fix)).with(source);
        error.rewrite(&|text| config::mask_secrets_of(&slot.server.settings, text));
        error
    }

    /// A server may repeat its arguments and settings in what it says.
    pub(super) fn masked(&self, id: &ProviderId, mut error: Error) -> Error {
        if let Some(slot) = self.slot(id) {
            error.rewrite(&|text| config::mask_secrets_of(&slot.server.settings, text));
        }
        error
    }
}
