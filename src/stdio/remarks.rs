//! A server's own complaints, and which answers they bear on.

use std::collections::VecDeque;

use crate::seam::{Note, ProviderId};

const MAX_KEPT: usize = 3;
const MAX_CHARS: usize = 400;
/// How much of stderr a message quotes.
const TAIL_LINES: usize = 12;
/// Enough to reach past a stack trace to its cause.
const TAIL_BYTES: usize = 32 * 1024;
/// Words that mark a line of stderr as a complaint, in lower case. They also count at the end of a word: `TypeError`.
const ERRORS: [&str; 2] = ["error", "exception"];
/// Those that mark the end of a part of the server, which bears on every later request.
const DEATHS: [&str; 5] = ["fatal", "panic", "panicked", "died", "crashed"];
/// How loggers mark a line that is less than an error, whatever words it quotes.
const MILD_LEVELS: [&str; 5] = ["trace", "debug", "info", "warn", "warning"];
const MILD_PREFIXES: [&str; 3] = ["I[", "V[", "D["];
/// A level comes after at most a date, a time, a zone and a process.
const LEVEL_WORDS: usize = 6;

/// What a server wrote to stderr. A query may also start the server and wait for it to load.
#[derive(Default)]
pub struct Stderr {
    pub during_query: String,
    pub during_request: String,
}

impl Stderr {
    /// The last line that may explain an empty answer.
    fn alarm(&self) -> Option<&str> {
        let error = self.during_request.lines().rfind(|line| raises(line, &ERRORS) || raises(line, &DEATHS));
        error.or_else(|| self.during_query.lines().rfind(|line| raises(line, &DEATHS)))
    }
}

/// A flag or a path that holds one of `alarms`, as `-Werror` does, raises nothing.
fn raises(line: &str, alarms: &[&str]) -> bool {
    let lower = line.to_lowercase();
    let words = Vec::from_iter(
        lower.split([' ', '[', ']', '(', ')', ':', ',']).filter(|word| word.starts_with(char::is_alphabetic)),
    );
    let is_alarm = |word: &&str| {
        !word.contains(['/', '=', '-', '_']) && alarms.iter().any(|it| word.trim_end_matches(['.', '!']).ends_with(it))
    };
    let Some(at) = words.iter().position(is_alarm) else { return false };
    let is_mild = words[..at.min(LEVEL_WORDS)].iter().any(|word| MILD_LEVELS.contains(word));
    !is_mild && !MILD_PREFIXES.iter().any(|prefix| line.starts_with(prefix))
}

/// How widely a complaint applies, narrowest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// Shown beside empty answers, until there is a full one.
    Logged,
    /// Also shown beside the next answer.
    Shown,
    /// Shown beside every answer.
    Standing,
}

#[derive(Debug, Default)]
pub struct Remarks {
    complaints: VecDeque<(Weight, String)>,
    /// The message of its last status, while that is not healthy.
    health: Option<String>,
    answered: bool,
}

impl Remarks {
    pub fn add(&mut self, weight: Weight, message: &str) {
        // What a server shows while it loads is about the project, not about one query.
        let weight = if weight == Weight::Shown && !self.answered { Weight::Standing } else { weight };
        let message = sentence(message);
        if message.is_empty() || self.complaints.iter().any(|(kept, text)| *kept >= weight && *text == message) {
            return;
        }
        self.withdraw(&message);
        let mut alike = self.complaints.iter().enumerate().filter(|(_, (kept, _))| *kept == weight);
        if let Some((oldest, _)) = alike.nth_back(MAX_KEPT - 1) {
            self.complaints.remove(oldest);
        }
        self.complaints.push_back((weight, message));
    }

    pub fn withdraw(&mut self, message: &str) {
        let message = sentence(message);
        self.complaints.retain(|(_, text)| *text != message);
    }

    pub fn set_health(&mut self, message: Option<&str>) {
        self.health = message.map(sentence);
    }

    /// Drops what was only logged, when we provoked it ourselves.
    pub fn forget_logged(&mut self) {
        self.complaints.retain(|(weight, _)| *weight != Weight::Logged);
    }

    /// The notes for an answer.
    pub fn notes(&mut self, server: &ProviderId, empty: bool, stderr: &Stderr) -> Vec<Note> {
        if !empty {
            self.forget_logged();
        }
        let unexplained = empty && self.health.is_none() && self.complaints.is_empty();
        let alarm = unexplained.then(|| stderr.alarm().map(sentence)).flatten();
        let complaints =
            self.complaints.iter().map(|(_, text)| text).filter(|text| Some(*text) != self.health.as_ref());
        let notes = self.health.iter().chain(complaints).chain(&alarm);
        let notes = notes.map(|text| Note::ServerReports { server: server.clone(), text: text.clone() }).collect();
        self.complaints.iter_mut().filter(|(weight, _)| *weight == Weight::Shown).for_each(|c| c.0 = Weight::Logged);
        self.answered = true;
        notes
    }
}

