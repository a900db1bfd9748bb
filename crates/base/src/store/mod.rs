//! mopup's state: small JSON records, each with the version of its kind, replaced whole by rename.
//!
//! A reader needs no lock, since it sees either the old record or the new one. A
//! read-modify-write takes a kernel lock, which goes with a crash and is waited for only briefly.
#![allow(clippy::disallowed_methods, reason = "these are mopup's own files")]

mod lock;
mod slot;

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
pub use lock::{LOCK_DEADLINE, Lock};
use serde::Serialize;
use serde::de::DeserializeOwned;
pub use slot::{Slot, Stored, Versioned, header, looks_whole};

pub use crate::released::in_store::*;
use crate::{IoResultExt, Result, Warnings, paths};

/// Where corrupt records are set aside.
pub const CORRUPT: &str = "corrupt";

/// A file name for any text or bytes, so that ids and paths are never used as names themselves.
pub fn key(parts: &[impl AsRef<[u8]>]) -> String {
    let joined = bstr::join([0], parts);
    format!("{:016x}", digest(&joined))
}

/// Quick, and no defence against someone who looks for a collision.
pub fn digest(bytes: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(bytes)
}

#[derive(Clone, Copy)]
pub struct Store<'a> {
    state: &'a Path,
    warnings: &'a Warnings,
}

impl<'a> Store<'a> {
    pub fn new(state: &'a Path, warnings: &'a Warnings) -> Self {
        Self { state, warnings }
    }

    /// A file or folder inside the state folder.
    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.state.join(relative)
    }

    /// Notes a fault that does not stop the work.
    pub fn warn(&self, message: String) {
        self.warnings.add(message);
    }

    pub fn or_warn<T>(&self, result: Result<T>) -> Option<T> {
        self.warnings.or_warn(result)
    }

    /// The free space on the disk that holds the state folder, in bytes.
    pub fn free_bytes(&self) -> Option<u64> {
        self.state.ancestors().find_map(|folder| fs4::available_space(folder).ok())
    }

    /// The place of the record called `key`.
    pub fn slot<T: Stored>(self, key: &str) -> Slot<'a, T> {
        self.slot_at(self.path(T::FOLDER).join(format!("{key}.json")))
    }

    /// For a kind whose folder has folders of its own.
    pub fn slot_at<T: Stored>(self, path: PathBuf) -> Slot<'a, T> {
        Slot::new(self, path, T::VERSION)
    }

    /// The records of one kind, in name order.
    pub fn slots<T: Stored>(self) -> Result<Vec<Slot<'a, T>>> {
        self.slots_in(&self.path(T::FOLDER))
    }

    pub fn slots_in<T: Stored>(self, folder: &Path) -> Result<Vec<Slot<'a, T>>> {
        let files = entries(folder)?.into_iter().filter(|path| paths::has_ending(path, "json"));
        Ok(files.map(|path| self.slot_at(path)).collect())
    }

    /// Every readable record of one kind. The others are told of, and the rest go on.
    pub fn all<T: Stored>(self) -> Result<Vec<T>> {
        Ok(self.slots()?.iter().filter_map(Slot::load_or_warn).collect())
    }

    /// Removes the records of one kind that are over. One that changes meanwhile is asked about again.
    pub fn expire<T: Stored>(self, is_over: impl Fn(&T, &Slot<T>) -> bool) -> Result<()> {
        self.expire_among(self.slots()?, is_over)
    }

    /// The same among those that were last written over `age` ago. The others are not read.
    pub fn expire_older<T: Stored>(
        self,
        age: std::time::Duration,
        is_over: impl Fn(&T, &Slot<T>) -> bool,
    ) -> Result<()> {
        let mut slots = self.slots()?;
        slots.retain(|slot| slot.is_older_than(age));
        self.expire_among(slots, is_over)
    }

    fn expire_among<T: Stored>(
        self,
        slots: Vec<Slot<T>>,
        is_over: impl Fn(&T, &Slot<T>) -> bool,
    ) -> Result<()> {
        for slot in slots {
            if slot.load_or_warn().is_some_and(|record| is_over(&record, &slot)) {
                slot.update(|record| drop(record.take_if(|now| is_over(now, &slot))))?;
            }
        }
        Ok(())
    }

    /// Removing a record that is already gone is no error.
    pub fn remove(&self, path: &Path) -> Result<()> {
        match fs::remove_file(path) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error).cannot("remove", path),
            _ => Ok(()),
        }
    }

    /// Removes a folder of the state folder, with all that it holds.
    pub fn remove_folder(&self, folder: &Path) -> Result<()> {
        fs::remove_dir_all(folder).cannot("remove", folder)
    }
}

/// What `folder` holds, in name order. A folder that is not there holds nothing.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listing = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        listing => listing.cannot("list", folder)?,
    };
    let paths: io::Result<Vec<_>> = listing.map(|entry| Ok(entry?.path())).collect();
    let mut paths = paths.cannot("list", folder)?;
    paths.sort_unstable_by(|one, other| one.as_os_str().cmp(other.as_os_str()));
    Ok(paths)
}

/// The folders among its [`entries`].
pub fn folders(folder: &Path) -> Result<Vec<PathBuf>> {
    Ok(entries(folder)?.into_iter().filter(|entry| entry.is_dir()).collect())
}

/// The bytes of a file, or `None` if it is not there.
pub fn read_bytes(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some).cannot("read", path),
    }
}

/// Makes a file of the state folder appear whole, or not at all.
pub fn write_bytes(path: &Path, bytes: &[u8]) -> Result<()> {
    write_by(path, bytes, |draft, path| mopup_os::fs::replace(draft, path))
}

fn write_by(path: &Path, bytes: &[u8], replace: fn(&Path, &Path) -> io::Result<()>) -> Result<()> {
    let draft = path.with_extension(format!("{}.tmp", std::process::id()));
    with_folder(path, || fs::write(&draft, bytes))
        .and_then(|()| replace(&draft, path))
        .inspect_err(|_| _ = fs::remove_file(&draft))
        .cannot("write", path)
}

/// Adds to the end of a file of the state folder, which need not exist.
pub fn append_bytes(path: &Path, bytes: &[u8]) -> Result<()> {
    with_folder(path, || fs::File::options().create(true).append(true).open(path))
        .and_then(|mut file| file.write_all(bytes))
        .cannot("append to", path)
}

/// `record` as a line of a JSON Lines file.
pub fn line_of(version: u32, record: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(&Versioned::as_of(version, record))?;
    line.push(b'\n');
    Ok(line)
}

/// A write cut short by a full disk leaves half a record, and the next one follows on the same line.
pub fn parse_line<T: DeserializeOwned>(line: &[u8]) -> Option<T> {
    line.find_iter("{\"version\":").find_map(|start| serde_json::from_slice(&line[start..]).ok())
}

/// Runs `create`, and again after making the private folder for `path` if that was missing. Another
/// process may remove an empty folder in between.
pub(crate) fn with_folder<T>(path: &Path, create: impl Fn() -> io::Result<T>) -> io::Result<T> {
    (0..3).fold(create(), |result, _| match (result, path.parent()) {
        (Err(error), Some(folder)) if error.kind() == ErrorKind::NotFound => {
            mopup_os::fs::create_private_dir(folder).and_then(|()| create())
        }
        (result, _) => result,
    })
}
