//! Whether a server is working, read from `/proc`. It tells a server that is silently loading from one that is idle.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The unit of the times in `/proc`.
const TICK: Duration = Duration::from_millis(10);
/// A server is judged by this many samples, so that a timer firing now and then does not count as work.
const WINDOW: usize = 6;
/// The CPU time within a window that counts as work.
const WORK: Duration = Duration::from_millis(30);

/// One reading of a process and its descendants.
#[derive(Debug, Clone, Copy, Default)]
pub struct ActivitySample {
    pub cpu: Duration,
    /// A thread is running, or waiting for a core or the disk. On a loaded machine that is the only sign of work.
    pub runnable: bool,
}

impl ActivitySample {
    /// `None` where `/proc` does not tell.
    pub fn of(leader: u32) -> Option<Self> {
        let mut sample = Self::default();
        for process in family(leader) {
            sample.cpu += Stat::read(&process).map_or(Duration::ZERO, |stat| stat.cpu);
            sample.runnable |= entries(&process.join("task")).filter_map(|task| Stat::read(&task)).any(|s| s.runnable);
        }
        folder(leader).join("stat").exists().then_some(sample)
    }
}

/// Follows one server through a wait.
pub struct Activity {
    leader: u32,
    recent: VecDeque<ActivitySample>,
    idle: Duration,
}

impl Activity {
    pub fn new(leader: u32) -> Self {
        Self { leader, recent: VecDeque::new(), idle: Duration::ZERO }
    }

    /// Takes a sample, and says for how long no work has been seen. It adds up the planned intervals, so that time in
    /// which we could not look does not count.
    pub fn idle(&mut self, interval: Duration) -> Duration {
        self.idle += interval;
        if let Some(sample) = ActivitySample::of(self.leader) {
            self.recent.push_back(sample);
            if self.recent.len() > WINDOW {
                self.recent.pop_front();
            }
            let (first, previous) = (self.recent[0], self.recent[self.recent.len().saturating_sub(2)]);
            let computing = sample.cpu != previous.cpu && sample.cpu.abs_diff(first.cpu) >= WORK;
            let starved = sample.runnable && self.recent.iter().filter(|sample| sample.runnable).count() > WINDOW / 2;
            if computing || starved {
                self.reset();
            }
        }
        self.idle
    }

    pub fn reset(&mut self) {
        self.idle = Duration::ZERO;
    }
}

/// Whether nothing but our next message can make it act: each thread is blocked, with no timer running. Errs
/// towards no. A socket may lead to work that we cannot see, as behind `docker` or `ssh`.
pub fn only_awaits_input(leader: u32) -> bool {
    let threads = family(leader).into_iter().flat_map(|process| entries(&process.join("task")));
    let mut calls = threads.map(|thread| fs::read_to_string(thread.join("syscall"))).peekable();
    calls.peek().is_some()
        && calls.all(|call| call.is_ok_and(|call| blocks_for_good(&call) == Some(true)))
        && !["socket:", "anon_inode:[timerfd]"].into_iter().any(|kind| holds(leader, kind))
}

/// Reads a thread's current system call: its number, then its arguments in hexadecimal.
#[cfg(target_os = "linux")]
fn blocks_for_good(call: &str) -> Option<bool> {
    use nix::libc;
    let mut words = call.split(' ');
    let number: libc::c_long = words.next()?.parse().ok()?;
    let arguments: Vec<_> = words.flat_map(|word| u64::from_str_radix(word.trim_start_matches("0x"), 16)).collect();
    // A time-out is either a pointer, which may be null, or milliseconds, which may be negative.
    let null = |at: usize| Some(*arguments.get(at)? == 0);
    let negative = |at: usize| Some((*arguments.get(at)? as i32) < 0);
    match number {
        libc::SYS_read | libc::SYS_readv | libc::SYS_wait4 | libc::SYS_waitid => Some(true),
        libc::SYS_futex => null(3),
        libc::SYS_ppoll => null(2),
        libc::SYS_pselect6 => null(4),
        libc::SYS_epoll_pwait => negative(3),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_epoll_wait => negative(3),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_poll => negative(2),
        _ => None,
    }
}

#[cfg(not(target_os = "linux"))]
fn blocks_for_good(_: &str) -> Option<bool> {
    None
}

/// Whether it or a descendant has a descriptor of this kind open.
fn holds(leader: u32, kind: &str) -> bool {
    let is_kind = |link: PathBuf| fs::read_link(link).is_ok_and(|target| target.to_string_lossy().starts_with(kind));
    family(leader).iter().any(|process| entries(&process.join("fd")).any(is_kind))
}

/// Errs towards yes.
pub fn has_live_members(group: u32) -> bool {
    let mut all = entries(Path::new("/proc")).filter_map(|process| Stat::read(&process)).peekable();
    all.peek().is_none() || all.any(|stat| stat.group == group && !stat.dead)
}

/// The `/proc` folders of a process and its descendants.
fn family(leader: u32) -> Vec<PathBuf> {
    let mut family = vec![folder(leader)];
    let mut next = 0;
    while let Some(process) = family.get(next) {
        let lists = entries(&process.join("task")).map(|task| fs::read_to_string(task.join("children")));
        let Ok(lists) = lists.collect::<Result<Vec<_>, _>>() else {
            // Some kernels do not list children, and a thread may just have ended.
            let in_group = |process: &PathBuf| Stat::read(process).is_some_and(|stat| stat.group == leader);
            return entries(Path::new("/proc")).filter(in_group).collect();
        };
        family.extend(lists.iter().flat_map(|list| list.split_whitespace()).flat_map(str::parse).map(folder));
        next += 1;
    }
    family
}

fn folder(process: u32) -> PathBuf {
    format!("/proc/{process}").into()
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

struct Stat {
    runnable: bool,
    dead: bool,
    group: u32,
    /// With that of the children that it has collected.
    cpu: Duration,
}

impl Stat {
    fn read(folder: &Path) -> Option<Self> {
        let line = fs::read(folder.join("stat")).ok()?;
        // The name comes first, in brackets, and may hold anything.
        let fields = str::from_utf8(&line[memchr::memrchr(b')', &line)? + 1..]).ok()?;
        let fields: Vec<_> = fields.split_whitespace().collect();
        let ticks: u32 = fields.get(11..15)?.iter().flat_map(|field| field.parse::<u32>()).sum();
        let (state, group) = (fields[0], fields[2].parse().ok()?);
        Some(Self { runnable: matches!(state, "R" | "D"), dead: matches!(state, "Z" | "X"), group, cpu: TICK * ticks })
    }
}
