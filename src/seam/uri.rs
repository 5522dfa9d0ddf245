//! File URIs: encoded once, decoded once.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use serde::{Deserialize, Serialize};

use crate::os::files::path_from_bytes;

/// Servers disagree on which other characters need escapes, but all of them read these.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'/');

/// A URI exactly as it was sent. One file has several spellings: compare [`Uri::to_path`], not URIs.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Uri(Arc<str>);

impl Uri {
    pub fn new(text: impl Into<Arc<str>>) -> Self {
        Self(text.into())
    }

    /// The URI of an absolute path.
    pub fn from_path(path: &Path) -> Self {
        Self::new(format!("file://{}", percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED)))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The absolute path, if this is a valid `file:` URI on this machine.
    pub fn to_path(&self) -> Option<PathBuf> {
        let (scheme, rest) = self.0.split_once(':')?;
        if !scheme.eq_ignore_ascii_case("file") {
            return None;
        }
        let path = match rest.strip_prefix("//") {
            Some(rest) => rest.strip_prefix("localhost").unwrap_or(rest),
            None => rest,
        };
        let bytes: Vec<u8> = percent_decode_str(path).collect();
        (path.starts_with('/') && !bytes.contains(&0)).then(|| path_from_bytes(bytes))
    }
}

impl fmt::Display for Uri {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn awkward_paths_are_encoded_once() {
        for (path, uri) in [
            ("/pages/[id]/v.ts", "file:///pages/%5Bid%5D/v.ts"),
            ("/my lib/a b.py", "file:///my%20lib/a%20b.py"),
            ("/c++/x.h", "file:///c%2B%2B/x.h"),
            ("/@org/p.ts", "file:///%40org/p.ts"),
            ("/données/50%.py", "file:///donn%C3%A9es/50%25.py"),
            ("/a%20b.py", "file:///a%2520b.py"),
        ] {
            assert_eq!(Uri::from_path(Path::new(path)).as_str(), uri);
            assert_eq!(Uri::new(uri).to_path().unwrap(), Path::new(path));
        }
    }

    #[test]
    fn every_spelling_is_the_same_file() {
        for uri in ["file:///p/[id]/c++.h", "file:/p/%5bid%5d/c%2B+.h", "FILE://localhost/p/[id]/c++.h"] {
            assert_eq!(Uri::new(uri).to_path().unwrap(), Path::new("/p/[id]/c++.h"));
        }
    }

    #[test]
    fn other_uris_have_no_path() {
        for uri in ["jdt://contents/A.class", "src/a.rs", "file://host/a", "file:a.rs", "file:///a%00b", ""] {
            assert_eq!(Uri::new(uri).to_path(), None, "{uri}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn any_path_survives_the_round_trip(bytes in prop::collection::vec(1u8.., 0..40)) {
            let path = path_from_bytes([b"/", bytes.as_slice()].concat());
            prop_assert_eq!(Uri::from_path(&path).to_path(), Some(path));
        }
    }
}
