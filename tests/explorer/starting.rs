//! Starting from any text, coming back, and handing a trail over.

use std::fs;

use crate::screen::Screen;
use crate::support::Workspace;

const MAIN: &str =
    "from till import pay\n\ndef main():\n    pay(1)\n    pay(2)\n\nif __name__ == \"__main__\":\n    main()\n";
const TILL: &str = "class Till:\n    def add(self):\n        pass\n\ndef pay(cents):\n    Till().add()\n";
const TRACE: &str = "Traceback (most recent call last):\n  File \"/ci/app/main.py\", line 4, in main\n    pay(1)\n  \
    File \"/ci/app/till.py\", line 6, in pay\n  File \"/usr/lib/python3.9/till.py\", line 1, in other\nValueError: no\n";

fn shop() -> Workspace {
    Workspace::new(&[("app/main.py", MAIN), ("app/till.py", TILL), ("README.md", "# The shop\n")])
}

#[test]
fn a_piped_trace_is_a_list_in_its_own_order_and_its_export_opens_again() {
    let workspace = shop();
    let mut screen = Screen::run(&workspace, &format!("printf %s '{TRACE}' | symwalk"));
    screen.shows("Places 2").shows("app/main.py:4  in main").shows("/usr/lib/python3.9/till.py, which is not here");
    screen.press("E\r").shows("Wrote 2 hits").press("j\r").shows("app/till.py 6:5").press("q").ends_with(0);
    let mut screen = Screen::run(&workspace, "symwalk < symwalk-places.txt");
    screen.shows("Places 2").shows("app/till.py:6  in pay").press("q").ends_with(0);
    Screen::run(&workspace, "echo nothing here | symwalk").shows("the input names no place").ends_with(1);
}

#[test]
fn a_place_is_taken_as_an_argument_in_the_prompt_and_as_a_paste() {
    let workspace = shop();
    let mut screen = Screen::run(&workspace, "symwalk 'https://forge.example/o/r/blob/main/app/till.py#L5'");
    screen.shows("app/till.py 5:1").press(":b/app/main.py\r").shows("app/main.py 1:1");
    screen.press("\x1b[200~app/till.py(2,9): error\x1b[201~").shows("app/till.py 2:9");
    screen.press(&format!("\x1b[200~{TRACE}\x1b[201~")).shows("Places 2");
}

#[test]
fn the_first_screen_shows_where_to_start_and_still_finds_files_and_text() {
    let workspace = shop();
    let mut screen = Screen::run(&workspace, "symwalk");
    screen.shows("read me  README.md").shows("starts   app/main.py:7").shows("folders  app/").shows("2 files");
    screen.press("till\r").shows("app/till.py 1:1").press(r"g/pay\(\d\)").shows("as a regex").shows("app/main.py:5");
}

#[test]
fn a_trail_is_continued_after_its_files_have_changed_and_is_handed_over() {
    let workspace = shop();
    let mut screen = Screen::run(&workspace, "symwalk app/main.py:4:5");
    screen
        .shows("main.py 4:5")
        .press("mIt starts *here*.\r\r")
        .shows("till.py 5:5")
        .press("r")
        .shows("seen 1/4")
        .press("j")
        .shows("seen 2/4");
    screen
        .press("\x1b")
        .shows("till.py 5:5")
        .press(":Till.add\r")
        .shows("till.py 2:9")
        .press("mThen this.\rq")
        .ends_with(0);
    workspace.write("app/main.py", format!("# new\n# lines\n{MAIN}"));
    workspace.write("app/till.py", TILL.replace("    def add(self):\n        pass\n", "    x = 1\n"));

    let mut screen = Screen::run(&workspace, "symwalk --continue");
    screen.shows("Till.add ✎").shows("this stop's text is gone").press("gx").shows("till.py 4:5").shows("seen 2/4");
    screen.press("\x7f").shows("main.py 6:5").shows("It starts *here*.").press("gE\r").shows("Wrote 2 stops");
    screen.press("gE\x7f\x7fjsonl\r").shows("Wrote a tour of 2 stops").press("q").ends_with(0);
    let markdown = fs::read_to_string(workspace.path("trail.md")).unwrap();
    assert!(
        markdown.contains(
            "## 1. main\n\n`app/main.py:6:5`\n\nIt starts \\*here\\*.\n\n```python\ndef main():\n    pay(1)\n"
        ),
        "{markdown}"
    );

    let colleague = shop();
    colleague.write("trail.jsonl", fs::read_to_string(workspace.path("trail.jsonl")).unwrap());
    let mut screen = Screen::run(&colleague, "symwalk replay trail.jsonl");
    screen
        .shows("Note   It starts *here*.")
        .shows("Stop   main at app/main.py:4:5")
        .press(".")
        .shows("Stop   pay at app/till.py:5:5");
    Screen::run(&workspace, "symwalk").shows("continue main … main").press("\r").shows("Continuing a trail of 2 stops");
    Screen::run(&colleague, "symwalk --continue").shows("no trail is saved").ends_with(1);
}
