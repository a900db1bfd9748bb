//! The committed versions of a batch of files. git is asked once for each commit, about them all.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use mopup_git::{Checkout, Committed, committed_files};

use crate::content::{Content, mode_like};

/// So many files are read into memory at once.
pub const BATCH: usize = 100;

type Files = BTreeMap<PathBuf, Committed>;

pub struct Commits {
    paths: Vec<PathBuf>,
    largest: u64,
    /// By root and revision. `None` where git could not tell.
    known: HashMap<(PathBuf, String), Option<Files>>,
}

#[derive(Clone, Default)]
pub struct Base {
    pub content: Content,
    /// git stores it with LF, and checks it out with CRLF.
    pub gains_returns: bool,
}

impl Commits {
    pub fn new(paths: Vec<PathBuf>, largest: u64) -> Self {
        Self { paths, largest, known: HashMap::new() }
    }

    /// `like` is a version of the file on disk, which shows its permissions and line ends. `None`
    /// if the repository cannot tell, or the file is too large.
    pub fn get(
        &mut self,
        root: &Path,
        head: Option<&str>,
        path: &Path,
        like: &Content,
    ) -> Option<Base> {
        let Some(revision) = head else {
            let is_gone = !root.as_os_str().is_empty() && Checkout::at(root).is_none();
            return (!is_gone).then(Base::default);
        };
        let read = || {
            let inside = self.paths.iter().filter_map(|path| path.strip_prefix(root).ok());
            let inside: BTreeSet<_> = inside.collect();
            committed_files(&Checkout::at(root)?, revision, &inside, self.largest).ok()
        };
        let files = self.known.entry((root.to_owned(), revision.to_owned())).or_insert_with(read);
        let Some(file) = files.as_ref()?.get(path.strip_prefix(root).ok()?) else {
            return Some(Base::default());
        };
        let bytes = file.bytes.as_ref()?;
        let returns = bytes.find_iter("\r\n").count() as u64;
        let mut gains_returns = returns > 0 && file.size + returns == bytes.len() as u64;
        // git takes a file for unchanged that has LF where it would itself write CRLF.
        let bytes =
            match gains_returns && like.bytes.contains(&b'\n') && !like.bytes.contains(&b'\r') {
                true => {
                    gains_returns = false;
                    bytes.replace("\r\n", "\n")
                }
                false => bytes.clone(),
            };
        // Where files have no mode of their own, git goes by what is committed.
        let mode = match like.mode.filter(|_| mopup_base::paths::IS_WINDOWS) {
            Some(mode) => mode,
            None => mode_like(file.mode, like.mode),
        };
        Some(Base { content: Content { mode: Some(mode), bytes }, gains_returns })
    }
}
