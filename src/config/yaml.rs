//! YAML text to [`Node`]s, and from a node back to its place in the text.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::fmt;
use std::sync::{Arc, LazyLock};

use regex::{Captures, Regex};
use serde::de::{self, DeserializeSeed, EnumAccess, IgnoredAny, MapAccess, SeqAccess, VariantAccess, Visitor};

use super::node::{Entry, Node, Value};
use super::origin::{Anchor, Origin, SourceFile};
use super::{Problem, Severity};
use crate::text::Text;

/// What aliases and includes may grow a config to. One of a few hundred rows stays far below each.
const MAX_NODES: u32 = 50_000;
const MAX_KEYS: usize = 1_000;
const MAX_STRING_BYTES: usize = 8_000_000;

/// The parser drops a tag that resolves to a global one, and would read `!!js x` as the string "x".
const KEEP_TAGS: &str = "%TAG !! !!\n";

/// What the files of one config have used.
#[derive(Default)]
pub(super) struct Budget {
    nodes: Cell<u32>,
    string_bytes: Cell<usize>,
}

/// `None`, with a problem, if the text is no YAML.
pub fn parse(file: &Arc<SourceFile>, problems: &mut Vec<Problem>) -> Option<Node> {
    parse_within(file, &Budget::default(), problems)
}

pub(super) fn parse_within(file: &Arc<SourceFile>, budget: &Budget, problems: &mut Vec<Problem>) -> Option<Node> {
    if nests_absurdly(file.text.as_str()) {
        problems.push(too_large(file));
        return None;
    }
    let (source, header) = with_header(&file.text);
    let walk = Walk::new(file.clone(), budget, None);
    let outcome = Seed(&walk).deserialize(serde_yaml::Deserializer::from_str(&source));
    problems.extend(walk.problems.take());
    problems.extend(no_break_space(file));
    outcome.map_err(|error| problems.push(explain(&error, file, header))).ok()
}

/// The byte at which a node starts, and its characters if it is a scalar.
pub(super) fn locate(text: &Text, ordinal: u32) -> (usize, Option<String>) {
    let (source, header) = with_header(text);
    let budget = Budget::default();
    let walk = Walk::new(SourceFile::embedded("", ""), &budget, Some(ordinal));
    let error = Seed(&walk).deserialize(serde_yaml::Deserializer::from_str(&source)).err();
    let at = error.and_then(|error| error.location()).map_or(0, |location| location.index());
    (at.saturating_sub(header), walk.spelling.take())
}

