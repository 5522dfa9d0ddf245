//! `symwalk query`.

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use clap::builder::PossibleValue;
use serde_json::json;
use symwalk::host::{Host, HostError, Mode, Options};

use symwalk::seam::{Answer, Code, Error, Location, Operation, QueryResult, Uri};
use symwalk::text::{self, Text};
use symwalk::tool::{self, Call, Cursor, Limits};
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt, BufReader};

use super::failure::{FAILED, USAGE};
use super::flags::Timeout;
use super::target::{self, Target};
use super::{Failure, output, session, trust};

/// A call is a path and two numbers.
const MAX_CALL_BYTES: u64 = 65_536;
/// Of a generated one-line file, `--lines` shows this much around each hit.
const MAX_SHOWN_BYTES: usize = 1_000;
/// `--lines` holds no more than this many before it writes them.
const LINES_AT_ONCE: usize = 1_000;
const MAX_SOURCE_BYTES: u64 = 100_000_000;

#[derive(clap::Args)]
pub struct Args {
    /// What to ask
    #[arg(required_unless_present = "stdin", ignore_case = true)]
    operation: Option<OperationName>,
    /// Where, with line and column from 1 and the column in UTF-16 units; or NAME, TYPE.NAME or PATH:NAME
    #[arg(value_name = "FILE:LINE:COL", required_unless_present = "stdin", value_hint = clap::ValueHint::FilePath)]
    place: Option<String>,
    /// Print the whole result as one line of JSON, uncapped, with zero-based ranges
    #[arg(long)]
    json: bool,
    /// Print `path:line:col: source text`, uncapped, for quickfix lists and fzf
    #[arg(long, conflicts_with_all = ["json", "stdin"])]
    lines: bool,
    /// Read one tool call as JSON from each line of standard input, and answer each with one --json line
    #[arg(long, conflicts_with_all = ["operation", "place"])]
    stdin: bool,
    /// Give the server's own answer, without checking it against the name's other occurrences
    #[arg(long, conflicts_with = "by_name")]
    raw: bool,
    /// Answer from syntax trees alone; it starts no server, and needs no trust
    #[arg(long)]
    by_name: bool,
    #[command(flatten)]
    timeout: Timeout,
    /// Append each call and its answer to a recording, for `symwalk replay`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
}

#[derive(Clone)]
struct OperationName(Operation);

impl clap::ValueEnum for OperationName {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: std::sync::LazyLock<[OperationName; Operation::ALL.len()]> =
            std::sync::LazyLock::new(|| Operation::ALL.map(OperationName));
        ALL.as_slice()
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (short, help) = match self.0 {
            Operation::GoToDefinition => ("def", "Where it is defined; also def"),
            Operation::FindReferences => ("refs", "Where it is used, its declaration included; also refs"),
            Operation::GoToImplementation => ("impl", "What implements it; also impl"),
            Operation::Hover => ("hover", "Its type and documentation"),
        };
        Some(PossibleValue::new(self.0.name()).aliases([short, self.0.noun()]).help(help))
    }
}

pub fn run(args: Args, options: Options) -> Result<ExitCode, Failure> {
    let json = args.json;
    let options = args.timeout.apply(options);
    answer(args, options).map_err(|failure| failure.also_as_json(json))
}

fn answer(args: Args, options: Options) -> Result<ExitCode, Failure> {
    let (Some(OperationName(operation)), Some(place)) = (&args.operation, &args.place) else {
        if options.reads_stdin() {
            return Err(HostError::StdinTaken.into());
        }
        let root = options.root_for(None)?;
        let asker = Asker::open(options, root, None, &args)?;
        return session::run(&asker.host, asker.serve());
    };
    let Target { root, file, cursor } = target::exact(place, &options)?;
    let asker = Asker::open(options, root, Some(&file), &args)?;
    session::run(&asker.host, async {
        let outcome = asker.ask(&Call::new(*operation, file, cursor)).await?;
        if args.json {
            print_json(&outcome)?;
            return Ok(outcome.map_or_else(|error| Failure::from(error).status(), |_| ExitCode::SUCCESS));
        }
        let answer = outcome?;
        let printed = match args.lines {
            true => print_lines(&answer.result),
            false => output::print_line(&tool::render(&answer.result, asker.host.limits())),
        };
        answer.notes.iter().for_each(|note| output::note(&note.to_string()));
        printed?;
        Ok(ExitCode::SUCCESS)
    })
}

struct Asker {
    host: Arc<Host>,
    mode: Mode,
}

