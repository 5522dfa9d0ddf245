//! A language server for tests. A word's definition is its first occurrence among the files of the same extension, its
//! references are all of them, and its implementations all but the first. Flags add faults: see `script.rs`.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod script;
mod words;

use std::collections::HashSet;
use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, Read, Write};
use std::path::PathBuf;
use std::process::{self, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use clap::Parser;
use script::{Fault, Load, Script};
use serde_json::{Value, json};
use symwalk::seam::Uri;
use words::Words;

const POLL: Duration = Duration::from_millis(2);

#[derive(Default)]
struct Server {
    script: Script,
    log: Option<File>,
    words: Words,
    open: Option<Uri>,
    loading_since: Option<Instant>,
    has_loaded: bool,
    queries: u64,
    /// Queries that are held back, each with the time that it may be answered.
    held: Vec<(Instant, Value)>,
    /// The ids of our own requests that the held queries wait for.
    unanswered: HashSet<String>,
    random: u64,
}

fn main() {
    let script = Script::parse();
    let log = script.log.as_ref().map(|path| OpenOptions::new().create(true).append(true).open(path).unwrap());
    let mut server = Server { script, log, ..Server::default() };
    server.start();
    // No buffer between the two threads: while the main one is stuck, nothing is read.
    let (sender, messages) = mpsc::sync_channel(0);
    thread::spawn(move || std::iter::from_fn(read_message).try_for_each(|message| sender.send(message)));
    loop {
        let computing = server.loading_since.is_some() && server.script.load == Some(Load::Silent);
        let waiting = server.loading_since.is_some() || !server.held.is_empty();
        let pause = if computing { Duration::ZERO } else { POLL };
        let message =
            if waiting { messages.recv_timeout(pause) } else { messages.recv().map_err(RecvTimeoutError::from) };
        match message {
            Ok(message) => server.receive(message),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) if server.has(Fault::IgnoreShutdown) => sleep_for_ever(),
            Err(RecvTimeoutError::Disconnected) => return,
        }
        server.advance();
    }
}

fn read_message() -> Option<Value> {
    let mut stdin = io::stdin().lock();
    let mut header = String::new();
    while !header.ends_with("\r\n\r\n") {
        stdin.read_line(&mut header).ok().filter(|count| *count > 0)?;
    }
    let mut body = vec![0; header.strip_prefix("Content-Length: ").unwrap().trim().parse().unwrap()];
    stdin.read_exact(&mut body).ok()?;
    Some(serde_json::from_slice(&body).unwrap())
}

fn write(bytes: &[u8]) {
    let mut stdout = io::stdout().lock();
    if stdout.write_all(bytes).and_then(|()| stdout.flush()).is_err() {
        process::exit(0);
    }
}

fn cpu_time() -> Duration {
    let stat = std::fs::read_to_string("/proc/self/stat").unwrap();
    let ticks =
        stat.rsplit_once(") ").unwrap().1.split(' ').skip(11).take(2).map(|ticks| ticks.parse::<u64>().unwrap());
    Duration::from_millis(ticks.sum::<u64>() * 10)
}

fn sleep_for_ever() -> ! {
    loop {
        thread::park();
    }
}

impl Server {
    fn has(&self, fault: Fault) -> bool {
        self.script.fault.contains(&fault)
    }

    fn strikes(&self, fault: Fault) -> bool {
        self.has(fault) && self.script.once.as_ref().is_none_or(|marker| File::create_new(marker).is_ok())
    }

    /// True once in `odds` under `--chaos`.
    fn by_chance(&mut self, odds: u64) -> bool {
        self.random = self.random.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        self.script.chaos.is_some() && (self.random >> 33).is_multiple_of(odds)
    }

    fn record(&self, mut entry: Value) {
        if let Some(mut log) = self.log.as_ref() {
            entry["pid"] = process::id().into();
            log.write_all(format!("{entry}\n").as_bytes()).unwrap();
        }
    }

