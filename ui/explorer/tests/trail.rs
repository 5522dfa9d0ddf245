//! The trail, and the pickers that add to it.

use super::rig::Rig;

#[test]
fn back_is_one_key_a_hop_and_a_new_branch_keeps_the_old() {
    let mut rig = Rig::shop("cart.py:7:15");
    rig.keys("enter").define("total").keys("W W enter").define("round_up").shows("checkout › total › round_up");
    rig.keys("r")
        .refer("round_up")
        .keys("esc backspace")
        .is_at("price.py:2:12")
        .keys("backspace")
        .is_at("cart.py:7:15");
    rig.keys("L L")
        .is_at("price.py:5:5")
        .keys("C-o C-t j W enter")
        .define("round_up")
        .shows("checkout (2 branches) › round_up");
    rig.keys("t").shows("├ total").shows("│ round_up").shows("└ round_up");
    rig.keys("up enter").shows("checkout (2 branches) › total › round_up").shows("References 4");
}

#[test]
fn the_file_picker_previews_and_takes_a_position() {
    let mut rig = Rig::shop("cart.py");
    assert_eq!(rig.keys("C-p").type_in("pri:5:5").previewed().unwrap(), "price.py:5:5");
    rig.keys("esc").is_at("cart.py:1:1").keys("C-p").type_in("pri:5:5").keys("enter").is_at("price.py:5:5");
    rig.keys(":").type_in("cart.py:4:7").keys("enter").is_at("cart.py:4:7").keys("backspace").is_at("price.py:5:5");
}

#[test]
fn the_outline_starts_at_the_cursor() {
    let mut rig = Rig::shop("cart.py:7:15");
    assert_eq!(rig.keys("o").previewed().unwrap(), "cart.py:5:9");
    rig.type_in("prev").keys("enter").is_at("cart.py:10:9").shows("Cart.preview");
    Rig::new(&[("a.txt", "x")], "a.txt").keys("o").shows("no outline for this kind of file");
}

#[test]
fn a_file_outside_the_root_has_a_badge_and_can_be_asked_from() {
    let mut rig = Rig::new(&[("a.py", "f()"), ("/lib/b.py", "def f(): g()")], "a.py");
    rig.keys("enter").define("f").shows("outside root").keys("W enter");
    assert_eq!(rig.asked().last().unwrap().call.file_path.to_str(), Some("/lib/b.py"));
    rig.define("g").keys("A").shows("Error: LSP_SOURCE_REFUSED");
}

#[test]
fn a_stop_keeps_its_text_when_its_file_changes_while_the_reader_is_away() {
    let a = "x = 0\n\nb()\ny = 1\n";
    let mut rig = Rig::new(&[("a.py", a), ("b.py", "def b():\n    c()\n"), ("c.py", "def c(): pass\n")], "a.py:3:1");
    rig.keys("enter").define("b").keys("W enter").define("c").is_at("c.py:1:5");
    rig.change("a.py", Some(&("# new\n".repeat(30) + a))).keys("backspace backspace").is_at("a.py:33:1");
}
