//! Finds and reads the files of a rescue, without following a link.

use std::collections::BTreeSet;
use std::fs::{self, Metadata};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Instant;

use mopup_base::store;
use mopup_base::text::{quote_path, size};

use super::save::time_left;
use super::{Import, StoredPath};
use crate::{Error, IoResultExt, Result};

/// The most that a hook saves in one rescue.
const SIZE_LIMIT_BYTES: u64 = 100_000_000;

pub(super) struct OnDisk<'a> {
    root: &'a Path,
    began: Instant,
    pub names: BTreeSet<PathBuf>,
    pub empty_folders: Vec<PathBuf>,
    pub permissions: Vec<(StoredPath, u32)>,
    pub bytes: u64,
    pub may_lack_files: bool,
}

impl<'a> OnDisk<'a> {
    pub fn new(root: &'a Path, began: Instant) -> Self {
        Self {
            root,
            began,
            names: BTreeSet::new(),
            empty_folders: Vec::new(),
            permissions: Vec::new(),
            bytes: 0,
            may_lack_files: false,
        }
    }

    fn look_at(&self, file: &Path) -> Result<Option<Metadata>> {
        let path = self.root.join(file);
        match fs::symlink_metadata(&path) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                Ok(None)
            }
            found => found.map(Some).cannot("read", &path),
        }
    }

    pub fn add(&mut self, file: &Path) -> Result<()> {
        let is_behind_link =
            file.ancestors().skip(1).any(|above| self.root.join(above).is_symlink());
        if is_behind_link {
            self.may_lack_files = true;
            return Ok(());
        }
        self.add_tree(file)
    }

    fn add_tree(&mut self, file: &Path) -> Result<()> {
        time_left(self.began)?;
        match self.look_at(file)? {
            Some(found) if found.is_file() || found.is_symlink() => {
                self.names.insert(file.to_owned());
                self.bytes += found.len();
                let is_private = |bits: &u32| found.is_file() && bits & 0o004 == 0;
                let bits = mopup_os::fs::permission_bits(&found).filter(is_private);
                self.permissions.extend(bits.map(|bits| (StoredPath(file.to_owned()), bits)));
            }
            Some(found) if found.is_dir() => {
                self.may_lack_files = true;
                let entries = store::entries(&self.root.join(file))?;
                if entries.is_empty() {
                    self.empty_folders.push(file.to_owned());
                }
                for name in entries.iter().filter_map(|entry| entry.file_name()) {
                    self.add_tree(&file.join(name))?;
                }
            }
            _ => self.may_lack_files = true,
        }
        if self.bytes > SIZE_LIMIT_BYTES {
            return Err(Error::Failed(format!(
                "with {} the files exceed {}, the size limit of a rescue",
                quote_path(file),
                size(SIZE_LIMIT_BYTES)
            )));
        }
        Ok(())
    }

    pub fn read(&self) -> Result<Import> {
        let mut import = Import::default();
        for name in &self.names {
            time_left(self.began)?;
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
