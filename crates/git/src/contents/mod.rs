//! What a checkout holds besides its commits, whatever git's settings and index flags hide.

mod caches;
mod few;
mod index;

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::Duration;

use bstr::ByteSlice;
use mopup_base::pattern::Pattern;
use mopup_base::program::{Output, Program};
use mopup_base::time::MINUTE;
use mopup_base::walk::Deadline;
use mopup_base::{Error, IoResultExt, Result, bail, failure, paths, store, text};

use crate::aimed::in_checkout;
use crate::checkout::Checkout;
use crate::runner::{EVERYTHING, c_quoted, records};
use crate::status::{Change, scan};

pub use caches::{is_cache, may_be_handmade};

const DEADLINE: Duration = MINUTE.saturating_mul(10);

/// Whatever knows the user's own globs for caches.
pub trait CacheNames {
    fn extra_caches(&self) -> &[Pattern];
}

/// Every path is relative to the root of the checkout.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Contents {
    /// Tracked files that are edited, staged or deleted.
    pub changed: Vec<PathBuf>,
    /// Edited, but passed over by git because of `assume-unchanged` or `skip-worktree`.
    pub hidden: Vec<PathBuf>,
    pub untracked: Vec<PathBuf>,
    /// Ignored, and neither a cache nor a copy of the main checkout's file.
    pub precious: Vec<PathBuf>,
    /// Other repositories and worktrees, as folders. Those in a cache or a tracked folder are not seen.
    pub nested: Vec<PathBuf>,
    /// Copies of the main checkout's ignored files, and links. They hold nothing of their own.
    pub copies: Vec<PathBuf>,
    /// Submodules that are checked out. What they hold is in the other lists.
    pub submodules: Vec<PathBuf>,
    /// Ignored folders that can be rebuilt.
    pub caches: Vec<PathBuf>,
    /// The other folders in which git tracks nothing. What they hold is in the other lists.
    loose_folders: Vec<PathBuf>,
}

impl Contents {
    /// An ignored file counts as a copy if `main` has the same one.
    pub fn of(
        names: &impl CacheNames,
        checkout: &Checkout,
        main: Option<&Checkout>,
    ) -> Result<Self> {
        Self::within(DEADLINE, names, checkout, main)
    }

    pub fn within(
        deadline: Duration,
        names: &impl CacheNames,
        checkout: &Checkout,
        main: Option<&Checkout>,
    ) -> Result<Self> {
        let original = main.filter(|main| main.root != checkout.root).map(|main| main.root.clone());
        Scan::run(checkout, original, names.extra_caches(), Deadline::after(deadline), true)
    }

    /// For a checkout that is being worked in: what vanishes meanwhile or cannot be read is passed over.
    pub fn as_far_as_seen(
        deadline: Duration,
        caches: &[Pattern],
        checkout: &Checkout,
    ) -> Result<Self> {
        Scan::run(checkout, None, caches, Deadline::after(deadline), false)
    }

    pub fn irreplaceable(&self) -> impl Iterator<Item = &PathBuf> {
        self.uncommitted().chain(&self.precious).chain(&self.nested)
    }

    pub fn uncommitted(&self) -> impl Iterator<Item = &PathBuf> {
        self.changed.iter().chain(&self.hidden).chain(&self.untracked)
    }

    /// The folders that can be saved whole, with their modes and the empty folders in them.
    pub fn folders_without_caches(&self) -> impl Iterator<Item = &PathBuf> {
        let around: BTreeSet<_> = self.caches.iter().flat_map(|cache| cache.ancestors()).collect();
        self.loose_folders.iter().filter(move |folder| !around.contains(folder.as_path()))
    }

    /// A submodule is saved whole, so its caches and loose folders are of no interest.
    fn absorb(&mut self, submodule: &Path, inner: Self) {
        self.submodules.push(submodule.to_owned());
        for (outer, inner) in [
            (&mut self.changed, inner.changed),
            (&mut self.hidden, inner.hidden),
            (&mut self.untracked, inner.untracked),
            (&mut self.precious, inner.precious),
            (&mut self.nested, inner.nested),
            (&mut self.copies, inner.copies),
            (&mut self.submodules, inner.submodules),
        ] {
            outer.extend(inner.iter().map(|path| submodule.join(path)));
        }
    }
}

