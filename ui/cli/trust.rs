//! `symwalk trust`, and the question that other commands ask.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use symwalk::host::{self, Host, HostError, Options, Purpose};

use symwalk::text::visible_line;

use super::{Failure, output};

#[derive(clap::Args)]
pub struct Args {
    /// End the trust instead
    #[arg(long)]
    revoke: bool,
}

pub fn run(args: Args, options: Options) -> Result<ExitCode, Failure> {
    let root = options.root_for(None)?;
    if options.config.is_some() || options.profile.is_some() || !options.patches.is_empty() {
        return Err(Failure::usage("a config named by a flag needs no trust; `symwalk trust` is for a workspace"));
    }
    let name = root.display().to_string();
    if args.revoke {
        let verb = if host::revoke_trust(&root)? { "is no longer" } else { "was not" };
        output::print_line(&format!("{name} {verb} trusted."))?;
        return Ok(ExitCode::SUCCESS);
    }
    let host = Host::open_despite_errors(Options { trust: false, ..options }, root, Purpose::Command)?;
    let granted = host.grant_trust();
    if matches!(granted, Ok(()) | Err(HostError::Config(_))) {
        output::print_line(&format!("Trusted {name}: language servers may start there, and run its code."))?;
        let programs = listed(&host);
        if !programs.is_empty() {
            output::print_line(&format!("Until it is edited, its config may run:{programs}"))?;
        }
    }
    Ok(granted.map(|()| ExitCode::SUCCESS)?)
}

fn listed(host: &Host) -> String {
    host.workspace_programs().iter().map(|line| format!("\n  {}", visible_line(line))).collect()
}

/// Opens a host whose workspace config, if it has one, is trusted. The config may have errors.
pub fn open_trusted(options: Options, root: PathBuf) -> Result<Arc<Host>, Failure> {
    let host = Host::open_despite_errors(options.clone(), root.clone(), Purpose::Command)?;
    match host.has_pending_config().then(|| ask(&host)).transpose()? {
        Some(Err(HostError::Config(_))) => Ok(Host::open_despite_errors(options, root, Purpose::Command)?),
        Some(Err(error)) => Err(error.into()),
        Some(Ok(())) | None => Ok(host),
    }
}

/// To be called where a server would start without trust.
pub fn require(host: &Host) -> Result<(), Failure> {
    Ok(ask(host)??)
}

pub fn can_ask() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Fails unless a person says yes, and then gives the outcome of granting.
fn ask(host: &Host) -> Result<Result<(), HostError>, Failure> {
    let Some(question) = host.trust_question().filter(|_| can_ask()) else {
        return Err(host.refusal_of_trust().into());
    };
    let (name, programs) = (host.root().display().to_string(), listed(host));
    output::say_rendered(&format!("{}{programs}", visible_line(&name)));
    io::Write::write_all(&mut io::stderr(), format!("{} [y/N] ", visible_line(&question)).as_bytes())?;
    let mut reply = String::new();
    io::stdin().read_line(&mut reply)?;
    if !matches!(reply.trim().to_lowercase().as_str(), "y" | "yes") {
        return Err(host.refusal_of_trust().into());
    }
    Ok(host.grant_trust())
}

/// Opens a trusted host with a valid config, and shows its warnings.
pub fn open(options: Options, root: PathBuf) -> Result<Arc<Host>, Failure> {
    let host = open_trusted(options, root)?;
    host.setup().refuse_errors()?;
    host.warnings().iter().for_each(|warning| output::say("warning", warning));
    Ok(host)
}

/// Opens a host to ask from `file`, if that is known, and gets trust first if a server would start.
pub fn open_to_ask(
    options: Options,
    root: PathBuf,
    file: Option<&Path>,
    is_by_name: bool,
) -> Result<Arc<Host>, Failure> {
    if is_by_name {
        return Ok(Host::open_despite_errors(options, root, Purpose::Command)?);
    }
    let host = open(options, root)?;
    if file.map_or(can_ask() && host.trust_question().is_some(), |file| host.needs_trust_for(file)) {
        require(&host)?;
    }
    Ok(host)
}
