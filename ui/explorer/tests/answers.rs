//! Asking, waiting, and the states that an answer can be in.

use symwalk::seam::Operation::{FindReferences, GoToDefinition, GoToImplementation};
use symwalk::seam::{Code, Operation};

use super::rig::{Origin, Rig, locations_of, python};
use super::world::Asked;
use crate::explorer::runtime::Ending;
use crate::explorer::work::{Mending, News, Setup};

fn cancelled(rig: &Rig) -> Vec<bool> {
    rig.asked().iter().map(|asked| asked.cancel.reason().is_some()).collect()
}

#[test]
fn the_five_states_read_differently_and_stay() {
    let asked = || {
        let mut rig = Rig::shop("cart.py:7:15");
        rig.keys("i");
        rig
    };
    asked().keys("j").shows("Waiting for python");
    asked()
        .list(GoToImplementation, Origin::Routed, vec![])
        .keys("j")
        .shows("No implementations of total from python.");
    for (code, shown) in [
        (Code::UnsupportedOperation, "Not supported: why (LSP_UNSUPPORTED_OPERATION)"),
        (Code::Unavailable, "No server: why (LSP_UNAVAILABLE)"),
        (Code::StartFailed, "Failed: why (LSP_START_FAILED)"),
    ] {
        asked()
            .fail(GoToImplementation, code, "why\nstderr: \x1b[31mboom")
            .keys("j")
            .shows(shown)
            .shows("stderr: ␛[31mboom");
    }
}

#[test]
fn an_empty_answer_off_a_symbol_says_so_and_notes_are_shown() {
    let mut rig = Rig::shop("cart.py:7:13");
    rig.keys("enter").reply(
        GoToDefinition,
        Origin::Routed,
        locations_of(vec![]),
        &[symwalk::seam::Note::ServerReports {
            server: symwalk::seam::ProviderId::new("py"),
            text: "The back end died.".into(),
        }],
    );
    rig.shows("7:13 is not on a symbol").shows("The back end died.");
    rig.keys("k enter")
        .fail(GoToDefinition, Code::ServerError, "no identifier")
        .shows("6:13 is in a comment or a string");
}

#[test]
fn one_definition_jumps_unless_the_user_has_moved_on() {
    Rig::shop("cart.py:7:15").keys("enter").define("total").is_at("price.py:1:5");
    Rig::shop("cart.py:7:15").keys("enter j").define("total").is_at("cart.py:8:15").shows("Definition 1");
}

#[test]
fn the_newest_query_wins_and_esc_cancels() {
    let mut rig = Rig::shop("cart.py:7:15");
    assert_eq!(cancelled(rig.keys("enter j W enter")), [true, false]);
    rig.keys("esc").shows("Cancelled.").define("round_up").is_at("cart.py:8:16").shows("Cancelled.");
    assert!(["esc"; 4].iter().all(|key| rig.keys(key).ending.is_none()));
}

#[test]
fn definition_on_a_declaration_shows_its_references() {
    let mut rig = Rig::shop("price.py:1:7");
    let references = rig.occurrences("total");
    rig.keys("enter").define("total").list(FindReferences, Origin::Routed, references).shows("References 5");
    assert!(rig.app.reading().results_have_focus());
}

#[test]
fn real_source_comes_before_stubs() {
    let mut rig = Rig::new(&[("a.pyi", "def f(): ..."), ("b.py", "def f(): pass"), ("c.py", "f()")], "c.py:1:1");
    assert_eq!(rig.keys("enter").define("f").previewed().unwrap(), "b.py:1:5");
    rig.is_at("c.py:1:1").keys("enter").is_at("b.py:1:5");
}

#[test]
fn neovims_sequences_work_without_a_time_out() {
    let mut rig = Rig::shop("cart.py:7:15");
    rig.keys("gr").refer("total").keys("j r i");
    let asked: Vec<_> =
        rig.asked().into_iter().map(|Asked { call, .. }| (call.operation, call.cursor().to_string())).collect();
    assert_eq!(asked, [GoToDefinition, FindReferences, GoToImplementation].map(|operation| (operation, "7:15".into())));
    assert!(rig.keys("] q").ending.is_none());
    assert_eq!(rig.keys("q").ending, Some(Ending::Quit));
}

#[test]
fn a_stand_in_is_shown_but_never_jumped_to_while_the_answer_is_to_come() {
    let mut rig = Rig::shop("cart.py:7:15");
    let guess = rig.definitions("round_up");
    rig.keys("enter").list(GoToDefinition, Origin::ByName, guess);
    rig.is_at("cart.py:7:15").shows("Waiting for python").shows("by name").shows("def round_up");
    rig.define("total").is_at("price.py:1:5").hides("by name");
}

