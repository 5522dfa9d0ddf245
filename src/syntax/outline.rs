//! The declarations of one file, as a reader would list them.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::Kind;
use super::excerpt::with_line_feeds;
use super::grammar::Grammar;

use super::site::{DeclaredName, Level};
use super::tree::Tree;
use crate::seam::{Cancel, Position, Range};
use crate::text::Text;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Outline {
    /// In source order, so a parent comes before its children.
    pub symbols: Vec<Symbol>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Symbol {
    pub name: String,
    pub kind: Kind,
    /// The whole declaration.
    pub range: Range,
    pub name_range: Range,
    /// An index into the outline's symbols.
    pub parent: Option<usize>,
    /// The type of a method that is written outside it, as in Go and C++.
    pub owner: Option<String>,
}

impl Outline {
    /// `None` once `cancel` fires.
    pub(super) fn of(grammar: &'static Grammar, text: &Text, cancel: &Cancel) -> Option<Self> {
        let source = with_line_feeds(text.as_str());
        let tree = Tree::parse(grammar, &source, None, cancel)?;
        let mut symbols = Vec::new();
        let mut seen = HashSet::new();
        tree.walk(
            |node| node.child_count() > 0,
            |site| {
                let item = site.node;
                for declared in site.declared(|_| true) {
                    if seen.insert(declared.name.start_byte()) && is_listed(&declared) {
                        let end = item.start_byte() + site.text(item).trim_end().len();
                        symbols.push(Symbol {
                            name: site.text(declared.name).into(),
                            kind: declared.kind,
                            name_range: text.range_of(declared.name.byte_range()),
                            range: text.range_of(item.start_byte()..end),
                            parent: None,
                            owner: declared.owner.filter(|_| declared.detached).map(|owner| site.text(owner).into()),
                        });
                    }
                }
            },
        );
        symbols.sort_by_key(|symbol| (symbol.range.start, Reverse(symbol.range.end)));
        symbols.shrink_to_fit();
        adopt(&mut symbols);
        Some(Self { symbols })
    }

    /// The symbols that hold a position, outermost first.
    pub fn enclosing(&self, position: Position) -> Vec<&Symbol> {
        let last = self.symbols.partition_point(|symbol| symbol.range.start <= position).checked_sub(1);
        let chain = std::iter::successors(last, |&index| self.symbols[index].parent).map(|index| &self.symbols[index]);
        let mut holders: Vec<_> = chain.filter(|symbol| symbol.range.contains(position)).collect();
        holders.reverse();
        holders
    }

    /// The symbol whose name is at a position.
    pub fn declared_at(&self, position: Position) -> Option<&Symbol> {
        self.enclosing(position).into_iter().find_map(|holder| {
            // `int a, b;` is two symbols with one range.
            let from = self.symbols.partition_point(|symbol| symbol.range.start < holder.range.start);
            let mut twins = self.symbols[from..].iter().take_while(|symbol| symbol.range.start == holder.range.start);
            twins.find(|symbol| symbol.kind != Kind::Impl && symbol.name_range.contains(position))
        })
    }

    /// Roughly the bytes that it holds.
    pub(super) fn weight(&self) -> usize {
        self.symbols.iter().map(|symbol| size_of::<Symbol>() + symbol.name.len()).sum()
    }
}

fn is_listed(declared: &DeclaredName) -> bool {
    let DeclaredName { rule, kind, level, detached, .. } = declared;
    let is_detail = kind.is_data() && (*level == Level::Local || *detached || rule.tentative);
    let is_borrowed = matches!(kind, Kind::Parameter | Kind::Generic | Kind::Import) || rule.outer;
    !(is_detail || is_borrowed || rule.unlisted)
}

/// Gives each of the sorted symbols the nearest one around it as its parent.
fn adopt(symbols: &mut [Symbol]) {
    let mut open: Vec<usize> = Vec::new();
    for index in 0..symbols.len() {
        let range = symbols[index].range;
        while open.pop_if(|&mut outer| symbols[outer].range.end < range.end || symbols[outer].range == range).is_some()
        {
        }
        symbols[index].parent = open.last().copied();
        open.push(index);
    }
}
