//! Where each key and value of a YAML or JSON text is written.
//!
//! serde_yaml gives values but no positions. These come from a safe port of the parser inside it, libyaml, so the two
//! accept the same texts. A strict parser of YAML 1.2 would refuse a `]` that is lined up with its key, which DSH takes.

use std::collections::HashMap;
use std::io::Cursor;
use std::ops::Range;

use libyaml_safer::{Event, EventData, Mark, Parser};

/// The spans of a text's first document, in the shape of its values.
#[derive(Default)]
pub(super) struct Spans {
    /// The root comes first.
    nodes: Vec<Spanned>,
    /// What stopped the parser, if anything did.
    pub error: Option<SyntaxError>,
}

pub(super) struct SyntaxError {
    pub problem: &'static str,
    /// What was being read, as in "while parsing a flow sequence", and the byte at which that began.
    pub context: Option<(&'static str, usize)>,
}

pub(super) struct Spanned {
    pub bytes: Range<usize>,
    /// A scalar's text, before it is read as a number or the like.
    pub scalar: Option<String>,
    /// A list's items, or a map's keys and values in turn. An alias is the node that it names.
    children: Vec<usize>,
}

impl Spans {
    /// The first `header` bytes of `text` are no part of the file, and spans count from their end.
    pub fn of(text: &str, header: usize) -> Self {
        let byte = |mark: Mark| (mark.index as usize).saturating_sub(header);
        let mut parser = Parser::new();
        parser.set_input(Cursor::new(without_panics(text)));
        let (mut spans, mut open, mut anchors) = (Self::default(), Vec::<usize>::new(), HashMap::new());
        loop {
            let Event { data, start_mark, end_mark, .. } = match parser.parse() {
                Ok(event) => event,
                Err(error) => {
                    return Self {
                        error: Some(SyntaxError {
                            problem: error.problem(),
                            context: error.context().zip(error.context_mark().map(byte)),
                        }),
                        ..spans
                    };
                }
            };
            let (bytes, parent) = (byte(start_mark)..byte(end_mark), open.last().copied());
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
