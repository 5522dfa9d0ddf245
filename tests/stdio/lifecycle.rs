//! When processes start and end.

use std::process::{Command, Stdio};
use std::time::Duration;

use futures_util::future::join_all;
use symwalk::seam::{Cancel, Code, Operation};

use crate::rig::{ALL, Rig, places, until};
use crate::support::{self, Workspace};

#[tokio::test]
async fn many_callers_share_one_process_and_each_root_has_its_own() {
    let rig = Rig::new(&[]);
    assert!(join_all((0..20).map(|_| rig.references())).await.iter().all(|found| *found == ALL));
    assert_eq!((rig.seen("started").len(), rig.seen("didOpen").len()), (1, 1));

    let mut request = rig.request(Operation::FindReferences, "c.x", 1, 2);
    request.workspace_root.push("sub");
    assert_eq!(places(&rig.send(&request, &Cancel::default()).await.unwrap()), ["c.x:1:2"]);
    assert_eq!(rig.seen("started").len(), 2);
    rig.finish().await;
}

#[tokio::test]
async fn shutting_down_disposes_of_every_query_and_sweeps_the_group() {
    for faults in [&["--fault", "stubborn-child"][..], &["--fault", "stubborn-child", "--fault", "ignore-shutdown"]] {
        let short = Duration::from_millis(100);
        let flags = [faults, &["--answer-when", "@never"]].concat();
        let rig = Rig::with(&flags, |settings| (settings.shutdown_timeout, settings.kill_grace) = (short, short));
        let (asked, queued, ()) = tokio::join!(rig.failure(), rig.failure(), async {
            rig.until_seen("references", 1).await;
            rig.finish().await;
        });
        assert_eq!([asked.code, queued.code, rig.failure().await.code], [Code::Disposed; 3]);
        assert_eq!((rig.seen("started").len(), rig.seen("child").len()), (1, 1));
    }
}

#[tokio::test]
async fn dropping_the_provider_ends_its_server() {
    let rig = Rig::new(&[]);
    rig.references().await;
    let pid = rig.log()[0]["pid"].as_u64().unwrap();
    drop(rig.provider);
    until("the server to end", || !support::is_running(pid)).await;
}

#[test]
fn the_whole_group_dies_when_symwalk_is_killed_and_never_saw_its_secrets() {
    let workspace = Workspace::new(&[("a.x", "area")]);
    let log = workspace.outside("log");
    let flags =
        ["--fault", "stubborn-child", "--fault", "ignore-shutdown", "--fault", "hang", "--log", log.to_str().unwrap()];
    let config =
        support::scripted_config(&[".x"], &flags).replace("        args:", "        env: {OWN_KEY: x}\n        args:");
    let mut symwalk: Command = workspace.symwalk();
    symwalk.arg("--config").arg(workspace.write("config.yml", config)).args(["query", "hover", "a.x:1:1"]);
    symwalk.envs(["Api_Key", "DB_PASSWORD", "my_secret", "GH_TOKEN", "dsh_x", "PLAIN"].map(|name| (name, "x")));
    let mut symwalk = symwalk.stdout(Stdio::null()).spawn().unwrap();
    support::wait_until("it asks", || {
        support::read_log(&log).iter().any(|entry| entry["method"] == "textDocument/hover")
    });
    symwalk.kill().unwrap();
    symwalk.wait().unwrap();

    let log = support::read_log(&log);
    for pid in [&log[0]["pid"], &log[1]["child"]] {
        support::wait_until("the group is gone", || !support::is_running(pid.as_u64().unwrap()));
    }
    let has = |name: &str| log[0]["env"].as_array().unwrap().contains(&name.into());
    assert!(has("PLAIN") && has("OWN_KEY"));
    assert!(!["Api_Key", "DB_PASSWORD", "my_secret", "GH_TOKEN", "dsh_x"].into_iter().any(has));
}
