//! Kernel locks on files of their own, which are never renamed or removed.
//!
//! Their names must stay as they are, so that old and new executables exclude each other.

use std::fs::File;
use std::path::Path;
use std::time::{Duration, Instant};

use fs4::{FileExt, TryLockError};

use super::{Store, with_folder};
use crate::{Error, IoResultExt, Result, paths};

/// How long a hook waits for a lock.
pub const LOCK_DEADLINE: Duration = Duration::from_secs(2);

/// Held until dropped.
#[derive(Debug)]
pub struct Lock(#[expect(dead_code, reason = "closing the file is what unlocks it")] File);

impl Store<'_> {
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

    /// `None` if another process holds it.
    pub fn try_lock(&self, name: &str) -> Result<Option<Lock>> {
        match self.lock(name, Duration::ZERO) {
            Err(Error::Locked(_)) => Ok(None),
            lock => lock.map(Some),
        }
    }

    /// Waits for the lock, unless another process is waiting already. That one has yet to look at
    /// anything, so it does this one's work too.
    pub fn lock_in_line(&self, name: &str, deadline: Duration) -> Result<Option<Lock>> {
        let place = self.try_lock(&format!("{name}-waiting"))?;
        place.map(|_place| self.lock(name, deadline)).transpose()
    }

    /// The lock for a record or folder. Those in one folder share a few locks, picked by the first
    /// character of their name, because lock files can never be removed safely.
    pub fn lock_shard(&self, path: &Path) -> Result<Lock> {
        let shard = paths::name(path).chars().next().unwrap_or('0');
        let folder = paths::name(path.parent().unwrap_or(path));
        self.lock(&format!("{folder}-{shard}"), LOCK_DEADLINE)
    }
}
