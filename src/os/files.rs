//! Paths, files and descriptors, where the standard library has no portable way.

use std::ffi::OsString;
use std::fs::{File, Metadata, OpenOptions};
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::ffi::OsStringExt;
pub use std::os::unix::fs::FileExt as ReadAt;
use std::os::unix::fs::{DirBuilderExt, FileTypeExt, MetadataExt, OpenOptionsExt};
pub use std::os::unix::net::UnixStream as SocketPair;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use nix::poll::{PollFd, PollFlags, PollTimeout, poll};

pub const SHELL: &str = "/bin/sh";

pub fn path_from_bytes(bytes: Vec<u8>) -> PathBuf {
    OsString::from_vec(bytes).into()
}

/// The same for every name of one file, and different for a file that has replaced it.
pub fn identity(metadata: &Metadata) -> (u64, u64) {
    (metadata.dev(), metadata.ino())
}

/// Unlike the modification time, no program can set this one back.
pub fn changed_at(metadata: &Metadata) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32)
}

/// Options under which a new file is readable by its owner alone.
pub fn private() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.mode(0o600);
    options
}

/// The user's terminal, whatever standard input is.
pub fn terminal() -> io::Result<File> {
    File::options().read(true).write(true).open("/dev/tty")
}

/// Lets the next program of a pipeline see the end of our output, though we go on.
pub fn close_stdout() {
    if let Ok(null) = File::options().write(true).open("/dev/null") {
        nix::unistd::dup2_stdout(null).ok();
    }
}

/// Blocks until either has something to read. Says whether the first has.
pub fn wait_for_either(first: BorrowedFd, second: Option<BorrowedFd>) -> bool {
    let mut sources: Vec<_> = [first].into_iter().chain(second).map(|it| PollFd::new(it, PollFlags::POLLIN)).collect();
    poll(&mut sources, PollTimeout::NONE).ok();
    sources[0].any() == Some(true)
}

/// Creates a folder, and those above it, that only the user can enter.
pub fn create_private_folder(folder: &std::path::Path) -> io::Result<()> {
    std::fs::DirBuilder::new().recursive(true).mode(0o700).create(folder)
}

/// Whether standard input is a pipe or a file, and not a terminal or nothing.
pub fn has_piped_input() -> bool {
    let kind = io::stdin().as_fd().try_clone_to_owned().and_then(|input| File::from(input).metadata());
    kind.is_ok_and(|it| it.is_file() || it.file_type().is_fifo())
}
