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

/// An empty buffer that is about to be filled. A large one asks for huge pages: with small ones, page faults take
/// longer than reading the file does.
pub fn buffer_to_fill(capacity: usize) -> Vec<u8> {
    let mut buffer = Vec::with_capacity(capacity);
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let spare = buffer.spare_capacity_mut();
        let skipped = spare.as_ptr().align_offset(HUGE_PAGE).min(spare.len());
        let length = (spare.len() - skipped) / HUGE_PAGE * HUGE_PAGE;
        if length > 0 {
            // SAFETY: the range lies inside the buffer's allocation, and this advice leaves its contents alone.
            unsafe { nix::libc::madvise(spare[skipped..].as_mut_ptr().cast(), length, nix::libc::MADV_HUGEPAGE) };
        }
    }
    buffer
}