    fn send_text(&self, body: &str) {
        let (header, end) = if self.has(Fault::Banner) { ("content-length", "\n") } else { ("Content-Length", "") };
        write(format!("{header}: {}\r\n\r\n{body}{end}", body.len()).as_bytes());
    }

    fn send(&self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.send_text(&message.to_string());
    }

    fn notify(&self, method: &str, params: Value) {
        self.send(json!({"method": method, "params": params}));
    }

    fn refuse(&self, id: &Value, code: i64, message: &str) {
        self.send(json!({"id": id, "error": {"code": code, "message": message}}));
    }

    fn start(&mut self) {
        let earlier_entries = self.log.as_ref().map_or(0, |log| log.metadata().unwrap().len());
        self.random = self.script.chaos.unwrap_or(0) ^ earlier_entries;
        let names: Vec<_> = std::env::vars_os().map(|(name, _)| name.to_string_lossy().into_owned()).collect();
        let values = Vec::from_iter(self.script.show_env.iter().map(|name| std::env::var(name).ok()));
        self.record(
            json!({"method": "started", "env": names, "values": values, "cwd": std::env::current_dir().unwrap()}),
        );
        if let Some(line) = &self.script.stderr {
            eprintln!("{line}");
        }
        if self.strikes(Fault::ExitAtStart) {
            eprintln!("error: the scripted server cannot start");
            process::exit(1);
        }
        if self.has(Fault::Banner) {
            write("Scripted server, at your service\n\u{feff}\x1b[0m".as_bytes());
        }
        if self.has(Fault::Relay) {
            std::mem::forget(std::os::unix::net::UnixStream::pair().unwrap());
        }
        if self.has(Fault::StubbornChild) {
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", "trap '' TERM; echo; exec /bin/sleep 600"]).stdin(Stdio::null()).stdout(Stdio::piped());
            #[expect(clippy::zombie_processes, reason = "it is meant to be left behind")]
            let mut child = shell.spawn().unwrap();
            child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
            self.record(json!({"method": "child", "child": child.id()}));
        }
    }

    fn receive(&mut self, message: Value) {
        if self.log.is_some() {
            let mut entry = message.clone();
            if let Some(text) = entry.pointer_mut("/params/textDocument/text") {
                *text = text.as_str().unwrap().chars().take(200).collect::<String>().into();
            }
            self.record(entry);
        }
        let (id, params) = (&message["id"], &message["params"]);
        let uri = params["textDocument"]["uri"].as_str().map(Uri::new);
        match message["method"].as_str() {
            _ if self.has(Fault::Mute) => {}
            None => _ = self.unanswered.remove(&id.to_string()),
            Some("initialize") => self.initialize(id, params),
            Some("initialized") => self.initialized(),
            Some("textDocument/didOpen") => {
                self.did_open(uri.unwrap(), params["textDocument"]["text"].as_str().unwrap())
            }
            Some("textDocument/didClose") => {
                self.require(uri.is_some() && self.open == uri, "a close without its open");
                self.publish(json!(null));
                self.open = None;
            }
            Some("$/cancelRequest") => {
                if let Some(at) = self.held.iter().position(|(_, query)| query["id"] == params["id"]) {
                    self.held.remove(at);
                    self.refuse(&params["id"], -32800, "cancelled");
                }
            }
            Some("shutdown" | "exit") if self.has(Fault::IgnoreShutdown) => {}
            Some("shutdown") => {
                self.require(self.open.is_none(), "a shutdown with a document open");
                self.send(json!({"id": id, "result": null}));
            }
            Some("exit") => process::exit(0),
            Some(_) if id.is_null() => {}
            Some(_) => {
                self.require(self.open == uri, "a query on a document that is not open");
                self.query(message);
            }
        }
    }

    fn require(&self, holds: bool, breach: &str) {
        if !holds {
            self.record(json!({"method": "breach", "what": breach}));
            eprintln!("breach of the protocol: {breach}");
            process::exit(70);
        }
    }

