//! Replaces git's index, under git's own lock.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use mopup_base::text::quote_path;
use mopup_base::{paths, store};
use mopup_core::{IoResultExt, Result, bail};
use mopup_git::{Checkout, Head};

const LONGEST_WAIT: Duration = Duration::from_secs(20);

/// Begins the lock file, to tell it from git's.
const MARK: &str = "mopup ";
/// In the scratch folder: the index to be, and then the one to go back to.
pub const COPIES: [&str; 2] = ["new-index", "old-index"];

fn mark(head: &Head) -> Vec<u8> {
    format!("{MARK}{}", head.commit.as_deref().unwrap_or_default()).into_bytes()
}

/// While it is held, no git command changes the index or begins a commit.
pub struct IndexLock {
    index: PathBuf,
}

impl IndexLock {
    pub fn take(checkout: &Checkout, head: &Head) -> Result<Self> {
        let (lock, began) = (checkout.git_dir.join("index.lock"), Instant::now());
        loop {
            match File::create_new(&lock) {
                Ok(mut file) => {
                    let taken = Self { index: checkout.git_dir.join("index") };
                    return file.write_all(&mark(head)).cannot("write", &lock).map(|()| taken);
                }
                Err(error) if error.kind() != ErrorKind::AlreadyExists => {
                    return Err(error).cannot("create", &lock);
                }
                Err(_) if began.elapsed() > LONGEST_WAIT => bail!(
                    "git holds {}. Try again; if no git command is running, `mopup repair --yes` clears it",
                    quote_path(&lock)
                ),
                Err(_) => std::thread::sleep(Duration::from_millis(20)),
            }
        }
    }

    /// Removes the lock of a mopup that was killed, and puts the index back unless HEAD had moved too.
    /// Only for one who knows that no other mopup is at work here.
    pub fn clear_abandoned(checkout: &Checkout, scratch: &Path) -> Result<()> {
        let content = store::read_bytes(&checkout.git_dir.join("index.lock"))?;
        let Some(content) = content.filter(|it| it.starts_with(MARK.as_bytes())) else {
            return Ok(());
        };
        let lock = Self { index: checkout.git_dir.join("index") };
        let [new, old] = COPIES.map(|name| scratch.join(name));
        match content == mark(&checkout.head()?) && old.exists() && !new.exists() {
            true => lock.replace_with(&old),
            false => Ok(()),
        }
    }

    pub fn replace_with(&self, new: &Path) -> Result<()> {
        match new.exists() {
            true => mopup_os::fs::replace(new, &self.index).cannot("replace", &self.index),
            false => super::delete(&self.index),
        }
    }
}

impl Drop for IndexLock {
    fn drop(&mut self) {
        let _ = fs::remove_file(self.index.with_extension("lock"));
    }
}

/// The copy keeps the index's time, by which git tells which entries it can trust.
pub fn copy_index(checkout: &Checkout, to: &Path) -> Result<()> {
    super::delete(to)?;
    let copy = |mut index: File| {
        let (found, mut copy) = (index.metadata()?, File::create_new(to)?);
        io::copy(&mut index, &mut copy)?;
        copy.set_permissions(found.permissions())?;
        copy.set_modified(found.modified()?)
    };
    match File::open(checkout.git_dir.join("index")) {
        Err(error) if paths::is_absent(&error) => Ok(()),
        index => index.and_then(copy).cannot("write", to),
    }
}
