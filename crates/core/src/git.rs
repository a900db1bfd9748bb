//! The one way to run git, and the questions that several features ask it.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use crate::program::Program;
use crate::{Result, paths};

/// Variables that would point git at another repository, or change how it reads pathspecs. A git
/// hook that starts an agent passes them down.
const INHERITED: &[&str] = &[
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_DIR",
    "GIT_GLOB_PATHSPECS",
    "GIT_GRAFT_FILE",
    "GIT_ICASE_PATHSPECS",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_LITERAL_PATHSPECS",
    "GIT_NAMESPACE",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
];

const MOST_PATHSPECS: usize = 100;

/// No pathspec at all.
pub const EVERYTHING: &[&str] = &[];

/// git in `folder`. It takes no optional locks, so it never gets in an agent's way, and never prompts.
pub fn git(folder: &Path) -> Program {
    Program::new("git")
        .current_dir(folder)
        .arg("--no-optional-locks")
        .without_env(INHERITED)
        .env("GIT_TERMINAL_PROMPT", "0")
        .env("LC_ALL", "C")
}

/// The records of `-z` output.
pub fn records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|byte| *byte == 0).filter(|record| !record.is_empty())
}

/// Input for `-z --stdin`.
pub fn nul_separated(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Vec<u8> {
    let terminated = |path: &Path| [path.as_os_str().as_encoded_bytes(), b"\0"].concat();
    paths.into_iter().flat_map(|path| terminated(path.as_ref())).collect()
}

/// A pathspec that means `path` and nothing else, whatever characters it holds.
pub fn literal(path: impl AsRef<OsStr>) -> OsString {
    [OsStr::new(":(literal)"), path.as_ref()].join(OsStr::new(""))
}

/// A [`literal`] for each of `paths`, or none if there are so many that asking about the whole
/// checkout is quicker. The caller picks its own paths from the answer.
pub fn literals_if_few(paths: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Vec<OsString> {
    let pathspecs: Vec<_> = paths.into_iter().take(MOST_PATHSPECS + 1).map(literal).collect();
    if pathspecs.len() > MOST_PATHSPECS { Vec::new() } else { pathspecs }
}

/// One uncommitted file, as `git status` reports it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// Relative to the root of the checkout.
    pub path: PathBuf,
    /// git's two status letters: the index against HEAD, then the file against the index.
    pub code: [u8; 2],
}

impl Change {
    pub(crate) fn is_untracked(&self) -> bool {
        self.code == *b"??"
    }

    pub(crate) fn is_staged(&self) -> bool {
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
    let options = [
        "status",
        "--porcelain",
        "-z",
        "--no-renames",
        "--untracked-files=all",
        "--ignore-submodules=none",
    ];
    let output = git(folder).args(options).arg("--").args(pathspecs).stdout()?;
    let change = |record: &[u8]| {
        Some(Change { code: *record.first_chunk()?, path: paths::from_bytes(record.get(3..)?) })
    };
    Ok(records(&output).filter_map(change).collect())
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

/// The commit that `revision` names, if any.
pub fn commit_of(folder: &Path, revision: &str) -> Result<Option<String>> {
    let ask =
        ["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{revision}^{{commit}}")];
    let output = git(folder).args(ask).output()?;
    Ok(output.succeeded().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned()))
}
