//! A symbol that has been asked about, and a pane for each kind of question.

use std::path::Path;
use std::sync::Arc;

use symwalk::navigate::Listing;
use symwalk::text::whole_words;
use symwalk::tool::Cursor;
use tokio::sync::watch;

use crate::explorer::context::Context;
use crate::explorer::lists::{DEFINITION, Declared, KINDS, Kind, Leads, Question};
use crate::explorer::panes::ResultPane;
use crate::explorer::panes::list::Site;
use crate::explorer::place::{Spot, Target};
use crate::explorer::store::{Anchor, Document};

/// When its line is gone, a name is looked for this many lines either side.
const REACH: u32 = 200;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct SubjectId(pub usize);

#[derive(Clone, Copy, PartialEq)]
pub struct PaneId {
    pub subject: SubjectId,
    pub kind: &'static Kind,
}

/// Which result panes the reader has before them.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    pub shown: Option<PaneId>,
    /// The list being worked through. It outlasts a hover or a jump to a definition on the way.
    pub list: Option<PaneId>,
}

pub struct Subject {
    place: Target,
    /// `None` off an identifier.
    name: Option<String>,
    /// The name is a word of a comment or a string.
    is_in_prose: bool,
    anchor: Option<Anchor>,
    /// What it is in place of a symbol: a text that names places.
    listing: Option<Arc<Listing>>,
    /// The other symbol, for the kinds that need one.
    origin: Option<Target>,
    /// In the order of [`KINDS`].
    panes: Vec<ResultPane>,
    declared: watch::Sender<Declared>,
}

fn index(kind: &Kind) -> usize {
    KINDS.iter().take_while(|other| **other != kind).count()
}

fn name_at(document: &Document, spot: Spot) -> Option<&str> {
    document.word_at(spot).map(|word| &document.line(spot.line)[word])
}

impl Subject {
    pub fn new(place: Target, document: &Document, cx: &Context) -> Self {
        let spot = document.spot(place.at);
        let (name, anchor) = (name_at(document, spot).map(Into::into), Anchor::at(document, spot.line));
        Self { is_in_prose: cx.colours.of(document).is_prose(spot), ..Self::remembered(place, name, Some(anchor)) }
    }

    pub fn remembered(place: Target, name: Option<String>, anchor: Option<Anchor>) -> Self {
        let (is_in_prose, listing, origin, declared) = Default::default();
        Self {
            place,
            name,
            is_in_prose,
            anchor,
            listing,
            origin,
            panes: KINDS.iter().map(|_| ResultPane::default()).collect(),
            declared,
        }
    }

    /// `place` is its first.
    pub fn of_listing(place: Target, listing: Listing) -> Self {
        Self { listing: Some(listing.into()), ..Self::remembered(place, None, None) }
    }

    pub fn is_a_listing(&self) -> bool {
        self.listing.is_some()
    }

    /// Whether its place is all that a kind needs.
    pub fn can_ask_again(&self, kind: &Kind) -> bool {
        !self.is_a_listing() && !matches!(kind.leads, Leads::FromAnOrigin(_))
    }

    pub fn anchor(&self) -> Option<&Anchor> {
        self.anchor.as_ref()
    }

    pub fn place(&self) -> &Target {
        &self.place
    }

    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    pub fn is_in_prose(&self) -> bool {
        self.is_in_prose
    }

    pub fn title(&self) -> String {
        let unnamed = || if self.is_a_listing() { "input".into() } else { Cursor::from(self.place.at).to_string() };
        self.name.clone().unwrap_or_else(unnamed)
    }

    pub fn set_origin(&mut self, origin: Target) {
        self.origin = Some(origin);
    }

    pub fn pane(&self, kind: &Kind) -> &ResultPane {
        &self.panes[index(kind)]
    }

    pub fn pane_mut(&mut self, kind: &Kind) -> &mut ResultPane {
        &mut self.panes[index(kind)]
    }

    pub fn panes_mut(&mut self) -> &mut [ResultPane] {
        &mut self.panes
    }

    /// The kinds that have a tab.
    pub fn kinds(&self) -> impl Iterator<Item = &'static Kind> {
        KINDS
            .iter()
            .copied()
            .filter(|kind| (kind.operation.is_some() && !self.is_a_listing()) || self.pane(kind).is_asked())
    }

    /// Whether a cursor is on this very occurrence of the name.
    pub fn is_at(&self, place: &Target, document: &Document) -> bool {
        let [here, there] = [self.place.at, place.at].map(|at| document.spot(at));
        let is_same_word = self.name.is_some() && document.word_at(here) == document.word_at(there);
        !self.is_a_listing()
            && (&place.path, here.line) == (&self.place.path, there.line)
            && name_at(document, there) == self.name()
            && (here == there || is_same_word)
    }

    /// Finds the same line, or else the same name, in a new reading of its file.
    pub fn follow(&mut self, document: &Document) {
        let Some(anchor) = self.anchor.as_ref().filter(|anchor| !anchor.is_of(document)) else { return };
        let at = &mut self.place.at;
        at.line = anchor.find(document).unwrap_or(at.line);
        if let Some(name) = self.name.as_deref().filter(|name| name_at(document, document.spot(*at)) != Some(name)) {
            let lines = (0..REACH).flat_map(|away| [at.line.saturating_add(away), at.line.saturating_sub(away)]);
            let found = |line| Some(Spot { line, byte: whole_words(document.line(line), name).next()? });
            *at = lines.into_iter().find_map(found).map_or(*at, |spot| document.position(spot));
        }
        self.anchor = Some(Anchor::at(document, at.line));
    }

    /// Whether its place may have moved since it was last found in its file.
    pub fn is_behind(&self, cx: &Context) -> bool {
        self.anchor.is_some() && cx.files.is_unread(&self.place.path)
    }

    pub fn ask(&mut self, kind: &Kind, is_aside: bool, cx: &Context) {
        let question = Question {
            place: self.place.clone(),
            origin: self.origin.clone().filter(|_| matches!(kind.leads, Leads::FromAnOrigin(_))),
            listing: self.listing.clone(),
            root: Arc::<Path>::from(cx.root()),
            is_aside,
            has_server: cx.provider_for(&self.place.path).is_none_or(|provider| !provider.id.is_builtin()),
            limits: cx.servers.setup().limits,
            declared: self.declared.subscribe(),
        };
        self.pane_mut(kind).ask((kind.ask)(question, &cx.jobs), cx.now);
        if *kind == DEFINITION {
            self.share_declarations();
        }
    }

    /// Takes in what its jobs have sent. Gives whether any answer has changed.
    pub fn poll(&mut self, cx: &Context) -> bool {
        let has_changed = self.panes.iter_mut().fold(false, |any, pane| pane.poll(&cx.jobs) | any);
        if has_changed {
            self.share_declarations();
        }
        has_changed
    }

    /// Of definitions ranked by name, only the first is likely to be this one.
    fn declarations(&self) -> &[Site] {
        let pane = self.pane(&DEFINITION);
        &pane.first_sites()[..pane.first_sites().len().min(if pane.is_by_name() { 1 } else { usize::MAX })]
    }

    fn share_declarations(&self) {
        let places = self.declarations().iter().filter_map(Site::target).collect();
        self.declared.send_replace(Declared { places, is_final: !self.pane(&DEFINITION).is_waiting() });
    }

    /// Whether the definition is the very place that was asked from.
    pub fn is_declaration(&self) -> bool {
        let Target { path, at } = &self.place;
        matches!(self.declarations(), [only] if only.path.as_ref() == Some(path) && only.range.contains(*at) && only.range.start.line == at.line)
    }
}
