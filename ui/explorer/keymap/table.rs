//! The keymap, as data. Help, footer hints and `docs/keys.md` all come from it.

use serde::{Deserialize, Serialize};

/// What a user can ask for. The names are those of `keys.yml`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Open,
    Definition,
    References,
    Implementations,
    Hover,
    AskAll,
    AskAgain,
    AgentText,
    Back,
    Forward,
    Trail,
    Note,
    RemoveStop,
    CopyTrail,
    ExportTrail,
    Left,
    Down,
    Up,
    Right,
    NextWord,
    PreviousWord,
    WordEnd,
    NextIdentifier,
    PreviousIdentifier,
    Labels,
    LineStart,
    FirstNonBlank,
    LineEnd,
    MatchingBracket,
    PageDown,
    PageUp,
    HalfPageDown,
    HalfPageUp,
    Top,
    Bottom,
    GoTo,
    Search,
    NextMatch,
    PreviousMatch,
    SearchWord,
    Files,
    Outline,
    Symbols,
    SearchProject,
    NextHit,
    PreviousHit,
    NextFile,
    PreviousFile,
    HideTests,
    NextUsage,
    Fold,
    FoldAll,
    Copy,
    Export,
    NextPane,
    PreviousPane,
    DefinitionPane,
    ReferencesPane,
    ImplementationsPane,
    HoverPane,
    SourcePane,
    Zoom,
    Wrap,
    Edit,
    Mouse,
    Servers,
    Trust,
    Rejoin,
    Help,
    Cancel,
    Suspend,
    Quit,
    CheckServer,
    RestartServer,
    Play,
    NextStep,
    PreviousStep,
    Faster,
    Slower,
    /// Opens the kind of list that has this name.
    #[serde(skip)]
    List(&'static str),
}

/// Where a key holds. A screen's own keys come before those of `Everywhere`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Everywhere,
    Servers,
    Replay,
}

/// An action, its default keys, and what the help says of it.
pub type Command = (Action, &'static [&'static str], &'static str);

pub struct Section {
    pub title: &'static str,
    pub scope: Scope,

    pub rows: &'static [Command],
}

