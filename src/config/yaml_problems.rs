//! The usual slips in typing YAML, each with its place and its fix.

use std::sync::Arc;

use super::spans::Spans;
use super::{Origin, Problem, SourceFile};

/// The first line for which `find` gives a byte of it.
fn find_line(file: &Arc<SourceFile>, find: impl Fn(&str) -> Option<usize>) -> Option<Origin> {
    let text = &file.text;
    let at = (0..text.line_count()).find_map(|line| Some(text.line_start(line).0 + find(text.line(line))?))?;
    Some(Origin::starting_at(file, at))
}

/// Text pasted from a web page looks right and means something else.
pub(super) fn no_break_space(file: &Arc<SourceFile>) -> Option<Problem> {
    let as_syntax = |line: &str| {
        let before = line.split_once('\u{a0}')?.0;
        (!before.contains('#') && (before.trim().is_empty() || before.ends_with([':', '-']))).then_some(before.len())
    };
    let problem = Problem::warning("this is a no-break space, which YAML takes for a letter");
    Some(problem.at(&find_line(file, as_syntax)?).fix("replace each with a plain space"))
}

/// Why serde_yaml refused `file`. `header` is how many bytes were put before the text, and `spans` are the text's own.
pub(super) fn explain(error: &serde_yaml::Error, file: &Arc<SourceFile>, header: usize, spans: &Spans) -> Problem {
    let text = error.to_string();
    let cause = text.split(" at line ").next().and_then(|cause| cause.split(" at position ").next()).unwrap_or(&text);
    let origin =
        Origin::starting_at(file, error.location().map_or(0, |location| location.index().saturating_sub(header)));
    // The fault is often where the construct began.
    let same_error = spans.error.as_ref().filter(|own| cause.starts_with(own.problem));
    let (context, opening) = same_error.and_then(|error| error.context).unzip();
    let (context, opening) = (context.unwrap_or_default(), opening.map(|at| Origin::starting_at(file, at)));
    for (start, fix) in [("```", "remove the Markdown fences"), ("//", "start a comment with #; JSON has none")] {
        if let Some(origin) = find_line(file, |line| line.trim_start().starts_with(start).then_some(0)) {
            return Problem::error("this line is not YAML").at(&origin).fix(fix);
        }
    }
    let line = file.text.line(origin.cursor().line.get() - 1);
    let fix = if line[..line.len() - line.trim_start().len()].contains('\t') {
        "indent with spaces: YAML allows no tabs there"
    } else if line.contains(": @") || line.contains("- @") {
        "put a value that starts with @ in quotes"
    } else if cause.contains("more than one document") {
        "a config is one list: remove the `---` between its parts"
    } else if cause.contains("unknown anchor") {
        "define the anchor with `&name` before it is used; put a value that starts with * in quotes"
    } else if context.contains("quoted scalar") {
        "close the quote; inside double quotes, write a backslash twice"
    } else if context.contains("flow sequence") || context.contains("flow mapping") {
        "close the [ or { that was opened, and put a comma between its items"
    } else {
        "line up the keys of one map, put a space after each key's colon, and quote a value that holds \": \""
    };
    let problem = Problem::error(format!("this is not valid YAML: {cause}")).at(&origin).fix(fix);
    match opening.filter(|opening| opening.cursor().line != origin.cursor().line) {
        Some(opening) => problem.related(&opening, format!("{context} that starts here")),
        None => problem,
    }
}
