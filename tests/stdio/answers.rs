//! Ordinary queries: their results, their notes, and the sources that they are asked from.

use crate::support::worded;
use std::os::unix::fs::symlink;

use serde_json::json;
use symwalk::seam::{Cancel, Code, Operation, QueryResult, ServerEventKind, ServerState, Uri};
use symwalk::workspace::Reach;

use crate::rig::{ALL, FILES, Rig, places};
use crate::support::Workspace;

fn locations_of(uris: &[String]) -> String {
    let range = json!({"start": {"line": 0, "character": 0}, "end": {"line": 0, "character": 4}});
    json!(uris.iter().map(|uri| json!({"uri": uri, "range": range})).collect::<Vec<_>>()).to_string()
}

#[tokio::test]
async fn each_operation_is_one_open_one_request_and_one_close() {
    let rig = Rig::new(&[]);
    assert_eq!(places(&rig.ask(Operation::GoToDefinition, "a.x").await.unwrap()), ALL[..1]);
    assert_eq!(places(&rig.ask(Operation::FindReferences, "a.x").await.unwrap()), ALL);
    assert_eq!(places(&rig.ask(Operation::GoToImplementation, "a.x").await.unwrap()), ALL[1..]);
    let hover = rig.ask(Operation::Hover, "a.x").await.unwrap();
    assert!(
        matches!(&hover.result, QueryResult::Hover { hover: Some(hover) } if hover.contents.ends_with("**area**."))
    );
    assert_eq!(worded(&hover.notes), [""; 0]);
    rig.finish().await;

    let log = rig.log();
    let methods: Vec<_> =
        log.iter().map(|entry| entry["method"].as_str().unwrap().rsplit('/').next().unwrap()).collect();
    let queries = ["definition", "references", "implementation", "hover"].map(|query| ["didOpen", query, "didClose"]);
    assert_eq!(
        methods,
        [&["started", "initialize", "initialized"], queries.as_flattened(), &["shutdown", "exit"]].concat()
    );
    assert_eq!(rig.seen("references")[0]["params"]["context"]["includeDeclaration"], true);
    assert_eq!(log[0]["cwd"], json!(rig.workspace.root()));
}

#[tokio::test]
async fn events_tell_a_querys_story() {
    let rig = Rig::new(&["--stderr", "hello", "--fault", "banner"]);
    let mut events = rig.events.subscribe();
    assert_eq!(rig.references().await, ALL);
    rig.finish().await;
    let (mut states, mut others) = (Vec::new(), String::new());
    while let Ok(event) = events.try_recv() {
        match event.kind {
            ServerEventKind::State(state) => states.push(state),
            kind => others += &format!("{kind:?}\n"),
        }
    }
    let loading = ServerState::Loading(Default::default());
    assert_eq!(states, [ServerState::Starting, loading, ServerState::Ready, ServerState::Stopped]);
    for part in
        ["QueryBegan", "Spawned", "version: Some(\"1.0\")", "hello", "Stray(\"Scripted", "didOpen", "error: None"]
    {
        assert!(others.contains(part), "{part} is not in {others}");
    }
}

#[tokio::test]
async fn an_operation_that_is_not_announced_is_unsupported() {
    for (without, message) in
        [("referencesProvider", "it offers definition, "), ("textDocumentSync", "opened documents")]
    {
        let rig = Rig::new(&["--without", without]);
        let error = rig.failure().await;
        assert_eq!(error.code, Code::UnsupportedOperation);
        assert!(error.message().contains(message), "{error}");
        assert!(rig.seen("didOpen").is_empty());
    }
}

#[tokio::test]
async fn awkward_paths_survive_the_round_trip() {
    let names = ["@org/p.x", "a%20b.x", "c++/x.x", "données/50%.x", "my lib/a b.x", "pages/[id]/v.x"];
    let rig = Rig::build(Workspace::new(&names.map(|name| (name, "area"))), Reach::Root, &[], |_| {});
    for name in names {
        let found = places(&rig.ask(Operation::FindReferences, name).await.unwrap());
        assert_eq!(found, names.map(|name| format!("{name}:0:0")));
    }
}

#[tokio::test]
async fn a_location_is_shown_once_inside_the_real_root_and_foreign_ones_verbatim() {
    let workspace = Workspace::new(&[("[id]/a.x", "area")]);
    let (root, link) = (workspace.root().to_owned(), workspace.outside("link"));
    symlink(&root, &link).unwrap();
    let spellings = [
        format!("{}/[id]", link.display()),
        format!("{}/[id]", root.display()),
        format!("{}/%5bid%5D", root.display()),
    ];
    let mut uris = spellings.map(|folder| format!("file://{folder}/a.x")).to_vec();
    uris.extend(["jdt://contents/A b.class", "src/relative.x", "src/relative.x"].map(String::from));
    let rig = Rig::build(workspace, Reach::Root, &["--result", &locations_of(&uris)], |_| {});

    let mut request = rig.request(Operation::FindReferences, link.join("[id]/a.x"), 0, 0);
    request.workspace_root = link;
    let reply = rig.send(&request, &Cancel::default()).await.unwrap();
    assert_eq!(places(&reply), ["[id]/a.x:0:0", "jdt://contents/A b.class:0:0", "src/relative.x:0:0"]);
    assert!(
        matches!(reply.result, QueryResult::Locations { resolved_workspace_uri: uri, .. } if uri == Uri::from_path(&root))
    );
    rig.ask(Operation::FindReferences, "[id]/a.x").await.unwrap();
    assert_eq!(rig.seen("started").len(), 1);
}