/// The text to parse, and how many bytes were put before it.
fn with_header(text: &Text) -> (String, usize) {
    let mut lines = (0..text.line_count()).map(|line| text.line(line));
    let first = lines.find(|line| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
    let has_marker = first.is_some_and(|line| line.starts_with("---") || line.starts_with('%'));
    let header = format!("{KEEP_TAGS}{}", if has_marker { "" } else { "---\n" });
    (format!("{header}{}", join_surrogates(text.as_str())), header.len())
}

/// JSON may escape an emoji as two halves, which YAML refuses. Spaces after each string keep every offset.
fn join_surrogates(text: &str) -> Cow<'_, str> {
    static PATTERNS: LazyLock<Option<(Regex, Regex)>> = LazyLock::new(|| {
        let pair = Regex::new(r"\\\\|(?:\\u[dD][89a-fA-F][0-9a-fA-F]{2}){2}");
        Regex::new(r#""(?:[^"\\]|\\.)*""#).ok().zip(pair.ok())
    });
    let applies = (text.contains("\\ud") || text.contains("\\uD")) && serde_json::from_str::<IgnoredAny>(text).is_ok();
    let Some((string, pair)) = applies.then(|| PATTERNS.as_ref()).flatten() else { return text.into() };
    let join = |escape: &Captures| {
        let joined = serde_json::from_str::<char>(&format!("\"{}\"", &escape[0])).ok().filter(|it| !it.is_ascii());
        joined.map_or_else(|| escape[0].to_owned(), String::from)
    };
    string.replace_all(text, |written: &Captures| {
        let joined = pair.replace_all(&written[0], join);
        format!("{joined}{}", " ".repeat(written[0].len() - joined.len()))
    })
}

/// The parser reads a whole file before it refuses deep nesting, and slows with the depth.
fn nests_absurdly(text: &str) -> bool {
    let step = |depth: usize, byte| match byte {
        b'[' | b'{' => Some(depth + 1).filter(|&depth| depth < 1_000),
        b']' | b'}' => Some(depth.saturating_sub(1)),
        _ => Some(depth),
    };
    text.bytes().try_fold(0, step).is_none()
}

fn too_large(file: &SourceFile) -> Problem {
    Problem::error(format!("{} is too large or too deep once its aliases are expanded", file.name))
        .fix(format!("keep the config within {MAX_NODES} values, {MAX_KEYS} keys to a map and 128 levels"))
}

/// The first line for which `find` gives a byte of it.
fn find_line(file: &Arc<SourceFile>, find: impl Fn(&str) -> Option<usize>) -> Option<Origin> {
    let text = &file.text;
    let at = (0..text.line_count()).find_map(|line| Some(text.line_start(line).0 + find(text.line(line))?))?;
    Some(Origin { file: file.clone(), anchor: Anchor::Byte(at) })
}

/// Text pasted from a web page looks right and means something else.
fn no_break_space(file: &Arc<SourceFile>) -> Option<Problem> {
    let as_syntax = |line: &str| {
        let before = line.split_once('\u{a0}')?.0;
        (!before.contains('#') && (before.trim().is_empty() || before.ends_with([':', '-']))).then_some(before.len())
    };
    let problem = Problem::warning("this is a no-break space, which YAML takes for a letter");
    Some(problem.at(&find_line(file, as_syntax)?).fix("replace each with a plain space"))
}

fn explain(error: &serde_yaml::Error, file: &Arc<SourceFile>, header: usize) -> Problem {
    let text = error.to_string();
    let cause = text.split(" at line ").next().and_then(|cause| cause.split(" at position ").next()).unwrap_or(&text);
    let at = error.location().map_or(0, |location| location.index().saturating_sub(header));
    let origin = Origin { file: file.clone(), anchor: Anchor::Byte(at) };
    if cause.contains(TOO_LARGE) || cause.contains("limit exceeded") {
        return too_large(file);
    }
    for (start, fix) in [("```", "remove the Markdown fences"), ("//", "start a comment with #; JSON has none")] {
        if let Some(origin) = find_line(file, |line| line.trim_start().starts_with(start).then_some(0)) {
            return Problem::error("this line is not YAML").at(&origin).fix(fix);
        }
    }
    let line = file.text.line(origin.spot().cursor.line.get() - 1);
    let fix = if line[..line.len() - line.trim_start().len()].contains('\t') {
        "indent with spaces: YAML allows no tabs there"
    } else if line.contains(": @") || line.contains("- @") {
        "put a value that starts with @ in quotes"
    } else if cause.contains("more than one document") {
        "a config is one list: remove the `---` between its parts"
    } else if cause.contains("unknown anchor") {
        "define the anchor with `&name` before it is used; put a value that starts with * in quotes"
    } else if text.contains("quoted scalar") {
        "close the quote; inside double quotes, write a backslash twice"
    } else if text.contains("flow sequence") || text.contains("flow mapping") {
        "close the [ or { that was opened, and put a comma between its items"
    } else {
        "line up the keys of one map, put a space after each key's colon, and quote a value that holds \": \""
    };
    let problem = Problem::error(format!("this is not valid YAML: {cause}")).at(&origin).fix(fix);
    match opened_at(&text, file, header) {
        Some((opening, label)) if opening.spot().cursor.line != origin.spot().cursor.line => {
            problem.related(&opening, label)
        }
        _ => problem,
    }
}

/// The fault is often where the construct began, which the parser gives only as "…, while X at line L column C".
fn opened_at(message: &str, file: &Arc<SourceFile>, header: usize) -> Option<(Origin, String)> {
    let (context, place) = message.split_once(", while ")?.1.rsplit_once(" at line ")?;
    let (line, column) = place.split_once(" column ")?;
    let header_lines = if header > KEEP_TAGS.len() { 2 } else { 1 };
    let line = line.parse::<u32>().ok()?.checked_sub(header_lines + 1)?;
    let at = file.text.offset(crate::seam::Position::new(line, column.parse::<u32>().ok()?.saturating_sub(1)));
    Some((Origin { file: file.clone(), anchor: Anchor::Byte(at.0) }, format!("while {context} that starts here")))
}

const TOO_LARGE: &str = "too many values";

/// One pass over a document, which numbers its nodes.
struct Walk<'b> {
    file: Arc<SourceFile>,
    nodes: Cell<u32>,
    budget: &'b Budget,
    /// The node at which to fail, for the position that the error carries.
    stop_at: Option<u32>,
    spelling: Cell<Option<String>>,
    problems: RefCell<Vec<Problem>>,
}

