//! The kernel's reports on folders. It queues one before the call that caused it returns, so an empty queue proves
//! that nothing has changed. A library that reads the queue on its own thread could not give that proof.

use std::path::PathBuf;

pub use system::{Queue, Watches, allowance};

#[derive(Debug)]
#[cfg_attr(not(target_os = "linux"), expect(dead_code))]
pub enum FolderReport {
    /// A file was created or written.
    Written(PathBuf),
    Removed(PathBuf),
    /// A folder appeared, vanished or was replaced.
    Folder(PathBuf),
    Overflow,
}

#[cfg(target_os = "linux")]
mod system {
    use std::collections::HashMap;
    use std::os::fd::{AsFd, BorrowedFd};
    use std::path::{Path, PathBuf};
    use std::sync::Arc;

    use nix::sys::inotify::{AddWatchFlags as Flags, InitFlags, Inotify, InotifyEvent, WatchDescriptor};

    use super::FolderReport;

    /// Half of the user's watches: servers and editors draw on the same pool.
    pub fn allowance() -> usize {
        let limit = std::fs::read_to_string("/proc/sys/fs/inotify/max_user_watches");
        limit.ok().and_then(|limit| limit.trim().parse().ok()).unwrap_or(8192) / 2
    }

    /// Empty when the user has no queue left. Then no folder can be watched.
    #[derive(Clone)]
    pub struct Queue(Option<Arc<Inotify>>);

    impl Queue {
        pub fn open() -> Self {
            Self(Inotify::init(InitFlags::IN_CLOEXEC | InitFlags::IN_NONBLOCK).ok().map(Arc::new))
        }

        pub fn descriptor(&self) -> Option<BorrowedFd<'_>> {
            self.0.as_deref().map(AsFd::as_fd)
        }
    }

    pub struct Watches {
        queue: Queue,
        folders: HashMap<WatchDescriptor, Arc<Path>>,
        descriptors: HashMap<Arc<Path>, WatchDescriptor>,
    }

    impl Watches {
        pub fn new(queue: Queue) -> Self {
            Self { queue, folders: HashMap::new(), descriptors: HashMap::new() }
        }

        pub fn count(&self) -> usize {
            self.folders.len()
        }

        /// Whether the canonical `folder` is now watched.
        pub fn add(&mut self, folder: &Path) -> bool {
            if self.descriptors.contains_key(folder) {
                return true;
            }
            let entries = Flags::IN_CREATE | Flags::IN_MODIFY | Flags::IN_DELETE | Flags::IN_MOVE;
            let flags = entries | Flags::IN_MOVE_SELF | Flags::IN_ONLYDIR;
            let Some(Ok(descriptor)) = self.queue.0.as_ref().map(|queue| queue.add_watch(folder, flags)) else {
                return false;
            };
            // A renamed folder keeps its descriptor.
            if let Some(former) = self.folders.insert(descriptor, folder.into()) {
                self.descriptors.remove(&former);
            }
            self.descriptors.insert(folder.into(), descriptor);
            true
        }

        pub fn remove(&mut self, folder: &Path) {
            if let (Some(descriptor), Some(queue)) = (self.descriptors.remove(folder), &self.queue.0) {
                self.folders.remove(&descriptor);
                queue.rm_watch(descriptor).ok();
            }
        }

        pub fn clear(&mut self) {
            Vec::from_iter(self.descriptors.keys().cloned()).iter().for_each(|folder| self.remove(folder));
        }

        /// Some of the queued reports, or `None` if there are none.
        pub fn read(&mut self) -> Option<Vec<FolderReport>> {
            let events = self.queue.0.as_ref()?.read_events().ok()?;
            Some(events.into_iter().filter_map(|event| self.report(event)).collect())
        }

        fn report(&mut self, InotifyEvent { wd, mask, name, .. }: InotifyEvent) -> Option<FolderReport> {
            if mask.contains(Flags::IN_Q_OVERFLOW) {
                return Some(FolderReport::Overflow);
            }
            let folder = self.folders.get(&wd)?.clone();
            let Some(name) = name else {
                self.remove(&folder);
                return Some(FolderReport::Folder(PathBuf::from(&*folder)));
            };
            Some(if mask.contains(Flags::IN_ISDIR) {
                FolderReport::Folder(folder.join(name))
            } else if mask.intersects(Flags::IN_DELETE | Flags::IN_MOVED_FROM) {
                FolderReport::Removed(folder.join(name))
            } else {
                FolderReport::Written(folder.join(name))
            })
        }
    }
}

/// Elsewhere no folder is watched, so each is compared before a query, as when watches run out.
#[cfg(not(target_os = "linux"))]
mod system {
    use std::os::fd::BorrowedFd;
    use std::path::Path;

    pub fn allowance() -> usize {
        0
    }

    #[derive(Clone)]
    pub struct Queue;

    impl Queue {
        pub fn open() -> Self {
            Self
        }

        pub fn descriptor(&self) -> Option<BorrowedFd<'_>> {
            None
        }
    }

    pub struct Watches;

    impl Watches {
        pub fn new(_: Queue) -> Self {
            Self
        }

        pub fn count(&self) -> usize {
            0
        }

        pub fn add(&mut self, _: &Path) -> bool {
            false
        }

        pub fn remove(&mut self, _: &Path) {}

        pub fn clear(&mut self) {}

        pub fn read(&mut self) -> Option<Vec<super::FolderReport>> {
            None
        }
    }
}
