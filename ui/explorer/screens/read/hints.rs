//! The keys that the footer names on the reading screen, most useful first.

use super::parts::{Focus, Overlay, ReadScreen};
use crate::explorer::context::{Context, spelt};
use crate::explorer::keymap::Action::{self, *};
use crate::explorer::lists::{DEFINITION, INPUT};
use crate::explorer::paint::Line;
use crate::explorer::panes::ResultPane;
use crate::explorer::screens::screen::Footer;

const IN_A_LIST: &[(Action, &str)] = &[
    (Open, "open"),
    (Cancel, "return"),
    (Search, "filter"),
    (HideTests, "tests"),
    (NextUsage, "kinds"),
    (Export, "export"),
    (Zoom, "zoom"),
    (Fold, "fold"),
    (NextPane, "pane"),
    (Copy, "copy"),
    (AgentText, "as agent"),
];

const IN_A_TREE: &[(Action, &str)] = &[
    (Open, "open"),
    (Right, "unfold"),
    (FoldAll, "one more level"),
    (Cancel, "return"),
    (HideTests, "tests"),
    (Zoom, "zoom"),
    (Search, "filter"),
    (Export, "export"),
];

const IN_A_TEXT: &[(Action, &str)] = &[
    (Cancel, "return"),
    (Down, "scroll"),
    (Labels, "names"),
    (Zoom, "zoom"),
    (NextPane, "pane"),
    (AskAgain, "ask again"),
    (Servers, "servers"),
];

impl ReadScreen {
    pub(super) fn hints(&self, cells: u16, cx: &Context) -> Footer<'_> {
        match (&self.overlay, self.export.as_ref().filter(|export| export.is_asking())) {
            (_, Some(export)) => Footer::Question(export.question(cells)),
            (Some(Overlay::Prompt(prompt, _)), _) => Footer::Prompt(prompt),
            (Some(Overlay::Picker(_)), _) => {
                let help = cx
                    .keymap
                    .keys(Help)
                    .map(ToString::to_string)
                    .find(|key| key.starts_with('F') && key.len() > 1)
                    .filter(|_| self.here().is_none());
                Footer::OnlyKeys(
                    [
                        spelt([("enter", "open"), ("↑↓", "choose"), ("esc", "close"), ("C-c", "quit")]),
                        spelt(help.map(|key| (key, "help"))),
                    ]
                    .concat(),
                )
            }
            _ if self.navigator.source().has_labels() => {
                Footer::OnlyKeys(spelt([("letters", "jump to that name"), ("esc", "cancel")]))
            }
            _ if self.here().is_none() && self.focus == Focus::Source => {
                Footer::Keys(cx.hints(&[(Files, "files"), (Quit, "quit")]))
            }
            _ if self.is_in_list()
                && self.results.tab().is_some_and(|tab| tab.operation.is_none() && *tab != INPUT) =>
            {
                Footer::Keys(cx.hints(IN_A_TREE))
            }
            _ if self.is_in_list() => Footer::Keys(cx.hints(IN_A_LIST)),
            _ if self.focus == Focus::Results => Footer::Keys(cx.hints(IN_A_TEXT)),
            _ => Footer::Keys(self.source_hints(cx)),
        }
    }

    fn source_hints(&self, cx: &Context) -> Line {
        let (pane, trail) = (self.results.pane(), self.navigator.trail());
        let is_waiting = pane.is_some_and(ResultPane::is_waiting);
        let has_hits =
            pane.is_some_and(|pane| pane.list().counts().total > 1) && self.results.tab() != Some(&DEFINITION);
        let keys = [
            (self.is_detour, Rejoin, "rejoin"),
            (is_waiting, Cancel, "cancel"),
            (is_waiting && pane.is_some_and(ResultPane::has_list), NextPane, "matches"),
            (has_hits, NextHit, "next hit"),
            (true, Open, "def"),
            (true, References, "refs"),
            (true, List("callers"), "callers"),
            (true, Labels, "aim"),
            (trail.back().is_some(), Back, "back"),
            (true, Hover, "hover"),
            (pane.is_some(), NextPane, "pane"),
            (true, Files, "files"),
            (true, AskAll, "all four"),
            (true, Outline, "outline"),
            (true, Search, "search"),
            (trail.back().is_some() || trail.forward().is_some(), Trail, "trail"),
            (true, Note, "note"),
            (true, Quit, "quit"),
        ];
        cx.hints(&Vec::from_iter(keys.into_iter().filter(|key| key.0).map(|(_, action, what)| (action, what))))
    }
}