#[test]
fn a_failure_stays_above_its_stand_ins() {
    let mut rig = Rig::shop("cart.py:7:15");
    let guess = rig.definitions("total");
    rig.keys("enter").fail(GoToDefinition, Code::StartFailed, "exited 1").list(GoToDefinition, Origin::ByName, guess);
    rig.is_at("price.py:1:5").shows("Failed: exited 1").shows("by name");
}

#[test]
fn the_servers_answer_keeps_the_readers_place_among_stand_ins() {
    for (moves, place) in [("j j", "cart.py:11:16"), ("G", "tests/test_price.py:2:12")] {
        let mut rig = Rig::shop("cart.py:7:15");
        let all = rig.occurrences("total");
        rig.keys("r").list(FindReferences, Origin::ByName, all.clone()).keys(moves);
        rig.define("total").partly_confirm(all[..4].to_vec(), all[4..].to_vec());
        assert_eq!(rig.shows("References 4+1?").previewed().unwrap(), place);
    }
}

#[test]
fn an_answer_is_shown_while_it_is_checked_and_unconfirmed_matches_stay_unfolded() {
    let mut rig = Rig::shop("cart.py:7:15");
    let all = rig.occurrences("total");
    rig.keys("r").define("total").check(all[..2].to_vec(), 3);
    rig.shows("References 2…").shows("Checking 3 other matches").keys("j");
    let place = rig.previewed();
    rig.partly_confirm(all[..2].to_vec(), all[4..].to_vec()).keys("z").hides("Checking");
    rig.shows("1 unconfirmed: the server has no answer there.").shows("tests/test_price.py (1) unconfirmed");
    assert_eq!(rig.previewed(), place);
    let copied = &rig.keys("y").monitor.copied[0];
    assert!(copied.contains("tests/test_price.py:2:12: [unconfirmed] "), "{copied}");
}

#[test]
fn hover_is_a_pane_that_stays_and_takes_the_focus_on_a_second_key() {
    let mut rig = Rig::shop("cart.py:7:15");
    rig.keys("K").hover(&"**line**\n\n".repeat(30)).keys("j").is_at("cart.py:8:15").shows(" line\n").keys("k K");
    rig.resize(100, 24).keys("G").shows("52–59 of 59");
}

#[test]
fn all_four_are_asked_with_one_key_and_in_the_wide_layout() {
    for (keys, width) in [("a", 80), ("K", 160)] {
        let mut rig = Rig::shop("cart.py:7:15");
        let mut asked: Vec<_> =
            rig.resize(width, 40).keys(keys).asked().iter().map(|asked| asked.call.operation).collect();
        asked.sort();
        assert_eq!(asked, Operation::ALL);
    }
}

#[test]
fn the_agents_text_is_the_tools_own() {
    let mut rig = Rig::shop("cart.py:7:15");
    let mut setup = python();
    setup.limits.max_locations = 2;
    rig.tell(News::SetUp(setup));
    rig.keys("r").refer("total").keys("T A");
    rig.shows(" cart.py:1:19\n cart.py:7:15\n … 3 more locations omitted (limit 2).");
}

#[test]
fn trust_is_asked_on_screen_and_refused_questions_are_repeated_after_it() {
    let mut rig = Rig::shop("cart.py:7:15");
    rig.tell(News::SetUp(Setup { trust_question: Some("Trust this workspace?".into()), ..python() }));
    rig.shows("Trust this workspace?").keys("esc").hides("Trust this");
    rig.keys("i").fail(GoToImplementation, Code::Untrusted, "no").hides("Trust this").shows("Not trusted");
    rig.keys("Y").shows("Trust this workspace?");
    assert!(rig.world.mended.lock().is_empty());
    assert_eq!(*rig.keys("Y").world.mended.lock(), [Mending::Trust]);
    rig.tell(News::SetUp(python())).hides("Trust this").shows("Waiting for python");
}

#[test]
fn a_question_on_its_way_is_repeated_when_the_routes_change() {
    let mut rig = Rig::shop("cart.py:7:15");
    assert_eq!(cancelled(rig.keys("enter").tell(News::SetUp(Setup::default()))), [true, false]);
    rig.define("total").is_at("price.py:1:5");
}

#[test]
fn a_server_is_checked_where_the_reader_is() {
    Rig::shop("cart.py:7:15").keys("S c").shows("checked python at Some(\"7:15\")");
    Rig::shop("cart.py:6:13").keys("S c").shows("checked python at None");
}
