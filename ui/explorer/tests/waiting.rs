//! No key waits for a file or a layout, and keys that are typed ahead act where a jump lands.

use std::sync::mpsc;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use symwalk::os::signals::Signal;

use super::rig::{Rig, presses};
use super::world::Fake;
use crate::explorer::input::Input;
use crate::explorer::panes::Prose;
use crate::explorer::runtime::{self, Ending};
use crate::explorer::store::Colours;
use crate::explorer::work::Jobs;

#[test]
fn keys_typed_ahead_of_a_jump_act_where_it_lands() {
    let path = [Input::Paste("price.py:5:1".into())];
    Rig::shop("cart.py").send(presses(":").chain(path).chain(presses("enter W"))).is_at("price.py:5:5");
    Rig::shop("cart.py").send(presses("C-p p r i c e . enter j")).is_at("price.py:2:1");
}

#[test]
fn a_disk_that_never_answers_holds_up_neither_keys_nor_the_end() {
    for (last, ending) in [
        (presses("C-c").next().unwrap(), Ending::Quit),
        (Input::Signal(Signal::HANG_UP), Ending::Signal(Signal::HANG_UP)),
    ] {
        let mut rig = Rig::shop("cart.py");
        let (world, (locked, is_locked), (release, is_released)) =
            (rig.world.clone(), mpsc::channel(), mpsc::channel::<()>());
        std::thread::spawn(move || (world.files.write(), locked.send(()), is_released.recv()).2);
        is_locked.recv().unwrap();
        let inputs = presses(":").chain([Input::Paste("price.py".into())]).chain(presses("enter j j")).chain([last]);
        let run = runtime::run(&mut rig.app, stream::iter(inputs).chain(stream::pending()), &mut rig.monitor);
        // A paused clock does not run by itself while a job blocks.
        let clock = async {
            loop {
                tokio::time::advance(Duration::from_millis(20)).await;
            }
        };
        let ended = rig.runtime.block_on(async {
            tokio::select! {
                ended = run => ended.unwrap(),
                never = clock => never,
            }
        });
        assert_eq!((ended, rig.place()), (ending, "cart.py:3:1".into()));
        drop(release);
    }
}

#[test]
fn a_hover_that_nests_without_end_or_is_huge_is_shown_plainly() {
    Rig::shop("cart.py:7:15").keys("K").hover(&("* ".repeat(20_000) + "x")).shows("* * * * *");
    Rig::shop("cart.py:7:15").keys("K").hover(&"word ".repeat(1_000_000)).keys("K G").shows("more bytes are not shown");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 40, ..ProptestConfig::default() })]
    #[test]
    fn markdown_of_any_shape_is_laid_out_in_proportion_to_its_length(
        pieces in prop::collection::vec((prop::sample::select(&MARKS[..]), 1usize..400), 1..6),
        width in 1u16..100,
    ) {
        let source: String = pieces.iter().map(|(mark, times)| mark.repeat(*times) + "x").collect();
        let (mut prose, mut colours) = (Prose::markdown(&source, "a.py"), Colours::new(&Jobs::new(Fake::new(&[]))));
        prose.wrap(width, &mut colours);
        let bytes: usize = prose.lines().iter().flatten().map(|span| span.text.len() + 1).sum();
        prop_assert!(bytes <= 400 * source.len(), "{bytes} bytes from {}", source.len());
    }
}

const MARKS: [&str; 16] =
    ["* ", "> ", "1. ", "- [", "](", "**", "_", "`", "```\n", "\n", "  ", "|a", "|-\n", "<b>", "---\n", "漢\t"];
