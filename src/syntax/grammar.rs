//! The grammar of each dialect and the rules of its language, loaded on first use.

use std::path::Path;
use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};

use super::rules::Rules;
use crate::language::{LANGUAGES, Language, routing_extension};
use crate::seam::Extension;

pub struct Grammar {
    pub id: &'static str,
    /// Languages of one family name each other's symbols.
    pub family: &'static Family,

    grammar: fn() -> tree_sitter::Language,
    rules: OnceLock<Rules>,
}

pub struct Family {
    yaml: &'static str,
    opaque: OnceLock<Option<Regex>>,
    imports: OnceLock<Option<Regex>>,
    wildcards: OnceLock<Option<Regex>>,
    blanked: OnceLock<Vec<Regex>>,
}

static RUST: Family = Family::new(include_str!("languages/rust.yml"));
static PYTHON: Family = Family::new(include_str!("languages/python.yml"));
static ECMASCRIPT: Family = Family::new(include_str!("languages/ecmascript.yml"));
static GO: Family = Family::new(include_str!("languages/go.yml"));
static C: Family = Family::new(include_str!("languages/c.yml"));
static JAVA: Family = Family::new(include_str!("languages/java.yml"));

static GRAMMARS: [Grammar; 9] = [
    Grammar::new("rust", &RUST, || tree_sitter_rust::LANGUAGE.into()),
    Grammar::new("python", &PYTHON, || tree_sitter_python::LANGUAGE.into()),
    Grammar::new("typescript", &ECMASCRIPT, || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into()),
    Grammar::new("typescriptreact", &ECMASCRIPT, || tree_sitter_typescript::LANGUAGE_TSX.into()),
    Grammar::new("javascript", &ECMASCRIPT, || tree_sitter_javascript::LANGUAGE.into()),
    Grammar::new("go", &GO, || tree_sitter_go::LANGUAGE.into()),
    Grammar::new("c", &C, || tree_sitter_c::LANGUAGE.into()),
    Grammar::new("cpp", &C, || tree_sitter_cpp::LANGUAGE.into()),
    Grammar::new("java", &JAVA, || tree_sitter_java::LANGUAGE.into()),
];

/// Each extension that can be answered by name, with its language id.
pub fn languages() -> impl Iterator<Item = (&'static str, &'static str)> {
    let dialects = LANGUAGES.iter().flat_map(|language| language.dialects);
    let known = dialects.filter(|dialect| Grammar::with_id(dialect.id).is_some());
    known.flat_map(|dialect| dialect.extensions.iter().map(|&extension| (extension, dialect.id)))
}

impl Family {
    const fn new(yaml: &'static str) -> Self {
        Self {
            yaml,
            opaque: OnceLock::new(),
            imports: OnceLock::new(),
            wildcards: OnceLock::new(),
            blanked: OnceLock::new(),
        }
    }
}

impl Grammar {
    const fn new(id: &'static str, family: &'static Family, grammar: fn() -> tree_sitter::Language) -> Self {
        Self { id, family, grammar, rules: OnceLock::new() }
    }

