//! What a file in `languages/` may say.
//!
//! Rules are tables by kind of node, not tree-sitter queries: compiling those takes longer than most answers do.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde::Deserialize;
use tree_sitter::Node;

use super::ancestry::Ancestry;
use super::kind::{Kind, Usage};
use super::selector::Selector;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    /// The nodes that are names.
    pub names: RuleTable<Space>,
    pub scopes: RuleTable<Scope>,
    pub declarations: RuleTable<Declares>,
    /// Where the names sit inside what a declaration's `name` finds.
    pub patterns: RuleTable<Selector>,
    /// From a name in a pattern to the name that it is unpacked from.
    pub unpacked_from: Option<Selector>,
    /// Where the names sit that tell the type of an expression, or make up a type.
    pub heads: RuleTable<Selector>,
    pub members: RuleTable<Member>,
    pub inherits: RuleTable<Inherits>,
    /// What a node does with the names in it.
    pub uses: RuleTable<Uses>,
    /// The names of the methods that a call of their type runs.
    pub constructors: Vec<String>,
    /// Whether a call of `super` runs the constructor of the base.
    pub super_constructs: bool,
    /// The nodes that import, each with its part of the module's path.
    pub import_paths: RuleTable<Option<Selector>>,
    /// Whether an import that gives no name declares the end of its path.
    pub named_by_path: bool,
    /// Nodes that hold code which the grammar does not parse, such as a macro's arguments.
    pub unparsed: Vec<String>,
    /// Regular expressions whose one group is read as spaces, because the grammar does better without it.
    pub blanked: Vec<String>,
    /// In unparsed code, the words that declare the name after them.
    pub keywords: HashMap<String, Kind>,

    /// Words for the enclosing type or its instance.
    pub selves: Vec<String>,
    /// Words for the enclosing module.
    pub module_selves: Vec<String>,
    /// Words for the bases of the enclosing type.
    pub supers: Vec<String>,
    /// Whether a second declaration of a local in one scope is a new variable.
    pub shadowing: bool,
    /// Whether a type implements an interface just by having its methods.
    pub structural: bool,
    pub bare_members: BareMembers,
    pub bare_reach: BareReach,
    /// File stems that stand for their folder.
    pub index_files: Vec<String>,
    /// First parts of module paths that belong to the language itself.
    pub foreign: Vec<String>,
    /// Parts of module paths that say "near here" and name no file.
    pub relative: Vec<String>,
    pub modules: Modules,
    /// What follows the name of a macro where it is used.
    pub macro_mark: Option<char>,

    /// What begins a line comment, longest first.
    pub comments: Vec<String>,
    /// Regular expressions for comments and strings.
    pub opaque: Vec<String>,
    /// What stands before and after a name in a string that is code, as in a format string.
    pub quoted: Vec<[String; 2]>,
    /// What stands before a tag of markup. One in lower case is a member of the type that lists the elements.
    pub tags: Vec<String>,
    /// Whether a call can name a parameter.
    pub named_arguments: bool,
    /// A regular expression whose one group is an imported module.
    pub imports: String,
    /// The same for a module whose every name is taken in, and so passed on.
    pub wildcards: Option<String>,
    /// Whether sound code often has unbalanced brackets, and what the grammar takes for errors.
    pub preprocessed: bool,
    /// Lines that begin with one of these are in every excerpt.
    pub kept: Vec<String>,
    /// A line that begins with one of these brings its whole block into an excerpt.
    pub kept_whole: Vec<String>,
}

/// What a name can stand for, by where it is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Space {
    Any,
    /// A type or a module.
    Type,
    /// A type after a word such as `struct`, so never an alias.
    Tag,
    Macro,
    /// The target of a jump.
    Label,
}

/// Where a member can be named with no receiver.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BareMembers {
    #[default]
    Never,
    /// In the type's body, but not in its methods.
    Directly,
    Always,
}

/// Where a name that its file neither declares nor imports is declared.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BareReach {
    Folder,
    /// Most likely in the folder or in a module that the file imports.
    #[default]
    Imports,
    Project,
}

