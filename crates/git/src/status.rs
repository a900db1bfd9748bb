//! What git says of a checkout's files: which are uncommitted, ignored or filtered.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use mopup_base::program::{Output, Program};
use mopup_base::{Result, paths};

use crate::aimed::in_checkout;
use crate::checkout::Checkout;
use crate::runner::{EVERYTHING, git, nul_separated, records};

/// One uncommitted file, as `git status` reports it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// Relative to the root of the checkout.
    pub path: PathBuf,
    /// git's two status letters: the index against HEAD, then the file against the index.
    pub code: [u8; 2],
}

impl Change {
    pub fn is_untracked(&self) -> bool {
        self.code == *b"??"
    }

    pub fn is_staged(&self) -> bool {
        !matches!(self.code[0], b' ' | b'?' | b'!')
    }

    /// A tracked file that differs from the index.
    pub fn is_unstaged(&self) -> bool {
        !matches!(self.code[1], b' ' | b'?' | b'!')
    }
}

/// The uncommitted files that match `pathspecs` (all of them if there are none), whatever the
/// user's git config hides. The pathspecs are relative to `folder`.
pub fn status(folder: &Path, pathspecs: &[impl AsRef<OsStr>]) -> Result<Vec<Change>> {
    Ok(scan(git(folder), &["--untracked-files=all", "--ignore-submodules=none"], pathspecs)?.0)
}

/// Whether the checkout that `git` is aimed at has any uncommitted file.
pub fn has_changes(git: Program) -> Result<bool> {
    Ok(!scan(git, &["--untracked-files=normal", "--ignore-submodules=none"], EVERYTHING)?
        .0
        .is_empty())
}

/// The one reading of `git status`, and what git said besides.
pub(crate) fn scan(
    git: Program,
    options: &[&str],
    pathspecs: &[impl AsRef<OsStr>],
) -> Result<(Vec<Change>, Output)> {
    let ask = git.args(["status", "--porcelain", "-z", "--no-renames"]).args(options);
    let output = ask.arg("--").args(pathspecs).accepting(&[0])?;
    let change = |record: &[u8]| {
        Some(Change { code: *record.first_chunk()?, path: paths::from_bytes(record.get(3..)?) })
    };
    Ok((records(&output.stdout).filter_map(change).collect(), output))
}

/// Those of `files` that git ignores. Both are relative to `root`. A tracked file is never ignored.
pub fn ignored(root: &Path, files: &[impl AsRef<Path>]) -> Result<BTreeSet<PathBuf>> {
    if files.is_empty() {
        return Ok(BTreeSet::new());
    }
    // The leading "./" keeps a name that begins with ":" from being read as pathspec magic.
    let input = nul_separated(files.iter().map(|file| Path::new(".").join(file)));
    let output =
        git(root).args(["check-ignore", "-z", "--stdin"]).stdin(input).accepting(&[0, 1])?;
    Ok(records(&output.stdout)
        .map(|record| paths::from_bytes(record.get(2..).unwrap_or_default()))
        .collect())
}

/// Those of `files` with a filter, which may hide things such as a notebook's outputs from git. LFS
/// hides nothing.
pub fn filtered(
    checkout: &Checkout,
    files: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<Vec<PathBuf>> {
    let ask = in_checkout(checkout).args(["check-attr", "-z", "--stdin", "filter"]);
    let answers = ask.stdin(nul_separated(files)).stdout()?;
    let answers: Vec<_> = answers.split_str("\0").collect();
    Ok(answers
        .chunks_exact(3)
        .filter(|answer| !matches!(answer[2], b"unspecified" | b"unset" | b"lfs"))
        .map(|answer| paths::from_bytes(answer[0]))
        .collect())
}
