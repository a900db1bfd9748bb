//! Moves, copies and deletes trees of files without following a link.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use mopup_base::{paths, store};
use mopup_core::{IoResultExt, Result};
use walkdir::WalkDir;

/// Where a removed folder's git folder lies on its rescue's shelf.
pub const GIT: &str = "git";
/// Where its files lie.
pub const FILES: &str = "files";

pub fn is_present(path: &Path) -> Result<bool> {
    match fs::symlink_metadata(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(false)
        }
        found => found.map(|_| true).cannot("read", path),
    }
}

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

/// Copies a file, link or folder to a place that is free, with its permissions and times.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    copy_and(from, to, |_| Ok(()))
}

/// What is done with each file and folder of a copy once it is whole.
type Settle = fn(&fs::File) -> io::Result<()>;

fn copy_and(from: &Path, to: &Path, settle: Settle) -> Result<()> {
    let mut folders = Vec::new();
    for entry in WalkDir::new(from).follow_root_links(false) {
        let entry = entry.map_err(io::Error::from).cannot("read", from)?;
        let (source, kind) = (entry.path(), entry.file_type());
        let target: PathBuf =
            to.join(source.strip_prefix(from).unwrap_or(source)).components().collect();
        let copied = if kind.is_dir() {
            folders
                .push((target.clone(), fs::metadata(source).cannot("read", source)?.permissions()));
            mopup_os::fs::create_private_dir(&target)
        } else if kind.is_symlink() {
            fs::read_link(source).and_then(|link| mopup_os::fs::symlink(link, &target))
        } else if kind.is_file() {
            copy_file(source, &target).and_then(|copy| settle(&copy))
        } else {
            Ok(())
        };
        copied.cannot("copy", source)?;
    }
    let restrict = |(folder, permissions): (PathBuf, _)| {
        settle_folder(&folder, settle);
        fs::set_permissions(&folder, permissions).cannot("set the permissions of", &folder)
    };
    folders.into_iter().rev().try_for_each(restrict)
}

/// Not every system can open or sync a folder.
fn settle_folder(folder: &Path, settle: Settle) {
    let _ = fs::File::open(folder).and_then(|folder| settle(&folder));
}

fn copy_file(from: &Path, to: &Path) -> io::Result<fs::File> {
    let mut source = fs::File::open(from)?;
    let (facts, mut copy) = (source.metadata()?, fs::File::create_new(to)?);
    copy.set_permissions(facts.permissions())?;
    io::copy(&mut source, &mut copy)?;
    copy.set_modified(facts.modified()?).map(|()| copy)
}

/// Deletes a file, link or folder. It stops at another file system that is mounted inside.
pub(crate) fn delete(path: &Path) -> Result<()> {
    if !is_present(path)? {
        return Ok(());
    }
    let mut folders = Vec::new();
    for entry in WalkDir::new(path).follow_root_links(false).same_file_system(!path.is_symlink()) {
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
