//! One level of a tree of calls.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::Deserialize;

use crate::seam::{Note, Range};
use crate::syntax::{Item, Usage, Use};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    #[default]
    Callers,
    Callees,
}

impl Direction {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Callers => "callers",
            Self::Callees => "callees",
        }
    }
}

#[derive(Debug, Clone)]
pub struct CallSite {
    pub file: Arc<Path>,
    pub range: Range,
    /// The function is passed or stored here, and not called.
    pub is_value: bool,
    /// A server has said that it means this function.
    pub is_confirmed: bool,
    /// The method of an interface, a trait or a base that the site names.
    pub via: Option<String>,
}

impl CallSite {
    pub(super) fn new(site: &Use, via: Option<&Item>, is_confirmed: bool) -> Self {
        let (file, via) = (site.within.file.clone(), via.map(Item::qualified_name));
        Self { file, range: site.range, is_value: site.usage != Usage::Call, is_confirmed, via }
    }
}

/// A caller or a callee, with the places that make it one.
#[derive(Debug, Clone)]
pub struct Edge {
    pub item: Item,
    /// Never empty. Calls come before uses as a value.
    pub sites: Vec<CallSite>,
    pub is_test: bool,
    pub is_outside: bool,
}

impl Edge {
    pub fn is_confirmed(&self) -> bool {
        self.sites.iter().any(|site| site.is_confirmed)
    }

    pub fn is_value(&self) -> bool {
        self.sites.iter().all(|site| site.is_value)
    }

    pub fn via(&self) -> Option<&str> {
        self.sites.iter().find_map(|site| site.via.as_deref())
    }

    /// Whether it can have callers or callees of its own.
    pub fn leads_on(&self) -> bool {
        !self.is_outside && !self.item.is_top_level()
    }
}

#[derive(Debug, Clone, Default)]
pub struct Hop {
    pub edges: Vec<Edge>,
    /// Why it may be short or wrong.
    pub notes: Vec<Note>,
}

impl Hop {
    /// Gathers the sites of each item. Items keep the order in which they first come.
    pub(super) fn of(sites: impl IntoIterator<Item = (Item, CallSite)>, notes: Vec<Note>) -> Self {
        let mut by_item: IndexMap<Item, Vec<CallSite>> = IndexMap::new();
        sites.into_iter().for_each(|(item, site)| by_item.entry(item).or_default().push(site));
        let edge = |(item, mut sites): (Item, Vec<CallSite>)| {
            sites.sort_by_key(|site| (site.range.start, !site.is_confirmed, site.via.is_some()));
            sites.dedup_by_key(|site| site.range.start);
            sites.sort_by_key(|site| site.is_value);
            Edge { item, sites, is_test: false, is_outside: false }
        };
        Self { edges: by_item.into_iter().map(edge).collect(), notes }
    }
}
