//! What a server alone misses. That is what an agent with this config gets, if it does not ask through symwalk.

use std::collections::HashSet;

use indexmap::IndexSet;
use serde::Serialize;

use super::trial_name::{Grounds, TrialName};
use crate::host::{Asking, Host, Mode};
use crate::seam::{Answer, Location, Operation, ProviderId};
use crate::tool::{Call, display_path};

const MAX_NAMES: usize = 5;
const MAX_FILES: usize = 10;

/// The references of one name.
#[derive(Debug, Clone, Serialize)]
pub struct Coverage {
    pub subject: TrialName,
    /// How many the server gave.
    pub own: usize,
    /// How many more were confirmed.
    pub missed: usize,
    pub unconfirmed: usize,
    /// The first files that hold either.
    pub files: Vec<String>,
}

pub(super) fn worth_comparing(subjects: &[TrialName]) -> Vec<TrialName> {
    let mut names = HashSet::new();
    let sure = subjects.iter().filter(|subject| subject.grounds <= Grounds::Declared && names.insert(&subject.name));
    sure.take(MAX_NAMES).cloned().collect()
}

pub(super) async fn compare(host: &Host, id: &ProviderId, mut subjects: Vec<TrialName>) -> Vec<Coverage> {
    subjects.retain(|subject| host.provider_of(&subject.file).is_ok_and(|own| own == *id));
    let ask = async |subject: &TrialName, mode| {
        host.ask(&Call::new(Operation::FindReferences, &subject.file, subject.cursor), Asking::aside(mode)).await.ok()
    };
    // All of these come first, since completing an answer makes the server load more.
    let mut own_answers = Vec::new();
    for subject in &subjects {
        own_answers.push(ask(subject, Mode::Raw).await);
    }
    let mut coverage = Vec::new();
    for (subject, own) in subjects.into_iter().zip(own_answers) {
        if let Some(own) = own
            && let Some(complete) = ask(&subject, Mode::Complete).await
        {
            coverage.push(Coverage::of(subject, &own, &complete, host));
        }
    }
    coverage
}

impl Coverage {
    fn of(subject: TrialName, own: &Answer, complete: &Answer, host: &Host) -> Self {
        let place = |location: &Location| (display_path(&location.uri, Some(host.root())), location.range.start);
        let given: HashSet<_> = own.result.locations().iter().map(place).collect();
        let missed = Vec::from_iter(complete.result.locations().iter().map(place).filter(|it| !given.contains(it)));
        let (count, left_out) = (missed.len(), missed.into_iter().chain(complete.unconfirmed.iter().map(place)));
        let files = IndexSet::<_>::from_iter(left_out.map(|(file, _)| file)).into_iter().take(MAX_FILES).collect();
        Self { subject, own: given.len(), missed: count, unconfirmed: complete.unconfirmed.len(), files }
    }
}
