//! mopup's state: small JSON records with a format version, replaced whole by rename.
//!
//! A reader needs no lock, since it sees either the old record or the new one. A
//! read-modify-write takes a kernel lock, which goes with a crash and is waited for only briefly.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io};

use fs4::{FileExt, TryLockError};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::text::quote_path;
use crate::{Error, IoResultExt, Result, Warnings};

/// The format of every stored record.
pub const VERSION: u32 = 1;
pub const RECORD_START: &[u8] = b"{\"version\":1,";
const RECORD_END: &[u8] = b"}\n";

/// How long a hook waits for a lock.
pub const LOCK_DEADLINE: Duration = Duration::from_secs(2);

/// Where corrupt records are set aside.
pub const CORRUPT: &str = "corrupt";

/// A file name for any text or bytes, so that ids and paths are never used as names themselves.
pub fn key(parts: &[impl AsRef<[u8]>]) -> String {
    let joined = bstr::join([0], parts);
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&joined))
}

/// Adds `"version"` to a struct or map.
#[derive(Serialize)]
pub struct Versioned<'a, T> {
    version: u32,
    #[serde(flatten)]
    body: &'a T,
}

impl<'a, T> Versioned<'a, T> {
    pub fn new(body: &'a T) -> Self {
        Self { version: VERSION, body }
    }
}

/// Held until dropped.
#[derive(Debug)]
pub struct Lock(#[expect(dead_code, reason = "closing the file is what unlocks it")] File);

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

    /// The file for the record named `key` in the folder `area`.
    pub fn record(&self, area: &str, key: &str) -> PathBuf {
        self.path(area).join(format!("{key}.json"))
    }

    /// The records in `folder`, in name order. A folder that is not there has none.
    pub fn list(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let mut paths = entries(folder)?;
        paths.retain(|path| path.extension().is_some_and(|ending| ending == "json"));
        Ok(paths)
    }

    /// `None` if there is no such record. A corrupt one is an error: use this where a missing
    /// record would permit something.
    pub fn read<T: DeserializeOwned>(&self, path: &Path) -> Result<Option<T>> {
        read_bytes(path)?.map(|bytes| parse(path, &bytes)).transpose()
    }

    /// Like [`read`](Self::read), but a corrupt record is set aside, told of, and read as missing.
    pub fn read_or_set_aside<T: DeserializeOwned>(&self, path: &Path) -> Result<Option<T>> {
        self.or_set_aside(self.read(path))
    }

    /// Every readable record in `folder`. The others are told of, and the rest go on.
    pub fn read_all<T: DeserializeOwned>(&self, folder: &Path) -> Result<Vec<T>> {
        let read = |path: PathBuf| self.warnings.or_warn(self.read_or_set_aside(&path)).flatten();
        Ok(self.list(folder)?.into_iter().filter_map(read).collect())
    }

    pub fn or_set_aside<T>(&self, read: Result<Option<T>>) -> Result<Option<T>> {
        let Err(Error::Corrupt { path, cause }) = read else { return read };
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let aside = self.path(CORRUPT).join(format!("{name}.bad"));
        with_folder(&aside, || fs::rename(&path, &aside)).cannot("set aside the corrupt", &path)?;
        self.warnings
            .add(format!("a corrupt record ({cause}) was set aside as {}", quote_path(&aside)));
        Ok(None)
    }

    pub fn write<T: Serialize>(&self, path: &Path, record: &T) -> Result<()> {
        write_by(path, record, |draft| mopup_os::fs::replace(draft, path))
    }

    /// For a record that every tool call rewrites, and that may be lost with the power.
    pub fn write_lazily<T: Serialize>(&self, path: &Path, record: &T) -> Result<()> {
        write_by(path, record, |draft| mopup_os::fs::replace_lazily(draft, path))
    }

    /// Removing a record that is already gone is no error.
    pub fn remove(&self, path: &Path) -> Result<()> {
        match fs::remove_file(path) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error).cannot("remove", path),
            _ => Ok(()),
        }
    }

    /// Changes one record under a lock. `change` sees `None` for a missing record, and leaves
    /// `None` to remove it. It must not update another record of the same folder.
    pub fn update<T: Serialize + DeserializeOwned, R>(
        &self,
        path: &Path,
        change: impl FnOnce(&mut Option<T>) -> R,
    ) -> Result<R> {
        let _lock = self.lock_shard(path)?;
        let mut record = self.read_or_set_aside(path)?;
        let result = change(&mut record);
        match record {
            Some(record) => self.write(path, &record)?,
            None => self.remove(path)?,
        }
        Ok(result)
    }

    /// The lock for a record or folder. Those in one folder share a few locks, picked by the first
    /// character of their name, because lock files can never be removed safely.
    pub fn lock_shard(&self, path: &Path) -> Result<Lock> {
        let name = |path: Option<&Path>| {
            path.and_then(Path::file_name).unwrap_or_default().to_string_lossy().into_owned()
        };
        let shard = name(Some(path)).chars().next().unwrap_or('0');
        self.lock(&format!("{}-{shard}", name(path.parent())), LOCK_DEADLINE)
    }

    /// Takes the lock called `name`, or fails with [`Error::Locked`] after `deadline`.
    pub fn lock(&self, name: &str, deadline: Duration) -> Result<Lock> {
        let path = self.path("locks").join(format!("{name}.lock"));
        let open = || File::options().create(true).truncate(false).write(true).open(&path);
        let file = with_folder(&path, open).cannot("open", &path)?;
        let began = Instant::now();
        let mut pause = Duration::from_micros(100);
        loop {
            match FileExt::try_lock(&file) {
                Ok(()) => return Ok(Lock(file)),
                Err(TryLockError::Error(error)) => return Err(error).cannot("lock", &path),
                Err(TryLockError::WouldBlock) if began.elapsed() >= deadline => {
                    return Err(Error::Locked(path));
                }
                Err(TryLockError::WouldBlock) => std::thread::sleep(pause),
            }
            pause = (pause * 2).min(Duration::from_millis(5));
        }
    }
}

