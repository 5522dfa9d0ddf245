//! Figures, and the Markdown tables that they make.

use std::fmt;
use std::time::Duration;

use crate::Result;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Program {
    Symwalk,
    Helix,
    Neovim,
    Dsh,
}

#[derive(Clone, Copy)]
pub enum Unit {
    Milliseconds,
    Megabytes,
    Bytes,
}

pub enum Figure {
    Beside {
        work: String,
        unit: Unit,
        medians: Vec<(Program, f64)>,
    },
    /// symwalk against the least that the same work can take.
    Above {
        work: String,
        ours: f64,
        floor: &'static str,
        least: f64,
    },
    /// At the usual size and at ten times that.
    Alone {
        work: String,
        size: String,
        unit: Unit,
        medians: [f64; 2],
    },
}

pub fn ms(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

pub fn median(samples: impl IntoIterator<Item = f64>) -> f64 {
    let mut samples: Vec<f64> = samples.into_iter().collect();
    samples.sort_by(f64::total_cmp);
    samples.get(samples.len() / 2).copied().unwrap_or(f64::NAN)
}

/// The medians of each contender's `N` figures. They take turns, so that noise falls on all alike, and the first round,
/// which fills caches, is thrown away.
pub fn rounds<T, const N: usize>(
    count: usize,
    contenders: &mut [T],
    mut measure: impl FnMut(&mut T) -> Result<[f64; N]>,
) -> Result<Vec<[f64; N]>> {
    let mut samples = vec![Vec::new(); contenders.len()];
    for _ in 0..=count {
        for (contender, samples) in contenders.iter_mut().zip(&mut samples) {
            samples.push(measure(contender)?);
        }
    }
    let medians = |samples: &Vec<[f64; N]>| std::array::from_fn(|at| median(samples[1..].iter().map(|it| it[at])));
    Ok(samples.iter().map(medians).collect())
}

/// The median of `count` timings, in milliseconds.
pub fn timed(count: usize, mut measure: impl FnMut() -> Result<Duration>) -> Result<f64> {
    Ok(rounds(count, &mut [()], |()| Ok([ms(measure()?)]))?[0][0])
}

#[derive(Default)]
pub struct Report {
    beside: Vec<String>,
    above: Vec<String>,
    alone: Vec<String>,
    failed: Vec<String>,
}

impl Report {
    pub fn add(&mut self, name: &str, outcome: Result<Vec<Figure>>) {
        match outcome {
            Ok(figures) => figures.into_iter().for_each(|figure| self.add_figure(figure)),
            Err(error) => self.failed.push(format!("{name} | {}", error.to_string().lines().next().unwrap_or(""))),
        }
    }

    pub fn has_failures(&self) -> bool {
        !self.failed.is_empty()
    }

    fn add_figure(&mut self, figure: Figure) {
        match figure {
            Figure::Beside { work, unit, medians } => {
                let of = |program| medians.iter().find(|(it, _)| *it == program).map(|(_, median)| *median);
                let all = [Program::Symwalk, Program::Helix, Program::Neovim, Program::Dsh].map(of);
                let cells = all.map(|median| median.map(|median| unit.show(median)).unwrap_or_default()).join(" | ");
                let ours = all[0].unwrap_or(f64::NAN);
                let best = all[1..].iter().flatten().copied().fold(f64::NAN, f64::min);
                let ratio = ours / best;

                let digits = if ratio < 0.1 { 3 } else { 2 };
                self.beside.push(format!("{work} | {cells} | {ratio:.digits$} "));
            }
            Figure::Above { work, ours, floor, least } => {
                let (ratio, [ours, least]) = (ours / least, [ours, least].map(|time| Unit::Milliseconds.show(time)));
                self.above.push(format!("{work} | {ours} | {floor} | {least} | {ratio:.2}"));
            }
            Figure::Alone { work, size, unit, medians: [usual, tenfold] } => {
                let growth = if usual > 0.0 { format!("{:.1}×", tenfold / usual) } else { String::new() };
                let (usual, tenfold) = (unit.show(usual), unit.show(tenfold));
                self.alone.push(format!("{work} | {size} | {usual} | {tenfold} | {growth}"));
            }
        }
    }
}

impl Unit {
    fn show(self, value: f64) -> String {
        let digits = [10.0, 1.0].iter().filter(|&&bound| 0.0 < value && value < bound).count();
        match self {
            _ if value.is_infinite() => "never".into(),
            Self::Milliseconds => format!("{value:.digits$} ms"),
            Self::Megabytes => format!("{value:.digits$} MB"),
            Self::Bytes => format!("{value:.0} bytes"),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tables = [
            ("Work | symwalk | Helix | Neovim | DSH | Ratio to the best", "-|-:|-:|-:|-:|-:", &self.beside),
            ("Work | symwalk | Compared with | Its time | Ratio", "-|-:|-|-:|-:", &self.above),
            ("Work | Usual size | Usual | Ten times | Growth", "-|-|-:|-:|-:", &self.alone),
            ("Failed row | Why", "-|-", &self.failed),
        ];
        for (heading, rule, lines) in tables.into_iter().filter(|(_, _, lines)| !lines.is_empty()) {
            writeln!(f, "\n| {heading} |\n|{}|", rule.replace('-', "---"))?;
            lines.iter().try_for_each(|line| writeln!(f, "| {line} |"))?;
        }
        Ok(())
    }
}
