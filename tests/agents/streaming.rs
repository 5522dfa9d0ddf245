//! Logs that are compressed, damaged, huge or still being written.

use std::fs;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use symwalk::log::{ReadProgress, Reader};

use crate::logs::*;

fn exchange(number: usize) -> String {
    lines(&[references("c", &format!("é.rs:{number}:1")), result("c", "a.rs:1:1")])
}

fn asked(reader: &mut Reader) -> Vec<u32> {
    reader.read_to_end().unwrap().steps.iter().map(|step| step.call().unwrap().line.get()).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]
    #[test]
    fn following_gives_the_same_steps_wherever_the_writes_are_cut(compressed: bool, cut in 1..200usize) {
        let parts = [lines(&[header(4)]), exchange(1), exchange(2), exchange(3)];
        let bytes: Vec<u8> =
            parts.iter().flat_map(|part| if compressed { frame(part) } else { part.clone().into_bytes() }).collect();
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut reader = Reader::open(file.path()).unwrap();
        for piece in bytes.chunks(cut) {
            append(file.path(), piece);
            // A follower looks many times while the writer pauses.
            for _ in 0..20 {
                prop_assert_eq!(reader.read_to_end().unwrap().skipped_lines, 0);
            }
        }
        prop_assert_eq!(&reader.log().steps, &read_bytes(parts.concat()).unwrap().steps);
        prop_assert_eq!((reader.log().steps.len(), reader.log().unfinished), (3, false));
    }

    #[test]
    fn no_damage_makes_the_reader_panic_or_loop(compressed: bool, at in 0..400usize, byte: u8) {
        let text = lines(&[header(4)]) + &exchange(1);
        let mut bytes = if compressed { [frame(&text), frame(&exchange(2))].concat() } else { text.into_bytes() };
        let at = at % bytes.len();
        bytes[at] = byte;
        prop_assert!(read_bytes(bytes).map_or(0, |log| log.steps.len()) <= 2);
    }
}

#[test]
fn a_rollback_is_followed_even_if_the_file_has_grown_again() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let write = |numbers: &[usize]| {
        let frames = numbers.iter().map(|&number| frame(&exchange(number)));
        fs::write(&file, [frame(&lines(&[header(4)]))].into_iter().chain(frames).collect::<Vec<_>>().concat()).unwrap();
    };
    write(&[1, 2, 3]);
    let mut reader = Reader::open(file.path()).unwrap();
    assert_eq!(asked(&mut reader), [1, 2, 3]);
    let revision = reader.log().revision;
    assert_eq!(reader.read_to_end().unwrap().revision, revision);

    write(&[1]);
    assert_eq!(asked(&mut reader), [1]);
    assert!(reader.log().revision > revision);
    write(&[7, 8, 9]);
    assert_eq!(asked(&mut reader), [7, 8, 9]);
}

#[test]
fn a_follower_may_start_before_its_agent() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("walk.jsonl");
    let mut reader = Reader::open_or_await(&path).unwrap();
    assert!(asked(&mut reader).is_empty());
    append(&path, lines(&[header(4)]) + &exchange(1));
    assert_eq!(asked(&mut reader), [1]);
    assert!(Reader::open_or_await(&folder.path().join("mistyped/walk.jsonl")).is_err());
}

#[test]
fn a_newer_generation_takes_over() {
    let session = tempfile::tempdir().unwrap();
    let (old, new) = (session.path().join("session.jsonl.zstd"), session.path().join("session.v4.jsonl.zstd"));
    append(&old, frame(&(lines(&[header(0)]) + &exchange(1))));
    let mut reader = Reader::open(&old).unwrap();
    assert_eq!(asked(&mut reader), [1]);
    append(&new, frame(&(lines(&[header(4)]) + &exchange(1) + &exchange(2))));
    assert_eq!(asked(&mut reader), [1, 2]);
    assert_eq!(reader.path(), Some(new.as_path()));
    assert_eq!(Reader::open(session.path()).unwrap().path(), Some(new.as_path()));
}

