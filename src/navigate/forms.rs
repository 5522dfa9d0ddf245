//! How other programs write a place in a file. One table holds every form.

use std::num::NonZeroU32;
use std::ops::Range;
use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use regex::Regex;

/// A place is looked for in this much of a line.
const READ_BYTES: usize = 2_000;

/// Each form has some of the groups `path`, `line`, `column`, `package`, `name` and `text`. Earlier forms come first.
const FORMS: [(&str, Style); 14] = [
    // A Python frame.
    (r#"File "(?<path>[^"]+)", line (?<line>\d+)(?:, )?"#, Style::Plain),
    // A frame of the JVM.
    (r"\bat (?:\S+/)?(?<package>(?:[\w$]+\.)*)[\w$]+\.[\w$<>]+\((?<path>[\w$-]+\.\w+):(?<line>\d+)\)", Style::Whole),
    // A link to GitHub, GitLab, Bitbucket or Gitea. Its path starts with a branch or a commit.
    (
        r"https?://\S+?/(?:blob|blame|src)/(?<path>[^#?\s]+)(?:\?[^#\s]*)?(?:#(?:L|lines-)(?<line>\d+)(?:C(?<column>\d+))?\S*)?",
        Style::Url,
    ),
    (r"file://(?<path>/[^\s:()]+)(?::(?<line>\d+)(?::(?<column>\d+))?)?", Style::Url),
    // tsc and MSVC.
    (r"^\s*(?<path>[^(]+)\((?<line>\d+)(?:,(?<column>\d+))?\)\s?:?", Style::Plain),
    // Maven.
    (r"(?<path>\S+):\[(?<line>\d+),(?<column>\d+)\]", Style::Plain),
    // The head of a diff, and each of its hunks.
    (r"^(?:\+\+\+ (?:b/)?|diff --git a/.* b/)(?<path>[^\t]+)", Style::Heading),
    (r"^@@ -\S+ \+(?<line>\d+)\S* @@", Style::Plain),
    // A test of pytest.
    (r"(?<path>\S+\.py)::(?:\w+::)*(?<name>\w+)\S*", Style::Plain),
    // grep, rg, gcc, Go and an exported list. The path may have spaces.
    (r"^\s*(?<path>(?:[A-Za-z]:)?[^:]+):(?<line>\d+)(?::(?<column>\d+))?(?::|$|\s)", Style::Plain),
    // A place inside a line: rustc, a frame of Node, Go or Rust, a panic.
    (r"\((?<path>[^():]+):(?<line>\d+):(?<column>\d+)\)", Style::Plain),
    (r#"(?<path>(?:[A-Za-z]:\\)?[^\s:"'`()<>\[\],]+):(?<line>\d+)(?::(?<column>\d+))?"#, Style::Plain),
    // rg on a terminal, under the name of a file.
    (r"^(?<line>\d+):(?:(?<column>\d+):)?", Style::Plain),
    // A file alone, or grep without line numbers.
    (r"^\s*(?<path>[^:]*[^:\s])(?:\s*$|:(?<text>.+))", Style::Heading),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Plain,
    /// Its path is percent-encoded.
    Url,
    /// All of its path must match, as that of a package does.
    Whole,
    /// Lines with no path of their own may follow it.
    Heading,
}

/// What a line may say of a place. Only the disk can tell whether it does.
#[derive(Debug, Clone)]
pub struct Written {
    /// `None` means the file of the last heading.
    pub path: Option<String>,
    pub line: Option<NonZeroU32>,
    pub column: Option<NonZeroU32>,
    /// What to look for in the file where no line is given.
    pub needle: Option<String>,
    pub style: Style,
    /// The part of the line that is the place.
    pub span: Range<usize>,
}

/// Every way to read a line, the likeliest first.
pub fn readings(line: &str) -> impl Iterator<Item = Written> {
    static COMPILED: LazyLock<Vec<(Regex, Style)>> =
        LazyLock::new(|| FORMS.iter().filter_map(|(form, style)| Some((Regex::new(form).ok()?, *style))).collect());
    let line = &line[..line.floor_char_boundary(READ_BYTES)];
    // A frame that names a package must not be read again without it.
    let last = COMPILED.iter().position(|(form, style)| *style == Style::Whole && form.is_match(line));
    COMPILED.iter().take(last.map_or(usize::MAX, |last| last + 1)).flat_map(move |(form, style)| {
        form.captures_iter(line).map(|found| {
            let group = |name| found.name(name).map(|it| it.as_str());
            let path = group("path").map(|path| match style {
                Style::Url => percent_decode_str(path).decode_utf8_lossy().into_owned(),
                Style::Plain | Style::Whole | Style::Heading => {
                    group("package").unwrap_or_default().replace('.', "/") + path
                }
            });
            let [line, column] = ["line", "column"].map(|name| group(name)?.parse().ok());
            let needle =
                group("name").map(|name| format!("def {name}(")).or(group("text").map(|text| text.trim().into()));
            Written { path, line, column, needle, style: *style, span: found.get_match().range() }
        })
    })
}

/// A text without the codes that colour it.
pub fn uncoloured(text: &str) -> std::borrow::Cow<'_, str> {
    static CODES: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"\x1b\[[0-9;]*[mK]|\x1b\]8;[^\x07\x1b]*(?:\x07|\x1b\\)").ok());
    CODES.as_ref().map_or(text.into(), |codes| codes.replace_all(text, ""))
}