impl<'b> Walk<'b> {
    fn new(file: Arc<SourceFile>, budget: &'b Budget, stop_at: Option<u32>) -> Self {
        let (nodes, spelling, problems) = Default::default();
        Self { file, nodes, budget, stop_at, spelling, problems }
    }

    fn report(&self, problem: Problem) {
        self.problems.borrow_mut().push(problem);
    }
}

#[derive(Clone, Copy)]
struct Seed<'a>(&'a Walk<'a>);

impl<'de> DeserializeSeed<'de> for Seed<'_> {
    type Value = Node;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        let walk = self.0;
        let ordinal = walk.nodes.replace(walk.nodes.get() + 1);
        if walk.stop_at == Some(ordinal) {
            return deserializer.deserialize_str(Stop(walk));
        }
        if walk.budget.nodes.replace(walk.budget.nodes.get() + 1) > MAX_NODES
            || walk.budget.string_bytes.get() > MAX_STRING_BYTES
        {
            return Err(de::Error::custom(TOO_LARGE));
        }
        let origin = Origin { file: walk.file.clone(), anchor: Anchor::Node(ordinal) };
        let value = deserializer.deserialize_any(Build { walk, origin: &origin })?;
        Ok(Node { value, origin })
    }
}

/// Refuses whatever it meets, and keeps a scalar's characters.
struct Stop<'a>(&'a Walk<'a>);

impl Visitor<'_> for Stop<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("nothing")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Node, E> {
        self.0.spelling.set(Some(text.into()));
        Err(E::custom("found"))
    }
}

struct Build<'a> {
    walk: &'a Walk<'a>,
    origin: &'a Origin,
}

impl Build<'_> {
    fn keep(&self, text: &str) -> String {
        self.walk.budget.string_bytes.update(|bytes| bytes + text.len());
        if self.walk.file.text.replaced() && text.contains(char::REPLACEMENT_CHARACTER) {
            self.walk
                .report(Problem::error("this value is not valid UTF-8").at(self.origin).fix("save the file as UTF-8"));
        }
        text.into()
    }

    /// Takes in the keys of `<<` that the map does not set itself.
    fn merge(&self, entries: &mut Vec<Entry>, keys: &mut HashSet<String>, merged: Entry) {
        let problem = Problem::new(Severity::Dsh, "DSH does not know the merge key `<<`, and ignores these values");
        self.walk.report(problem.at(&merged.key_origin).fix("write the keys out, or use an alias for the whole value"));
        let maps = if let Value::List(maps) = merged.node.value { maps } else { vec![merged.node] };
        let offered = maps.iter().flat_map(Node::entries);
        entries.extend(offered.filter(|entry| keys.insert(entry.key.clone())).cloned());
    }
}