    fn initialize(&mut self, id: &Value, params: &Value) {
        if self.strikes(Fault::RefuseInitialize) {
            return self.refuse(id, -32603, "no toolchain was found");
        }
        let root = Uri::new(params["rootUri"].as_str().unwrap()).to_path();
        root.iter().chain(&self.script.library).for_each(|folder| self.words.read_folder(folder));
        let mut capabilities = json!({
            "textDocumentSync": {"openClose": true},
            "definitionProvider": true,
            "referencesProvider": {},
            "implementationProvider": true,
            "hoverProvider": true,
            "positionEncoding": if self.has(Fault::AnnounceUtf8) { "utf-8" } else { "utf-16" },
        });
        capabilities.as_object_mut().unwrap().retain(|name, _| !self.script.without.contains(name));
        let info = json!({"name": self.script.name, "version": "1.0"});
        self.send(json!({"id": id, "result": {"capabilities": capabilities, "serverInfo": info}}));
    }

    fn initialized(&mut self) {
        if let Some(warning) = &self.script.warn {
            self.notify("window/showMessage", json!({"type": 2, "message": warning}));
        }
        if self.has(Fault::UnbegunToken) || self.has(Fault::UnendedToken) {
            self.send(json!({"id": "forgotten", "method": "window/workDoneProgress/create", "params": {"token": 7}}));
        }
        if self.has(Fault::UnendedToken) {
            self.notify("$/progress", json!({"token": 7, "value": {"kind": "begin", "title": "Watching"}}));
        }
        if self.script.load == Some(Load::Status) {
            self.notify("experimental/serverStatus", json!({"health": "ok", "quiescent": false}));
        }
        if self.has(Fault::Flood) {
            for _ in 0..2000 {
                self.notify("window/logMessage", json!({"type": 4, "message": "x".repeat(1000)}));
                io::stderr().write_all(&[0xff; 1000]).unwrap();
            }
        }
        if self.strikes(Fault::StopReading) {
            sleep_for_ever();
        }
    }

    fn did_open(&mut self, uri: Uri, text: &str) {
        self.require(self.open.is_none(), "a second open");
        self.words.open(uri.to_path().unwrap(), text);
        self.open = Some(uri);
        if self.script.load.is_some() && !self.has_loaded && self.loading_since.is_none() {
            self.loading_since = Some(Instant::now());
            if self.script.load == Some(Load::Progress) {
                self.send(
                    json!({"id": "load", "method": "window/workDoneProgress/create", "params": {"token": "load"}}),
                );
                let value = json!({"kind": "begin", "title": "Indexing", "message": "1/3", "percentage": 33});
                self.notify("$/progress", json!({"token": "load", "value": value}));
            }
        }
        if self.has_loaded || !matches!(self.script.load, Some(Load::Silent | Load::Asleep)) {
            self.publish(json!(1));
        }
    }

    fn publish(&self, version: Value) {
        if let Some(uri) = self.open.as_ref().filter(|_| !self.has(Fault::NeverPublish)) {
            self.notify("textDocument/publishDiagnostics", json!({"uri": uri, "version": version, "diagnostics": []}));
        }
    }

    /// Ends the loading and answers held queries, once their time has come.
    fn advance(&mut self) {
        let loaded = |since: Instant| match &self.script.load_until {
            Some(file) => file.exists(),
            None if self.script.load == Some(Load::Silent) => cpu_time() >= Duration::from_millis(self.script.load_ms),
            None => since.elapsed() >= Duration::from_millis(self.script.load_ms),
        };
        if self.loading_since.is_some_and(loaded) {
            (self.loading_since, self.has_loaded) = (None, true);
            match self.script.load.unwrap() {
                Load::Progress => self.notify("$/progress", json!({"token": "load", "value": {"kind": "end"}})),
                Load::Status => self.notify("experimental/serverStatus", json!({"health": "ok", "quiescent": true})),
                Load::Silent | Load::Asleep => self.publish(json!(null)),
            }
        }
        if self.unanswered.is_empty() && self.script.answer_when.as_ref().is_none_or(|file| file.exists()) {
            for (_, query) in Vec::from_iter(self.held.extract_if(.., |(due, _)| *due <= Instant::now())) {
                let announce = |kind: &str| {
                    if self.has(Fault::ProgressPerQuery) {
                        self.notify("$/progress", json!({"token": 1, "value": {"kind": kind}}));
                    }
                };
                announce("begin");
                self.send_text(&format!(
                    r#"{{"jsonrpc":"2.0","id":{},"result":{}}}"#,
                    query["id"],
                    self.result(&query)
                ));
                announce("end");
            }
        }
    }

