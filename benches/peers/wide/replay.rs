//! Replaying DSH logs.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use serde_json::json;

use super::{Line, functions, scale, time};
use crate::lab::Lab;
use crate::process::time_command;
use crate::report::{Figure, Unit, ms, rounds, timed};
use crate::terminal::Terminal;
use crate::{Result, Row};

pub const ROWS: &[Row] = &[Row("replay-screen", screen), Row("replay-print", print)];

const STEPS_IN_A_MEGABYTE: usize = 10;

/// As real logs are: nearly all streamed chunks, in a zstd frame for every few dozen lines.
fn log(lab: &Lab, megabytes: usize) -> Result<(PathBuf, PathBuf)> {
    let root = lab.root("replayed")?;
    let path = lab.path(format!("session-{megabytes}.jsonl.zstd"));
    if path.exists() {
        return Ok((root, path));
    }
    lab.write(root.join("a.py"), functions(10_000))?;
    let mut file = BufWriter::new(File::create(&path)?);
    let mut compressor = zstd::bulk::Compressor::new(3)?;
    let mut frame = |lines: &str| -> Result<()> { Ok(file.write_all(&compressor.compress(lines.as_bytes())?)?) };
    frame(&format!("{}\n", json!({"type": "session", "version": 4, "cwd": root})))?;
    for step in 0..megabytes * STEPS_IN_A_MEGABYTE {
        let mut written = 0;
        while written < 1_000_000 / STEPS_IN_A_MEGABYTE {
            let chunk = |at: usize| {
                let (seq, word) =
                    (step * 100_000 + written + at, (step + written + at).wrapping_mul(2_654_435_761) % 99_991);
                let data = format!(
                    r#"{{"turn":1,"step":{step},"chunk":{{"type":"text-delta","index":0,"text":" w{word}"}}}}"#
                );
                format!("{{\"type\":\"assistant/chunk\",\"seq\":{seq},\"time\":179000{seq},\"data\":{data}}}\n")
            };
            let chunks: String = (0..40).map(chunk).collect();
            frame(&chunks)?;
            written += chunks.len();
        }
        let line = step % 2000 * 5 + 1;
        let arguments = json!({"operation": "findReferences", "file_path": "a.py", "line": line, "character": 5});
        let call =
            json!({"type": "tool/call", "data": {"callId": "c", "name": "lsp", "arguments": arguments.to_string()}});
        let hits: Vec<_> = (0..20).map(|hit| format!("a.py:{}:5", line + hit)).collect();
        let message = json!({"source": {"callId": "c"}, "content": [{"type": "text", "text": hits.join("\n")}]});
        frame(&format!("{call}\n{}\n", json!({"type": "tool/result", "data": {"message": message}})))?;
    }
    file.flush()?;
    Ok((root, path))
}

fn replay(lab: &Lab, root: &Path, log: &Path) -> Result<std::process::Command> {
    let mut command = lab.symwalk(root, &[])?;
    command.arg("replay").arg(log);
    Ok(command)
}

fn screen(lab: &Lab) -> Result<Vec<Figure>> {
    let lines = [
        time("`replay`: start to the first step"),
        Line("`replay`: memory with the log read", Unit::Megabytes),
        time("`replay`: one step on"),
    ];
    scale(20, "MB of log, 200 steps", lines, |megabytes| {
        let (root, log) = log(lab, megabytes)?;
        let medians = rounds(3, &mut [()], |()| {
            let mut terminal = Terminal::start(&replay(lab, &root, &log)?)?;
            let first = terminal.wait_for("def function_0_of")? - terminal.started;
            terminal.press(",")?;
            terminal.settle()?;
            let step = timed(5, || terminal.time_change(".", vt100::Screen::contents))?;
            Ok([ms(first), terminal.tree().megabytes(), step])
        })?;
        Ok(medians[0])
    })
}

fn print(lab: &Lab) -> Result<Vec<Figure>> {
    scale(20, "MB of log, 200 steps", [time("`replay --print`")], |megabytes| {
        let (root, log) = log(lab, megabytes)?;
        Ok([timed(3, || {
            let mut command = replay(lab, &root, &log)?;
            command.arg("--print");
            time_command(command, "", &format!("\n{}. ", megabytes * STEPS_IN_A_MEGABYTE))
        })?])
    })
}
