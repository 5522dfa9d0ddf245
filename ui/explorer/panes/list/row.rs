//! What a list is given. Rows never change: what the reader does to them is kept by their ids.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::Arc;

use symwalk::seam::Range;
use symwalk::syntax::Usage;

use crate::explorer::paint::{Line, Span};
use crate::explorer::place::Target;
use crate::explorer::store::Excerpt;
use crate::explorer::work::{Job, Jobs};

/// A row that comes again with the same id keeps its fold, its seen mark and its children.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct RowId(u64);

impl RowId {
    pub fn of(key: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        key.hash(&mut hasher);
        Self(hasher.finish())
    }
}

pub struct Row {
    pub id: RowId,
    pub look: Look,
    /// A row with a site is a hit: it is counted, previewed, stepped to and exported.
    pub site: Option<Site>,
    /// At the right edge.
    pub tag: Option<Span>,
    /// What a reference does, once that is known.
    pub usage: Option<Usage>,
    pub is_test: bool,
    pub is_unconfirmed: bool,
    pub starts_folded: bool,
    pub children: Children,
}

pub enum Look {
    /// The heading over a file's hits. `path` is `None` for a URI that names no file.
    File { label: Arc<str>, path: Option<Arc<Path>> },
    /// The heading over the matches that no server could confirm.
    Unconfirmed,
    /// The site's line number and its code.
    Code,
    /// These words, and then the site's code if there is one.
    Words(Line),
}

#[derive(Clone)]
pub struct Site {
    /// The file, as the tool writes it.
    pub label: Arc<str>,
    /// `None` for a URI that names no file.
    pub path: Option<Arc<Path>>,
    pub range: Range,
    /// `None` if the file does not hold the line.
    pub excerpt: Option<Excerpt>,
}

pub enum Children {
    Known(Vec<Arc<Row>>),
    /// Starts the job that finds them, when the row is first unfolded.
    Lazy(Filler),
}

type Filler = Box<dyn Fn(&Jobs) -> Job<Fill> + Send + Sync>;

/// A lazy row's children so far. A later fill replaces an earlier one.
pub struct Fill {
    pub rows: Vec<Arc<Row>>,
    /// Shown beside the parent: that it has none, or why some may be missing.
    pub remark: Option<Span>,
    pub is_last: bool,
}

impl Row {
    pub fn new(id: RowId, look: Look) -> Self {
        let children = Children::Known(Vec::new());
        Self {
            id,
            look,
            site: None,
            tag: None,
            usage: None,
            is_test: false,
            is_unconfirmed: false,
            starts_folded: false,
            children,
        }
    }

    pub fn target(&self) -> Option<Target> {
        self.site.as_ref()?.target()
    }

    pub fn can_fold(&self) -> bool {
        !matches!(&self.children, Children::Known(rows) if rows.is_empty())
    }

    /// What a filter looks at.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        let words = if let Look::Words(words) = &self.look { &words[..] } else { &[] };
        let site = self.site.iter().flat_map(|site| [&*site.label, site.code()]);
        site.chain(words.iter().map(|span| span.text.as_str()))
    }
}

impl Site {
    pub fn target(&self) -> Option<Target> {
        Some(Target { path: self.path.clone()?, at: self.range.start })
    }

    pub fn code(&self) -> &str {
        self.excerpt.as_ref().map_or("", |excerpt| &excerpt.snippet.text)
    }
}

impl Children {
    pub fn known(&self) -> &[Arc<Row>] {
        if let Self::Known(rows) = self { rows } else { &[] }
    }
}
