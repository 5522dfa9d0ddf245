//! A server may do anything. The caller gets a right answer or a clear error, and the next query works.

use std::time::Duration;

use serde_json::json;
use symwalk::seam::{Cancel, Code, Operation};

use crate::rig::{ALL, Rig, places, until};
use crate::support;

#[tokio::test]
async fn a_broken_transport_is_retried_once_and_then_explained() {
    for (fault, code, parts) in [
        ("crash", Code::ServerFailed, &["exit status: 3", "stderr: fatal: the scripted server crashed"][..]),
        ("huge-length", Code::MalformedResponse, &["100000000000 bytes, and maxMessageBytes is 16000000"]),
        ("endless-header", Code::MalformedResponse, &["a header that does not end"]),
        ("not-json", Code::MalformedResponse, &["no JSON message", "<html>"]),
    ] {
        let rig = Rig::new(&["--fault", fault, "--once", "@struck"]);
        assert_eq!(rig.references().await, ALL, "{fault}");
        rig.finish().await;

        let rig = Rig::new(&["--fault", fault]);
        let error = rig.failure().await;
        assert!(error.code == code && parts.iter().all(|part| error.message().contains(part)), "{error}");
        assert_eq!(rig.seen("started").len(), 2);
        rig.finish().await;
    }
}

