//! `symwalk check`.

use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use symwalk::check::{self, Plan, Verdict};
use symwalk::config::Severity;
use symwalk::host::Options;
use symwalk::seam::{Operation, Position, Request};
use symwalk::text::Text;
use symwalk::tool::Place;
use symwalk::workspace;

use super::failure::{FAILED, USAGE};
use super::flags::Timeout;
use super::target::{self, Named};
use super::{Failure, output, session, trust};

#[derive(clap::Args)]
pub struct Args {
    /// What to ask its server about, or a symbol by its name [default: a file and a name are picked]
    #[arg(value_name = "FILE[:LINE:COL]", value_hint = clap::ValueHint::FilePath)]
    place: Option<String>,
    /// Print the report as one line of JSON
    #[arg(long)]
    json: bool,
    /// Also exit 1 on a warning, or if a server could not be verified
    #[arg(long)]
    strict: bool,
    /// How long a server may take to answer its first message
    #[arg(long, value_name = "SECONDS", default_value_t = Plan::default().start_limit.as_secs())]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=86_400))]
    start_timeout: u64,
    #[command(flatten)]
    timeout: Timeout,
}

pub fn run(args: Args, options: Options) -> Result<ExitCode, Failure> {
    let json = args.json;
    verify(args, options).map_err(|failure| failure.also_as_json(json))
}

fn verify(args: Args, options: Options) -> Result<ExitCode, Failure> {
    let mut plan = Plan { start_limit: Duration::from_secs(args.start_timeout), ..Plan::default() };
    let unknown = args.place.as_deref().filter(|typed| !Path::new(typed).exists());
    let named =
        unknown.map(|typed| Named::find(typed, &options)).transpose()?.flatten().map(Named::target).transpose()?;
    let root = match args.place.as_deref().map(str::parse::<Place>).transpose()? {
        _ if let Some(target) = named => {
            (plan.file, plan.cursor) = (Some(target.file), Some(target.cursor));
            target.root
        }
        None => options.root_for(None)?,
        Some(place) if place.path.is_dir() => options.root_for(Some(&place.path))?,
        Some(place) => {
            let (root, file_path) = target::locate(&place.path, &options)?;
            // Refused now, not after every server has loaded.
            let position = place.cursor().map(Position::from).unwrap_or_default();
            let request = Request { operation: Operation::Hover, file_path, position, workspace_root: root.clone() };
            workspace::read_source(&request, &root, Text::MAX_BYTES, |_| false)?;
            (plan.file, plan.cursor) = (Some(request.file_path), place.cursor());
            root
        }
    };
    let host = trust::open_trusted(args.timeout.apply(options), root)?;
    if trust::can_ask()
        && host.trust_question().is_some()
        && session::runtime()?.block_on(check::starts_servers(&host, &plan))
    {
        trust::require(&host)?;
    }
    session::run(&host, async {
        let report = match session::with_progress(&host, |_| check::check(&host, &plan)).await {
            Ok(report) => report,
            Err(refusal) => return Err(Failure::from(refusal).also_as_json(args.json)),
        };
        let printed = match args.json {
            true => output::print_json(&report),
            false => output::print_rendered(&report.render(output::style(&std::io::stdout()))),
        };
        let flawless = report.verdict == Verdict::Verified && report.count(Severity::Warning) == 0;
        // A closed pipe must not turn a failed check into a passed one.
        match report.verdict {
            _ if !report.config_is_valid => Ok(USAGE.into()),
            Verdict::Failed => Ok(FAILED.into()),
            _ if args.strict && !flawless => Ok(FAILED.into()),
            Verdict::Verified | Verdict::NotVerified => Ok(printed.map(|()| ExitCode::SUCCESS)?),
        }
    })
}