/// How a module's path leads to files.
#[derive(Debug, Default, Deserialize)]
#[serde(tag = "by", rename_all = "snake_case", deny_unknown_fields)]
pub enum Modules {
    /// Its end is the end of a file's or a folder's path. Build settings may lead anywhere else.
    #[default]
    Suffix,
    /// All of it is a path from a folder that has no index file.
    Packages,
    /// It is the name in the nearest manifest, then a folder. The `standard` module's name is left out.
    Manifest { file: String, keyword: String, standard: String },
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scope {
    pub is: ScopeKind,
    /// The name of the type or module whose members it holds.
    pub of: Option<Selector>,
    /// The name of a function, which a type may qualify.
    pub method: Option<Selector>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ScopeKind {
    Module,
    Type,
    /// Holds members, but does not change what `this` means.
    Literal,
    Local,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Declares {
    pub name: Selector,
    pub kind: Kind,
    /// Its type or value; a type's bases; the original name of an import.
    pub r#type: Option<Selector>,
    /// The type that it is a member of, when it is written outside that type.
    pub of: Option<Selector>,
    /// Documentation inside the declaration.
    pub doc: Option<Selector>,
    /// A local is visible only after this node.
    pub after: Option<Selector>,
    /// Applies only to a name that one of these kinds of pattern holds directly.
    #[serde(default)]
    pub via: Vec<String>,
    /// Its scope is the nearest node of these kinds, not the nearest scope.
    #[serde(default)]
    pub within: Vec<String>,
    /// Its scope is the declaring node itself.
    #[serde(default)]
    pub inside: bool,
    /// A name with a capital is a constant to match, and declares nothing.
    #[serde(default)]
    pub lower_case: bool,
    /// The body is elsewhere.
    #[serde(default)]
    pub prototype: bool,
    /// It is a function that runs when its name is read.
    #[serde(default)]
    pub getter: bool,
    /// It may only be filling in a member that is declared elsewhere.
    #[serde(default)]
    pub tentative: bool,
    /// A field that is named by its type.
    #[serde(default)]
    pub embedded: bool,
    /// A member that is also visible with no receiver.
    #[serde(default)]
    pub shorthand: bool,
    /// It says that the name belongs to an outer scope.
    #[serde(default)]
    pub outer: bool,
    /// An import whose name stands for the module itself.
    #[serde(default)]
    pub whole: bool,
    /// Only a file that includes this one sees it.
    #[serde(default)]
    pub private: bool,
    /// Left out of outlines.
    #[serde(default)]
    pub unlisted: bool,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Member {
    pub name: Selector,
    pub of: Option<Selector>,
    /// The receiver is a type or a module, never a value.
    #[serde(default)]
    pub path: bool,
    /// The one word is both the member and a variable.
    #[serde(default)]
    pub shorthand: bool,
    /// It names a parameter of the receiver.
    #[serde(default)]
    pub argument: bool,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Inherits {
    pub base: Selector,
    pub heir: Selector,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Uses {
    pub is: Usage,
    /// The expressions that are used so. Each stands for its head, or as a type for all of them.
    pub of: Selector,
}

/// Rules under keys of the form `KIND... [if SELECTOR | unless SELECTOR]`, tried in the order written.
#[derive(Debug, Deserialize)]
#[serde(from = "IndexMap<String, T>")]
pub struct RuleTable<T> {
    rows: Vec<Row<T>>,
    /// For each of the grammar's kinds, its rows.
    by_kind: Vec<Vec<usize>>,
}

#[derive(Debug)]
struct Row<T> {
    kinds: Vec<String>,
    /// A selector, and whether it must find something.
    condition: Option<(Selector, bool)>,
    rule: T,
}

impl<T> Default for RuleTable<T> {
    fn default() -> Self {
        IndexMap::new().into()
    }
}

impl<T> From<IndexMap<String, T>> for RuleTable<T> {
    fn from(rules: IndexMap<String, T>) -> Self {
        let rows = rules.into_iter().map(|(key, rule)| {
            let split = |word, wanted| {
                let (kinds, selector) = key.split_once(word)?;
                Some((kinds, Some((selector.to_owned().into(), wanted))))
            };
            let (kinds, condition) = split(" if ", true).or_else(|| split(" unless ", false)).unwrap_or((&key, None));
            Row { kinds: kinds.split(' ').map(String::from).collect(), condition, rule }
        });
        Self { rows: rows.collect(), by_kind: Vec::new() }
    }
}

impl<T> RuleTable<T> {
    fn bind(&mut self, grammar: &tree_sitter::Language) {
        self.by_kind = vec![Vec::new(); grammar.node_kind_count()];
        for (index, row) in self.rows.iter().enumerate() {
            let ids = row.kinds.iter().map(|kind| grammar.id_for_node_kind(kind, true));
            for id in ids.filter(|&id| id != 0) {
                self.by_kind[usize::from(id)].push(index);
            }
        }
    }

    pub fn all<'a, 't>(&'a self, node: Node<'t>, ancestry: &Ancestry<'t>) -> impl Iterator<Item = &'a T> {
        let rows = self.by_kind.get(usize::from(node.kind_id())).into_iter().flatten().map(|&index| &self.rows[index]);
        rows.filter(move |row| {
            row.condition.as_ref().is_none_or(|(selector, wanted)| selector.first(node, ancestry).is_some() == *wanted)
        })
        .map(|row| &row.rule)
    }

    pub fn get<'t>(&self, node: Node<'t>, ancestry: &Ancestry<'t>) -> Option<&T> {
        self.all(node, ancestry).next()
    }
}

impl Rules {
    pub fn load(yaml: &str, grammar: &tree_sitter::Language) -> Result<Self, serde_yaml::Error> {
        let mut rules: Self = serde_yaml::from_str(yaml)?;
        rules.names.bind(grammar);
        rules.scopes.bind(grammar);
        rules.declarations.bind(grammar);
        rules.patterns.bind(grammar);
        rules.heads.bind(grammar);
        rules.members.bind(grammar);
        rules.inherits.bind(grammar);
        rules.uses.bind(grammar);
        rules.import_paths.bind(grammar);
        Ok(rules)
    }
}
