//! Reads and writes one record.

use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use bstr::ByteSlice;
use mopup_os::fs::{replace, replace_lazily};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{CORRUPT, Store, read_bytes, with_folder, write_by};
use crate::text::{cut, quote_path};
use crate::time::Timestamp;
use crate::{Error, IoResultExt, Result, paths};

/// A kind of record. It reads every version up to its own.
pub trait Stored: Serialize + DeserializeOwned {
    /// Inside the state folder.
    const FOLDER: &str;
    const VERSION: u32;
}

/// Declares a kind of record.
#[macro_export]
macro_rules! stored {
    ($kind:ty, in $folder:expr, version $version:literal) => {
        impl $crate::store::Stored for $kind {
            const FOLDER: &str = $folder;
            const VERSION: u32 = $version;
        }
    };
}

/// Adds `"version"` to a struct or map.
#[derive(Serialize)]
pub struct Versioned<'a, T> {
    version: u32,
    #[serde(flatten)]
    body: &'a T,
}

impl<'a, T> Versioned<'a, T> {
    pub fn as_of(version: u32, body: &'a T) -> Self {
        Self { version, body }
    }
}

/// The version with which a record begins as mopup writes it, and what follows that.
pub fn header(bytes: &[u8]) -> Option<(u32, &[u8])> {
    let (version, rest) = bytes.strip_prefix(b"{\"version\":")?.split_once_str(",")?;
    Some((version.to_str().ok()?.parse().ok()?, rest))
}

/// The place of one record, which need not exist.
pub struct Slot<'a, T> {
    pub path: PathBuf,
    store: Store<'a>,
    version: u32,
    kind: PhantomData<T>,
}

impl<'a, T> Slot<'a, T> {
    pub(crate) fn new(store: Store<'a>, path: PathBuf, version: u32) -> Self {
        Self { path, store, version, kind: PhantomData }
    }

    pub fn exists(&self) -> bool {
        self.path.exists()
    }

    /// Whether it was last written more than `age` ago.
    pub fn is_older_than(&self, age: Duration) -> bool {
        paths::modified(&self.path).is_some_and(|at| Timestamp::from(at).elapsed() > age)
    }

    pub fn remove(&self) -> Result<()> {
        self.store.remove(&self.path)
    }
}

impl<T: DeserializeOwned> Slot<'_, T> {
    /// A corrupt record is set aside, told of, and read as missing.
    pub fn load(&self) -> Result<Option<T>> {
        read_bytes(&self.path)?.map_or(Ok(None), |bytes| self.load_from(&bytes))
    }

    /// The same, with its bytes read already.
    pub fn load_from(&self, bytes: &[u8]) -> Result<Option<T>> {
        let (path, parsed) = (&self.path, self.parse(bytes));
        let Err(Error::Corrupt { cause, .. }) = parsed else { return parsed.map(Some) };
        let aside = self.store.path(CORRUPT).join(format!("{}.bad", paths::name(path)));
        with_folder(&aside, || fs::rename(path, &aside)).cannot("set aside the corrupt", path)?;
        let aside = quote_path(aside);
        self.store.warnings.add(format!("a corrupt record ({cause}) was set aside as {aside}"));
        Ok(None)
    }

    pub fn load_or_warn(&self) -> Option<T> {
        self.store.warnings.or_warn(self.load())?
    }

    /// A corrupt record is an error: use this where a missing record would permit something.
    pub fn load_strictly(&self) -> Result<Option<T>> {
        read_bytes(&self.path)?.map(|bytes| self.parse(&bytes)).transpose()
    }

    fn parse(&self, bytes: &[u8]) -> Result<T> {
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }
        let corrupt = |error: serde_json::Error| Error::Corrupt {
            path: self.path.clone(),
            cause: cut(&error.to_string(), 120),
        };
        let version = match header(bytes) {
            Some((version, _)) if version <= self.version => version,
            _ => serde_json::from_slice::<Header>(bytes).map_err(corrupt)?.version,
        };
        if version > self.version {
            return Err(Error::NewerFormat { path: self.path.clone(), version });
        }
        serde_json::from_slice(bytes).map_err(corrupt)
    }
}

impl<T: Serialize> Slot<'_, T> {
    pub fn save(&self, record: &T) -> Result<()> {
        self.save_by(record, |draft, path| replace(draft, path))
    }

    /// For a record that every tool call rewrites, and that may be lost with the power.
    pub fn save_lazily(&self, record: &T) -> Result<()> {
        self.save_by(record, |draft, path| replace_lazily(draft, path))
    }

    fn save_by(&self, record: &T, replace: fn(&Path, &Path) -> io::Result<()>) -> Result<()> {
        let (path, mut bytes) = (&self.path, Vec::with_capacity(32 * 1024));
        serde_json::to_writer(&mut bytes, &Versioned::as_of(self.version, record))
            .map_err(io::Error::from)
            .cannot("encode", path)?;
        bytes.push(b'\n');
        write_by(path, &bytes, replace)
    }
}

impl<T: Serialize + DeserializeOwned> Slot<'_, T> {
    /// Changes the record under a lock. `change` sees `None` for a missing record, and leaves
    /// `None` to remove it. It must not update another record of the same folder.
    pub fn update<R>(&self, change: impl FnOnce(&mut Option<T>) -> R) -> Result<R> {
        let _lock = self.store.lock_shard(&self.path)?;
        let mut record = self.load()?;
        let result = change(&mut record);
        record.map_or_else(|| self.remove(), |record| self.save(&record)).map(|()| result)
    }

    /// The same for a record that begins as its default, and stays.
    pub fn change<R>(&self, change: impl FnOnce(&mut T) -> R) -> Result<R>
    where
        T: Default,
    {
        self.update(|record| change(record.get_or_insert_default()))
    }

    pub fn save_if_changed(&self, record: &T) -> Result<()>
    where
        T: PartialEq,
    {
        if matches!(self.load_strictly(), Ok(Some(old)) if old == *record) {
            Ok(())
        } else {
            self.save(record)
        }
    }

    /// Reads the record and removes it. Where there is none, that costs no lock.
    pub fn take(&self) -> Result<Option<T>> {
        if self.exists() { self.update(Option::take) } else { Ok(None) }
    }
}

/// Whether `bytes` begin and end as a `T` that this version wrote. It spares a reader that only
/// searches the bytes from overlooking a damaged file.
pub fn looks_whole<T: Stored>(bytes: &[u8]) -> bool {
    header(bytes).is_some_and(|(version, _)| version == T::VERSION) && bytes.ends_with(b"}\n")
}
