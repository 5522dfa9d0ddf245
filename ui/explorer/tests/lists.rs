//! Working through a list of hits.

use crossterm::event::{MouseButton, MouseEventKind};
use symwalk::seam::Operation::FindReferences;
use symwalk::seam::{Location, Position, Range, Uri};

use super::rig::{Origin, Rig};
use crate::explorer::paint::Role;

fn references() -> Rig {
    let mut rig = Rig::shop("cart.py:7:15");
    rig.keys("r").refer("total");
    rig
}

#[test]
fn moving_previews_and_only_enter_makes_history() {
    let mut rig = references();
    assert_eq!(rig.previewed().unwrap(), "price.py:1:5");
    assert_eq!(rig.keys("j").previewed().unwrap(), "cart.py:1:19");
    rig.shows("seen 2/5").keys("esc").is_at("cart.py:7:15").keys("backspace").shows("the start of the trail");
    rig.keys("tab enter").is_at("cart.py:1:19").keys("backspace").is_at("cart.py:7:15");
}

#[test]
fn stepping_from_the_source_wraps_and_is_one_hop_however_far() {
    let mut rig = references();
    rig.keys("esc ] ] ]").is_at("cart.py:11:16").keys("}").is_at("tests/test_price.py:2:12");
    rig.keys("]").is_at("price.py:1:5").keys("[ {").is_at("cart.py:1:19").keys("backspace").is_at("cart.py:7:15");
}

#[test]
fn a_list_outlasts_a_detour_from_it() {
    let mut rig = references();
    rig.keys("enter j ^ W enter").define("round_up").is_at("price.py:5:5");
    rig.keys("backspace").shows("References 5").keys("K").hover("text").keys("]").is_at("cart.py:1:19");
}

#[test]
fn copy_and_export_honour_the_filters() {
    let mut rig = references();
    rig.keys("T").shows("1 hidden").keys("/").type_in("cart !import").keys("enter y E enter").shows("References 2/5");
    let expected = "cart.py:7:15: due = total(self.items)\ncart.py:11:16: return total(self.items)\n";
    assert_eq!(rig.monitor.copied, [expected]);
    assert_eq!(*rig.world.exported.lock(), [("total-references.txt".into(), expected.into())]);
    assert_eq!(
        rig.keys("E enter").shows("exists.").keys("n").shows("Nothing was written").world.exported.lock().len(),
        1
    );
    assert_eq!(rig.keys("E enter y").shows("Wrote 2 hits").world.exported.lock().len(), 2);
    rig.keys("/").type_in("nothing").shows("Every hit is hidden").keys("esc").shows("References 4/5");
}

#[test]
fn files_fold_and_stepping_unfolds_them() {
    let mut rig = references();
    rig.keys("z Z").shows("▹ cart.py (3)").hides("due = total").keys("j l").shows("due = total");
    rig.keys("space").hides("due = total").keys("]").shows("due = total");
}

#[test]
fn ranges_are_clamped_and_other_uris_are_listed_but_not_opened() {
    let mut rig = Rig::new(&[("a.py", "😀😀😀x = 1\n")], "a.py:1:7");
    let at = |uri: &str, line, start, end| Location {
        uri: Uri::new(uri),
        range: Range { start: Position::new(line, start), end: Position::new(line, end) },
    };
    let file = "file:///work/tests/shop/a.py";
    let odd = vec![
        at(file, 0, 6, 7),
        at(file, 0, 90, 99),
        at(file, u32::MAX, 0, 1),
        at(file, 0, 1, 1),
        at("jdt://x", 0, 0, 1),
    ];
    assert_eq!(rig.keys("r").last_asked(FindReferences).cursor().to_string(), "1:7");
    rig.list(FindReferences, Origin::Routed, odd).shows("jdt://x (1)").shows("stale");
    assert_eq!(rig.painted(Role::Hit), ["x", "x"]);
    rig.keys("j j j").shows("past the end").keys("j enter").shows("jdt://x is not a file").is_at("a.py:1:7");
}

#[test]
fn a_hit_in_a_long_line_is_centred() {
    let line = format!("{0}needle + {0}1", "x + ".repeat(500));
    let mut rig = Rig::new(&[("a.py", &line)], "a.py:1:2001");
    assert_eq!(rig.keys("r").refer("needle").painted(Role::Hit), ["needle", "needle"]);
}

#[test]
fn a_changed_file_reloads_in_place_and_outdates_its_list() {
    let mut rig = references();
    let longer = format!("# new\n# lines\n{}", super::rig::SHOP[0].1);
    rig.keys("esc")
        .change("cart.py", Some(&longer))
        .is_at("cart.py:9:15")
        .shows("# lines")
        .shows("Stale")
        .shows("stale");
    assert_eq!(rig.keys("R").last_asked(FindReferences).cursor().to_string(), "9:15");
    rig.refer("total").hides("tale");
    rig.change("price.py", None).keys("tab gg").shows("price.py does not exist").shows("R asks again");
    references().change("new.py", Some("total()")).shows("Stale");
    references().change("notes.txt", Some("total()")).hides("Stale");
}

#[test]
fn the_mouse_chooses_opens_switches_and_resizes() {
    let mut rig = references();
    let row_of = |rig: &Rig, text| rig.screen().lines().position(|line| line.contains(text)).unwrap() as u16;
    let (row, tabs) = (row_of(&rig, "return total"), row_of(&rig, "References"));
    assert_eq!(rig.click(20, row).previewed().unwrap(), "cart.py:11:16");
    rig.click(20, row).is_at("cart.py:11:16");
    rig.mouse(MouseEventKind::Down(MouseButton::Left), 70, tabs).mouse(MouseEventKind::Drag(MouseButton::Left), 70, 6);
    assert_eq!(row_of(&rig, "References"), 6);
    rig.click(12, 6).shows("1 def total").hides("return total");
}
