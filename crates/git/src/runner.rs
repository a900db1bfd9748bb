//! The one way to run git, and the forms in which it takes and gives paths.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use mopup_base::program::Program;
use mopup_base::time::MINUTE;
use mopup_base::{Result, paths};

use crate::ownership::is_refused;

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

/// The paths that `git` prints with `-z`.
pub fn listed_paths<T: FromIterator<PathBuf>>(git: Program) -> Result<T> {
    Ok(records(&git.stdout()?).map(paths::from_bytes).collect())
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

/// The commit that `revision` names, if any.
pub fn commit_of(folder: &Path, revision: &str) -> Result<Option<String>> {
    let ask =
        ["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{revision}^{{commit}}")];
    Ok(git(folder).args(ask).output()?.answer())
}

/// git for refs and objects, in the git folder `git_dir`. It never connects, not even to fill in a
/// partial clone.
pub fn in_repository(git_dir: &Path) -> Program {
    in_git_dir(git_dir)
        .arg("--no-replace-objects")
        .env("GIT_ALLOW_PROTOCOL", "none")
        .deadline(5 * MINUTE)
}

/// A path in the quoted form that git reads where paths end with a line break.
pub fn c_quoted(path: &[u8]) -> String {
    let spell = |byte: &u8| match byte {
        b'"' | b'\\' | ..b' ' | 0x7f.. => format!("\\{byte:03o}"),
        _ => char::from(*byte).to_string(),
    };
    format!("\"{}\"", path.iter().map(spell).collect::<String>())
}

/// A commit is its own ancestor.
pub fn is_ancestor(git_dir: &Path, older: &str, newer: &str) -> Result<bool> {
    in_repository(git_dir).args(["merge-base", "--is-ancestor", older, newer]).yes_or_no()
}

/// The commits of the stash's entries, the newest first.
pub fn stash_entries(root: &Path) -> Result<Vec<String>> {
    let listing = git(root).args(["stash", "list", "--format=%H"]).text()?;
    Ok(listing.lines().map(str::to_owned).collect())
}

/// git for `worktree add` and `worktree remove`, in the common git folder. It may take minutes, and may
/// have to fetch what a partial clone lacks.
pub fn for_worktrees(common_dir: &Path) -> Program {
    in_git_dir(common_dir).arg("worktree").deadline(10 * MINUTE)
}

fn in_git_dir(git_dir: &Path) -> Program {
    // `safe.directory` lists a repository by its working folder.
    let folder = git_dir
        .ancestors()
        .find(|it| it.ends_with(".git"))
        .and_then(Path::parent)
        .unwrap_or(git_dir);
    if is_refused(folder, git_dir, git) { git(folder) } else { git(git_dir).arg("--git-dir=.") }
}
