//! A host that stays open while its config and its trust change.
//!
//! A host reads the user's folders from the environment, so each test runs again in a process of its own.

use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;

use symwalk::host::{Asking, Host, HostError, Options, Purpose};
use symwalk::seam::{Code, Operation, Position, ProviderId, ServerEventKind};
use symwalk::tool::Call;

use crate::run::{Ran, SOURCE, install, project, row};
use crate::support::{is_running, wait_until};

const INSIDE: &str = "SYMWALK_TEST_ROOT";

struct Session {
    root: PathBuf,
    runtime: tokio::runtime::Runtime,
}

/// `None` in the first process, once the second has passed.
fn session() -> Option<Session> {
    if let Some(root) = std::env::var_os(INSIDE) {
        return Some(Session { root: root.into(), runtime: tokio::runtime::Runtime::new().unwrap() });
    }
    let workspace = project();
    workspace.write("b.rb", SOURCE);
    install(&workspace, "pyright-langserver", "");
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", std::thread::current().name().unwrap(), "--nocapture"]);
    command.envs(workspace.environment()).env(INSIDE, workspace.root()).current_dir(workspace.root());
    Ran::of(&mut command, "").says(0, &["1 passed"]);
    None
}

impl Session {
    fn write(&self, rows: &[&str]) {
        std::fs::write(self.root.join("cordis.yml"), String::from_iter(rows.iter().map(|row| format!("- {row}\n"))))
            .unwrap();
    }

    fn open(&self, trust: bool, purpose: Purpose) -> Arc<Host> {
        Host::open(Options { trust, ..Options::default() }, self.root.clone(), purpose).unwrap()
    }

    /// Who answered, and the process that was started for it, if one was.
    fn ask(&self, host: &Host, file: &str) -> Result<(String, Option<u32>), Code> {
        let mut events = host.events().subscribe();
        let call = Call::new(Operation::GoToDefinition, file, Position::new(4, 6).into());
        let answer = self.runtime.block_on(host.ask(&call, Asking::default())).map_err(|error| error.code)?;
        let started = std::iter::from_fn(|| events.try_recv().ok()).find_map(|event| match event.kind {
            ServerEventKind::Spawned { pid, .. } => Some(pid),
            _ => None,
        });
        Ok((answer.provider.to_string(), started))
    }

    fn provider(&self, host: &Host, file: &str) -> Result<String, Code> {
        self.ask(host, file).map(|(provider, _)| provider)
    }
}

#[test]
fn a_reload_swaps_only_what_changed_and_a_broken_edit_nothing() {
    let Some(session) = session() else { return };
    let _inside = session.runtime.enter();
    session.write(&[&row("one", ".py"), &row("two", ".rb")]);
    let host = session.open(true, Purpose::Explorer);
    let [one, two] = ["a.py", "b.rb"].map(|file| session.ask(&host, file).unwrap().1.unwrap());

    session.write(&[&row("three", ".rb"), &row("one", ".py")]);
    host.reload().unwrap();
    wait_until("the removed server has ended", || !is_running(two.into()));
    assert_eq!(session.ask(&host, "a.py"), Ok(("one".into(), None)));
    assert_eq!(session.provider(&host, "b.rb").unwrap(), "three");
    assert_eq!(host.providers()[1].source, "cordis.yml:2");

    for broken in [format!("{}\n- [", row("four", ".py")), format!("{}\n- {}", row("four", ".py"), row("five", ".py"))]
    {
        session.write(&[&broken]);
        assert!(host.reload().unwrap_err().one_line().starts_with("cordis.yml:2: "));
        assert_eq!(session.ask(&host, "a.py"), Ok(("one".into(), None)));
    }
    session.runtime.block_on(host.restart(&ProviderId::new("one")));
    assert!(!is_running(one.into()));
    let again = session.ask(&host, "a.py").unwrap().1.unwrap();
    session.runtime.block_on(host.shutdown());
    assert!(!is_running(again.into()));
}

#[test]
fn the_explorer_starts_nothing_until_its_question_is_answered() {
    let Some(session) = session() else { return };
    let host = session.open(false, Purpose::Explorer);
    assert!(host.trust_question().unwrap().contains("run its code"));
    assert_eq!(session.provider(&host, "a.py"), Err(Code::Untrusted));
    let report = session.runtime.block_on(symwalk::check::provider_report(&host, &ProviderId::new("pyright"), None));
    assert!(report.contains("not trusted, so it was not started"), "{report}");
    host.grant_trust().unwrap();
    assert_eq!((host.trust_question(), session.provider(&host, "a.py").unwrap().as_str()), (None, "pyright"));
    assert_eq!(session.open(false, Purpose::Replay).trust_question(), None);
    let report = session.runtime.block_on(symwalk::check::provider_report(&host, &ProviderId::new("pyright"), None));
    assert!(report.starts_with("pyright (preset) verified") && report.contains("a.py:1:5"), "{report}");
}

