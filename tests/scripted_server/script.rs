//! The scripted server's flags. With none it is a small honest server.

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

#[derive(Parser, Default)]
pub struct Script {
    /// Appends one JSON line for each message received, and for each breach of the protocol.
    #[arg(long)]
    pub log: Option<PathBuf>,
    /// Faults apply only until one has struck and created this file.
    #[arg(long)]
    pub once: Option<PathBuf>,
    #[arg(long, value_enum)]
    pub fault: Vec<Fault>,
    /// The faults of a query strike from this query on, counted from 1.
    #[arg(long, default_value_t = 1)]
    pub from_query: u64,
    /// Now and then crashes, writes junk, delays or says "ask again".
    #[arg(long)]
    pub chaos: Option<u64>,

    /// How it shows that it is loading. Meanwhile it gives only the first of its locations.
    #[arg(long, value_enum)]
    pub load: Option<Load>,
    /// Loads for this long.
    #[arg(long, default_value_t = 300)]
    pub load_ms: u64,
    /// Loads until this file exists instead.
    #[arg(long)]
    pub load_until: Option<PathBuf>,
    /// Holds each answer back until this file exists.
    #[arg(long)]
    pub answer_when: Option<PathBuf>,
    /// Holds each answer back for this long.
    #[arg(long, default_value_t = 0)]
    pub delay_ms: u64,

    /// Answers references with this many made-up locations, 20 to a file.
    #[arg(long)]
    pub locations: Option<usize>,
    /// Answers every query with this JSON.
    #[arg(long)]
    pub result: Option<String>,
    /// Also searches this folder, as a server searches a standard library.
    #[arg(long)]
    pub library: Option<PathBuf>,
    /// Capabilities to leave out, such as `implementationProvider`.
    #[arg(long)]
    pub without: Vec<String>,
    /// The name that it announces, by which a known server's quirks are chosen.
    #[arg(long, default_value = "scripted")]
    pub name: String,
    /// Variables whose values go into the log at the start.
    #[arg(long)]
    pub show_env: Vec<String>,
    /// Accepted as clangd accepts it.
    #[arg(long)]
    pub compile_commands_dir: Option<PathBuf>,
    /// A warning to show after the handshake.
    #[arg(long)]
    pub warn: Option<String>,
    /// A line for stderr at the start.
    #[arg(long)]
    pub stderr: Option<String>,
    /// Accepted as real servers accept it.
    #[arg(long)]
    pub stdio: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Load {
    /// A progress token, begun after the first open. Diagnostics come at once.
    Progress,
    /// `experimental/serverStatus`.
    Status,
    /// Only diagnostics at the end. It computes meanwhile, and `--load-ms` counts CPU time.
    Silent,
    /// The same, but it sleeps meanwhile.
    Asleep,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Fault {
    /// Prints one line on stderr and exits 1.
    ExitAtStart,
    /// Reads and never says anything, like a server without `--stdio`.
    Mute,
    RefuseInitialize,
    /// A banner, a BOM and escape codes, lower-case headers, and a line end after each body.
    Banner,
    /// Megabytes on stdout and stderr before it reads the first document.
    Flood,
    StopReading,
    NeverPublish,
    /// Holds a socket, as `docker` and `ssh` do.
    Relay,
    /// Creates a progress token and never begins it.
    UnbegunToken,
    /// Begins a progress token and never ends it.
    UnendedToken,
    /// Starts a child that ignores TERM.
    StubbornChild,
    /// Ignores `shutdown`, `exit` and the end of its input.
    IgnoreShutdown,
    /// Counts columns in bytes, and does not say so.
    ByteColumns,
    /// Announces that it counts columns in bytes.
    AnnounceUtf8,
    /// Counts a closed file's BOM as a column.
    CountBom,
    /// Gives each location one line too low.
    OffByALine,
    /// Leaves the declaration out of references.
    NoDeclaration,

    Crash,
    /// Never answers the query.
    Hang,
    /// Answers -32801.
    AskAgain,
    ErrorReply,
    /// Logs that its back end died, and answers with nothing.
    BackendDied,
    HugeLength,
    EndlessHeader,
    NotJson,
    /// Begins progress of its own for each query, and ends it after the reply.
    ProgressPerQuery,
    /// Sends requests of its own, one with the query's id, and answers once they are all answered.
    AskBack,
}
