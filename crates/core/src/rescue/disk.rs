//! Finds and reads the files of a rescue, without following a link.

use std::collections::BTreeSet;
use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};

use mopup_base::text::{quote_path, size};
use mopup_base::walk::Deadline;
use mopup_base::{paths, walk};

use super::{Import, StoredPath};
use crate::{IoResultExt, Result, bail};

/// The most that a hook saves in one rescue.
const SIZE_LIMIT_BYTES: u64 = 100_000_000;

pub(super) struct OnDisk<'a> {
    root: &'a Path,
    until: Deadline,
    pub names: BTreeSet<PathBuf>,
    pub empty_folders: Vec<PathBuf>,
    pub permissions: Vec<(StoredPath, u32)>,
    pub bytes: u64,
    pub may_lack_files: bool,
}

impl<'a> OnDisk<'a> {
    pub fn new(root: &'a Path, until: Deadline) -> Self {
        let (names, empty_folders, permissions) = Default::default();
        Self { root, until, names, empty_folders, permissions, bytes: 0, may_lack_files: false }
    }

    pub fn add(&mut self, file: &Path) -> Result<()> {
        if paths::is_behind_link(self.root, file) {
            self.may_lack_files = true;
            return Ok(());
        }
        for entry in walk::tree(&self.root.join(file)).sort_by_file_name() {
            self.until.left(self.root)?;
            match entry.and_then(|entry| Ok((entry.metadata()?, entry))).map_err(io::Error::from) {
                Ok((found, entry)) => {
                    self.note(entry.path().strip_prefix(self.root).unwrap_or(file), &found)?
                }
                Err(error) if paths::is_absent(&error) => self.may_lack_files = true,
                Err(error) => return Err(error).cannot("read", &self.root.join(file)),
            }
        }
        Ok(())
    }

    fn note(&mut self, file: &Path, found: &Metadata) -> Result<()> {
        // A folder stays on this list until something is found in it.
        self.empty_folders.pop_if(|last| Some(&**last) == file.parent());
        if found.is_file() || found.is_symlink() {
            self.names.insert(file.to_owned());
            self.bytes += found.len();
            let is_private = |bits: &u32| found.is_file() && bits & 0o004 == 0;
            let bits = mopup_os::fs::permission_bits(found).filter(is_private);
            self.permissions.extend(bits.map(|bits| (StoredPath(file.to_owned()), bits)));
        } else {
            self.may_lack_files = true;
            self.empty_folders.extend(found.is_dir().then(|| file.to_owned()));
        }
        if self.bytes > SIZE_LIMIT_BYTES {
            bail!(
                "with {} the files exceed {}, the size limit of a rescue",
                quote_path(file),
                size(SIZE_LIMIT_BYTES)
            );
        }
        Ok(())
    }

    pub fn read(&self) -> Result<Import> {
        let mut import = Import::default();
        for name in &self.names {
            self.until.left(self.root)?;
            let path = self.root.join(name);
            if path.is_symlink() {
                let target = fs::read_link(&path).cannot("read", &path)?;
                import.add_file(name, "120000", target.as_os_str().as_encoded_bytes());
            } else {
                let mode = if mopup_os::fs::is_executable(&path) { "100755" } else { "100644" };
                import.add_file(name, mode, &fs::read(&path).cannot("read", &path)?);
            }
        }
        Ok(import)
    }
}
