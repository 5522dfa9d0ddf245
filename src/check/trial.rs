//! The four questions about one name, and what their answers show.

use std::time::Instant;

use indexmap::IndexSet;

use super::QueryReport;
use super::judge::{self, ColumnUnit, RangeFit};
use super::observe::Observer;
use super::trial_name::{Grounds, TrialName};
use crate::seam::{Code, Error, Location, Note, Operation};
use crate::tool::Call;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Finding {
    NoDefinition,
    /// The server does not offer definitions, or answered this with an error.
    Refused(Operation, Error),
    Misplaced(Location, RangeFit),
    DeclarationNotReferenced,
    Sound,
}

impl Finding {
    /// How far the answers got.
    fn rank(&self) -> u8 {
        match self {
            Self::NoDefinition => 0,
            Self::Refused(..) => 1,
            Self::Misplaced(..) => 2,
            Self::DeclarationNotReferenced => 3,
            Self::Sound => 4,
        }
    }
}

pub(super) struct Trial {
    pub subject: TrialName,
    pub queries: Vec<QueryReport>,
    pub definitions: Vec<Location>,
    pub notes: IndexSet<Note>,
    pub finding: Finding,
    /// Not all its queries ended in errors.
    pub answered: bool,
    /// What the server was seen to count columns in, if that was not UTF-16.
    pub miscount: Option<ColumnUnit>,
}

/// Tries subjects until one settles the matter. An error is a failure of the server itself.
pub(super) async fn run_trials(
    observer: &mut Observer<'_>,
    subjects: Vec<TrialName>,
    trials: &mut Vec<Trial>,
) -> Result<(), Error> {
    for subject in subjects {
        if trials.iter().any(|trial| trial.settles(&subject)) {
            break;
        }
        let (queries, definitions, notes, miscount, answered) = Default::default();
        let trial = Trial { subject, queries, definitions, notes, miscount, answered, finding: Finding::NoDefinition };
        trials.push_mut(trial).ask(observer).await?;
    }
    Ok(())
}

/// The first of those that got furthest.
pub(super) fn best(trials: &[Trial]) -> Option<&Trial> {
    trials.iter().rev().max_by_key(|trial| trial.finding.rank())
}

impl Trial {
    /// Whether trying `next` is needless. A wrong answer about a sure name is not made good by luck with a doubtful one.
    fn settles(&self, next: &TrialName) -> bool {
        let declared = matches!(self.subject.grounds, Grounds::DeclaredAndCalled | Grounds::Declared);
        match self.finding {
            Finding::Sound => true,
            Finding::Misplaced(_, RangeFit::OffByLines(_)) if declared => true,
            Finding::Misplaced(..) | Finding::DeclarationNotReferenced => declared && next.grounds > Grounds::Declared,
            Finding::NoDefinition | Finding::Refused(..) => false,
        }
    }

    async fn ask(&mut self, observer: &mut Observer<'_>) -> Result<(), Error> {
        for operation in Operation::ALL {
            let began = Instant::now();
            let outcome = observer.ask(&Call::new(operation, &self.subject.file, self.subject.cursor)).await;
            self.queries.push(QueryReport::new(operation, &outcome, began.elapsed()));
            match outcome {
                Ok(answer) => {
                    self.answered = true;
                    self.weigh(operation, answer.result.locations());
                    self.notes.extend(answer.notes);
                }
                Err(error) if matches!(error.code, Code::UnsupportedOperation | Code::ServerError) => {
                    let counts = match operation {
                        Operation::GoToDefinition => true,
                        Operation::FindReferences | Operation::Hover => {
                            error.code == Code::ServerError && self.finding == Finding::Sound
                        }
                        // Servers refuse this for a name that can have none, such as a function's.
                        Operation::GoToImplementation => false,
                    };
                    if counts {
                        self.finding = Finding::Refused(operation, error);
                    }
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn weigh(&mut self, operation: Operation, found: &[Location]) {
        match operation {
            Operation::GoToDefinition => {
                self.definitions = found.iter().take(20).cloned().collect();
                let fits = self.definitions.iter().map(|location| (location, judge::fit(location, &self.subject.name)));
                self.finding =
                    match fits.min_by_key(|(_, fit)| !matches!(fit, RangeFit::Covers | RangeFit::Miscounted(_))) {
                        None => Finding::NoDefinition,
                        Some((_, RangeFit::Covers)) => Finding::Sound,
                        Some((_, RangeFit::Miscounted(unit))) => {
                            self.miscount = Some(unit);
                            Finding::Sound
                        }
                        Some((location, fit)) => Finding::Misplaced(location.clone(), fit),
                    };
            }
            Operation::FindReferences => {
                let declares = |reference| self.definitions.iter().any(|it| judge::overlap(it, reference));
                if self.finding == Finding::Sound && !found.iter().any(declares) {
                    self.finding = Finding::DeclarationNotReferenced;
                }
            }
            Operation::GoToImplementation | Operation::Hover => {}
        }
    }
}
