//! Where each key and value of a YAML or JSON text is written.
//!
//! serde_yaml gives values but no positions. These come from a safe port of the parser inside it, libyaml, so the two
//! accept the same texts. A strict parser of YAML 1.2 would refuse a `]` that is lined up with its key, which DSH takes.

use std::collections::HashMap;
use std::io::Cursor;
use std::ops::Range;

use libyaml_safer::{Event, EventData, Parser};

/// The spans of a text's first document, in the shape of its values.
#[derive(Default)]
pub(super) struct Spans {
    /// The root comes first.
    nodes: Vec<Spanned>,
    /// What stopped the parser, if anything did.
    pub error: Option<libyaml_safer::Error>,
}

pub(super) struct Spanned {
    pub bytes: Range<usize>,
    /// A scalar's text, before it is read as a number or the like.
    pub scalar: Option<String>,
    /// A list's items, or a map's keys and values in turn. An alias is the node that it names.
    children: Vec<usize>,
}

impl Spans {
    pub fn of(text: &str) -> Self {
        let mut parser = Parser::new();
        parser.set_input(Cursor::new(without_panics(text)));
        let (mut spans, mut open, mut anchors) = (Self::default(), Vec::<usize>::new(), HashMap::new());
        loop {
            let Event { data, start_mark, end_mark, .. } = match parser.parse() {
                Ok(event) => event,
                Err(error) => return Self { error: Some(error), ..spans },
            };
            let (bytes, parent) = (start_mark.index as usize..end_mark.index as usize, open.last().copied());
            let (anchor, scalar) = match data {
                EventData::StreamStart { .. } | EventData::DocumentStart { .. } => continue,
                EventData::StreamEnd | EventData::DocumentEnd { .. } => return spans,
                EventData::SequenceEnd | EventData::MappingEnd => {
                    if let Some(closed) = open.pop() {
                        spans.nodes[closed].bytes.end = bytes.end;
                    }
                    continue;
                }
                EventData::Alias { anchor } => {
                    // serde_yaml reports an unknown anchor.
                    let Some((parent, &named)) = parent.zip(anchors.get(&anchor)) else { return spans };
                    spans.nodes[parent].children.push(named);
                    continue;
                }
                EventData::Scalar { anchor, value, .. } => (anchor, Some(value)),
                EventData::SequenceStart { anchor, .. } | EventData::MappingStart { anchor, .. } => (anchor, None),
            };
            let index = spans.nodes.len();
            if let Some(parent) = parent {
                spans.nodes[parent].children.push(index);
            }
            if scalar.is_none() {
                open.push(index);
            }
            anchors.extend(anchor.map(|name| (name, index)));
            spans.nodes.push(Spanned { bytes, scalar, children: Vec::new() });
        }
    }

    pub fn root(&self) -> Option<&Spanned> {
        self.nodes.first()
    }

    pub fn children<'a>(&'a self, parent: Option<&'a Spanned>) -> impl Iterator<Item = &'a Spanned> {
        parent.into_iter().flat_map(|parent| &parent.children).map(|&child| &self.nodes[child])
    }
}

/// The parser panics on a tag that touches a comma, as in `[!a, b]`, and on some last lines that have no line end.
/// This turns such a tag into plain text of the same length, and ends the line.
fn without_panics(text: &str) -> String {
    let mend = |word: &str| match word.rsplit_once(',') {
        Some((before, after)) => format!("{},{after}", before.replace('!', "x")),
        None => word.to_owned(),
    };
    text.split_inclusive([' ', '\t', '\n', '\r']).map(mend).collect::<String>() + "\n"
}
