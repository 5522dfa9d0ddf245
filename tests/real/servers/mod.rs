//! Each of the nine servers gives settled and fresh answers, from a plain config entry and from its preset.

mod explained;
mod languages;
mod layouts;
mod session;

use crate::support::worded;
use std::fs;

use languages::{C, CONFIGURED_PYTHON, GO, LUA, Language, PYTHON, RUST, TYPESCRIPT};
use session::Session;
use symwalk::seam::{Code, Operation, QueryResult};
use symwalk::stdio::Settings;

use crate::projects;

macro_rules! servers {
    ($($name:ident: $language:expr, $settings:expr;)*) => {$(
        mod $name {
            use super::*;

            #[tokio::test]
            async fn first_answers_are_settled() {
                settled(&$language, $settings).await;
            }

            #[tokio::test]
            async fn answers_follow_the_disk() {
                fresh(&$language, $settings).await;
            }
        }
    )*};
}

servers! {
    clangd: C, plain("clangd");
    clangd_preset: C, preset("clangd");
    gopls: GO, plain("gopls");
    luals: LUA, plain("lua-language-server");
    pylsp: PYTHON, plain("pylsp");
    pyright: CONFIGURED_PYTHON, plain("pyright-langserver --stdio");
    rust_analyzer: RUST, plain("rust-analyzer");
    rust_analyzer_preset: RUST, preset("rust-analyzer");
    tsc: TYPESCRIPT, plain("tsc --lsp --stdio");
    tsls: TYPESCRIPT, plain("typescript-language-server --stdio");
    tsls_preset: TYPESCRIPT, preset("typescript-language-server");
    ty: CONFIGURED_PYTHON, plain("ty server");
}

fn plain(command_line: &str) -> Settings {
    let mut words = command_line.split(' ').map(String::from);
    let settings = Settings::new(words.next().unwrap());
    Settings { args: words.collect(), ..settings }
}

fn preset(id: &str) -> Settings {
    let rows: Vec<serde_json::Value> = serde_yaml::from_str(include_str!("../../../cordis.yml")).unwrap();
    let entry = rows.iter().find_map(|row| row["config"]["servers"].get(id)).unwrap();
    Settings {
        args: serde_json::from_value(entry["args"].clone()).unwrap_or_default(),
        initialization_options: entry["initializationOptions"].clone(),
        configuration: entry["configuration"].clone(),
        linger: std::time::Duration::from_millis(entry["lingerMs"].as_u64().unwrap_or(0)),
        ..Settings::new(entry["command"].as_str().unwrap())
    }
}

/// Each operation is the first that a new process hears. It must answer the same once it has nothing left to do.
async fn settled(language: &'static Language, settings: Settings) {
    for operation in Operation::ALL {
        let session = Session::new(projects::copy(language.project), language, &settings);
        let spot = if operation == Operation::GoToImplementation { language.interface } else { language.usage };
        let first = session.ask(operation, spot).await;
        if operation == Operation::GoToImplementation && settings.command.starts_with("py") {
            assert_eq!(first.unwrap_err().code, Code::UnsupportedOperation);
        } else {
            let first = first.unwrap();
            session.until_idle().await;
            // clangd's first hover does not wait for the index, which adds the comment from another file.
            if (operation, language.project) != (Operation::Hover, "c") {
                assert_eq!(first, session.ask(operation, spot).await.unwrap(), "{operation}");
            }
            assert_eq!(worded(&first.notes), [""; 0], "{operation}");
            let files = session.files(&first.result);
            match operation {
                Operation::GoToDefinition => assert!(files.contains_key(language.definition_file), "{files:?}"),
                Operation::FindReferences => {
                    assert!(language.referring_files.iter().all(|file| files.contains_key(*file)), "{files:?}");
                }
                // C has nothing that could be implemented.
                Operation::GoToImplementation => assert_eq!(files.is_empty(), language.project == "c"),
                Operation::Hover => {
                    let QueryResult::Hover { hover: Some(hover) } = &first.result else { panic!("{first:?}") };
                    assert!(hover.contents.contains(session::name(spot)), "{hover:?}");
                }
            }
        }
        session.end().await;
    }
}

/// Each change is made right before the query that must show it.
async fn fresh(language: &'static Language, settings: Settings) {
    let workspace = projects::copy(language.project);
    let switches: Vec<_> = language.switches.iter().map(|plant| plant(&workspace)).collect();
    let session = Session::new(workspace, language, &settings);
    let workspace = &session.workspace;
    let mut expected = session.references().await;
    let (first, second) = (language.file("first"), language.file("second"));

    workspace.write(&first, language.caller("first", 1));
    (language.declare)(workspace, &["first".into(), "second".into()]);
    expected.insert(first.clone(), 1);
    assert_eq!(session.references().await, expected, "created");

    workspace.write(&first, language.caller("first", 2));
    expected.insert(first.clone(), 2);
    assert_eq!(session.references().await, expected, "edited");

    fs::rename(workspace.write("saving.tmp", language.caller("first", 3)), workspace.path(&first)).unwrap();
    expected.insert(first.clone(), 3);
    assert_eq!(session.references().await, expected, "renamed over");

    fs::rename(workspace.path(&first), workspace.path(&second)).unwrap();
    expected.remove(&first);
    expected.insert(second.clone(), 3);
    assert_eq!(session.references().await, expected, "renamed");

    fs::remove_file(workspace.path(&second)).unwrap();
    expected.remove(&second);
    assert_eq!(session.references().await, expected, "deleted");

    workspace.write(&second, language.caller("first", 1));
    expected.insert(second.clone(), 1);
    assert_eq!(session.references().await, expected, "restored");
    // It is in no compile_commands.json, so a new clangd would rightly not know it.
    fs::remove_file(workspace.path(&second)).unwrap();
    expected.remove(&second);

    for switch in switches {
        for caller in switch.callers {
            assert_eq!(expected.insert(caller.to_string(), 1), None, "{caller} counts too early");
        }
        workspace.write(switch.edited, switch.text);
        assert_eq!(session.references().await, expected, "{} edited", switch.edited);
    }

    // Every range is checked against the disk, so a stale one fails.
    for file in language.referring_files.iter().chain([&language.definition_file]) {
        workspace.write(file, format!("\n\n{}", fs::read_to_string(workspace.path(file)).unwrap()));
    }
    assert_eq!(session.references().await, expected, "lines moved");

    // pylsp stops searching after 30 files that hold the name, so most of these do not.
    let names: Vec<_> = (0..100).map(|number| format!("branch_{number}")).collect();
    for (number, name) in names.iter().enumerate() {
        let calls = usize::from(number % 10 == 0);
        workspace.write(language.file(name), language.caller(name, calls));
        expected.extend((calls > 0).then(|| (language.file(name), calls)));
    }
    (language.declare)(workspace, &names);
    assert_eq!(session.references().await, expected, "branch switched");
    session.end().await;
}
