//! A declaration's signature and documentation, as Markdown.

use super::Kind;
use super::grammar::Grammar;
use super::mention::Declaration;
use super::project::{Found, ProjectFiles};
use crate::text::{Offset, Text};

const MAX_SIGNATURE_LINES: usize = 16;
const MAX_SIGNATURE_BYTES: usize = 2000;
/// What may stand between a declaration and the comment above it.
const ATTRIBUTES: [&str; 4] = ["#[", "@", "template", "[["];

/// The signature of the first declaration, with the first documentation that any has: in C that is the prototype's.
pub fn describe(project: &ProjectFiles, found: &[Found]) -> Option<String> {
    let first = found.first()?;
    let code = signature(first, first.declaration.as_ref()?, &*project.text(&first.file)?);
    let code = fenced(Grammar::of(&first.file)?.fence(), &code);
    let doc = found.iter().find_map(|found| {
        let doc = documentation(found.declaration.as_ref()?, &*project.text(&found.file)?, &project.rules.comments)?;
        Some(doc).filter(|doc| !doc.is_empty())
    });
    Some(doc.map_or_else(|| code.clone(), |doc| format!("{code}\n\n{doc}")))
}

/// A code block that nothing in `code` can end.
pub fn fenced(language: &str, code: &str) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{code}\n{fence}")
}

/// What is before the declaration on its line.
fn lead<'a>(declaration: &Declaration, text: &'a Text) -> &'a str {
    let start = declaration.item.start;
    text.as_str().get(text.line_start(text.line_of(Offset(start))).0..start).unwrap_or_default()
}

/// Whether only words such as `export const` come before it on its line.
fn begins_line(declaration: &Declaration, text: &Text) -> bool {
    let lead = lead(declaration, text);
    lead.chars().all(|c| c.is_alphabetic() || c.is_whitespace()) && !lead.ends_with(char::is_alphabetic)
}

fn signature(found: &Found, declaration: &Declaration, text: &Text) -> String {
    let Declaration { item, body_start, kind, links, .. } = declaration;
    let source = text.as_str();
    let lead = lead(declaration, text);
    let start = if begins_line(declaration, text) { item.start - lead.trim_start().len() } else { item.start };
    let code = source.get(start..body_start.unwrap_or(item.end)).unwrap_or_default();
    // Such a parameter's declaration is the whole list.
    if *kind == Kind::Parameter && links.is_empty() && (code.starts_with(['(', '|']) || body_start.is_some()) {
        return found.name.to_string();
    }
    let shown = &code[..code.floor_char_boundary(MAX_SIGNATURE_BYTES)];
    let shown = Text::new(shown);
    let margin = &lead[..lead.len() - lead.trim_start().len()];
    let mut lines: Vec<_> = (0..shown.line_count()).map(|number| shown.line(number)).collect();
    if body_start.is_some() {
        // A comment between the head and the body.
        while lines.pop_if(|line| line.trim().is_empty() || line.trim_start().starts_with('#')).is_some() {}
    }
    let is_cut = lines.len() > MAX_SIGNATURE_LINES || code.len() > MAX_SIGNATURE_BYTES;
    let lines = lines.iter().take(MAX_SIGNATURE_LINES).map(|line| line.strip_prefix(margin).unwrap_or(line));
    let code = lines.collect::<Vec<_>>().join("\n");
    let code = code.trim_end_matches([' ', '\t', '\n', ';', ':', ',']);
    if is_cut { format!("{code}\n…") } else { code.into() }
}

fn documentation(declaration: &Declaration, text: &Text, marks: &[String]) -> Option<String> {
    if let Some(span) = &declaration.doc {
        let doc = Text::new(text.as_str().get(span.clone())?);
        let rest = dedent((1..doc.line_count()).map(|number| doc.line(number)).collect());
        return Some(format!("{}\n{rest}", doc.line(0)).trim().into());
    }
    let first = text.line_of(Offset(declaration.item.start));
    let above = begins_line(declaration, text).then(|| comment_above(first, text, marks)).flatten();
    above.or_else(|| comment_after(declaration, text, marks)).map(|comment| comment.trim().into())
}

fn uncomment<'a>(line: &'a str, marks: &[String]) -> Option<&'a str> {
    marks.iter().find_map(|mark| line.strip_prefix(mark))
}

fn comment_above(line: u32, text: &Text, marks: &[String]) -> Option<String> {
    let above = (0..line).rev().map(|number| text.line(number).trim());
    let mut above = above.skip_while(|line| ATTRIBUTES.iter().any(|start| line.starts_with(start))).peekable();
    let mut lines = Vec::new();
    if above.peek()?.ends_with("*/") && uncomment(above.peek()?, marks).is_none() {
        for line in above {
            let body = line.strip_suffix("*/").unwrap_or(line).trim_end();
            if body.contains("/*") {
                // Unless it begins its line, it is about the code before it.
                lines.push(body.strip_prefix("/*")?.trim_start_matches(['*', '!']));
                break;
            }
            lines.push(body.trim_start_matches('*'));
        }
    } else {
        lines.extend(above.map_while(|line| uncomment(line, marks)));
    }
    lines.reverse();
    (!lines.is_empty()).then(|| dedent(lines))
}

/// The comment that ends a declaration's line, as fields and constants have.
fn comment_after(declaration: &Declaration, text: &Text, marks: &[String]) -> Option<String> {
    let end = declaration.item.end;
    let rest = text.as_str().get(end..text.line_start(text.line_of(Offset(end)) + 1).0)?;
    let rest = rest.trim_start_matches([' ', '\t', ',', ';']).trim_end();
    let comment = uncomment(rest, marks).or_else(|| rest.strip_prefix("/*")?.strip_suffix("*/"))?;
    Some(comment.trim_start_matches(['*', '<']).into())
}

fn dedent(lines: Vec<&str>) -> String {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let margin = lines.iter().filter(|line| !line.trim().is_empty()).map(|line| indent(line)).min().unwrap_or(0);
    lines.iter().map(|line| line.get(margin..).unwrap_or_default()).collect::<Vec<_>>().join("\n")
}
