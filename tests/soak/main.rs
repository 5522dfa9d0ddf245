//! 10,000 seeded queries over several roots, with cancellations, edits, crashes and junk.
//!
//! It has a binary of its own, so that it can weigh the process's memory and count its descriptors.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

#[path = "../stdio/rig.rs"]
#[expect(dead_code)]
mod rig;
#[path = "../support/mod.rs"]
mod support;

use std::fs;
use std::time::Duration;

use futures_util::future::join_all;
use proptest::prelude::RngExt;
use proptest::test_runner::{RngAlgorithm, TestRng};
use rig::{Rig, places};
use symwalk::seam::{Cancel, Code, Operation, QueryResult};

const ROOTS: u8 = 4;
const ROUNDS: usize = 5;
/// Each batch is asked at once, so that queries meet in the queue.
const BATCH: usize = 4;
const BATCHES: usize = 10_000 / ROUNDS / ROOTS as usize / BATCH;
const FILES: usize = 3;

/// A root in which `word` stands once in each file, at a column that edits move.
struct Root {
    name: String,
    word: String,
    columns: [u32; FILES],
    random: TestRng,
    answers: usize,
}

impl Root {
    fn new(rig: &Rig, number: u8) -> Self {
        let random = TestRng::from_seed(RngAlgorithm::ChaCha, &[number; 32]);
        let mut root = Self {
            name: format!("root{number}"),
            word: format!("word{number}"),
            columns: [0; FILES],
            random,
            answers: 0,
        };
        (0..FILES).for_each(|file| root.edit(rig, file));
        root
    }

    fn edit(&mut self, rig: &Rig, file: usize) {
        self.columns[file] = self.random.random_range(0..40);
        rig.workspace.write(format!("{}/{file}.x", self.name), " ".repeat(self.columns[file] as usize) + &self.word);
    }

    async fn run(&mut self, rig: &Rig) {
        for _ in 0..BATCHES {
            let random = &mut self.random;
            let mut draw = || {
                (Operation::ALL[random.random_range(0..4)], random.random_range(0..FILES), random.random_range(0..20))
            };
            let batch: [_; BATCH] = std::array::from_fn(|_| draw());
            let answered = join_all(batch.map(|(operation, file, fate)| self.ask(rig, operation, file, fate))).await;
            self.answers += answered.into_iter().filter(|answered| *answered).count();
            if self.random.random_ratio(1, 10) {
                let file = self.random.random_range(0..FILES);
                self.edit(rig, file);
            }
        }
    }

    /// Whether an answer came. A wrong one, or an error that nothing explains, fails the test.
    async fn ask(&self, rig: &Rig, operation: Operation, file: usize, fate: u64) -> bool {
        let mut request = rig.request(operation, format!("{file}.x"), 0, self.columns[file]);
        request.workspace_root.push(&self.name);
        let cancel =
            if fate < 2 { Cancel::default().with_timeout(Duration::from_millis(fate)) } else { Cancel::default() };
        let interruption = async {
            tokio::time::sleep(Duration::from_millis(fate % 2)).await;
            match fate {
                2 | 3 => cancel.give_up(),
                // The query's future is dropped.
                4 | 5 => return,
                _ => {}
            }
            std::future::pending().await
        };
        let outcome = tokio::select! {
            outcome = rig.send(&request, &cancel) => outcome,
            () = interruption => return false,
        };
        let reply = match outcome {
            Ok(reply) => reply,
            Err(error) => {
                let explained = match error.code {
                    Code::Timeout | Code::NotReady => fate < 2,
                    Code::Cancelled => fate == 2 || fate == 3,
                    code => [Code::ServerFailed, Code::MalformedResponse].contains(&code),
                };
                assert!(explained, "{error}");
                return false;
            }
        };
        let all: Vec<_> =
            self.columns.iter().enumerate().map(|(file, column)| format!("{file}.x:0:{column}")).collect();
        match operation {
            Operation::GoToDefinition => assert_eq!(places(&reply), all[..1]),
            Operation::FindReferences => assert_eq!(places(&reply), all),
            Operation::GoToImplementation => assert_eq!(places(&reply), all[1..]),
            Operation::Hover => {
                assert!(
                    matches!(&reply.result, QueryResult::Hover { hover: Some(hover) } if hover.contents.contains(&self.word))
                );
            }
        }
        true
    }
}

/// Kilobytes of the process's own memory, and open descriptors.
fn footprint() -> (usize, usize) {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let memory =
        status.lines().find_map(|line| line.strip_prefix("RssAnon:")?.trim().strip_suffix(" kB")?.parse().ok());
    (memory.unwrap(), fs::read_dir("/proc/self/fd").unwrap().count())
}

#[tokio::test]
async fn ten_thousand_queries_give_no_wrong_answer_and_leave_nothing_behind() {
    let rig = Rig::new(&["--chaos", "1"]);
    let mut roots: Vec<_> = (0..ROOTS).map(|number| Root::new(&rig, number)).collect();
    let mut footprints = Vec::new();
    for _ in 0..ROUNDS {
        join_all(roots.iter_mut().map(|root| root.run(&rig))).await;
        footprints.push(footprint());
    }
    // A breach is an unbalanced open or close.
    rig.finish().await;

    let (answers, starts) = (roots.iter().map(|root| root.answers).sum::<usize>(), rig.seen("started").len());
    println!("{answers} answers, {starts} processes, footprints {footprints:?}");
    assert!(answers > 6500 && starts > 3 * usize::from(ROOTS));
    let (early, last) = (footprints[1], footprints[ROUNDS - 1]);
    assert!(last.0 < early.0 + 1024 && last.1 < early.1 + 24);
    let children = fs::read_dir("/proc/self/task").unwrap().flatten().map(|task| task.path().join("children"));
    assert_eq!(children.flat_map(fs::read_to_string).collect::<String>(), "", "a guard is left");
}