#[tokio::test]
async fn a_refused_source_starts_no_process() {
    let rig = Rig::with(&[], |settings| settings.max_document_bytes = 100);
    let workspace = &rig.workspace;
    workspace.write("binary.x", "a\0");
    workspace.write("large.x", [b'a'; 101]);
    workspace.write("folder.x/file", "");
    nix::unistd::mkfifo(&workspace.path("fifo.x"), nix::sys::stat::Mode::S_IRWXU).unwrap();
    symlink(workspace.write(workspace.outside("secret.x"), "area"), workspace.path("link.x")).unwrap();
    for (file, why) in [
        ("binary.x", "is binary"),
        ("large.x", "is too large"),
        ("folder.x", "is a folder"),
        ("fifo.x", "not a regular file"),
        ("link.x", "outside the root"),
        ("missing.x", "does not exist"),
    ] {
        let error = rig.ask(Operation::Hover, file).await.unwrap_err();
        assert!(error.code == Code::SourceRefused && error.message().contains(why), "{error}");
    }
    assert!(rig.log().is_empty());
}

#[tokio::test]
async fn files_as_people_save_them_give_the_same_answers() {
    let utf16: Vec<u8> = "\u{feff}area\n  area".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants: [&[u8]; 4] =
        [b"area\r\n  area", "\u{feff}area\n  area".as_bytes(), &utf16, b"area # caf\xe9\n  area"];
    for (index, bytes) in variants.into_iter().enumerate() {
        let rig = Rig::build(Workspace::new(&[("a.x", "area")]), Reach::Root, &["--fault", "count-bom"], |_| {});
        rig.workspace.write("b.x", bytes);
        assert_eq!(rig.references().await, ["a.x:0:0", "b.x:0:0", "b.x:1:2"], "closed {index}");
        let reply = rig.ask(Operation::FindReferences, "b.x").await.unwrap();
        assert_eq!(places(&reply), ["a.x:0:0", "b.x:0:0", "b.x:1:2"], "open {index}");
        assert_eq!(worded(&reply.notes).iter().any(|note| note.contains("not valid UTF-8")), index == 3);
    }
}

#[tokio::test]
async fn only_a_reader_may_ask_from_a_dependency_and_only_one_that_was_named() {
    for reach in [Reach::Root, Reach::Dependencies] {
        let workspace = Workspace::new(&FILES);
        let named = workspace.write(workspace.outside("library/named.x"), "area");
        let other = workspace.write(workspace.outside("library/other.x"), "other");
        let rig = Rig::build(workspace, reach, &["--library", "@library"], |_| {});
        assert_eq!(rig.ask(Operation::Hover, &named).await.unwrap_err().code, Code::SourceRefused);
        rig.ask(Operation::GoToDefinition, "a.x").await.unwrap();
        rig.provider.restart().await;

        let onward = rig.ask(Operation::FindReferences, &named).await;
        match reach {
            Reach::Root => assert_eq!(onward.unwrap_err().code, Code::SourceRefused),
            Reach::Dependencies => assert!(worded(&onward.unwrap().notes)[0].contains("outside the root")),
        }
        assert_eq!(rig.ask(Operation::Hover, &other).await.unwrap_err().code, Code::SourceRefused);
    }
}

#[tokio::test]
async fn a_servers_complaints_come_with_the_answer() {
    let rig = Rig::new(&["--fault", "backend-died", "--from-query", "2", "--warn", "half the project failed"]);
    let notes = async || worded(&rig.search(&Cancel::default()).await.unwrap().notes);
    assert_eq!(notes().await, ["The server \"scripted\" reports: half the project failed"]);
    assert_eq!(notes().await[1], "The server \"scripted\" reports: the back end died");
}

#[tokio::test]
async fn a_missing_manifest_is_named_beside_the_answers_that_it_shortens() {
    let rig = Rig::build(Workspace::new(&[("a.c", "area")]), Reach::Root, &[], |_| {});
    let notes = async |operation| worded(&rig.ask(operation, "a.c").await.unwrap().notes);
    assert!(notes(Operation::FindReferences).await[0].starts_with("No compile_commands.json"));
    assert_eq!(notes(Operation::Hover).await, [""; 0]);
    rig.workspace.write("compile_commands.json", "[]");
    assert_eq!(notes(Operation::FindReferences).await, [""; 0]);
}

#[tokio::test]
async fn twenty_thousand_locations_arrive_whole_and_in_order() {
    let found = Rig::new(&["--locations", "20000"]).references().await;
    assert!(found.into_iter().eq((0..20_000).map(|index| format!("made_up_{}.x:{}:4", index / 20, index % 20 + 1))));
}
