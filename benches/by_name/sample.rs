//! Draws identifiers from a project, without the parser that is under test.

use std::collections::{BTreeMap, BinaryHeap};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use regex::Regex;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use symwalk::seam::Position;
use symwalk::text::{self, Offset, Text};
use symwalk::tool::Cursor;
use symwalk::workspace;

use crate::Fallible;

const EXTENSIONS: [&str; 6] = ["rs", "py", "ts", "go", "c", "h"];
/// Servers answer for some of these, but they are no identifiers.
const KEYWORDS: &str = "as async await break case class const constructor continue crate def default defer else enum \
    export extern fn for from func function go goto if impl import in let loop match mod mut package private protected pub public range readonly register return \
    static struct super switch this throw typedef use var while yield Self";

pub struct Project {
    pub root: PathBuf,
    /// By path inside the root.
    pub files: BTreeMap<PathBuf, Text>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Sample {
    pub file: PathBuf,
    pub position: Position,
    pub word: String,
}

impl Sample {
    pub fn place(&self) -> String {
        format!("{}:{}", self.file.display(), Cursor::from(self.position))
    }
}

impl Project {
    pub fn read(root: &Path) -> Fallible<Self> {
        let root = workspace::canonical_root(root)?;
        let files = Mutex::new(BTreeMap::new());
        workspace::files(&root, |path| {
            if path.extension().is_some_and(|own| EXTENSIONS.iter().any(|known| own == *known))
                && let (Ok(inside), Ok(text)) = (path.strip_prefix(&root), text::read(&path, Text::MAX_BYTES))
            {
                files.lock().insert(inside.to_owned(), text);
            }
            true
        });
        Ok(Self { root, files: files.into_inner() })
    }

    pub fn name(&self) -> String {
        self.root.file_name().unwrap_or_default().display().to_string()
    }

    pub fn lines(&self) -> u32 {
        self.files.values().map(Text::line_count).sum()
    }

    /// Changes with any file.
    pub fn fingerprint(&self) -> u64 {
        hash(self.files.values().map(Text::as_str))
    }

    /// Each occurrence outside comments and strings is as likely as any other, so common names are drawn often.
    pub fn sample(&self, seed: u64, count: usize) -> Fallible<Vec<Sample>> {
        let python = Regex::new(r#"#.*|"""(?s:.*?)"""|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|(\w+)"#)?;
        let rust = Regex::new(r#"//.*|/\*(?s:.*?)\*/|"(?s:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)'|'\w+|\bself\b|(\w+)"#)?;
        let others =
            Regex::new(r#"//.*|/\*(?s:.*?)\*/|`[^`]*`|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|#include.*|(\w+)"#)?;
        let keywords: Vec<_> = KEYWORDS.split_whitespace().collect();
        let mut drawn = BinaryHeap::new();
        for (file, text) in &self.files {
            let words = match file.extension().and_then(|extension| extension.to_str()) {
                Some("py") => &python,
                Some("rs") => &rust,
                _ => &others,
            };
            for word in words.captures_iter(text.as_str()).filter_map(|captures| captures.get(1)) {
                if !word.as_str().starts_with(|c: char| c.is_ascii_digit()) && !keywords.contains(&word.as_str()) {
                    let lot = hash([format!("{seed} {} {}", file.display(), word.start())]);
                    drawn.push((lot, file, word.start(), word.as_str()));
                    if drawn.len() > count {
                        drawn.pop();
                    }
                }
            }
        }
        let sample = |(_, file, at, word): (_, &PathBuf, _, &str)| Sample {
            file: file.clone(),
            position: self.files[file].position(Offset(at)),
            word: word.into(),
        };
        Ok(drawn.into_sorted_vec().into_iter().map(sample).collect())
    }
}

/// The same on every machine and in every release of Rust.
fn hash(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> u64 {
    let digest = parts.into_iter().fold(Sha256::new(), |hasher, part| hasher.chain_update(part)).finalize();
    digest.iter().take(8).fold(0, |number, &byte| number << 8 | u64::from(byte))
}