pub const SECTIONS: &[Section] = &[
    Section {
        title: "Ask",
        scope: Scope::Everywhere,
        rows: &[
            (Action::Open, &["enter"], "definition; in a list, open the hit"),
            (Action::Definition, &["gd", "C-]", "F12"], "definition"),
            (Action::References, &["r", "gr"], "references"),
            (Action::Implementations, &["i", "gi"], "implementations"),
            (Action::Hover, &["K"], "hover; again to scroll it"),
            (Action::AskAll, &["a"], "all four"),
            (Action::AskAgain, &["R"], "ask again"),
            (Action::AgentText, &["A"], "what an agent would be told"),
        ],
    },
    Section {
        title: "Trail",
        scope: Scope::Everywhere,
        rows: &[
            (Action::Back, &["backspace", "C-o", "C-t", "A-left"], "back"),
            (Action::Forward, &["L", "A-right"], "forward"),
            (Action::Trail, &["t"], "the trail, with its branches"),
            (Action::Note, &["m"], "put a note on this stop"),
            (Action::RemoveStop, &["gx"], "remove this stop"),
            (Action::CopyTrail, &["gY"], "copy the trail as Markdown"),
            (Action::ExportTrail, &["gE"], "export it: .md, or .jsonl for a tour"),
        ],
    },
    Section {
        title: "Aim",
        scope: Scope::Everywhere,
        rows: &[
            (Action::Labels, &["f", "gw"], "jump to a name by its label"),
            (Action::NextIdentifier, &["W"], "next name in code"),
            (Action::PreviousIdentifier, &["B"], "previous name in code"),
            (Action::Search, &["/"], "search the file; filter a list (!word excludes)"),
            (Action::NextMatch, &["n"], "next match"),
            (Action::PreviousMatch, &["N"], "previous match"),
            (Action::SearchWord, &["*"], "search for the word at the cursor"),
            (Action::GoTo, &[":"], "go to a line, a place or a name; or just paste"),
        ],
    },
    Section {
        title: "Find",
        scope: Scope::Everywhere,
        rows: &[
            (Action::Files, &["C-p"], "files; takes name:line:col"),
            (Action::Outline, &["o"], "outline of this file"),
            (Action::Symbols, &["O"], "symbols in the project"),
            (Action::SearchProject, &["g/"], "text or a regex in the project"),
        ],
    },
    Section {
        title: "Lists",
        scope: Scope::Everywhere,
        rows: &[
            (Action::NextHit, &["]"], "next hit"),
            (Action::PreviousHit, &["["], "previous hit"),
            (Action::NextFile, &["}"], "next file of hits"),
            (Action::PreviousFile, &["{"], "previous file of hits"),
            (Action::HideTests, &["T"], "hide or show tests"),
            (Action::NextUsage, &["u"], "only writes, then only calls, and so on"),
            (Action::Fold, &["space"], "fold or unfold a file or a row"),
            (Action::FoldAll, &["Z"], "fold or unfold all; in a tree, one more level"),
            (Action::Copy, &["y"], "copy the position, list or text"),
            (Action::Export, &["E"], "export the list to a file"),
        ],
    },
    Section {
        title: "Move",
        scope: Scope::Everywhere,
        rows: &[
            (Action::Left, &["h", "left"], "left; in a list, fold"),
            (Action::Down, &["j", "down"], "down"),
            (Action::Up, &["k", "up"], "up"),
            (Action::Right, &["l", "right"], "right; in a list, unfold"),
            (Action::NextWord, &["w"], "next word"),
            (Action::PreviousWord, &["b"], "previous word"),
            (Action::WordEnd, &["e"], "end of the word"),
            (Action::LineStart, &["0", "home"], "start of the line"),
            (Action::FirstNonBlank, &["^"], "first non-blank"),
            (Action::LineEnd, &["$", "end"], "end of the line"),
            (Action::MatchingBracket, &["%"], "matching bracket"),
            (Action::PageDown, &["pgdn", "C-f"], "page down"),
            (Action::PageUp, &["pgup", "C-b"], "page up"),
            (Action::HalfPageDown, &["C-d"], "half a page down"),
            (Action::HalfPageUp, &["C-u"], "half a page up"),
            (Action::Top, &["gg"], "top"),
            (Action::Bottom, &["G"], "bottom"),
        ],
    },
    Section {
        title: "Panes",
        scope: Scope::Everywhere,
        rows: &[
            (Action::NextPane, &["tab"], "next pane"),
            (Action::PreviousPane, &["S-tab"], "previous pane"),
            (Action::DefinitionPane, &["1"], "definition pane"),
            (Action::ReferencesPane, &["2"], "references pane"),
            (Action::ImplementationsPane, &["3"], "implementations pane"),
            (Action::HoverPane, &["4"], "hover pane"),
            (Action::SourcePane, &["5"], "source pane"),
            (Action::Zoom, &["z"], "zoom the pane"),
            (Action::Wrap, &["gW"], "wrap long lines, or cut them"),
        ],
    },
    Section {
        title: "General",
        scope: Scope::Everywhere,
        rows: &[
            (Action::Servers, &["S"], "servers"),
            (Action::Trust, &["Y"], "trust this workspace, when asked"),
            (Action::Edit, &["v"], "open in $EDITOR"),
            (Action::Mouse, &["M"], "mouse off, to select text, or on"),
            (Action::Rejoin, &["F"], "rejoin a replay; follow its newest step"),
            (Action::Help, &["?", "F1"], "help"),
            (Action::Cancel, &["esc"], "cancel, close or return"),
            (Action::Suspend, &["C-z"], "suspend"),
            (Action::Quit, &["q", "C-c"], "quit"),
        ],
    },
    Section {
        title: "Servers screen",
        scope: Scope::Servers,
        rows: &[(Action::CheckServer, &["c"], "check with real queries"), (Action::RestartServer, &["r"], "restart")],
    },
    Section {
        title: "Replay",
        scope: Scope::Replay,
        rows: &[
            (Action::Play, &["space"], "play or pause"),
            (Action::NextStep, &[".", "right", "l"], "next step"),
            (Action::PreviousStep, &[",", "left", "h"], "previous step"),
            (Action::Faster, &["+", "="], "faster"),
            (Action::Slower, &["-"], "slower"),
        ],
    },
];

/// What some actions of `Everywhere` do in a replay.
pub const IN_REPLAY: &[(Action, &str)] = &[
    (Action::GoTo, "go to a step by its number"),
    (Action::Top, "first step"),
    (Action::Bottom, "last step"),
    (Action::Down, "next result, or scroll its text"),
    (Action::Up, "previous result"),
    (Action::AskAgain, "ask again, and compare"),
    (Action::AgentText, "the exact text that the agent got"),
    (Action::Cancel, "leave for the explorer"),
    (Action::Rejoin, "rejoin; follow the newest step"),
];

pub const MOUSE: &str = "Click to place the cursor, choose a row or switch panes. Double click or Ctrl click for the \
    definition, or to open a hit. The wheel scrolls. Drag a border to resize.";
