//! Projects written as one string.
//!
//! `//- path` starts a file. Each `$0` is a cursor, and all must get the same answer. A line of `^^^` marks ranges of
//! the line above; a digit after the carets gives their place in the answer, and `^file` marks the start of the file.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use symwalk::seam::{
    Answer, Cancel, Error, Mapping, Operation, Position, ProviderId, QueryResult, Range, Registry, Request,
};
use symwalk::syntax::{self, Syntax};
use symwalk::text::utf16_len;
use symwalk::workspace::Reach;
use tempfile::TempDir;

type Encode = fn(&str) -> Vec<u8>;
type Place = (String, Range);

pub struct Fixture {
    folder: TempDir,
    files: Vec<(String, String)>,
    pub cursors: Vec<(String, Position)>,
    marks: Vec<(Option<u32>, Place)>,
    pub syntax: Arc<Syntax>,
}

impl Fixture {
    pub fn new(source: &str) -> Self {
        let (folder, syntax) = (tempfile::tempdir().unwrap(), Syntax::new(Reach::Root));
        let mut fixture = Self { folder, syntax, files: Vec::new(), cursors: Vec::new(), marks: Vec::new() };
        for file in source.split("//- ").skip(1) {
            let (name, body) = file.split_once('\n').unwrap();
            let mut lines = Vec::new();
            for line in body.lines() {
                if line.trim_start().starts_with('^') {
                    fixture.mark(name, (lines.len() as u32).saturating_sub(1), line);
                } else {
                    let column = |at| utf16_len(&line[..at].replace("$0", ""));
                    let cursors = line.match_indices("$0").map(|(at, _)| Position::new(lines.len() as u32, column(at)));
                    fixture.cursors.extend(cursors.map(|cursor| (name.into(), cursor)));
                    lines.push(line.replace("$0", ""));
                }
            }
            fixture.files.push((name.into(), lines.join("\n") + "\n"));
        }
        fixture.save(|text| text.into());
        fixture
    }

    fn mark(&mut self, file: &str, line: u32, marks: &str) {
        for found in regex::Regex::new(r"(\^+)(\d|file)?").unwrap().captures_iter(marks) {
            let (carets, label) = (found.get(1).unwrap(), found.get(2).map(|label| label.as_str()));
            let [start, end] = [carets.start(), carets.end()].map(|column| Position::new(line, column as u32));
            let range = if label == Some("file") { Range::default() } else { Range { start, end } };
            self.marks.push((label.and_then(|label| label.parse().ok()), (file.into(), range)));
        }
    }

    fn save(&self, encode: Encode) {
        for (name, text) in &self.files {
            self.write(name, encode(text));
        }
    }

    pub fn root(&self) -> PathBuf {
        self.folder.path().canonicalize().unwrap()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.root().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn request(&self, operation: Operation, cursor: usize) -> Request {
        let (file, position) = &self.cursors[cursor];
        Request { operation, file_path: file.into(), position: *position, workspace_root: self.root() }
    }

    pub fn query(&self, request: &Request, cancel: &Cancel) -> Result<Answer, Error> {
        let registry = Registry::default();
        let mapping = Mapping::new(ProviderId::builtin(), syntax::languages()).unwrap();
        let _held = registry.register(mapping, self.syntax.clone()).unwrap();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
        runtime.block_on(registry.query(request, cancel))
    }

    /// Asks at the first cursor.
    pub fn ask(&self, operation: Operation) -> Answer {
        self.query(&self.request(operation, 0), &Cancel::default()).unwrap()
    }

    pub fn places(&self, answer: &Answer) -> Vec<Place> {
        let QueryResult::Locations { locations, .. } = &answer.result else { panic!("{answer:?} has no locations") };
        let name = |path: &Path| path.strip_prefix(self.root()).unwrap_or(path).display().to_string();
        locations.iter().map(|location| (name(&location.uri.to_path().unwrap()), location.range)).collect()
    }

    /// Gives `check` the answer at each cursor, with the files saved in each way that people save them.
    pub fn each_answer(&self, operation: Operation, check: impl Fn(&Answer, &str)) {
        let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let ways: [(&str, Encode); 4] = [
            ("LF", |text| text.into()),
            ("CRLF and a BOM", |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into()),
            ("CR, no final line end", |text| text.trim_end().replace('\n', "\r").into()),
            ("UTF-16", utf16),
        ];
        assert!(!self.cursors.is_empty());
        for (way, encode) in ways {
            self.save(encode);
            for (index, (file, cursor)) in self.cursors.iter().enumerate() {
                let answer = self.query(&self.request(operation, index), &Cancel::default()).unwrap();
                check(
                    &answer,
                    &format!("asked at {file}:{}:{}, saved as {way}", cursor.line + 1, cursor.character + 1),
                );
            }
        }
    }
}

/// Asserts that the answer is the marked ranges and no others: in order, where they are numbered.
#[track_caller]
pub fn check_locations(operation: Operation, source: &str) {
    let mut fixture = Fixture::new(source);
    fixture.marks.sort();
    let show = |(file, range): &Place| {
        format!("{file}:{}:{}-{}", range.start.line + 1, range.start.character + 1, range.end.character + 1)
    };
    let expected: Vec<_> = fixture.marks.iter().map(|(_, place)| show(place)).collect();
    fixture.each_answer(operation, |answer, context| {
        let mut places = fixture.places(answer);
        if fixture.marks.iter().all(|(order, _)| order.is_none()) {
            places.sort();
        }
        assert_eq!(places.iter().map(show).collect::<Vec<_>>(), expected, "{context}{source}");
    });
}
