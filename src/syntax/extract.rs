//! Reads the mentions of one name out of a file.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use tree_sitter::Node;

use super::cache::Cache;
use super::excerpt::Excerpt;
use super::grammar::Grammar;
use super::mention::{Access, Declaration, Enclosing, Heir, Link, Mention, Span};
use super::regions::Regions;
use super::rules::Space;
use super::site::{DeclaredName, Level, Site};
use super::tree::Tree;
use super::{Kind, Usage, binding};
use crate::seam::Cancel;
use crate::text::{Text, is_identifier_char, whole_words};

/// The most names that are kept of one type or expression.
const MAX_LINKS: usize = 6;
/// Each name in an import holds a copy of the path that leads to it, so only the end of a longer one is kept.
const MAX_PATH_BYTES: usize = 1_000;
/// How far the end of a declaration's head is looked for in unparsed code.
const MAX_HEAD_BYTES: usize = 2_000;

/// In source order. `None` once `cancel` fires.
pub fn cached(
    cache: &Cache<Vec<Mention>>,
    name: &str,
    text: &Text,
    grammar: &'static Grammar,
    cancel: &Cancel,
) -> Option<Arc<Vec<Mention>>> {
    cache.get_or((grammar.id, name, text.as_str()), || mentions(name, text, grammar, cancel))
}

fn mentions(name: &str, text: &Text, grammar: &'static Grammar, cancel: &Cancel) -> Option<Vec<Mention>> {
    if let Some(excerpt) = Excerpt::around(name, text, grammar) {
        let tree = Tree::parse(grammar, &excerpt.source, Some(name), cancel)?;
        // An error may be the cut's fault, and the parser's recovery is best with all the context.
        if grammar.rules().preprocessed || !tree.has_error() {
            return Some(read(name, text, grammar, &excerpt, &tree));
        }
    }
    let whole = Excerpt::whole(text);
    Some(read(name, text, grammar, &whole, &Tree::parse(grammar, &whole.source, Some(name), cancel)?))
}

fn read(name: &str, text: &Text, grammar: &Grammar, excerpt: &Excerpt, tree: &Tree) -> Vec<Mention> {
    let hits: Vec<_> = whole_words(&excerpt.source, name).collect();
    let mut reader = Reader {
        name,
        grammar,
        excerpt,
        hits: &hits,
        file: text,
        around: Vec::new(),
        roles: HashMap::new(),
        mentions: BTreeMap::new(),
    };
    tree.walk(|node| !within(&hits, node.byte_range()).is_empty(), |site| reader.visit(site));
    let mut mentions: Vec<_> = reader.mentions.into_values().collect();
    binding::bind(&mut mentions, grammar.rules());
    mentions
}

fn within(hits: &[usize], span: Span) -> &[usize] {
    &hits[hits.partition_point(|&at| at < span.start)..hits.partition_point(|&at| at < span.end)]
}

/// What the nodes above a name have said of it.
#[derive(Default)]
struct Role {
    space: Option<Space>,
    usage: Option<Usage>,
    member: Option<(Access, Vec<Link>)>,
    heir: Option<Box<Heir>>,
    declaration: Option<Box<Declaration>>,
}

struct Reader<'a> {
    name: &'a str,
    grammar: &'a Grammar,
    excerpt: &'a Excerpt<'a>,
    hits: &'a [usize],
    file: &'a Text,
    /// What encloses the node at hand, innermost last, each with its end in the excerpt.
    around: Vec<(usize, Arc<Enclosing>)>,
    /// Both by offset in the excerpt.
    roles: HashMap<usize, Role>,
    mentions: BTreeMap<usize, Mention>,
}

