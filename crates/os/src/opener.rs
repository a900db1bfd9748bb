//! Opens many files of one folder, without looking up the folder's path for each.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::path::Path;

#[cfg(unix)]
use rustix::fs::{Mode, OFlags};

#[cfg(unix)]
const TO_READ: OFlags = OFlags::RDONLY.union(OFlags::CLOEXEC);

pub struct Opener {
    #[cfg(unix)]
    folder: std::os::fd::OwnedFd,
    #[cfg(not(unix))]
    folder: std::path::PathBuf,
}

impl Opener {
    pub fn of(folder: &Path) -> io::Result<Self> {
        #[cfg(unix)]
        let folder = rustix::fs::open(folder, TO_READ | OFlags::DIRECTORY, Mode::empty())?;
        #[cfg(not(unix))]
        let folder = folder.to_owned();
        Ok(Self { folder })
    }

    /// For reading.
    pub fn open(&self, name: &OsStr) -> io::Result<File> {
        #[cfg(unix)]
        return Ok(rustix::fs::openat(&self.folder, name, TO_READ, Mode::empty())?.into());
        #[cfg(not(unix))]
        File::open(self.folder.join(name))
    }
}
