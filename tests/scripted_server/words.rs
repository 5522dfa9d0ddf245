//! The scripted server's knowledge: whole words in files. Like most real servers it never looks at a file twice,
//! unless the file is opened.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use symwalk::seam::{Position, Uri};
use symwalk::text::{self, Text, identifier_at, identifiers, offset_in_line, utf16_len};

use crate::script::{Fault, Script};

#[derive(Default)]
pub struct Words {
    /// Each text, and whether it was read from a file with a BOM.
    files: BTreeMap<PathBuf, (Text, bool)>,
}

impl Words {
    pub fn read_folder(&mut self, folder: &Path) {
        for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
            let path = entry.path();
            if entry.file_type().unwrap().is_dir() {
                if ![".git", "target", "node_modules"].iter().any(|name| entry.file_name() == *name) {
                    self.read_folder(&path);
                }
            } else if let Ok(text) = text::read(&path, 4_000_000) {
                let bom = std::fs::read(&path).is_ok_and(|bytes| bytes.starts_with("\u{feff}".as_bytes()));
                self.files.insert(path, (text, bom));
            }
        }
    }

    pub fn open(&mut self, file: PathBuf, text: &str) {
        self.files.insert(file, (Text::new(text), false));
    }

    pub fn word_at(&self, file: &Path, position: Position, script: &Script) -> Option<&str> {
        let line = self.files.get(file)?.0.line(position.line);
        let bytes = script.fault.contains(&Fault::ByteColumns);
        let at = if bytes { position.character as usize } else { offset_in_line(line, position.character) };
        identifier_at(line, at).map(|word| &line[word])
    }

    /// Each occurrence in the files with the extension of `like`, by path, with the line that holds it.
    pub fn find<'a>(
        &'a self,
        word: &'a str,
        like: &'a Path,
        script: &'a Script,
    ) -> impl Iterator<Item = (Value, &'a str)> {
        let has = |fault| script.fault.contains(&fault);
        let files = self.files.iter().filter(move |(path, _)| path.extension() == like.extension());
        files.flat_map(move |(path, (text, bom))| {
            let lines = (0..text.line_count()).map(|number| (number, text.line(number)));
            lines.filter(move |(_, line)| line.contains(word)).flat_map(move |(number, line)| {
                let position = move |at: usize| {
                    let column = if has(Fault::ByteColumns) { at as u32 } else { utf16_len(&line[..at]) };
                    let counted_bom = *bom && number == 0 && has(Fault::CountBom);
                    Position::new(number + u32::from(has(Fault::OffByALine)), column + u32::from(counted_bom))
                };
                identifiers(line).filter(move |span| line[span.clone()] == *word).map(move |span| {
                    let range = json!({"start": position(span.start), "end": position(span.end)});
                    (json!({"uri": Uri::from_path(path), "range": range}), line)
                })
            })
        })
    }
}

/// `count` locations as JSON text, 20 to a file beside `like`.
pub fn made_up(count: usize, like: &Path) -> String {
    let (folder, extension) = (Uri::from_path(like.parent().unwrap()), like.extension().unwrap().display());
    let location = |index: usize| {
        let (file, line) = (index / 20, index % 20 + 1);
        format!(
            r#"{{"uri":"{folder}/made_up_{file}.{extension}","range":{{"start":{{"line":{line},"character":4}},"end":{{"line":{line},"character":9}}}}}}"#
        )
    };
    format!("[{}]", (0..count).map(location).collect::<Vec<_>>().join(","))
}
