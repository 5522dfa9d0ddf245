//! YAML or JSON text to [`Node`]s.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::fmt;
use std::sync::{Arc, LazyLock};

use regex::{Captures, Regex};
use serde::de::{self, DeserializeSeed, EnumAccess, IgnoredAny, MapAccess, SeqAccess, VariantAccess, Visitor};

use super::node::{Entry, Node, Value};
use super::origin::{Origin, SourceFile};
use super::spans::{Spanned, Spans};
use super::yaml_problems::{explain, no_break_space};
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
    let spans = Spans::of(&source, header);
    let walk = Walk { file, budget, spans: &spans, problems: RefCell::default() };
    let outcome = Seed { walk: &walk, spanned: spans.root() }.deserialize(serde_yaml::Deserializer::from_str(&source));
    problems.extend(walk.problems.take());
    problems.extend(no_break_space(file));
    let refusal = |error: serde_yaml::Error| {
        let is_too_large = [TOO_LARGE, "limit exceeded"].iter().any(|words| error.to_string().contains(words));
        if is_too_large { too_large(file) } else { explain(&error, file, header, &spans) }
    };
    outcome.map_err(|error| problems.push(refusal(error))).ok()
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

const TOO_LARGE: &str = "too many values";

/// One pass over a document.
struct Walk<'a> {
    file: &'a Arc<SourceFile>,
    budget: &'a Budget,
    spans: &'a Spans,
    problems: RefCell<Vec<Problem>>,
}

impl Walk<'_> {
    fn report(&self, problem: Problem) {
        self.problems.borrow_mut().push(problem);
    }
}

/// Reads one node.
struct Seed<'a> {
    walk: &'a Walk<'a>,
    spanned: Option<&'a Spanned>,
}

impl<'de> DeserializeSeed<'de> for Seed<'_> {
    type Value = Node;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        let Self { walk, spanned } = self;
        if walk.budget.nodes.replace(walk.budget.nodes.get() + 1) > MAX_NODES
            || walk.budget.string_bytes.get() > MAX_STRING_BYTES
        {
            return Err(de::Error::custom(TOO_LARGE));
        }
        let origin = Origin::new(walk.file, spanned.map_or(0..0, |spanned| spanned.bytes.clone()));
        let value = deserializer.deserialize_any(Build { walk, spanned, origin: &origin })?;
        let is_respelled = matches!(value, Value::Null | Value::Bool(_) | Value::Number(_));
        let spelling = spanned.filter(|_| is_respelled).and_then(|spanned| spanned.scalar.clone());
        walk.budget.string_bytes.update(|bytes| bytes + spelling.as_ref().map_or(0, String::len));
        Ok(Node { value, origin, spelling })
    }
}

struct Build<'a> {
    walk: &'a Walk<'a>,
    spanned: Option<&'a Spanned>,
    origin: &'a Origin,
}

impl<'a> Build<'a> {
    /// Gives the seed of each child in turn.
    fn children(&self) -> impl FnMut() -> Seed<'a> + use<'a> {
        let (walk, mut spans) = (self.walk, self.walk.spans.children(self.spanned));
        move || Seed { walk, spanned: spans.next() }
    }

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
        let mut child = self.children();
        std::iter::from_fn(|| list.next_element_seed(child()).transpose()).collect::<Result<_, _>>().map(Value::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let (mut entries, mut keys, mut merges) = (Vec::<Entry>::new(), HashSet::new(), Vec::new());
        let mut child = self.children();
        while let Some((key, node)) = map.next_entry_seed(child(), child())? {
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
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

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
            let written = |node: &Node| &text[node.origin.first_line()];
            assert_eq!(written(node.get("b").unwrap()), "!!js a + 1");
            assert_eq!(written(node.get("c").unwrap().get("n").unwrap()), "3.10");
            assert_eq!(written(node.get("d").unwrap()), "'it'");
            assert_eq!(node.get("d").unwrap().origin.to_string(), format!("f.yml:{}", start.lines().count() + 4));
        }
    }

    #[test]
    fn places_are_known_after_a_bracket_that_is_lined_up_with_its_key() {
        let node = read("a:\n  args: [\n  'x',\n  ]\nb: &n 3.10\nc: |\n  last").0.unwrap();
        assert_eq!(node.get("b").unwrap().origin.cursor().to_string(), "5:4");
        assert_eq!(node.get("b").unwrap().spelling.as_deref(), Some("3.10"));
    }

    #[test]
    fn a_tag_may_touch_a_comma() {
        let (node, problems) = read("a: [!b, c]\nd: 1");
        assert_eq!(problems[0].origin.as_ref().unwrap().cursor().to_string(), "1:5");
        assert_eq!(node.unwrap().get("d").unwrap().origin.cursor().to_string(), "2:4");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn any_text_is_read_or_explained(
            text in r#"(a|é|1|: |:|- |\n|\n  |\r\n|\r|\t| |\[|\]|\{|\}|,|'|"|\\|\\ud800|\\x|&a |\*a|!!js |!|!<|%|%C3|\||>|\? |#|---|\u{85}|\u{2028}|\x1b|\x00|>|\u{feff}){0,14}"#
        ) {
            let (node, problems) = read(&text);
            problems.iter().for_each(|problem| drop(problem.render(crate::config::Style::Plain)));
            prop_assert!(node.is_some() || !problems.is_empty());
            // A text with a tag may have been mended for the parser of spans.
            prop_assert!(node.is_none() || text.contains('!') || Spans::of(&with_header(&Text::new(text.as_str())).0, 0).error.is_none());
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
        assert_eq!(&text[node.get("b").unwrap().origin.first_line()], "\"it\"");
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
