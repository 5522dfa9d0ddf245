//! The source pane and its cursor.

use crossterm::event::{MouseButton, MouseEventKind};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::rig::Rig;
use crate::explorer::keymap;
use crate::explorer::paint::Role;

const AWKWARD: &str = "αβγ = '漢字👩‍👩‍👧e\u{301}\u{302}' # \x1b[2J\u{9b}\u{202e}\n\tif\u{c}\u{b}\u{2029}(total): 漢漢漢漢漢漢漢漢漢漢\r\rdef total(): 🇩🇪\r\n";

#[test]
fn the_cursor_moves_by_grapheme_and_reads_in_utf16() {
    let mut rig = Rig::new(&[("a.py", "😀e\u{301}👩‍💻x\nabcdefgh")], "a.py");
    rig.keys("l").is_at("a.py:1:3").keys("l").is_at("a.py:1:5").keys("l l").is_at("a.py:1:10").shows("a.py 1:10");
    rig.keys("j").is_at("a.py:2:6").keys("h k").is_at("a.py:1:5").keys("h h h").is_at("a.py:1:1");
}

#[test]
fn motions_reach_words_names_and_brackets() {
    for (from, keys, to) in [
        ("7:9", "w w", "7:15"),
        ("7:15", "e", "7:19"),
        ("7:9", "b", "6:27"),
        ("5:9", "W W", "7:9"),
        ("7:9", "B B", "5:9"),
        ("7:9", "%", "7:31"),
        ("7:31", "%", "7:20"),
        ("7:15", "$ ^", "7:9"),
        ("7:15", "G", "11:15"),
        ("7:15", "* N N", "1:19"),
        ("7:9", "f j", "7:15"),
        ("7:9", ": 8 enter", "8:9"),
        ("7:9", "/ r e t enter n", "11:9"),
        ("7:9", "/ r e t esc", "7:9"),
    ] {
        Rig::shop(&format!("cart.py:{from}")).keys(keys).is_at(&format!("cart.py:{to}"));
    }
}

#[test]
fn wide_glyphs_keep_the_cursor_visible_and_are_clicked_on_either_half() {
    let mut rig = Rig::new(&[("a.py", &format!("{}字", "漢".repeat(29)))], "a.py");
    rig.resize(40, 10).click(8, 2).is_at("a.py:1:2").click(11, 2).is_at("a.py:1:3").keys("end");
    assert_eq!(rig.painted(Role::Cursor), ["字"]);
}

#[test]
fn controls_show_as_placeholders_in_source_and_in_names() {
    let mut rig = Rig::new(&[("a\x1b\n.py", AWKWARD)], "a\x1b\n.py");
    rig.shows("a␛␊.py").shows("# ␛[2J��").shows("2     if␌␋¶(total)").shows("4 def total");
}

#[test]
fn the_enclosing_declaration_is_pinned_and_the_wheel_takes_the_cursor_along() {
    let text = format!("class A:\n    def f(self):\n{}", "        pass\n".repeat(100));
    let mut rig = Rig::new(&[("a.py", &text)], "a.py:60");
    rig.shows("    1 class A:\n    2     def f(self):\n   57");
    (0..4).for_each(|_| _ = rig.mouse(MouseEventKind::ScrollDown, 9, 9));
    rig.is_at("a.py:70:1");
}

#[test]
fn esc_and_a_key_that_arrive_together_are_two_keys() {
    Rig::shop("cart.py").keys("? A-j").is_at("cart.py:2:1").hides("Keys");
}

#[test]
fn a_paste_is_never_taken_for_commands() {
    assert!(Rig::shop("cart.py").type_in("jq").is_at("cart.py:1:1").ending.is_none());
}

#[derive(Debug, Clone)]
enum Step {
    Key(&'static str),
    Resize(u16, u16),
    Click(u16, u16),
    Drag(u16, u16),
    Answer,
    Change(usize),
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    let keys: Vec<_> = keymap::sections().flat_map(|(_, commands)| commands).map(|row| row.1[0]).collect();
    let step = prop_oneof![
        12 => prop::sample::select(keys).prop_map(Step::Key),
        1 => (0u16..14, 0u16..9).prop_map(|(width, height)| Step::Resize(width, height)),
        1 => (140u16..200, 0u16..30).prop_map(|(width, height)| Step::Resize(width, height)),
        1 => (0u16..200, 0u16..30).prop_map(|(x, y)| Step::Click(x, y)),
        1 => (0u16..200, 0u16..30).prop_map(|(x, y)| Step::Drag(x, y)),
        3 => Just(Step::Answer),
        1 => (0..AWKWARD.len()).prop_map(Step::Change),
    ];
    prop::collection::vec(step, 40)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 30, ..ProptestConfig::default() })]
    #[test]
    fn no_input_at_any_size_panics_or_lets_a_control_through(steps in steps()) {
        let mut rig = Rig::new(&[("a.py", AWKWARD), ("b.py", "total\n")], "a.py:2:8");
        rig.keys("a");
        for step in steps {
            match step {
                Step::Key(key) => rig.keys(key),
                Step::Resize(width, height) => rig.resize(width, height),
                Step::Click(x, y) => rig.click(x, y),
                Step::Drag(x, y) => {
                    let screen = rig.screen();
let borders = screen.lines().enumerate().filter_map(|(y, row)| Some((row.chars().position(|c| "┬─".contains(c))?, y)));
let (column, row) = borders.last().filter(|_| x % 2 == 0).unwrap_or((28, 1));
rig.mouse(MouseEventKind::Down(MouseButton::Left), column as u16, row as u16).mouse(MouseEventKind::Drag(MouseButton::Left), x, y)
                }
                Step::Answer => rig.refer("total").hover(AWKWARD),
                Step::Change(end) => rig.change("a.py", Some(&AWKWARD[..AWKWARD.floor_char_boundary(end)])),
            };
            prop_assert!(rig.screen().chars().all(|c| c == '\n' || symwalk::text::placeholder(c).is_none()));
        }
    }
}

#[test]
fn awkward_text_fits_every_width_and_scroll_offset() {
    let mut rig = Rig::new(&[("a.py", AWKWARD)], "a.py");
    for width in 10..40 {
        rig.resize(width, 6).keys("0");
        for _ in 0..20 {
            assert_eq!(rig.keys("l").painted(Role::Cursor).len(), 1, "\n{}", rig.screen());
        }
    }
    assert_eq!(rig.resize(1, 1).screen(), "");
}

#[test]
fn a_long_line_wraps_at_a_key_and_keeps_its_cursor_and_its_clicks() {
    let mut rig = Rig::new(&[("a.py", &format!("{}漢end\nnext\n{}z", "a".repeat(33), "b ".repeat(5000)))], "a.py");
    rig.resize(40, 10).hides("end").keys("gW").shows("↪漢end\n    2 next").click(8, 3).is_at("a.py:1:35");
    assert_eq!(rig.keys("G $").painted(Role::Cursor), ["z"]);
}
