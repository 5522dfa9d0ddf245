//! symwalk alone, at a usual size and at ten times that. Work that grows faster than its job shows as growth above 10.

pub mod commands;
pub mod explorer;
pub mod replay;

use std::path::PathBuf;

use crate::Result;
use crate::lab::{Lab, grouped};
use crate::report::{Figure, Unit};

/// A line of the table.
struct Line(&'static str, Unit);

const fn time(work: &'static str) -> Line {
    Line(work, Unit::Milliseconds)
}

/// Runs `measure` at `usual` and at ten times that many `things`.
fn scale<const N: usize>(
    usual: usize,
    things: &str,
    lines: [Line; N],
    measure: impl Fn(usize) -> Result<[f64; N]>,
) -> Result<Vec<Figure>> {
    let (small, large) = (measure(usual)?, measure(usual * 10)?);
    let figure = |(at, Line(work, unit)): (usize, Line)| {
        let size = format!("{} {things}", grouped(usual));
        Figure::Alone { work: work.into(), size, unit, medians: [small[at], large[at]] }
    };
    Ok(lines.into_iter().enumerate().map(figure).collect())
}

const NEEDLE: &str = "NeedleOfTheBenchmark";

/// `lines` lines of Go's own source, and two files of ours: `start.go` calls [`NEEDLE`] on line 3 and uses the common
/// name `Reader` on line 4, and `far/away.go` defines the needle.
fn haystack(lab: &Lab, lines: usize) -> Result<PathBuf> {
    let name = format!("haystack-{lines}");
    let is_new = !lab.path(&name).exists();
    let root = lab.root(&name)?;
    if is_new {
        let (source, mut copied) = (lab.installed("conda/go/src"), 0);
        let mut walk = ignore::WalkBuilder::new(&source).parents(false).sort_by_file_name(|a, b| b.cmp(a)).build();
        while copied < lines {
            let path = walk.next().ok_or("Go's source is too short")??.into_path();
            if path.is_file() && path.extension().is_some_and(|extension| extension == "go") {
                let text = std::fs::read(&path)?;
                copied += memchr::memchr_iter(b'\n', &text).count();
                lab.write(root.join(path.strip_prefix(&source)?), text)?;
            }
        }
        lab.write(
            root.join("start.go"),
            format!("package main; import \"far\"\nfunc main() {{\nfar.{NEEDLE}()\nio.Reader() // start here\n}}\n"),
        )?;
        lab.write(root.join("far/away.go"), format!("package far\nfunc {NEEDLE}() {{}}\n"))?;
    }
    Ok(root)
}

/// Python of about `lines` lines, in functions of five that are numbered from 0.
fn functions(lines: usize) -> String {
    let function = |n| {
        format!(
            "def function_{n}_of(items):\n    \"\"\"Adds {n}.\"\"\"\n    total = sum(items)\n    return total + {n}\n\n"
        )
    };
    (0..lines / 5).map(function).collect()
}