impl Reader<'_> {
    fn visit<'t>(&mut self, site: &Site<'t>) {
        let (node, rules) = (site.node, site.rules);
        while self.around.pop_if(|(end, _)| *end <= node.start_byte()).is_some() {}
        let is_unparsed = |node: Node| rules.unparsed.iter().any(|kind| kind == node.kind());
        if let Some(&space) = rules.names.get(node, site) {
            if site.text(node) == self.name {
                if site.parent(node).is_some_and(is_unparsed) {
                    self.guess_role(node.start_byte(), site);
                }
                self.add(node.start_byte(), space, site);
            }
        } else if node.child_count() == 0 && is_unparsed(node) {
            self.add_raw(node, site);
        } else {
            self.note_enclosing(node, site);
            self.note_uses(node, site);
            self.note_roles(node, site);
            self.add_quoted(node, site);
        }
    }

    fn role(&mut self, node: Node) -> Option<&mut Role> {
        (self.text(node) == self.name).then(|| self.roles.entry(node.start_byte()).or_default())
    }

    /// A function encloses whatever is in it. A table or a type does so only outside functions.
    fn note_enclosing<'t>(&mut self, node: Node<'t>, site: &Site<'t>) {
        let is_in_function = self.around.last().is_some_and(|(_, outer)| outer.kind.is_function());
        let encloses = |declared: &DeclaredName| match declared.kind {
            _ if declared.rule.prototype || declared.rule.unlisted => false,
            Kind::Parameter | Kind::Generic | Kind::Import | Kind::Impl | Kind::Module => false,
            kind => {
                kind.is_function() || !(is_in_function || declared.level == Level::Local || declared.rule.tentative)
            }
        };
        if let Some(declared) = site.declared(|_| true).into_iter().find(encloses) {
            let (name, owner) = (site.text(declared.name).into(), declared.owner.map(|owner| site.text(owner).into()));
            let range = self.file.range_of(self.span(declared.name));
            self.around.push((
                node.end_byte(),
                Arc::new(Enclosing {
                    name,
                    owner,
                    is_member: declared.level == Level::Member,
                    kind: declared.kind,
                    range,
                }),
            ));
        }
    }

    fn note_uses<'t>(&mut self, node: Node<'t>, site: &Site<'t>) {
        for rule in site.rules.uses.all(node, site) {
            let heads =
                |found| site.heads_of(found).into_iter().take(if rule.is == Usage::Type { usize::MAX } else { 1 });
            for head in rule.of.all(node, site).into_iter().flat_map(heads) {
                self.role(head).into_iter().for_each(|role| _ = role.usage.get_or_insert(rule.is));
            }
        }
    }

    fn note_roles<'t>(&mut self, node: Node<'t>, site: &Site<'t>) {
        let name = self.name;
        for declared in site.declared(|found| site.text(found) == name) {
            let (at, heir) = (declared.name, self.heir(declared.name, true));
            let declaration = (declared.kind != Kind::Impl).then(|| self.declaration(&declared, node, site));
            match (self.role(at), declaration) {
                (Some(role), Some(declaration)) => _ = role.declaration.get_or_insert(Box::new(declaration)),
                (Some(role), None) => role.heir = Some(heir),
                (None, _) => {}
            }
        }
        if let Some(member) = site.rules.members.get(node, site) {
            let receiver = || member.of.as_ref().and_then(|of| of.first(node, site));
            let access = match member {
                _ if member.path => Access::Path,
                _ if member.shorthand => Access::Shorthand,
                _ if member.argument => Access::Argument,
                _ => Access::Member,
            };
            for found in member.name.all(node, site).into_iter().filter_map(|found| site.head_of(found)) {
                if site.text(found) == name {
                    let links = self.links(receiver(), site);
                    self.roles.entry(found.start_byte()).or_default().member = Some((access, links));
                }
            }
            if member.path
                && let Some(role) = receiver().and_then(|receiver| self.role(site.head_of(receiver)?))
            {
                role.space = Some(Space::Type);
            }
        }
        if let Some(inherits) = site.rules.inherits.get(node, site)
            && let Some(heir) = site
                .pattern_names(&inherits.heir, node)
                .first()
                .map(|leaf| leaf.node)
                .or_else(|| inherits.heir.first(node, site))
        {
            let is_impl = site.rules.declarations.all(node, site).any(|rule| rule.kind == Kind::Impl);
            for base in inherits.base.all(node, site).into_iter().filter_map(|base| site.head_of(base)) {
                if site.text(base) == name {
                    self.roles.entry(base.start_byte()).or_default().heir = Some(self.heir(heir, is_impl));
                }
            }
        }
    }

    fn declaration<'t>(&self, declared: &DeclaredName<'t>, item: Node<'t>, site: &Site<'t>) -> Declaration {
        let rule = declared.rule;
        let holders = [Some(item), item.child_by_field_name("value"), item.child_by_field_name("right")];
        let body = holders.into_iter().flatten().find_map(|node| node.child_by_field_name("body"));
        // The fields of a tuple are part of its signature.
        let body = body.filter(|body| declared.kind.is_function() || !site.text(*body).starts_with('('));
        let after = rule.after.as_ref().and_then(|after| after.first(item, site));
        let unpacked_from = site.rules.unpacked_from.as_ref().and_then(|from| from.first(declared.name, site));
        let types = rule.r#type.iter().flat_map(|selector| selector.all(item, site));
        Declaration {
            rule: Some(rule),
            kind: declared.kind,
            level: declared.level,
            scope: self.excerpt.span(declared.scope.clone()),
            from: after.filter(|_| declared.level == Level::Local).map_or(0, |node| self.span(node).end),
            owner: declared.owner.map(|owner| site.text(owner).into()),
            links: self.links(unpacked_from.into_iter().chain(types), site),
            item: self.span(item),
            body_start: body.map(|body| self.span(body).start),
            doc: rule.doc.as_ref().and_then(|doc| doc.first(item, site)).map(|doc| self.span(doc)),
        }
    }

    fn text(&self, node: Node) -> &str {
        self.excerpt.source.get(node.byte_range()).unwrap_or_default()
    }

    fn span(&self, node: Node) -> Span {
        self.excerpt.span(node.byte_range())
    }

    fn link(&self, node: Node) -> Link {
        Link { name: self.text(node).into(), at: self.span(node).start, is_super: false }
    }

    fn heir(&self, node: Node, is_impl: bool) -> Box<Heir> {
        let Link { name, at, .. } = self.link(node);
        Box::new(Heir { range: self.file.range_of(at..at + name.len()), name, is_impl })
    }

    /// The heads of some nodes, with `self` and `super` read as the enclosing type.
    fn links<'t>(&self, nodes: impl IntoIterator<Item = Node<'t>>, site: &Site<'t>) -> Vec<Link> {
        let link = |head| match site.is_super(head) {
            is_super if is_super || site.is_self(head) => Some(Link { is_super, ..self.link(site.enclosing_type()?) }),
            _ => Some(self.link(head)),
        };
        nodes.into_iter().flat_map(|node| site.heads_of(node)).filter_map(link).take(MAX_LINKS).collect()
    }

    fn add<'t>(&mut self, at: usize, space: Space, site: &Site<'t>) {
        let role = self.roles.remove(&at).unwrap_or_default();
        let span = self.excerpt.span(at..at + self.name.len());
        let after = &site.source[at + self.name.len()..];
        let marked = site.rules.macro_mark.and_then(|mark| after.strip_prefix(mark));
        let is_macro = marked.is_some_and(|after| after.trim_start().starts_with(['(', '[', '{']));
        let (access, receiver) = role.member.unwrap_or((Access::Bare, Vec::new()));
        let mention = Mention {
            at: span.start,
            range: self.file.range_of(span),
            space: if is_macro { Space::Macro } else { role.space.unwrap_or(space) },
            access,
            receiver,
            is_called: after.trim_start_matches(' ').starts_with('(') || after.starts_with("::<"),
            marked: role.usage,
            within: self.around.last().map(|(_, enclosing)| enclosing.clone()),
            is_quoted: false,
            scope: self.excerpt.span(site.scope()),
            enclosing_type: site.enclosing_type().map(|name| self.link(name)),
            module: self.module(at, site),
            heir: role.heir,
            declaration: role.declaration,
            binding: None,
        };
        self.mentions.insert(at, mention);
    }

    /// Inside an import, the path that leads to the name: what the nodes around it give, then what is written before it.
    fn module<'t>(&self, at: usize, site: &Site<'t>) -> Option<String> {
        let source = site.source;
        let mut path = None;
        for node in site.imports() {
            if let Some(selector) = site.rules.import_paths.get(node, site) {
                let path: &mut String = path.get_or_insert_default();
                let part = selector.as_ref().and_then(|selector| selector.first(node, site));
                match part.filter(|part| !part.byte_range().contains(&at)).map(|part| site.text(part)) {
                    Some(quoted) if quoted.starts_with(['"', '\'', '`']) => {
                        return Some(end_of(unquote(quoted)).into());
                    }
                    Some(part) => path.extend([end_of(part), if part.ends_with('.') { "" } else { "." }]),
                    None => {}
                }
            }
        }
        let mut path = path?;
        let before = end_of(&source[..at]);
        let start = before.trim_end_matches(|c| is_identifier_char(c) || c == '.' || c == ':').len();
        path.push_str(&before[start..]);
        Some(path)
    }

    /// Declares the name if an import's path ends in it, a version aside.
    fn add_quoted<'t>(&mut self, node: Node<'t>, site: &Site<'t>) {
        let (rules, source) = (site.rules, site.source);
        if rules.named_by_path
            && node.named_child_count() == 1
            && let Some(Some(selector)) = rules.import_paths.get(node, site)
            && let Some(path) = selector.first(node, site)
            && let Some(&at) = within(self.hits, path.byte_range()).last()
            && let rest = unquote(&source[at + self.name.len()..path.end_byte()])
            && rest.split_once('/').is_none_or(|(_, end)| end.trim_start_matches('v').parse::<u32>().is_ok())
        {
            let rule = rules.declarations.get(node, site);
            let declaration = Declaration { rule, ..self.loose(Kind::Import, node.byte_range(), 0..usize::MAX) };
            self.roles.entry(at).or_default().declaration = Some(Box::new(declaration));
            self.add(at, Space::Any, site);
            if let Some(mention) = self.mentions.get_mut(&at) {
                (mention.is_quoted, mention.module) = (true, Some(unquote(site.text(path)).into()));
            }
        }
    }

    /// Adds the name wherever it is in text that the grammar left as one token, but for its comments and strings.
    fn add_raw<'t>(&mut self, node: Node<'t>, site: &Site<'t>) {
        let mut opaque = Regions::of(self.grammar.opaque(), site.text(node));
        for &at in within(self.hits, node.byte_range()) {
            if !opaque.hold(at - node.start_byte()) {
                self.guess_role(at, site);
                self.add(at, Space::Any, site);
            }
        }
    }

    /// Reads the role of a name in unparsed code from the words beside it.
    fn guess_role<'t>(&mut self, at: usize, site: &Site<'t>) {
        let (rules, source) = (site.rules, site.source);
        let (before, after) = (source[..at].trim_end(), &source[at + self.name.len()..]);
        let usage = Some(Usage::before(after)).filter(|usage| *usage == Usage::Write);
        let mut role = Role { space: after.starts_with("::").then_some(Space::Type), usage, ..Role::default() };
        let accessor = [("::", Access::Path), ("->", Access::Member), (".", Access::Member)]
            .into_iter()
            .find_map(|(mark, access)| Some((before.strip_suffix(mark)?, access)))
            // A range, and the arrow before a return type.
            .filter(|_| !before.ends_with("..") && !source[..at].ends_with("-> "));
        if let Some((before, access)) = accessor {
            let word = last_word(without_arguments(before.trim_end()));
            let link = match &source[word.clone()] {
                "" => None,
                name if rules.selves.iter().any(|own| own == name) => site.enclosing_type().map(|name| self.link(name)),
                name => Some(Link { name: name.into(), at: self.excerpt.offset(word.start), is_super: false }),
            };
            role.member = Some((access, link.into_iter().collect()));
        } else if let keyword = last_word(before)
            && let Some(&kind) = rules.keywords.get(&source[keyword.clone()])
            // `&'static T` and `*const T` declare nothing.
            && !source[..keyword.start].ends_with(['\'', '*'])
        {
            let head = after.bytes().take(MAX_HEAD_BYTES).position(|byte| matches!(byte, b'{' | b';'));
            let item = keyword.start..at + self.name.len() + head.unwrap_or(0);
            role.declaration = Some(Box::new(self.loose(kind, item, site.scope())));
        }
        self.roles.insert(at, role);
    }

    /// A declaration that no rule describes.
    fn loose(&self, kind: Kind, item: Span, scope: Span) -> Declaration {
        Declaration {
            rule: None,
            kind,
            level: Level::Module,
            scope: self.excerpt.span(scope),
            from: 0,
            owner: None,
            links: Vec::new(),
            item: self.excerpt.span(item),
            body_start: None,
            doc: None,
        }
    }
}

