//! Reading a regular text file within a limit.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use super::Text;

/// How much of a file is read before deciding that it is not binary.
const FIRST_BYTES: usize = 8 * 1024;

/// Each message reads on from the file's name: "a.py is a folder".
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("does not exist")]
    Missing,
    #[error("is a folder")]
    Folder,
    #[error("is not a regular file")]
    NotRegular,
    #[error("is too large: {size} bytes, and the limit is {limit}")]
    TooLarge { size: u64, limit: u64 },
    #[error("is binary: it holds NUL bytes")]
    Binary,
    #[error("cannot be read: {0}")]
    Io(io::Error),
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::NotFound { Self::Missing } else { Self::Io(error) }
    }
}

pub fn read(path: &Path, limit: u64) -> Result<Text, ReadError> {
    Text::decode(read_bytes(path, limit)?).ok_or(ReadError::Binary)
}

/// `None` if the file holds none of `words`, which is found out without decoding most files.
pub fn read_holding(path: &Path, limit: u64, words: &[impl AsRef<str>]) -> Result<Option<Text>, ReadError> {
    let bytes = read_bytes(path, limit)?;
    if !is_utf16(&bytes) && words.iter().all(|word| memchr::memmem::find(&bytes, word.as_ref().as_bytes()).is_none()) {
        return Ok(None);
    }
    Text::decode(bytes).ok_or(ReadError::Binary).map(Some)
}

fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, ReadError> {
    let limit = limit.min(Text::MAX_BYTES);
    let within = |size| if size > limit { Err(ReadError::TooLarge { size, limit }) } else { Ok(()) };
    // Looked at before it is opened, because opening a FIFO blocks.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(if metadata.is_dir() { ReadError::Folder } else { ReadError::NotRegular });
    }
    // The kernel's files claim to be regular and empty, and reading some of them blocks.
    if metadata.len() == 0 {
        return Ok(Vec::new());
    }
    within(metadata.len())?;
    let bytes = read_unless_binary(File::open(path)?.take(limit + 1), metadata.len() as usize)?;
    within(bytes.len() as u64).map(|()| bytes)
}

/// Reads no further than the first bytes if they hold NUL. `size` is how many bytes to expect.
fn read_unless_binary(mut file: impl Read, size: usize) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::with_capacity(size.min(FIRST_BYTES) + 1);
    file.by_ref().take(FIRST_BYTES as u64).read_to_end(&mut bytes)?;
    let holds_nul = match is_utf16(&bytes) {
        true => bytes.chunks_exact(2).any(|unit| unit == [0, 0]),
        false => memchr::memchr(0, &bytes).is_some(),
    };
    if holds_nul {
        return Err(ReadError::Binary);
    }
    if bytes.len() == FIRST_BYTES {
        bytes.reserve_exact(size.saturating_sub(FIRST_BYTES) + 1);
        file.read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

fn is_utf16(bytes: &[u8]) -> bool {
    encoding_rs::Encoding::for_bom(bytes).is_some_and(|(encoding, _)| encoding != encoding_rs::UTF_8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_binary_is_refused_from_its_first_bytes() {
        let mut file = b"\x7fELF\0".chain(io::repeat(b'a')).take(1_000_000);
        assert!(matches!(read_unless_binary(&mut file, 1_000_000), Err(ReadError::Binary)));
        assert_eq!(file.limit(), 1_000_000 - FIRST_BYTES as u64);
    }

    #[test]
    fn utf16_is_not_binary() {
        let text = format!("\u{feff}{}", "aĀ".repeat(FIRST_BYTES));
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes = Vec::from_iter(text.encode_utf16().flat_map(order));
            assert_eq!(read_unless_binary(bytes.as_slice(), bytes.len()).unwrap(), bytes);
        }
    }

    #[test]
    fn each_refusal_says_which_it_is() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name| folder.path().join(name);
        fs::write(path("large"), "12345").unwrap();
        fs::write(path("binary"), "a\0").unwrap();
        nix::unistd::mkfifo(&path("fifo"), nix::sys::stat::Mode::S_IRWXU).unwrap();
        for (name, message) in [
            ("missing", "does not exist"),
            (".", "is a folder"),
            ("fifo", "is not a regular file"),
            ("large", "is too large: 5 bytes, and the limit is 4"),
            ("binary", "is binary: it holds NUL bytes"),
        ] {
            assert_eq!(read(&path(name), 4).unwrap_err().to_string(), message);
        }
        assert_eq!(read(&path("large"), 5).unwrap().as_str(), "12345");
    }
}