#[tokio::test]
async fn a_live_servers_bad_reply_is_passed_on_and_not_replayed() {
    for (flags, code, part) in [
        (["--fault", "error-reply"], Code::ServerError, "error -32603: the index is corrupt"),
        (["--result", r#"[{"uri": 5}]"#], Code::MalformedResponse, r#"[{"uri": 5}]"#),
    ] {
        let rig = Rig::new(&flags);
        let error = rig.failure().await;
        assert!(error.code == code && error.message().contains(part), "{error}");
        assert_eq!((rig.seen("started").len(), rig.seen("references").len()), (1, 1));
        rig.finish().await;
    }
}

#[tokio::test]
async fn a_failed_start_names_its_cause() {
    let program = format!("\ncommand: {}\nroot: /", support::scripted_server().display());
    for (fault, parts) in [
        ("exit-at-start", [&program, "\nexit status: 1\nstderr: error: the scripted server cannot start"]),
        ("refuse-initialize", [&program, "no toolchain was found"]),
        ("announce-utf8", [&program, "counts columns in utf-8"]),
    ] {
        let rig = Rig::new(&["--fault", fault]);
        let error = rig.failure().await;
        assert!(error.code == Code::StartFailed && parts.iter().all(|part| error.message().contains(part)), "{error}");
        assert_eq!(rig.seen("started").len(), 1);
        rig.finish().await;
    }

    let error = Rig::with(&[], |settings| settings.command = "no-such-server".into()).failure().await;
    assert!(error.code == Code::StartFailed && error.message().contains("no-such-server is not on PATH"), "{error}");
    let usage = Rig::with(&[], |settings| {
        (settings.command, settings.args) = ("/bin/sh".into(), vec!["-c".into(), "printf usage; exit 1".into()]);
    });
    assert!(usage.failure().await.message().ends_with("exit status: 1\nstdout: usage"));
}

#[tokio::test]
async fn a_server_that_never_speaks_is_reported_with_its_stderr() {
    let rig = Rig::new(&["--fault", "mute", "--stderr", "listening on a port"]);
    rig.until_not_ready(|message| {
        ["listening on a port", "more time", "--stdio"].iter().all(|part| message.contains(part))
    })
    .await;
    rig.finish().await;
}

#[tokio::test]
async fn a_crash_loop_ends_in_a_message_until_a_restart() {
    let rig = Rig::new(&["--fault", "crash"]);
    for _ in 0..10 {
        rig.failure().await;
    }
    let error = rig.failure().await;
    assert!(error.message().contains("failed 5 times in a row") && error.message().contains("crashed"), "{error}");
    assert_eq!(rig.seen("started").len(), 5);
    rig.provider.restart().await;
    rig.failure().await;
    assert_eq!(rig.seen("started").len(), 7);
}

#[tokio::test]
async fn floods_while_a_large_document_is_written_block_nothing() {
    let rig = Rig::new(&["--fault", "flood"]);
    rig.workspace.write("a.x", format!("area\n{}", "# filler\n".repeat(120_000)));
    assert_eq!(rig.references().await, ALL);
    rig.finish().await;
}

#[tokio::test]
async fn the_deadline_covers_a_server_that_stops_reading() {
    let rig = Rig::with(&["--fault", "stop-reading"], |settings| settings.shutdown_timeout = Duration::from_millis(50));
    rig.workspace.write("a.x", "area ".repeat(200_000));
    while rig.seen("initialized").is_empty() {
        let error = rig.search_for(300).await.unwrap_err();
        assert!([Code::NotReady, Code::Timeout].contains(&error.code), "{error}");
    }
    rig.finish().await;
}

#[tokio::test]
async fn each_request_of_the_server_is_answered_under_its_own_id() {
    let rig = Rig::with(&["--fault", "ask-back"], |settings| settings.configuration = json!({"a": {"b": 1}}));
    assert_eq!(rig.references().await, ALL);
    let log = rig.log();
    let reply = |id| log.iter().find(|entry| entry["id"] == id && entry.get("method").is_none()).unwrap();
    assert_eq!(reply(rig.seen("references")[0]["id"].clone())["result"], json!([1, {"a": {"b": 1}}]));
    assert_eq!(reply(json!("text")).get("result"), Some(&json!(null)));
    assert_eq!(reply(json!("edit"))["result"]["applied"], false);
    assert_eq!(reply(json!(-5))["error"]["code"], -32601);
}

#[tokio::test]
async fn a_request_that_is_never_answered_times_out_and_the_next_works() {
    let rig = Rig::new(&["--fault", "hang", "--from-query", "2", "--once", "@struck"]);
    assert_eq!(rig.references().await, ALL);
    assert_eq!(rig.search_for(500).await.unwrap_err().code, Code::Timeout);
    assert_eq!(rig.references().await, ALL);
    assert_eq!((rig.seen("started").len(), rig.seen("cancelRequest").len()), (1, 1));
    rig.finish().await;
}

#[tokio::test]
async fn a_server_that_falls_silent_is_replaced() {
    let flags = ["--fault", "hang", "--from-query", "2", "--fault", "never-publish"];
    let rig = Rig::with(&flags, |settings| (settings.kill_grace, settings.patience) = (Duration::ZERO, Duration::ZERO));
    assert_eq!(rig.references().await, ALL);
    assert_eq!(rig.search_for(500).await.unwrap_err().code, Code::Timeout);
    assert_eq!(rig.references().await, ALL);
    assert_eq!(rig.seen("started").len(), 2);
}

#[tokio::test]
async fn cancelling_or_dropping_a_query_closes_its_document() {
    let rig = Rig::new(&["--answer-when", "@go"]);
    let cancel = Cancel::default();
    let (cancelled, ()) = tokio::join!(rig.search(&cancel), async {
        rig.until_seen("references", 1).await;
        cancel.give_up();
    });
    assert_eq!(cancelled.unwrap_err().code, Code::Cancelled);
    tokio::select! {
        reply = rig.references() => panic!("{reply:?}"),
        () = rig.until_seen("references", 2) => {}
    }
    until("both closes", || rig.seen("didClose").len() == 2).await;
    rig.signal("go");
    assert_eq!(places(&rig.ask(Operation::GoToDefinition, "a.x").await.unwrap()), ALL[..1]);
    assert_eq!((rig.seen("started").len(), rig.seen("cancelRequest").len()), (1, 2));
    rig.finish().await;
}

#[tokio::test]
async fn an_error_reply_comes_with_the_servers_complaints() {
    let error = Rig::new(&["--fault", "error-reply", "--warn", "go.mod is broken"]).failure().await;
    assert!(error.message().ends_with("corrupt\nThe server \"scripted\" reports: go.mod is broken"), "{error}");
}
