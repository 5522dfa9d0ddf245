//! Where a real server's answer falls short, the answer says why.

use crate::support::worded;
use symwalk::seam::Operation;

use super::languages::{C, GO, LUA, RUST, TYPESCRIPT};
use super::plain;
use super::session::Session;
use crate::projects;
use crate::support::Workspace;

#[tokio::test]
async fn a_project_without_its_manifest_says_so() {
    for (language, command, manifest, cause) in [
        (&C, "clangd", "compile_commands.json", "No compile_commands.json"),
        (&TYPESCRIPT, "typescript-language-server --stdio", "tsconfig.json", "No tsconfig.json"),
        (&RUST, "rust-analyzer", "Cargo.toml", "reports: Failed to discover workspace"),
    ] {
        let session = Session::new(projects::copy(language.project), language, &plain(command));
        std::fs::remove_file(session.workspace.path(manifest)).unwrap();
        let reply = session.ask(Operation::FindReferences, language.usage).await.unwrap();
        assert!(worded(&reply.notes).iter().any(|note| note.contains(cause)), "{reply:?}");
        session.end().await;
    }
}

#[tokio::test]
async fn a_broken_manifest_is_reported_in_the_servers_words() {
    let workspace = Workspace::new(&[("go.mod", "modle a\n"), ("a.go", "package a\nfunc F() {}\n")]);
    let session = Session::new(workspace, &GO, &plain("gopls"));
    let error = session.ask(Operation::FindReferences, ("a.go", "$0F()")).await.unwrap_err();
    assert!(error.message().contains("go.mod"), "{error}");
    session.end().await;
}

/// lua-language-server publishes nothing for a clean file, and answers a hover with a loading message until it is done.
#[tokio::test]
async fn silence_that_ends_in_idleness_needs_no_note() {
    let workspace = Workspace::new(&[("a.lua", "function Area() end\n")]);
    let session = Session::new(workspace, &LUA, &plain("lua-language-server"));
    let reply = session.ask(Operation::Hover, ("a.lua", "$0Area")).await.unwrap();
    assert!(worded(&reply.notes).is_empty() && format!("{reply:?}").contains("function Area()"), "{reply:?}");
    session.end().await;
}
