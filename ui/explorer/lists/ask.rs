//! Asking one of the four operations. Matches by name stand in until the server answers, and its answer is shown while
//! it is checked.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use symwalk::host::{Asking, Interim, Mode};
use symwalk::os::memory;
use symwalk::seam::{Answer, Operation};
use symwalk::tool::{self, Call};
use tokio::sync::Notify;

use super::kind::Question;
use crate::explorer::panes::{Content, Reply, Update};
use crate::explorer::place::Target;
use crate::explorer::work::{Job, Jobs, Work};

/// A server that answers within this time needs no stand-in, and has the processor to itself.
const HEAD_START: Duration = Duration::from_millis(40);
/// An answer that is complete this soon after the server's own is shown only once.
const ONE_FRAME: Duration = Duration::from_millis(8);
/// The pause between two updates of an answer that is being checked.
const BEAT: Duration = Duration::from_millis(100);
/// How long an answer waits for the definition that was asked before it.
const FOR_THE_DEFINITION: Duration = Duration::from_millis(250);

/// What an answer is turned into a pane's content with. That may read files.
pub struct Setting<'a> {
    pub work: &'a Work<Update>,
    pub place: &'a Target,
    pub declared: &'a [Target],
    /// Whether to tell each hit's kind of use, which takes parsing its file.
    pub tells_usage: bool,
}

pub type Present = fn(&Answer, &Setting) -> Content;

pub fn ask(question: Question, operation: Operation, present: Present, jobs: &Jobs) -> Job<Update> {
    jobs.spawn(async move |work| {
        Arc::new(Asker { call: question.call(operation), question, present, work }).run().await
    })
}

struct Asker {
    question: Question,
    call: Call,
    present: Present,
    work: Work<Update>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Early,
    Answer,
    /// The answer is on screen, and there is time for more.
    Refined,
}

/// The latest of an answer that is being checked.
#[derive(Default)]
struct Checking {
    grown: Option<Answer>,
    left: usize,
    has_begun: bool,
}

impl Asker {
    async fn run(self: Arc<Self>) {
        let (checking, has_server) = (Mutex::new(Checking::default()), self.question.has_server);
        let mut routed = pin!(self.routed(&checking));
        match tokio::time::timeout(HEAD_START, &mut routed).await {
            Ok(is_answered) if !is_answered && has_server => self.by_name().await,
            Ok(_) => {}
            Err(_) if has_server && !checking.lock().has_begun => _ = tokio::join!(routed, self.by_name()),
            Err(_) => _ = routed.await,
        }
    }

    /// Whether there was an answer.
    async fn routed(self: &Arc<Self>, checking: &Mutex<Checking>) -> bool {
        let news = Notify::new();
        let listener = |interim| {
            let mut checking = checking.lock();
            match interim {
                Interim::Answer(answer) => (checking.grown, checking.has_begun) = (Some(answer), true),
                Interim::Checked { done, total } => checking.left = total - done,
            }
            news.notify_one();
        };
        let (cancel, is_aside) = (self.work.cancel.clone(), self.question.is_aside);
        let asking = Asking { mode: Mode::Complete, is_aside, listener: Some(&listener), cancel };
        let show_news = async {
            news.notified().await;
            tokio::time::sleep(ONE_FRAME).await;
            loop {
                let (grown, left) = {
                    let mut checking = checking.lock();
                    (checking.grown.take(), checking.left)
                };
                let content = match grown {
                    Some(answer) => self.content(answer.into(), Stage::Early).await.map(|(content, _)| content),
                    None => None,
                };
                self.work.outlet.send(Update::Partial { content, left });
                tokio::time::sleep(BEAT).await;
                news.notified().await;
            }
        };
        let outcome = tokio::select! {
            biased;
            outcome = self.work.world.ask(&self.call, asking) => outcome,
            never = show_news => never,
        };
        let is_answered = outcome.is_ok();
        checking.lock().has_begun |= is_answered;
        match outcome {
            Ok(answer) => {
                let answer = Arc::new(answer);
                let update = self
                    .content(answer.clone(), Stage::Answer)
                    .await
                    .map(|(content, reply)| Update::Answered(content, reply));
                update.into_iter().for_each(|update| self.work.outlet.send(update));
                if self.call.operation == Operation::FindReferences
                    && let Some((content, _)) = self.content(answer, Stage::Refined).await
                {
                    self.work.outlet.send(Update::Refined(content));
                }
            }
            Err(error) => self.work.outlet.send(Update::Failed(error)),
        }
        is_answered
    }

    /// Matches by name are an extra: where there can be none, the pane already says what matters.
    async fn by_name(self: &Arc<Self>) {
        let asking = Asking { cancel: self.work.cancel.clone(), ..Asking::aside(Mode::ByName) };
        if let Ok(answer) = self.work.world.ask(&self.call, asking).await
            && let Some((content, _)) = self.content(answer.into(), Stage::Early).await
        {
            self.work.outlet.send(Update::StandIn(content));
        }
        tokio::task::spawn_blocking(memory::release_freed);
    }

    async fn content(self: &Arc<Self>, answer: Arc<Answer>, stage: Stage) -> Option<(Content, Reply)> {
        let (mut declared, patience) =
            (self.question.declared.clone(), if stage == Stage::Answer { FOR_THE_DEFINITION } else { ONE_FRAME });
        if self.call.operation == Operation::FindReferences {
            tokio::time::timeout(patience, declared.wait_for(|declared| declared.is_final)).await.ok();
        }
        let (asker, declared) = (self.clone(), declared.borrow().places.clone());
        let present = move || {
            let content = (asker.present)(
                &answer,
                &Setting {
                    work: &asker.work,
                    place: &asker.question.place,
                    declared: &declared,
                    tells_usage: stage == Stage::Refined,
                },
            );
            let (is_empty, told) = (answer.result.is_empty(), tool::render(&answer.result, asker.question.limits));
            (content, Reply { provider: answer.provider.clone(), notes: answer.notes.clone(), is_empty, told })
        };
        tokio::task::spawn_blocking(present).await.ok()
    }
}