/// One line of bounded length.
pub fn sentence(message: &str) -> String {
    let mut line = message.split_whitespace().flat_map(|word| [" ", word]).skip(1).flat_map(str::chars);
    let mut short: String = line.by_ref().take(MAX_CHARS).collect();
    short.extend(line.next().map(|_| '…'));
    short
}

/// The end of a stream, within a limit.
#[derive(Debug)]
pub struct Tail {
    bytes: VecDeque<u8>,
    limit: usize,
    /// Counts all bytes, kept or not.
    pub total: u64,
}

impl Tail {
    pub fn new(limit: u64) -> Self {
        Self { bytes: VecDeque::new(), limit: limit.min(TAIL_BYTES as u64) as usize, total: 0 }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.total += bytes.len() as u64;
        self.bytes.extend(&bytes[bytes.len().saturating_sub(self.limit)..]);
        self.bytes.drain(..self.bytes.len().saturating_sub(self.limit));
    }

    /// The last lines that were written after `total` stood at `mark`, less stack frames.
    pub fn since(&self, mark: u64) -> String {
        let skipped = self.bytes.len().saturating_sub(self.total.saturating_sub(mark) as usize);
        let bytes: Vec<u8> = self.bytes.range(skipped..).copied().collect();
        let text = String::from_utf8_lossy(&bytes);
        let lines =
            text.lines().rev().filter(|line| !is_stack_frame(line)).map(sentence).filter(|line| !line.is_empty());
        let mut lines: Vec<_> = lines.take(TAIL_LINES).collect();
        lines.reverse();
        lines.join("\n")
    }
}

/// As Rust, Node and Java print them.
fn is_stack_frame(line: &str) -> bool {
    let frame = line.trim_start();
    let numbered = frame.split_once(": ").is_some_and(|(number, _)| number.parse::<u16>().is_ok());
    (frame.len() < line.len() && (numbered || frame.starts_with("at ")))
        || frame.eq_ignore_ascii_case("stack backtrace:")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn said(remarks: &mut Remarks, empty: bool) -> Vec<String> {
        let notes = remarks.notes(&ProviderId::new("x"), empty, &Stderr::default());
        notes.iter().map(|note| note.to_string().rsplit(": ").next().unwrap().to_owned()).collect()
    }

    #[test]
    fn a_complaint_stays_as_long_as_it_bears_on_answers() {
        let mut remarks = Remarks::default();
        remarks.add(Weight::Shown, "no\n  project");
        remarks.add(Weight::Logged, "noise");
        assert_eq!(said(&mut remarks, false), ["no project"]);
        remarks.add(Weight::Shown, "once");
        assert_eq!(said(&mut remarks, false), ["no project", "once"]);
        assert_eq!(said(&mut remarks, false), ["no project"]);
        remarks.add(Weight::Logged, "died");
        assert_eq!([said(&mut remarks, true), said(&mut remarks, true)], [["no project", "died"]; 2]);
    }

    #[test]
    fn only_an_error_of_the_request_or_a_death_explains_an_empty_answer() {
        for (line, while_loading, while_asked) in [
            ("/usr/bin/cc -Werror -Wfatal-errors -Wno-error=x -DON_ERROR -c src/error error.c", false, false),
            ("I[10:00:00.000] ASTWorker building file with command cc error", false, false),
            ("2026-01-01T10:00:00Z WARN notify error: No path was found.", false, false),
            ("2026-01-01T10:00:00Z ERROR no such file, see the info above", false, true),
            ("TypeError: x is undefined", false, true),
            ("thread 'Worker' panicked at src/a.rs:1:1:", true, true),
        ] {
            let loading = Stderr { during_query: line.into(), ..Stderr::default() };
            let asked = Stderr { during_query: line.into(), during_request: line.into() };
            assert_eq!((loading.alarm().is_some(), asked.alarm().is_some()), (while_loading, while_asked), "{line}");
        }
    }

    #[test]
    fn a_flood_of_complaints_is_bounded() {
        let mut remarks = Remarks::default();
        (0..1000).for_each(|count| remarks.add(Weight::Logged, &count.to_string()));
        assert_eq!(said(&mut remarks, true), ["997", "998", "999"]);
        assert_eq!(sentence(&"é".repeat(9000)).chars().count(), MAX_CHARS + 1);
    }

    #[test]
    fn a_stack_trace_does_not_crowd_out_its_cause() {
        let mut tail = Tail::new(u64::MAX);
        tail.push(
            format!("error: no such binary\n\nStack backtrace:\n{}", "   0: f\n      at f.rs\n".repeat(99)).as_bytes(),
        );
        assert_eq!(tail.since(0), "error: no such binary");
    }

    #[test]
    fn a_tail_keeps_the_end() {
        let mut tail = Tail::new(6);
        tail.push(b"first\nab");
        tail.push(b"\n\xffc\n");
        assert_eq!((tail.since(0).as_str(), tail.since(9).as_str()), ("ab\n\u{fffd}c", "\u{fffd}c"));
    }
}