fn write_by<T: Serialize>(
    path: &Path,
    record: &T,
    put_in_place: impl FnOnce(&Path) -> io::Result<()>,
) -> Result<()> {
    let mut bytes = Vec::with_capacity(32 * 1024);
    serde_json::to_writer(&mut bytes, &Versioned::new(record))
        .map_err(io::Error::from)
        .cannot("encode", path)?;
    bytes.push(b'\n');
    let draft = path.with_extension(format!("{}.tmp", std::process::id()));
    with_folder(path, || fs::write(&draft, &bytes))
        .and_then(|()| put_in_place(&draft))
        .inspect_err(|_| _ = fs::remove_file(&draft))
        .cannot("write", path)
}

/// What `folder` holds, in name order. A folder that is not there holds nothing.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listing = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        listing => listing.cannot("list", folder)?,
    };
    let mut paths = listing
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<Vec<_>>>()
        .cannot("list", folder)?;
    paths.sort_unstable_by(|one, other| one.as_os_str().cmp(other.as_os_str()));
    Ok(paths)
}

/// The bytes of a file, or `None` if it is not there.
pub fn read_bytes(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some).cannot("read", path),
    }
}

/// Whether `bytes` begin and end as a record that this version wrote. It spares a reader that only
/// searches the bytes from overlooking a damaged file.
pub fn looks_whole(bytes: &[u8]) -> bool {
    bytes.starts_with(RECORD_START) && bytes.ends_with(RECORD_END)
}

pub fn parse<T: DeserializeOwned>(path: &Path, bytes: &[u8]) -> Result<T> {
    #[derive(Deserialize)]
    struct Header {
        version: u32,
    }
    let corrupt = |error: serde_json::Error| Error::Corrupt {
        path: path.to_owned(),
        cause: crate::text::cut(&error.to_string(), 120),
    };
    if !bytes.starts_with(RECORD_START) {
        let Header { version } = serde_json::from_slice(bytes).map_err(corrupt)?;
        if version > VERSION {
            return Err(Error::NewerFormat { path: path.to_owned(), version });
        }
    }
    serde_json::from_slice(bytes).map_err(corrupt)
}

/// Runs `create`, and once more after making the private folder for `path` if that was missing.
pub(crate) fn with_folder<T>(path: &Path, create: impl Fn() -> io::Result<T>) -> io::Result<T> {
    match (create(), path.parent()) {
        (Err(error), Some(folder)) if error.kind() == ErrorKind::NotFound => {
            mopup_os::fs::create_private_dir(folder)?;
            create()
        }
        (result, _) => result,
    }
}
