//! Trees of calls, names, kinds of use and types on screen, with no server.

use crate::screen::Screen;
use crate::support::Workspace;

pub const TILL: &str = "\
class Coin:
    pass

class Till:
    def __init__(self):
        self.cash = 0

    def add(self, coin: Coin) -> Coin:
        self.cash += 1
        return coin

    def total(self):
        return self.cash

def pay(till: Till):
    till.add(Coin())

def checkout(till: Till):
    pay(till)
    checkout(till)

def main():
    checkout(Till())

def total():
    pass
";

fn shop() -> Workspace {
    Workspace::new(&[("till.py", TILL), ("test_till.py", "from till import pay\n\ndef test_pay():\n    pay(None)\n")])
}

#[test]
fn a_tree_of_callers_grows_marks_recursion_and_hides_tests() {
    let workspace = shop();
    let mut screen = Screen::run(&workspace, "symwalk Till.add");
    screen.shows("till.py 8:9").press("c").shows("Callers 1").shows("pay till.py:16");
    screen.press("l").shows("checkout till.py:19").shows("test_pay test_till.py:4");
    screen.press("TZ").shows("1 hidden").shows("main till.py:23").shows("recursive");
    screen.press("j\r").shows("till.py 19:5").press("q").ends_with(0);
}

#[test]
fn callees_and_paths_are_trees_too() {
    let workspace = shop();
    let mut screen = Screen::run(&workspace, "symwalk pay");
    screen.shows("till.py 15:5").press("C").shows("Callees 2").shows("Till.add till.py:16");
    screen.press("gcmain\r").shows("Paths 2").shows("main till.py:23");
}

#[test]
fn a_name_with_several_meanings_opens_a_picker_and_an_unknown_one_the_nearest() {
    let workspace = shop();
    let mut screen = Screen::run(&workspace, "symwalk total");
    screen.shows("Which one?").shows("Till.total  till.py:12").press("25\r").shows("till.py 25:5");
    screen
        .press(":chekout\r")
        .shows("Nothing is named chekout")
        .shows("checkout  till.py:18")
        .press("\r")
        .shows("till.py 18:5");
}

#[test]
fn who_writes_a_field_is_two_keys() {
    let workspace = shop();
    let mut screen = Screen::run(&workspace, "symwalk till.py:13:21");
    screen.shows("till.py 13:21").press("ru").shows("writes only").shows("References 2/3").shows("in add · write");
    screen.press("u").shows("reads only").shows("in total · read");
}

#[test]
fn a_value_leads_to_its_type_and_a_hover_to_its_names() {
    let workspace = shop();
    let mut screen = Screen::run(&workspace, "symwalk till.py:16:5");
    screen.shows("till.py 16:5").press("gy").shows("till.py 4:7");
    screen.press(":16:10\r").shows("till.py 16:10").press("gK").shows("Names").shows("class Coin:");
}

#[test]
fn a_hover_with_more_names_than_are_followed_says_so() {
    let parameters = Vec::from_iter((0..30).map(|number| format!("p{number}"))).join(", ");
    let workspace = Workspace::new(&[("a.py", &format!("def wide({parameters}):\n    pass\n"))]);
    Screen::run(&workspace, "symwalk wide")
        .shows("a.py 1:5")
        .press("gK")
        .shows("more names than are followed: 8 left out");
}
