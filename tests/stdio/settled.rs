//! No answer leaves the provider while the server is loading.

use crate::support::{Workspace, worded};
use std::time::Duration;

use symwalk::seam::{Cancel, Code, Operation};
use symwalk::workspace::Reach;

use crate::rig::{ALL, Rig, places};

const KINDS: [&str; 4] = ["progress", "status", "silent", "asleep"];

fn impatient(flags: &[&str]) -> Rig {
    Rig::with(flags, |settings| settings.patience = Duration::from_millis(300))
}

#[tokio::test]
async fn the_first_answer_is_the_complete_one() {
    for kind in KINDS {
        assert_eq!(Rig::new(&["--load", kind, "--load-ms", "100"]).references().await, ALL, "{kind}");
    }
}

#[tokio::test]
async fn a_cancelled_first_query_does_not_let_the_second_through() {
    for kind in KINDS {
        let rig = Rig::new(&["--load", kind, "--load-until", "@loaded"]);
        let cancel = Cancel::default();
        let (first, second, ()) = tokio::join!(rig.search(&cancel), rig.references(), async {
            rig.until_seen("didOpen", 1).await;
            cancel.give_up();
            rig.until_seen("didOpen", 2).await;
            // Time for a wrong answer to slip out.
            tokio::time::sleep(Duration::from_millis(100)).await;
            rig.signal("loaded");
        });
        assert_eq!(first.unwrap_err().code, Code::Cancelled);
        assert_eq!(second, ALL, "{kind}");
        assert_eq!(rig.seen("started").len(), 1);
        rig.finish().await;
    }
}

#[tokio::test]
async fn the_deadline_gives_not_ready_with_the_progress_and_spares_the_server() {
    let flags = ["--load", "progress", "--load-until", "@loaded"];
    let rig = Rig::with(&flags, |settings| (settings.kill_grace, settings.patience) = (Duration::ZERO, Duration::ZERO));
    let with_progress = || rig.until_not_ready(|message| message.contains("Indexing 33% 1/3"));
    // The one in the queue is told the same.
    tokio::join!(with_progress(), with_progress());
    rig.signal("loaded");
    assert_eq!(rig.references().await, ALL);
    assert_eq!(rig.seen("started").len(), 1);
}

#[tokio::test]
async fn a_silent_server_is_waited_for_as_long_as_it_works() {
    let reply = impatient(&["--load", "silent", "--load-ms", "700"]).search(&Cancel::default()).await.unwrap();
    assert_eq!((places(&reply), worded(&reply.notes)), (ALL.map(String::from).to_vec(), Vec::new()));
}

#[tokio::test]
async fn a_server_that_never_publishes_is_asked_once_it_stops_working() {
    // It has nothing to load; it loads and then blocks; it loads and then might be waiting on its socket.
    for flags in [&[][..], &["--load", "asleep"], &["--load", "silent", "--load-ms", "300", "--fault", "relay"]] {
        // Waiting out this patience would fail the test.
        let flags = [flags, &["--fault", "never-publish"]].concat();
        let rig = Rig::with(&flags, |settings| settings.patience = Duration::from_secs(3600));
        let reply = rig.search(&Cancel::default()).await.unwrap();
        assert_eq!((places(&reply), worded(&reply.notes)), (ALL.map(String::from).to_vec(), Vec::new()));
    }
}

#[tokio::test]
async fn silence_from_a_server_whose_work_cannot_be_seen_is_noted() {
    let reply = impatient(&["--fault", "never-publish", "--fault", "relay"]).search(&Cancel::default()).await.unwrap();
    assert!(worded(&reply.notes)[0].contains("may be incomplete"), "{reply:?}");
}

#[tokio::test]
async fn a_forgotten_token_does_not_block_for_ever() {
    for (fault, notes) in [("unbegun-token", 0), ("unended-token", 1)] {
        let reply = impatient(&["--fault", fault]).search(&Cancel::default()).await.unwrap();
        assert_eq!(places(&reply), ALL);
        assert_eq!(worded(&reply.notes).iter().filter(|note| note.contains("\"Watching\"")).count(), notes);
    }
}

#[tokio::test]
async fn ask_again_is_obeyed_and_never_becomes_an_empty_answer() {
    assert_eq!(Rig::new(&["--fault", "ask-again", "--once", "@struck"]).references().await, ALL);

    let rig = Rig::new(&["--fault", "ask-again"]);
    rig.until_not_ready(|_| rig.seen("references").len() > 2).await;
}

#[tokio::test]
async fn progress_that_each_query_causes_is_not_taken_for_loading() {
    assert_eq!(Rig::new(&["--fault", "progress-per-query"]).references().await, ALL);
}

#[tokio::test]
async fn only_what_needs_a_background_index_waits_for_it() {
    let text = "int body(void) {}\nint prototype(void);\nbody(); prototype();\n";
    let flags = ["--name", "clangd", "--load", "progress", "--load-until", "@loaded"];
    let rig = Rig::build(Workspace::new(&[("a.c", text)]), Reach::Root, &flags, |_| {});
    let (patient, brief) = (Cancel::default(), || Cancel::default().with_timeout(Duration::from_millis(300)));
    let at = |operation, column| rig.request(operation, "a.c", 2, column);

    assert!(!rig.send(&at(Operation::Hover, 8), &patient).await.unwrap().result.is_empty());
    assert_eq!(places(&rig.send(&at(Operation::GoToDefinition, 0), &patient).await.unwrap()), ["a.c:0:4"]);
    for waiting in [at(Operation::GoToDefinition, 8), at(Operation::FindReferences, 0)] {
        assert_eq!(rig.send(&waiting, &brief()).await.unwrap_err().code, Code::NotReady);
    }
    rig.signal("loaded");
    assert_eq!(places(&rig.send(&at(Operation::FindReferences, 0), &patient).await.unwrap()).len(), 2);
    rig.finish().await;
}

#[tokio::test]
async fn a_patient_caller_waits_only_while_the_server_works() {
    let patient = || Cancel::default().with_patience(Duration::from_secs(1));
    let working = Rig::new(&["--load", "silent", "--load-ms", "1500"]);
    assert_eq!(places(&working.search(&patient()).await.unwrap()), ALL);

    let stuck = Rig::new(&["--fault", "mute"]);
    let began = std::time::Instant::now();
    assert_eq!(stuck.search(&patient()).await.unwrap_err().code, Code::NotReady);
    assert!(began.elapsed() < crate::support::PATIENCE / 2);
}
