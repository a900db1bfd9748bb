//! Moves and deletes files and folders, without following a link.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::{fs, io};

use mopup_base::{paths, store, walk};
use mopup_core::{IoResultExt, Result};

use crate::trees::{copy_and, is_present, settle_folder};

/// Moves a file or folder to a place of mopup's own, across file systems too. It can be repeated
/// after a crash: `to` exists only once it is whole.
pub fn put(from: &Path, to: &Path) -> Result<()> {
    take(from, to)?;
    delete(from).and_then(|()| delete(&receipt(from, to)))
}

/// Says that `to` is a whole copy of `from`, and not a namesake in another letter case.
fn receipt(from: &Path, to: &Path) -> PathBuf {
    to.with_file_name(format!(".mopup-copied-{}", store::key(&[paths::encode(from)])))
}

/// Like [`put`], but an original that had to be copied stays.
pub fn take(from: &Path, to: &Path) -> Result<()> {
    if !is_present(from)? {
        return Ok(());
    }
    let (folder, receipt) = (to.parent().unwrap_or(to), receipt(from, to));
    if !is_present(to)? {
        mopup_os::fs::create_private_dir(folder).cannot("create", folder)?;
        if fs::rename(from, to).is_ok() {
            return Ok(());
        }
        let draft = folder.join(".mopup-copying");
        delete(&draft)?;
        // The original is deleted next, so the copy must outlast a power cut.
        copy_and(from, &draft, fs::File::sync_all)?;
        fs::write(&receipt, "").cannot("write", &receipt)?;
        fs::rename(&draft, to).cannot("rename", &draft)?;
        settle_folder(folder, fs::File::sync_all);
    } else if !is_present(&receipt)? {
        return Err(io::Error::from(ErrorKind::AlreadyExists)).cannot("move a file to", to);
    }
    Ok(())
}

/// Deletes a file, link or folder. It stops at another file system that is mounted inside.
pub fn delete(path: &Path) -> Result<()> {
    if !is_present(path)? {
        return Ok(());
    }
    let mut folders = Vec::new();
    for entry in walk::tree(path).same_file_system(!path.is_symlink()) {
        let entry = entry.map_err(io::Error::from).cannot("list", path)?;
        if entry.file_type().is_dir() {
            make_writable(entry.path());
            folders.push(entry.into_path());
        } else {
            // On Windows a link to a folder is removed as a folder is.
            let file = entry.path();
            fs::remove_file(file)
                .or_else(|error| fs::remove_dir(file).or(Err(error)))
                .cannot("delete", file)?;
        }
    }
    folders.iter().rev().try_for_each(|folder| fs::remove_dir(folder).cannot("delete", folder))
}

/// Some package managers make their folders read-only.
fn make_writable(folder: &Path) {
    let bits =
        fs::symlink_metadata(folder).ok().and_then(|found| mopup_os::fs::permission_bits(&found));
    if let Some(bits) = bits {
        let _ = mopup_os::fs::set_permission_bits(folder, bits | 0o700);
    }
}

/// Gives a file or folder another name. On Unix that replaces a file, or an empty folder, at `to`.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)
}
