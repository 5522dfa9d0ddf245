//! A server's own complaints, and which answers they bear on.

use std::collections::VecDeque;

use crate::seam::{Note, ProviderId};

const MAX_KEPT: usize = 3;
const MAX_CHARS: usize = 400;
/// How much of stderr a message quotes.
const TAIL_LINES: usize = 12;
/// Enough to reach past a stack trace to its cause.
const TAIL_BYTES: usize = 32 * 1024;
/// What marks a line of stderr as a complaint, in lower case.
const ALARMS: [&str; 6] = ["error", "fatal", "panic", "exception", "died", "crashed"];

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

    /// The notes for an answer. `stderr` is what the server wrote there during the query.
    pub fn notes(&mut self, server: &ProviderId, empty: bool, stderr: &str) -> Vec<Note> {
        if !empty {
            self.forget_logged();
        }
        let is_alarm = |line: &&str| ALARMS.iter().any(|alarm| line.to_lowercase().contains(alarm));
        let unexplained = empty && self.health.is_none() && self.complaints.is_empty();
        let alarm = unexplained.then(|| stderr.lines().rfind(is_alarm).map(sentence)).flatten();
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
        let notes = remarks.notes(&ProviderId::new("x"), empty, "");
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
