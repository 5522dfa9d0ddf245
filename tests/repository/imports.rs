//! Which file uses which. A path is followed through re-exports to the file that defines its item.
//!
//! A `mod x;` line and a re-export are not uses, and neither is `#[cfg(test)]` code.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Attribute, ImplItem, Item, UseTree, Visibility};

/// A path such as `crate::text::Text`, split at each `::`.
type Segments = Vec<String>;

/// For each file, the other files that it uses, each with one name that it takes from there.
pub type Graph = BTreeMap<String, BTreeMap<String, String>>;

/// No chain of re-exports is longer. Globs can lead in a circle.
const MAX_HOPS: usize = 12;

#[derive(Default)]
struct Module {
    file: String,
    defined: BTreeSet<String>,
    imported: BTreeMap<String, Segments>,
    globs: Vec<Segments>,
    used: BTreeSet<Segments>,
}

/// The modules of one crate, by their paths from its root.
#[derive(Default)]
struct Crate(BTreeMap<Segments, Module>);

enum Resolved {
    Module(Segments),
    Item { file: String, name: String },
}

/// `root` is the crate's first file, and `sources` holds the text of each file by its path.
pub fn graph(root: &str, sources: &BTreeMap<String, String>) -> Graph {
    let mut modules = Crate::default();
    let folder = root.rsplit_once('/').unwrap().0;
    Collector { modules: &mut modules, sources, folder, path: Vec::new() }.read(root);

    let mut graph = Graph::new();
    for (path, module) in &modules.0 {
        let edges = graph.entry(module.file.clone()).or_default();
        for used in &module.used {
            if let Some(Resolved::Item { file, name }) = modules.resolve(path, used, MAX_HOPS)
                && file != module.file
            {
                edges.entry(file).or_insert(name);
            }
        }
    }
    graph
}

impl Crate {
    /// `None` for a local name, or an item of another crate.
    fn resolve(&self, from: &[String], path: &[String], hops: usize) -> Option<Resolved> {
        let Some((first, rest)) = path.split_first() else { return Some(Resolved::Module(from.to_vec())) };
        let (module, hops) = (self.0.get(from)?, hops.checked_sub(1)?);
        let child = [from, std::slice::from_ref(first)].concat();
        let is_child = self.0.contains_key(&child);
        match first.as_str() {
            "crate" => self.resolve(&[], rest, hops),
            "self" => self.resolve(from, rest, hops),
            "super" => self.resolve(from.split_last()?.1, rest, hops),
            // A module and a function may share a name. Only the module can have more segments after it.
            _ if is_child && !rest.is_empty() => self.resolve(&child, rest, hops),
            _ if module.defined.contains(first) => {
                Some(Resolved::Item { file: module.file.clone(), name: first.clone() })
            }
            _ if let Some(target) = module.imported.get(first) => self.resolve(from, &[target, rest].concat(), hops),
            _ if is_child => Some(Resolved::Module(child)),
            _ => module.globs.iter().filter(|glob| glob[0] != *first).find_map(|glob| {
                let Resolved::Module(source) = self.resolve(from, glob, hops)? else { return None };
                self.resolve(&source, path, hops)
            }),
        }
    }
}

struct Collector<'a> {
    modules: &'a mut Crate,
    sources: &'a BTreeMap<String, String>,
    folder: &'a str,
    /// The module that is being read.
    path: Segments,
}

impl Collector<'_> {
    fn module(&mut self) -> &mut Module {
        self.modules.0.entry(self.path.clone()).or_default()
    }

    fn read(&mut self, file: &str) {
        self.module().file = file.into();
        self.visit_file(&syn::parse_file(&self.sources[file]).unwrap());
    }

    fn import(&mut self, mut path: Segments, tree: &UseTree, visibility: &Visibility) {
        let (name, alias) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.import(path, &step.tree, visibility);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.import(path.clone(), tree, visibility));
            }
            UseTree::Glob(_) => return self.module().globs.push(path),
            UseTree::Name(leaf) => (leaf.ident.to_string(), None),
            UseTree::Rename(leaf) => (leaf.ident.to_string(), Some(leaf.rename.to_string())),
        };
        if name != "self" {
            path.push(name);
        }
        if matches!(visibility, Visibility::Inherited) {
            self.module().used.insert(path.clone());
        }
        self.module().imported.insert(alias.unwrap_or_else(|| path.last().unwrap().clone()), path);
    }

    /// A macro's arguments have no syntax tree, so each run of `a::b::c` in them counts as a path.
    fn scan(&mut self, tokens: TokenStream) {
        let (mut path, mut colons, mut is_member) = (Segments::new(), 0, false);
        for token in tokens {
            match token {
                TokenTree::Punct(punct) if punct.as_char() == ':' => colons += 1,
                TokenTree::Ident(name) if colons == 2 => {
                    path.push(name.to_string());
                    colons = 0;
                }
                other => {
                    self.module().used.insert(std::mem::take(&mut path));
                    match &other {
                        TokenTree::Ident(name) if !is_member => path.push(name.to_string()),
                        TokenTree::Group(group) => self.scan(group.stream()),
                        _ => {}
                    }
                    (colons, is_member) = (0, matches!(other, TokenTree::Punct(punct) if punct.as_char() == '.'));
                }
            }
        }
        self.module().used.insert(path);
    }
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    let mut conditions = attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    conditions.any(|condition| condition.parse_args::<syn::Ident>().is_ok_and(|name| name == "test"))
}

impl Visit<'_> for Collector<'_> {
    fn visit_item(&mut self, item: &Item) {
        let (attributes, name) = match item {
            Item::Const(item) => (&item.attrs, Some(&item.ident)),
            Item::Enum(item) => (&item.attrs, Some(&item.ident)),
            Item::Fn(item) => (&item.attrs, Some(&item.sig.ident)),
            Item::Macro(item) => (&item.attrs, item.ident.as_ref()),
            Item::Static(item) => (&item.attrs, Some(&item.ident)),
            Item::Struct(item) => (&item.attrs, Some(&item.ident)),
            Item::Trait(item) => (&item.attrs, Some(&item.ident)),
            Item::Type(item) => (&item.attrs, Some(&item.ident)),
            Item::Impl(item) => (&item.attrs, None),
            Item::Mod(item) => (&item.attrs, None),
            Item::Use(item) => (&item.attrs, None),
            _ => return visit::visit_item(self, item),
        };
        if !is_for_tests(attributes) {
            self.module().defined.extend(name.map(ToString::to_string));
            visit::visit_item(self, item);
        }
    }

    fn visit_impl_item(&mut self, item: &ImplItem) {
        if !matches!(item, ImplItem::Fn(method) if is_for_tests(&method.attrs)) {
            visit::visit_impl_item(self, item);
        }
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        let outer_file = self.module().file.clone();
        self.path.push(item.ident.to_string());
        if item.content.is_some() {
            self.module().file = outer_file;
            visit::visit_item_mod(self, item);
        } else {
            let stem = format!("{}/{}", self.folder, self.path.join("/"));
            let files = [format!("{stem}.rs"), format!("{stem}/mod.rs")];
            self.read(files.iter().find(|file| self.sources.contains_key(*file)).unwrap());
        }
        self.path.pop();
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.import(Vec::new(), &item.tree, &item.vis);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.module().used.insert(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_token_stream(&mut self, tokens: &TokenStream) {
        self.scan(tokens.clone());
    }
}