struct Scan<'a> {
    checkout: &'a Checkout,
    /// The same folder in the main checkout.
    original: Option<PathBuf>,
    caches: &'a [Pattern],
    until: Deadline,
    must_see_all: bool,
    ignored: BTreeSet<PathBuf>,
    found: Contents,
}

impl<'a> Scan<'a> {
    fn new(checkout: &'a Checkout, caches: &'a [Pattern], until: Deadline) -> Self {
        let (ignored, found) = Default::default();
        Self { checkout, original: None, caches, until, must_see_all: false, ignored, found }
    }

    fn run(
        checkout: &'a Checkout,
        original: Option<PathBuf>,
        caches: &'a [Pattern],
        until: Deadline,
        must_see_all: bool,
    ) -> Result<Contents> {
        let mut scan = Self { original, must_see_all, ..Self::new(checkout, caches, until) };
        scan.read_status()?;
        if !index::is_plain(checkout) {
            scan.read_index()?;
        }
        Ok(scan.found)
    }

    fn git(&self) -> Result<Program> {
        Ok(in_checkout(self.checkout).deadline(self.until.left(&self.checkout.root)?))
    }

    fn status(
        &self,
        untracked: &str,
        pathspecs: &[impl AsRef<OsStr>],
    ) -> Result<(Vec<Change>, Output)> {
        let mut status = self.git()?;
        if !self.checkout.root.join(".GIT").exists() {
            status = status.args(["-c", "core.ignoreCase=false"]);
        }
        scan(status, &[untracked, "--ignored=traditional", "--ignore-submodules=dirty"], pathspecs)
    }

    fn read_status(&mut self) -> Result<()> {
        let (changes, output) = self.status("--untracked-files=normal", EVERYTHING)?;
        if self.must_see_all && output.stderr.contains_str("could not open directory") {
            bail!("git cannot see all of it: {}", output.complaint());
        }
        let mut untracked = Vec::new();
        for Change { path, code } in changes {
            let path: PathBuf = path.components().collect();
            match &code {
                b"!!" => _ = self.ignored.insert(path),
                b"??" => untracked.push(path),
                _ => self.found.changed.push(path),
            }
        }
        for path in untracked {
            self.add_loose(&path, false)?;
        }
        for path in Vec::from_iter(paths::outermost(&self.ignored).cloned()) {
            self.add_loose(&path, true)?;
        }
        Ok(())
    }

    /// Sorts out a file or folder that git does not track.
    fn add_loose(&mut self, relative: &Path, is_ignored: bool) -> Result<()> {
        match self.sort_loose(relative, is_ignored) {
            Err(Error::Io { .. }) if !self.must_see_all => Ok(()),
            sorted => sorted,
        }
    }

    fn sort_loose(&mut self, relative: &Path, is_ignored: bool) -> Result<()> {
        if !is_ignored && self.ignored.contains(relative) {
            return Ok(());
        }
        self.until.left(&self.checkout.root)?;
        let (root, path) = (&self.checkout.root, self.checkout.root.join(relative));
        let kind = fs::symlink_metadata(&path).cannot("read", &path)?.file_type();
        let is_cache = |is_folder| is_cache(root, relative, is_folder, self.caches);
        let is_copy = || {
            let original = self.original.as_ref().map(|original| original.join(relative));
            original.is_some_and(|original| is_copy(&path, &original).unwrap_or(false))
        };
        let list = if kind.is_symlink() && (is_ignored || is_cache(true)) {
            // A rule for `node_modules/` does not match a link of that name.
            &mut self.found.copies
        } else if kind.is_dir() && fs::symlink_metadata(path.join(".git")).is_ok() {
            &mut self.found.nested
        } else if is_ignored && is_cache(kind.is_dir()) {
            self.found.caches.extend(kind.is_dir().then(|| relative.to_owned()));
            return Ok(());
        } else if kind.is_dir() {
            self.found.loose_folders.push(relative.to_owned());
            let entries = store::entries(&path)?;
            let mut names = entries.iter().filter_map(|entry| entry.file_name());
            return names.try_for_each(|name| self.add_loose(&relative.join(name), is_ignored));
        } else if !kind.is_file() && !kind.is_symlink() {
            return Ok(());
        } else if !is_ignored {
            &mut self.found.untracked
        } else if is_copy() {
            &mut self.found.copies
        } else {
            &mut self.found.precious
        };
        list.push(relative.to_owned());
        Ok(())
    }

