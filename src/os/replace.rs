//! Writing a file so that a failure leaves the old file whole.

use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// Fails with `AlreadyExists` rather than replace a file unasked.
pub fn write(file: &Path, text: &str, overwrite: bool) -> io::Result<()> {
    // A link stays a link to the new text.
    let file = file.canonicalize().or_else(|_| std::path::absolute(file))?;
    let old = fs::metadata(&file).ok();
    match &old {
        Some(old) if !old.is_file() => return Err(io::Error::other("it is not a regular file")),
        Some(_) if !overwrite => return Err(io::ErrorKind::AlreadyExists.into()),
        Some(old) if old.permissions().readonly() => return Err(io::ErrorKind::PermissionDenied.into()),
        Some(_) | None => {}
    }
    let permissions = old.map_or_else(|| fs::Permissions::from_mode(0o666), |old| old.permissions());
    let folder = file.parent().unwrap_or(&file);
    // The library's own messages would name the temporary file.
    let plain = |error: io::Error| io::Error::from(error.kind());
    let mut new = tempfile::Builder::new().permissions(permissions).tempfile_in(folder).map_err(plain)?;
    new.as_file_mut().write_all(text.as_bytes())?;
    new.as_file().sync_data()?;
    if overwrite { new.persist(&file) } else { new.persist_noclobber(&file) }.map(drop).map_err(|failure| failure.error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_replaced_only_when_asked_and_never_written_in_place() {
        let folder = tempfile::tempdir().unwrap();
        let [file, witness, link] = ["hits.txt", "witness", "link"].map(|name| folder.path().join(name));
        write(&file, "old", false).unwrap();
        fs::hard_link(&file, &witness).unwrap();
        std::os::unix::fs::symlink(&file, &link).unwrap();
        assert_eq!(write(&link, "new", false).unwrap_err().kind(), io::ErrorKind::AlreadyExists);
        write(&link, "new", true).unwrap();
        assert_eq!([&file, &witness].map(|file| fs::read_to_string(file).unwrap()), ["new", "old"]);
        assert!(link.is_symlink());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
    }
}
