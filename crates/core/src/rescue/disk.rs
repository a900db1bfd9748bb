//! Finds the files of a rescue, without following a link, and stores them.

use std::collections::BTreeMap;
use std::fs::Metadata;
use std::io;
use std::path::{Path, PathBuf};

use mopup_base::text::{quote_path, size};
use mopup_base::walk::Deadline;
use mopup_base::{paths, walk};
use mopup_history::{Content, History};

use super::KeptFile;
use crate::{Error, IoResultExt, Result, failure};

/// The most that a hook saves in one rescue.
pub const SIZE_LIMIT_BYTES: u64 = 100_000_000;

pub(super) struct OnDisk<'a> {
    root: &'a Path,
    until: Deadline,
    /// With their sizes.
    pub files: BTreeMap<PathBuf, u64>,
    pub empty_folders: Vec<PathBuf>,
    pub may_lack_files: bool,
    /// Why some files cannot be saved.
    pub left_out: Vec<Error>,
}

impl<'a> OnDisk<'a> {
    pub fn new(root: &'a Path, until: Deadline) -> Self {
        let (files, empty_folders, left_out) = Default::default();
        Self { root, until, files, empty_folders, left_out, may_lack_files: false }
    }

    pub fn add(&mut self, file: &Path) -> Result<()> {
        if paths::is_behind_link(self.root, file) {
            self.may_lack_files = true;
            return Ok(());
        }
        let top = self.root.join(file);
        for entry in walk::tree(&top).sort_by_file_name() {
            self.until.left(self.root)?;
            match entry.and_then(|entry| Ok((entry.metadata()?, entry))).map_err(io::Error::from) {
                Ok((found, entry)) => {
                    self.note(entry.path().strip_prefix(self.root).unwrap_or(file), &found)
                }
                Err(error) if paths::is_absent(&error) => self.may_lack_files = true,
                Err(error) => self.left_out.extend(Err::<(), _>(error).cannot("read", &top).err()),
            }
        }
        Ok(())
    }

    fn note(&mut self, file: &Path, found: &Metadata) {
        // A folder stays on this list until something is found in it.
        self.empty_folders.pop_if(|last| Some(&**last) == file.parent());
        if found.is_file() || found.is_symlink() {
            self.files.insert(file.to_owned(), found.len());
        } else {
            self.may_lack_files = true;
            self.empty_folders.extend(found.is_dir().then(|| file.to_owned()));
        }
    }

    /// The smallest go first, so that no file costs a smaller one its place.
    pub fn store(&mut self, history: &History, largest: u64) -> Result<Vec<KeptFile>> {
        let mut files: Vec<_> = self.files.iter().collect();
        files.sort_by_key(|(_, size)| **size);
        let (mut kept, mut total) = (Vec::new(), 0);
        for (file, bytes) in files {
            total += if *bytes <= largest { *bytes } else { 0 };
            if total > SIZE_LIMIT_BYTES {
                let (file, limit) = (quote_path(file), size(SIZE_LIMIT_BYTES));
                self.left_out.push(failure!(
                    "with {file} the files exceed {limit}, the size limit of a rescue"
                ));
                break;
            }
            if let Err(error) = self.until.left(self.root) {
                self.left_out.push(error);
                break;
            }
            match Content::at(&self.root.join(file), largest) {
                Ok(content) => {
                    let version = history.put(&content)?;
                    kept.extend(version.map(|version| KeptFile {
                        path: file.clone(),
                        version,
                        staged_as: None,
                    }));
                }
                Err(error) => self.left_out.push(error),
            }
        }
        kept.sort_by(|one, other| one.path.cmp(&other.path));
        Ok(kept)
    }
}
