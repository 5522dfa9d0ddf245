//! Logs that no agent would write: reading ends without a panic, in time and memory that follow their size.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::json;
use symwalk::log::LogError;

use crate::logs::*;

fn samples() -> Vec<String> {
    let read = tool_call("r", "read", json!({"file_path": "a.rs", "offset": 1}));
    let session = lines(&[header(4), references("c", "a.rs:1:1"), result("c", "a.rs:2:1"), read, result("r", "1: x")]);
    let call = json!({
        "type": "symwalk/call", "version": 1, "time": 5, "durationMs": 1, "root": "/w/app", "isError": false,
        "arguments": {"operation": "findReferences", "file_path": "a.rs", "line": 1, "character": 1},
        "text": "a.rs:2:1\n… 1 more location", "sources": [{"path": "a.rs", "lines": {"1": "é x"}}],
    });
    vec![session, lines(&[call.clone(), call])]
}

#[test]
fn the_samples_are_sound() {
    for sample in samples() {
        let log = read_bytes(sample).unwrap();
        assert_eq!((log.steps.len(), log.first_skipped), (2, None));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
    #[test]
    fn any_edit_of_a_log_is_read_or_refused(
        sample in select(samples()),
        numbers in prop::collection::vec((any::<Index>(), select(vec!["0", "-1", "4294967295", "18446744073709551615", "1e999"])), 0..3),
        flips in prop::collection::vec((any::<Index>(), any::<u8>()), 0..3),
        compressed: bool,
    ) {
        let mut text = sample;
        for (which, number) in numbers {
            let digits = Vec::from_iter(text.match_indices(['1', '2', '5']).map(|(at, _)| at));
            let at = *which.get(&digits);
            text.replace_range(at..=at, number);
        }
        let mut bytes = if compressed { text.split_inclusive('\n').flat_map(frame).collect() } else { text.into_bytes() };
        for (at, byte) in flips {
            *at.get_mut(&mut bytes) = byte;
        }
        let (Ok(log), root) = (read_bytes(bytes), tempfile::tempdir().unwrap()) else { return Ok(()) };
        prop_assert!(log.steps.len() <= 3);
        for step in &log.steps {
            drop((step.outcome(), log.symbol(step, root.path())));
        }
    }
}

#[test]
fn endless_damaged_frames_are_refused() {
    let start = frame(&lines(&[header(4)]));
    let bytes = [start.clone(), start[..4].repeat(1_000_000)].concat();
    assert!(matches!(read_bytes(bytes), Err(LogError::DamagedFrames { .. })));
}

#[test]
fn a_long_answer_is_not_weighed_again_after_each_read() {
    let answer = "a:1:1\n".repeat(300_000);
    let read = lines(&[tool_call("r", "read", json!({"file_path": "a"})), result("r", "")]);
    let log = lines(&[header(4), references("c", "a:1:1"), result("c", &answer)]) + &read.repeat(3_000);
    assert_eq!(read_bytes(log).unwrap().steps.len(), 3_001);
}