#[test]
fn the_first_step_comes_before_the_rest_is_read() {
    let chunk = lines(&[json!({"type": "assistant/chunk", "data": {"text": "x".repeat(1000)}})]);
    let text = lines(&[header(4)]) + &exchange(1) + &chunk.repeat(4000) + &exchange(2);
    for bytes in [frame(&text), text.into_bytes()] {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, bytes).unwrap();
        let mut reader = Reader::open(file.path()).unwrap();
        assert_eq!((reader.read_more().unwrap(), reader.log().steps.len()), (ReadProgress::More, 1));
        assert_eq!(asked(&mut reader), [1, 2]);
    }
}

#[test]
fn bad_lines_are_skipped_and_counted() {
    let too_long = format!("{{\"type\":\"x\",\"data\":\"{}\"}}\n", "x".repeat(17_000_000));
    let bad = "not json\n[1]\n{\"type\":\"tool/call\",\"data\":7}\n{\"type\":\"assistant/chunk\",\"da\n";
    let text = lines(&[header(4), json!({"type": "not/known"})]) + bad + &too_long + "\n" + &exchange(1) + "{\"ty";
    let log = read_bytes(text.replace('\n', "\r\n")).unwrap();
    assert_eq!((log.steps.len(), log.skipped_lines, log.unfinished), (1, 5, true));
    assert!(log.first_skipped.unwrap().starts_with("line 3: "));
}

#[test]
fn a_damaged_frame_loses_only_its_own_lines() {
    let mut damaged = frame(&exchange(2));
    damaged[4..].fill(0xff);
    let frames = [frame(&(lines(&[header(4)]) + &exchange(1))), damaged, frame(&exchange(3))];
    let log = read_bytes(frames.concat()).unwrap();
    assert_eq!(outline(&log), ["references é.rs:1:1 -> 1 location", "references é.rs:3:1 -> 1 location"]);
    assert_eq!(log.skipped_lines, 1);
}

#[test]
fn a_log_as_editors_save_it_is_the_same_log() {
    let text = lines(&[header(4)]) + &exchange(1);
    let clean = read_bytes(&text).unwrap();
    for variant in [format!("\u{feff}{text}"), text.replace('\n', "\r\n"), text.replace('\n', "\r"), text.trim().into()]
    {
        let log = read_bytes(variant).unwrap();
        assert_eq!((&log.steps, log.skipped_lines, log.unfinished), (&clean.steps, 0, false));
    }
}

#[test]
fn half_a_surrogate_pair_costs_one_character() {
    let text = lines(&[header(4), references("1", "a.rs:1:1"), result("1", "HERE")]);
    let log = read_bytes(text.replace("HERE", r"\ud83d\ude00 \\ud83d \ud83d")).unwrap();
    assert_eq!(log.steps[0].received.as_ref().unwrap().text, "😀 \\ud83d \u{fffd}");
}

#[test]
fn what_cannot_be_played_says_why() {
    let utf16: Vec<u8> = "\u{feff}{}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, why) in [
        (lines(&[header(5)]).into_bytes(), "is a DSH log of version 5, and this symwalk reads up to version 4"),
        (br#"{"type":"symwalk/call","version":2}"#.to_vec(), "is a recording of version 2"),
        (b"fn main() {}\n".to_vec(), "is neither a symwalk recording nor a DSH log"),
        (b"fn main() {}".to_vec(), "is neither a symwalk recording nor a DSH log"),
        (lines(&[json!({"type": "user"})]).into_bytes(), "is neither a symwalk recording nor a DSH log"),
        (utf16, "is saved as UTF-16"),
        (lines(&[header(4), tool_call("1", "grep", json!({"pattern": "x"}))]).into_bytes(), "holds no `lsp` calls"),
        (Vec::new(), "holds no `lsp` calls"),
    ] {
        let error = read_bytes(bytes).and_then(|log| log.require_calls()).unwrap_err().to_string();
        assert!(error.starts_with(why), "{error}");
    }
}