    fn read_index(&mut self) -> Result<()> {
        let listing = self.git()?.args(["ls-files", "-z", "-v", "-s"]).stdout()?;
        let mut flagged = Vec::new();
        for record in records(&listing) {
            let Some((fields, name)) = record.split_once_str("\t") else { continue };
            let [tag, mode, object, _] = fields.split_str(" ").collect::<Vec<_>>()[..] else {
                continue;
            };
            if mode == b"160000" {
                self.add_submodule(&paths::from_bytes(name))?;
            } else if !matches!(tag, b"H" | b"M") {
                flagged.push((name, object));
            }
        }
        self.add_flagged(flagged)
    }

    /// Compares files with their index entries, given as name and object.
    fn add_flagged(&mut self, flagged: Vec<(&[u8], &[u8])>) -> Result<()> {
        let mut files = Vec::new();
        for (name, object) in flagged {
            let path = self.checkout.root.join(paths::from_bytes(name));
            if let Ok(target) = fs::read_link(&path) {
                let read = ["cat-file", "blob", &object.to_str_lossy()];
                let recorded = self.git()?.args(read).stdout()?;
                if recorded != target.as_os_str().as_encoded_bytes() {
                    self.found.hidden.push(paths::from_bytes(name));
                }
            } else if path.is_file() {
                files.push((name, object));
            } else if path.is_dir() {
                self.found.hidden.push(paths::from_bytes(name));
            }
        }
        if files.is_empty() {
            return Ok(());
        }
        let names = files.iter().map(|(name, _)| c_quoted(name));
        let hash = self.git()?.args(["hash-object", "--stdin-paths"]).stdin_lines(names);
        for ((name, object), actual) in files.into_iter().zip(hash.text()?.lines()) {
            if object != actual.as_bytes() {
                self.found.hidden.push(paths::from_bytes(name));
            }
        }
        Ok(())
    }

    fn add_submodule(&mut self, relative: &Path) -> Result<()> {
        let path = self.checkout.root.join(relative);
        if path.is_symlink() || !path.is_dir() {
            return Ok(());
        }
        // git does not look into the folder of a submodule that is not checked out.
        let Some(submodule) = Checkout::at(&path) else { return self.add_loose(relative, false) };
        let original = self.original.as_ref().map(|original| original.join(relative));
        let inner = Scan::run(&submodule, original, self.caches, self.until, self.must_see_all)
            .map_err(|error| {
                failure!("in the submodule {}: {error}", text::quote_path(relative))
            })?;
        self.found.absorb(relative, inner);
        Ok(())
    }
}

/// Whether `original` has the same bytes as `path` and is a file of the main checkout itself.
fn is_copy(path: &Path, original: &Path) -> io::Result<bool> {
    let found = fs::metadata(original)?;
    if !found.is_file() || found.len() != fs::metadata(path)?.len() {
        return Ok(false);
    }
    if paths::resolve(original) != original {
        // It may lead into this worktree, or into another that is about to go.
        return Ok(false);
    }
    let [mut one, mut other] = [File::open(path)?, File::open(original)?].map(BufReader::new);
    loop {
        let (left, right) = (one.fill_buf()?, other.fill_buf()?);
        let length = left.len().min(right.len());
        if length == 0 || left[..length] != right[..length] {
            return Ok(left.is_empty() && right.is_empty());
        }
        one.consume(length);
        other.consume(length);
    }
}
