//! What releases made public, for code that was written against them. mopup's own code does not use it.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Result;
use crate::journal::Entry;
use crate::paths::has_ending;
use crate::store::{Slot, Store, VERSION, Versioned, entries};

pub mod in_store {
    pub const VERSION: u32 = 1;
}

impl<'a, T> Versioned<'a, T> {
    pub fn new(body: &'a T) -> Self {
        Self::as_of(VERSION, body)
    }
}

impl Entry {
    pub fn new(kind: &str, reason: impl Into<String>) -> Self {
        Self { kind: kind.to_owned(), ..Self::fault(reason.into()) }
    }
}

impl Store<'_> {
    pub fn record(&self, area: &str, key: &str) -> PathBuf {
        self.path(area).join(format!("{key}.json"))
    }

    pub fn list(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        Ok(entries(folder)?.into_iter().filter(|path| has_ending(path, "json")).collect())
    }

    pub fn read<T: DeserializeOwned>(&self, path: &Path) -> Result<Option<T>> {
        Slot::new(*self, path.into(), VERSION).load_strictly()
    }

    pub fn read_or_set_aside<T: DeserializeOwned>(&self, path: &Path) -> Result<Option<T>> {
        Slot::new(*self, path.into(), VERSION).load()
    }

    pub fn read_all<T: DeserializeOwned>(&self, folder: &Path) -> Result<Vec<T>> {
        let load = |path| Slot::new(*self, path, VERSION).load_or_warn();
        Ok(self.list(folder)?.into_iter().filter_map(load).collect())
    }

    pub fn write<T: Serialize>(&self, path: &Path, record: &T) -> Result<()> {
        Slot::new(*self, path.into(), VERSION).save(record)
    }

    pub fn update<T: Serialize + DeserializeOwned, R>(
        &self,
        path: &Path,
        change: impl FnOnce(&mut Option<T>) -> R,
    ) -> Result<R> {
        Slot::new(*self, path.into(), VERSION).update(change)
    }
}