impl Asker {
    /// `file` is the one to ask from, where that is known.
    fn open(options: Options, root: PathBuf, file: Option<&Path>, args: &Args) -> Result<Self, Failure> {
        let host = trust::open_to_ask(options, root, file, args.by_name)?;
        let mode = match (args.by_name, args.raw) {
            (true, _) => Mode::ByName,
            (false, true) => Mode::Raw,
            (false, false) => Mode::Complete,
        };
        args.record.iter().try_for_each(|file| host.record_to(file)).map_err(Failure::usage)?;
        Ok(Self { host, mode })
    }

    async fn ask(&self, call: &Call) -> Result<Result<Answer, Error>, Failure> {
        let outcome = session::ask(&self.host, call, self.mode.clone()).await;
        self.recorded().map(|()| outcome)
    }

    fn recorded(&self) -> Result<(), Failure> {
        self.host.take_recording_failure().map_or(Ok(()), |error| Err(Failure::failed(error)))
    }

    /// Answers each line of standard input. The status is 1 if any call failed, and 2 if one lacked trust.
    async fn serve(&self) -> Result<ExitCode, Failure> {
        let (mut input, mut status) = (BufReader::new(tokio::io::stdin()), 0);
        while let Some(line) = next_line(&mut input).await? {
            let written = line.as_deref().unwrap_or_default();
            let outcome = match line.clone().and_then(|line| Call::from_json(&line)) {
                Ok(call) => self.ask(&call).await?,
                Err(error) => {
                    let arguments = serde_json::from_str(written).unwrap_or_else(|_| written.into());
                    self.host.record_invalid(arguments, &error).await;
                    self.recorded()?;
                    Err(error)
                }
            };
            if let Err(error) = &outcome {
                status = status.max(if error.code == Code::Untrusted { USAGE } else { FAILED });
            }
            print_json(&outcome)?;
        }
        Ok(status.into())
    }
}

/// `None` at the end of the input. A line past the limit is skipped without being held.
async fn next_line(input: &mut (impl AsyncBufRead + Unpin)) -> io::Result<Option<Result<String, Error>>> {
    let refuse = |why: String| Error::new(Code::InvalidArguments, why);
    let (mut line, mut pieces) = (Vec::new(), 0);
    while pieces == 0 || (line.len() as u64 == MAX_CALL_BYTES && !line.ends_with(b"\n")) {
        line.clear();
        input.take(MAX_CALL_BYTES).read_until(b'\n', &mut line).await?;
        pieces += 1;
    }
    Ok(match (pieces, line.is_empty()) {
        (1, true) => None,
        (1, false) => {
            let text = Text::decode(line).map(|text| text.as_str().to_owned());
            Some(text.ok_or_else(|| refuse("the line holds NUL bytes; send calls as UTF-8".into())))
        }
        _ => Some(Err(refuse(format!("the line is longer than {MAX_CALL_BYTES} bytes; send one call on each line")))),
    })
}

fn print_json(outcome: &Result<Answer, Error>) -> io::Result<()> {
    match outcome {
        Ok(answer) => output::print_json(answer),
        Err(error) => output::print_json(&json!({"error": error})),
    }
}

fn print_lines(result: &QueryResult) -> io::Result<()> {
    match result {
        // On stdout it would pass for a location.
        _ if result.is_empty() => {
            output::note(&tool::render(result, Limits::default()));
            Ok(())
        }
        QueryResult::Hover { hover } => output::print_line(hover.as_ref().map_or("", |hover| &hover.contents)),
        QueryResult::Locations { locations, .. } => {
            // An editor opens these paths from the current folder, which need not be the root.
            let current = Uri::from_path(&std::env::current_dir()?);
            for (name, locations) in tool::locations_by_file(locations, &current) {
                let path = locations.first().and_then(|location| location.uri.to_path());
                let source = path.and_then(|path| text::read(&path, MAX_SOURCE_BYTES).ok());
                let name = text::visible_line(&name);
                for batch in locations.chunks(LINES_AT_ONCE) {
                    let line = |location: &&Location| {
                        let shown = source.as_ref().map_or("", |source| excerpt(source, location));
                        format!("{name}:{}: {shown}", Cursor::from(location.range.start))
                    };
                    output::print_line(&Vec::from_iter(batch.iter().map(line)).join("\n"))?;
                }
            }
            Ok(())
        }
    }
}

fn excerpt<'a>(source: &'a Text, location: &Location) -> &'a str {
    let start = location.range.start;
    let line = source.line(start.line);
    if line.len() <= MAX_SHOWN_BYTES {
        return line.trim();
    }
    let hit = source.byte_in_line(start);
    let from = line.floor_char_boundary(hit.saturating_sub(MAX_SHOWN_BYTES / 2));
    line[from..line.floor_char_boundary(from + MAX_SHOWN_BYTES)].trim()
}