    /// Reads the first line of a file that has no extension.
    pub fn of(path: &Path) -> Option<&'static Self> {
        Self::with(&routing_extension(path)?)
    }

    /// Whether a path, which need not exist, ends like a source file.
    pub fn knows_extension_of(path: &Path) -> bool {
        Extension::of(path).is_some_and(|extension| Self::with(&extension).is_some())
    }

    fn with(extension: &Extension) -> Option<&'static Self> {
        Self::with_id(Language::with(extension)?.1.id)
    }

    fn with_id(id: &str) -> Option<&'static Self> {
        GRAMMARS.iter().find(|grammar| grammar.id == id)
    }

    pub fn is_kin(&self, other: &Self) -> bool {
        std::ptr::eq(self.family, other.family)
    }

    /// Its name on a Markdown code block.
    pub fn fence(&self) -> &'static str {
        self.id.trim_end_matches("react")
    }

    pub fn parser_language(&self) -> tree_sitter::Language {
        (self.grammar)()
    }

    /// The files are embedded, and a test loads each.
    pub fn rules(&self) -> &Rules {
        self.rules.get_or_init(|| Rules::load(self.family.yaml, &self.parser_language()).unwrap_or_default())
    }

    /// Matches comments and strings.
    pub fn opaque(&self) -> Option<&Regex> {
        self.family.opaque.get_or_init(|| compile(&self.rules().opaque.join("|"))).as_ref()
    }

    /// Each captures what the grammar should not see.
    pub fn blanked(&self) -> &[Regex] {
        self.family.blanked.get_or_init(|| self.rules().blanked.iter().filter_map(|pattern| compile(pattern)).collect())
    }

    /// Captures the modules that a text imports every name of.
    pub fn wildcards(&self) -> Option<&Regex> {
        self.family.wildcards.get_or_init(|| compile(self.rules().wildcards.as_ref()?)).as_ref()
    }

    /// Captures the modules that a text imports.
    pub fn imports(&self) -> Option<&Regex> {
        self.family.imports.get_or_init(|| compile(&self.rules().imports)).as_ref()
    }
}

/// Unicode classes would cost milliseconds to compile, and the delimiters are all ASCII.
pub fn compile(pattern: &str) -> Option<Regex> {
    RegexBuilder::new(pattern).unicode(false).build().ok()
}

#[cfg(test)]
mod tests {
    use serde_yaml::Value;

    use super::*;

    #[test]
    fn every_language_loads() {
        for grammar in &GRAMMARS {
            Rules::load(grammar.family.yaml, &grammar.parser_language()).unwrap();
            assert!(grammar.opaque().is_some() && grammar.imports().is_some(), "{}", grammar.id);
            assert_eq!(grammar.blanked().len(), grammar.rules().blanked.len(), "{}", grammar.id);
            assert_eq!(grammar.wildcards().is_some(), grammar.rules().wildcards.is_some(), "{}", grammar.id);
        }
    }

    /// The kinds of node and the fields that a table names, in its keys and its selectors.
    fn words(value: &Value, found: &mut Vec<String>) {
        const SELECTORS: [&str; 9] = ["name", "type", "of", "doc", "after", "via", "within", "base", "heir"];
        match value {
            Value::String(text) => {
                let steps = text.split([' ', '/', '|', '&']).filter_map(|step| step.split('=').next());
                found.extend(steps.flat_map(|step| step.split([':', '+'])).map(String::from));
            }
            Value::Sequence(items) => items.iter().for_each(|item| words(item, found)),
            Value::Mapping(rule) => SELECTORS.iter().filter_map(|key| rule.get(key)).for_each(|v| words(v, found)),
            _ => {}
        }
    }

    #[test]
    fn rules_name_only_what_their_grammars_have() {
        const OWN: [&str; 9] = ["if", "unless", ".", "..", "any", "rest", "first", "second", "last"];
        for grammar in &GRAMMARS {
            let file: Value = serde_yaml::from_str(grammar.family.yaml).unwrap();
            let mut found = Vec::new();
            words(&file["unparsed"], &mut found);
            words(&file["unpacked_from"], &mut found);
            for table in ["names", "scopes", "declarations", "patterns", "heads", "members", "inherits", "import_paths"]
            {
                for (key, rule) in file[table].as_mapping().into_iter().flatten() {
                    words(key, &mut found);
                    if table != "names" {
                        words(rule, &mut found);
                    }
                }
            }
            let grammars: Vec<_> =
                GRAMMARS.iter().filter(|kin| kin.is_kin(grammar)).map(Grammar::parser_language).collect();
            found.retain(|word| {
                let has = |grammar: &tree_sitter::Language| {
                    grammar.field_id_for_name(word).is_some()
                        || [true, false].iter().any(|&named| grammar.id_for_node_kind(word, named) != 0)
                };
                !OWN.contains(&word.as_str()) && !grammars.iter().any(has)
            });
            assert_eq!(found, [""; 0], "{}", grammar.id);
        }
    }
}
