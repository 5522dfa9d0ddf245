//! How today's answer differs from what the agent saw.

use std::collections::HashSet;
use std::path::Path;

use super::received::before_truncation;
use super::{Hit, Log, Received, Step};
use crate::seam::{Answer, Error, QueryResult, Uri};
use crate::tool::{Limits, NO_HOVER, render};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Difference {
    pub same: bool,
    /// "the agent saw 1; there are 191"
    pub summary: String,
    /// Today's locations that the agent was not shown. Empty when the two are the same.
    pub added: Vec<Hit>,
    /// Locations that the agent was shown and that are gone.
    pub removed: Vec<Hit>,
}

impl Difference {
    fn new(same: bool, summary: impl Into<String>) -> Self {
        Self { same, summary: summary.into(), added: Vec::new(), removed: Vec::new() }
    }
}

impl Log {
    /// Compares a step with what its call gives in `root` today. The paths of `today` become relative to the step's
    /// own folder, as they were for an agent that had changed folder.
    pub fn compare(&self, step: &Step, root: &Path, today: &mut Result<Answer, Error>, limits: Limits) -> Difference {
        if let Ok(Answer { result: QueryResult::Locations { resolved_workspace_uri, .. }, .. }) = today {
            *resolved_workspace_uri = Uri::from_path(&self.local_root(step, root));
        }
        difference(step, today, limits)
    }
}

/// Order means nothing, and what the tool's limits kept from the agent is compared by count alone.
pub fn difference(step: &Step, today: &Result<Answer, Error>, limits: Limits) -> Difference {
    let seen = step.received.as_ref();
    let answer = match today {
        Ok(answer) => answer,
        Err(error) => return failure(step, error),
    };
    let whole = render(&answer.result, Limits { max_locations: usize::MAX, max_result_chars: usize::MAX, ..limits });
    let now = Received::parse(whole, false, step.action.lists());
    let difference = match (seen.filter(|seen| !seen.is_error), &answer.result) {
        (Some(seen), QueryResult::Hover { .. }) => hover(&seen.text, &now.text),
        (Some(seen), QueryResult::Locations { .. }) => locations(seen, now.locations),
        (None, QueryResult::Hover { .. }) => {
            Difference::new(false, format!("{}; today there is {}", got(step), now.hover_summary()))
        }
        (None, QueryResult::Locations { .. }) => {
            let summary = format!("{}; {}", got(step), there_are(now.total()));
            Difference { added: now.locations, ..Difference::new(false, summary) }
        }
    };
    // A guess by name that happens to agree must not pass for a server that still works.
    match seen.and_then(|seen| seen.provider.as_deref()) {
        Some(server) if answer.provider.is_builtin() && server != answer.provider.to_string() => {
            let summary = format!("today's answer is by name, not from {server}: {}", difference.summary);
            Difference { same: false, summary, ..difference }
        }
        _ => difference,
    }
}

fn got(step: &Step) -> String {
    match &step.received {
        None => "the agent got no result".into(),
        Some(seen) if seen.is_error => format!("the agent got {}", seen.code.as_deref().unwrap_or("an error")),
        Some(_) => format!("the agent got {}", step.outcome()),
    }
}

fn there_are(count: usize) -> String {
    match count {
        0 => "there are none".into(),
        1 => "there is 1".into(),
        _ => format!("there are {count}"),
    }
}

fn failure(step: &Step, error: &Error) -> Difference {
    let code = error.code.to_string();
    let failed_alike = |seen: &Received| seen.is_error && seen.code.as_ref().is_none_or(|seen| *seen == code);
    if step.received.as_ref().is_some_and(failed_alike) {
        return Difference::new(true, format!("it still fails: {code}"));
    }
    Difference::new(false, format!("{}; today it fails: {code}", got(step)))
}

fn hover(seen: &str, now: &str) -> Difference {
    let (seen, now) = (seen.replace('\r', ""), now.replace('\r', ""));
    let same = before_truncation(&seen).map_or(seen.trim() == now.trim(), |start| now.starts_with(start));
    let summary = match (seen == NO_HOVER, now == NO_HOVER) {
        (true, true) => "still no hover",
        _ if same => "the same hover text",
        (true, false) => "the agent saw no hover; today there is one",
        (false, true) => "the agent saw a hover; today there is none",
        (false, false) => "the hover text has changed",
    };
    Difference::new(same, summary)
}

fn locations(seen: &Received, now: Vec<Hit>) -> Difference {
    let without = |hits: &[Hit], others: &[Hit]| {
        let others: HashSet<&Hit> = others.iter().collect();
        hits.iter().filter(|hit| !others.contains(hit)).cloned().collect::<Vec<Hit>>()
    };
    let (added, removed) = (without(&now, &seen.locations), without(&seen.locations, &now));
    let (total, count) = (seen.total(), now.len());
    let rest_agrees = match seen.omitted {
        _ if seen.truncated => !added.is_empty(),
        0 => added.is_empty() && !seen.is_unlisted(),
        _ => total == count,
    };
    if removed.is_empty() && rest_agrees {
        let summary = match count {
            0 => "still no results".into(),
            1 => "the same location".into(),
            _ if seen.truncated => {
                format!("the agent saw a list cut off at {total}, which agrees with today's {count}")
            }
            _ => format!("the same {count} locations"),
        };
        return Difference::new(true, summary);
    }
    let saw = if total == 0 { "none".into() } else { total.to_string() };
    let summary = match removed.len() {
        _ if total != count => format!("the agent saw {saw}; {}", there_are(count)),
        1 if total == 1 => "the agent saw 1; today it is another".into(),
        gone => format!("the agent saw {saw}; {}, with {gone} elsewhere", there_are(count)),
    };
    Difference { same: false, summary, added, removed }
}