impl<'de> DeserializeSeed<'de> for Build<'_> {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Build<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value that JSON can hold")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(Value::Bool(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(Value::Number(value.into()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(Value::Number(value.into()))
    }

    fn visit_i128<E: de::Error>(self, value: i128) -> Result<Value, E> {
        self.visit_f64(value as f64)
    }

    fn visit_u128<E: de::Error>(self, value: u128) -> Result<Value, E> {
        self.visit_f64(value as f64)
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(serde_json::Number::from_f64(value).map_or(Value::Null, Value::Number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(Value::String(self.keep(text)))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| list.next_element_seed(Seed(self.walk)).transpose())
            .collect::<Result<_, _>>()
            .map(Value::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let (mut entries, mut keys, mut merges) = (Vec::<Entry>::new(), HashSet::new(), Vec::new());
        while let Some((key, node)) = map.next_entry_seed(Seed(self.walk), Seed(self.walk))? {
            if entries.len() >= MAX_KEYS {
                return Err(de::Error::custom(TOO_LARGE));
            }
            let name = key.as_str().map_or_else(|| key.to_json().to_string(), str::to_owned);
            let entry = Entry { key: name, key_origin: key.origin, node };
            if entry.key == "<<" {
                merges.push(entry);
            } else if keys.insert(entry.key.clone()) {
                entries.push(entry);
            } else {
                let problem = Problem::error(format!("the key `{}` is given twice", entry.key)).at(&entry.key_origin);
                self.walk.report(problem.fix("remove one, or start a new row with `- ` if that was meant"));
            }
        }
        for merged in merges {
            self.merge(&mut entries, &mut keys, merged);
        }
        Ok(match entries.as_slice() {
            [Entry { key, node: Node { value: Value::String(code), .. }, .. }] if key == "__jsExpr" => {
                Value::Script(code.clone())
            }
            _ => Value::Map(entries),
        })
    }

    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<Value, A::Error> {
        // The parser has taken the tag's first `!`.
        let (tag, value) = tagged.variant::<String>()?;
        match tag.as_str() {
            "!js" => Ok(Value::Script(self.keep(&value.newtype_variant::<String>()?))),
            "!str" | "!" | "!binary" | "!timestamp" => {
                Ok(Value::String(self.keep(&value.newtype_variant::<String>()?)))
            }
            "!int" | "!float" | "!bool" | "!null" | "!map" | "!seq" | "!set" | "!omap" | "!pairs" => {
                value.newtype_variant_seed(self)
            }
            // Read as it was meant, so that this is the only error.
            "js" => {
                let problem = Problem::error("the tag `!js` lacks its second `!`").at(self.origin);
                self.walk.report(problem.fix("JavaScript is tagged `!!js`"));
                Ok(Value::Script(self.keep(&value.newtype_variant::<String>()?)))
            }
            _ => {
                // It is not named, as it may be a password that starts with `!`.
                let problem = Problem::error("this starts with `!`, and is no known tag").at(self.origin);
                self.walk.report(problem.fix("JavaScript is tagged `!!js`; put text that starts with ! in quotes"));
                value.newtype_variant::<IgnoredAny>().map(|_| Value::String(format!("!{tag}")))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> (Option<Node>, Vec<Problem>) {
        let mut problems = Vec::new();
        (parse(&SourceFile::embedded("f.yml", text), &mut problems), problems)
    }

    #[test]
    fn every_value_finds_its_place() {
        for start in ["", "# é😀\r\n", "---\n", "%YAML 1.2\n---\n", "\n# a\n--- # b\n"] {
            let text = format!("{start}é: &x {{n: 3.10}}\r\nb: !!js a + 1\rc: *x\nd: 'it'\n");
            let node = read(&text).0.unwrap();
            let written = |node: &Node| &text[node.origin.spot().span];
            assert_eq!(written(node.get("b").unwrap()), "!!js a + 1");
            assert_eq!(written(node.get("c").unwrap().get("n").unwrap()), "3.10");
            assert_eq!(written(node.get("d").unwrap()), "'it'");
            assert_eq!(node.get("d").unwrap().origin.to_string(), format!("f.yml:{}", start.lines().count() + 4));
        }
    }

    #[test]
    fn tags_are_never_taken_for_strings() {
        let node = read("a: !!js 1\nb: {__jsExpr: x}\nc: !!str 5\nd: yes\ne: !!int 5").0.unwrap();
        let kinds = ["a", "b", "c", "d", "e"].map(|key| node.get(key).unwrap().kind());
        assert_eq!(kinds, ["a !!js expression", "a !!js expression", "a string", "a string", "a number"]);
        assert_eq!(read("a: !js 1").1[0].message, "the tag `!js` lacks its second `!`");
        assert_eq!(read("a: !!binary aGk=\nb: !!timestamp 2020-01-01\nc: !!set {x}").1, []);
    }

    #[test]
    fn json_may_escape_an_emoji_in_halves() {
        let text = r#"{"a\ud83d\uDE00": "\\ud83d\ud83d\ude00", "b": "it"}"#;
        let node = read(text).0.unwrap();
        assert_eq!(node.text("a😀"), Some(r"\ud83d😀"));
        assert_eq!(&text[node.get("b").unwrap().origin.spot().span], "\"it\"");
    }

    #[test]
    fn alias_bombs_are_refused() {
        let levels = (1..12).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9)));
        let wide = format!("a: &a {}\nb: [{}]", "x".repeat(100_000), "*a,".repeat(10_000));
        for text in [format!("a0: &a0 x\n{}", levels.collect::<String>()), wide, "&a [*a]".into()] {
            let (node, problems) = read(&text);
            assert!(node.is_none() && problems[0].message.contains("aliases"), "{problems:?}");
        }
    }
}