fn end_of(path: &str) -> &str {
    &path[path.ceil_char_boundary(path.len().saturating_sub(MAX_PATH_BYTES))..]
}

fn unquote(text: &str) -> &str {
    text.trim_matches(['"', '\'', '`'])
}

fn last_word(text: &str) -> Span {
    text.trim_end_matches(is_identifier_char).len()..text.len()
}

/// `f(a)` without its `(a)`, if that is short.
fn without_arguments(text: &str) -> &str {
    let mut depth = 0;
    for (at, byte) in text.bytes().enumerate().rev().take(200) {
        match byte {
            b')' | b']' => depth += 1,
            b'(' | b'[' if depth == 1 => return &text[..at],
            _ if depth == 0 => break,
            b'(' | b'[' => depth -= 1,
            _ => {}
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::path::Path;

    use super::*;
    use crate::text::identifiers;

    /// Asserts that cutting changes nothing for every `step`th name of a file.
    fn check_cuts(path: &Path, step: usize) {
        let (grammar, cancel) = (Grammar::of(path).unwrap(), Cancel::default());
        let text = crate::text::read(path, u64::MAX).unwrap();
        let whole = Excerpt::whole(&text);

        let gist = |mentions: Vec<Mention>| -> Vec<_> {
            let kind = |mention: &Mention| mention.declaration.as_ref().map(|own| (own.kind, own.level));
            mentions.iter().map(|mention| (mention.range, mention.access, mention.binding, kind(mention))).collect()
        };
        let names: BTreeSet<_> = identifiers(text.as_str()).map(|word| &text.as_str()[word]).collect();
        for name in names.into_iter().step_by(step) {
            let tree = Tree::parse(grammar, &whole.source, Some(name), &cancel).unwrap();
            let (cut, uncut) = (mentions(name, &text, grammar, &cancel), read(name, &text, grammar, &whole, &tree));
            assert_eq!(gist(cut.unwrap()), gist(uncut), "{name} in {}", path.display());
        }
    }

    #[test]
    fn an_excerpt_says_what_the_whole_file_says() {
        for file in ["extract.rs", "tree.rs", "excerpt.rs"] {
            check_cuts(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/syntax").join(file), 9);
        }
    }
}