#[test]
fn an_edit_asks_again_and_only_what_was_shown_is_trusted() {
    let Some(session) = session() else { return };
    session.write(&[&row("one", ".py")]);
    let host = session.open(false, Purpose::Explorer);
    assert!(host.config_files().contains(&session.root.join("cordis.yml")));
    host.grant_trust().unwrap();

    session.write(&[&row("two", ".py")]);
    host.reload().unwrap();
    assert_eq!(host.trust_question().unwrap(), "Trust this workspace? Its edited cordis.yml runs scripted.");
    assert_eq!(session.provider(&host, "a.py").unwrap(), "one");
    session.write(&[&row("three", ".py")]);
    assert!(matches!(host.grant_trust(), Err(HostError::ChangedSinceAsked)));
    assert_eq!(session.provider(&host, "a.py").unwrap(), "one");
    host.grant_trust().unwrap();
    assert_eq!(session.provider(&host, "a.py").unwrap(), "three");

    symwalk::host::revoke_trust(&session.root).unwrap();
    host.reload().unwrap();
    assert_eq!(session.provider(&host, "a.py"), Err(Code::Untrusted));
}

#[test]
fn a_strangers_broken_config_does_not_keep_a_reader_out() {
    let Some(session) = session() else { return };
    session.write(&[&row("one", ".py"), "["]);
    assert!(session.open(false, Purpose::Explorer).warnings()[0].contains("not valid YAML"));
    session.write(&[&row("one", ".py"), &row("two", ".py")]);
    let host = session.open(false, Purpose::Explorer);
    assert!(host.grant_trust().unwrap_err().one_line().contains("both take .py"));
    assert_eq!((host.trust_question(), session.provider(&host, "a.py")), (None, Err(Code::InvalidProvider)));
}

#[test]
fn an_agent_gets_names_until_the_user_trusts_the_workspace() {
    let Some(session) = session() else { return };
    session.write(&[&row("own", ".rb")]);
    let host = session.open(false, Purpose::Agent);
    assert_eq!(session.ask(&host, "a.py"), Ok(("builtin".into(), None)));
    assert_eq!(session.provider(&host, "b.rb"), Err(Code::Untrusted));
    session.open(false, Purpose::Command).grant_trust().unwrap();
    assert_eq!(["a.py", "b.rb"].map(|file| session.provider(&host, file).unwrap()), ["pyright", "own"]);
}

#[test]
fn an_edit_or_a_revoke_reaches_an_agent_at_its_next_call() {
    let Some(session) = session() else { return };
    session.write(&[&row("own", ".py"), "{name: 'cordis:include', config: {path: inner.yml}}"]);
    let edit = |text: &str| std::fs::write(session.root.join("inner.yml"), text).unwrap();
    edit("[] # 1");
    let grant = || session.open(false, Purpose::Command).grant_trust().unwrap();
    grant();
    let host = session.open(false, Purpose::Agent);
    let revoke = || assert!(symwalk::host::revoke_trust(&session.root).unwrap());
    for change in [&(|| edit("[] # 2")) as &dyn Fn(), &revoke] {
        let server = session.ask(&host, "a.py").unwrap().1.unwrap();
        change();
        assert_eq!(session.ask(&host, "a.py"), Ok(("builtin".into(), None)));
        wait_until("the server has ended", || !is_running(server.into()));
        grant();
    }
}

#[test]
fn a_revoke_ends_the_explorers_servers_even_while_a_config_is_broken() {
    let Some(session) = session() else { return };
    let _inside = session.runtime.enter();
    let host = session.open(false, Purpose::Explorer);
    host.grant_trust().unwrap();
    let server = session.ask(&host, "a.py").unwrap().1.unwrap();
    let folder = symwalk::host::config_dir().unwrap();
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("cordis.yml"), "[").unwrap();
    symwalk::host::revoke_trust(&session.root).unwrap();
    assert!(host.reload().is_err());
    wait_until("the server has ended", || !is_running(server.into()));
    assert_eq!(session.provider(&host, "a.py"), Err(Code::Untrusted));
}
