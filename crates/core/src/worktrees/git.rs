//! git, aimed at exactly one checkout or repository.
//!
//! Left to find the repository itself, git takes a worktree that has lost its `.git` for a part of
//! the checkout around it.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use crate::checkout::Checkout;
use crate::git::{git, nul_separated};
use crate::program::Program;
use crate::time::MINUTE;
use crate::{Result, paths};

/// git in `checkout`, believing the files rather than any monitor or cache.
pub fn in_checkout(checkout: &Checkout) -> Program {
    git(&checkout.root)
        .arg("--git-dir")
        .arg(&checkout.git_dir)
        .arg("--work-tree")
        .arg(&checkout.root)
        .args(["-c", "core.fsmonitor=false", "-c", "core.untrackedCache=false"])
        .args(["-c", "core.trustCtime=true", "-c", "core.checkStat=default"])
        .deadline(5 * MINUTE)
}

/// git for refs and objects, in the git folder `git_dir`. It never connects, not even to fill in a
/// partial clone.
pub fn in_repository(git_dir: &Path) -> Program {
    git(git_dir)
        .args(["--git-dir=.", "--no-replace-objects"])
        .env("GIT_ALLOW_PROTOCOL", "none")
        .deadline(5 * MINUTE)
}

/// A path in the quoted form that git reads where paths end with a line break.
pub(crate) fn c_quoted(path: &[u8]) -> String {
    let spell = |byte: &u8| match byte {
        b'"' | b'\\' | ..b' ' | 0x7f.. => format!("\\{byte:03o}"),
        _ => char::from(*byte).to_string(),
    };
    format!("\"{}\"", path.iter().map(spell).collect::<String>())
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

/// A commit is its own ancestor.
pub fn is_ancestor(git_dir: &Path, older: &str, newer: &str) -> Result<bool> {
    in_repository(git_dir).args(["merge-base", "--is-ancestor", older, newer]).yes_or_no()
}