    fn query(&mut self, query: Value) {
        self.queries += 1;
        let id = &query["id"];
        let (crash, junk, ask_again, slow) = [400, 10, 40, 20].map(|odds| self.by_chance(odds)).into();
        let garbled = self.by_chance(1000);
        let strikes = |fault| self.queries >= self.script.from_query && self.strikes(fault);
        if junk {
            write(b"\xff\x1b[31mjunk\n");
            self.send(json!({"id": 0, "result": []}));
            self.send(json!({"id": id, "method": "unheard/of"}));
        }
        if crash || strikes(Fault::Crash) {
            eprintln!("fatal: the scripted server crashed");
            process::exit(3);
        } else if strikes(Fault::Hang) {
        } else if ask_again || strikes(Fault::AskAgain) {
            self.refuse(id, -32801, "content modified");
        } else if strikes(Fault::ErrorReply) {
            self.refuse(id, -32603, "the index is corrupt");
        } else if strikes(Fault::BackendDied) {
            self.notify("window/logMessage", json!({"type": 1, "message": "the back end died"}));
            self.send(json!({"id": id, "result": null}));
        } else if strikes(Fault::HugeLength) {
            write(b"Content-Length: 100000000000\r\n\r\n");
        } else if strikes(Fault::EndlessHeader) {
            write(b"Content-Length: 2\r\nPadding: ");
            loop {
                write(&[b'x'; 4096]);
            }
        } else if garbled || strikes(Fault::NotJson) {
            self.send_text("<html>");
        } else {
            if strikes(Fault::AskBack) {
                self.ask_back(id);
            }
            self.held.push((Instant::now() + Duration::from_millis(self.script.delay_ms + u64::from(slow)), query));
        }
    }

    fn ask_back(&mut self, same_id: &Value) {
        let items = json!({"items": [{"section": "a.b"}, {"section": "other"}]});
        for (id, method, params) in [
            (same_id.clone(), "workspace/configuration", items),
            (json!("text"), "client/registerCapability", json!({"registrations": []})),
            (json!("edit"), "workspace/applyEdit", json!({"edit": {}})),
            (json!(-5), "unheard/of", json!({})),
        ] {
            self.unanswered.insert(id.to_string());
            self.send(json!({"id": id, "method": method, "params": params}));
        }
    }

    fn result(&self, query: &Value) -> String {
        let (method, params) = (query["method"].as_str().unwrap(), &query["params"]);
        let file: PathBuf = Uri::new(params["textDocument"]["uri"].as_str().unwrap()).to_path().unwrap();
        if let Some(result) = &self.script.result {
            return result.clone();
        }
        if let Some(count) = self.script.locations.filter(|_| method == "textDocument/references") {
            return words::made_up(count, &file);
        }
        let position = serde_json::from_value(params["position"].clone()).unwrap();
        let Some(word) = self.words.word_at(&file, position, &self.script) else { return "null".into() };
        let known = if self.loading_since.is_some() { 1 } else { usize::MAX };
        let mut found = self.words.find(word, &file, &self.script).take(known);
        let result: Value = match method {
            "textDocument/definition" => found.next().map(|(location, _)| location).into(),
            "textDocument/references" => {
                found.skip(self.has(Fault::NoDeclaration).into()).map(|(location, _)| location).collect()
            }
            "textDocument/implementation" => found.skip(1).map(|(location, _)| location).collect(),
            _ => {
                let (language, line) = (file.extension().unwrap().display(), found.next().unwrap().1.trim());
                let value = format!("```{language}\n{line}\n```\n\nThe word **{word}**.");
                json!({"contents": {"kind": "markdown", "value": value}})
            }
        };
        result.to_string()
    }
}
