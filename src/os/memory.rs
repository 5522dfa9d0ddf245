//! Advice on memory. It changes speed and size, never behaviour.
#![allow(unsafe_code)]

/// Returns freed memory to the system. glibc otherwise keeps what a syntax tree or a search took at its peak.
pub fn release_freed() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it takes no pointer, and touches only memory that is free.
    unsafe {
        nix::libc::malloc_trim(0);
    }
}
