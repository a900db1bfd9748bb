//! git refuses another user's repository, whose config can run programs, unless `safe.directory` lists it.
//! It skips that check when it is given `--git-dir`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use bstr::ByteSlice;
use mopup_base::program::Program;

static REFUSED: Mutex<BTreeMap<PathBuf, bool>> = Mutex::new(BTreeMap::new());

/// Whether git, left to find the repository from `folder`, refuses it for its owner. `git` runs there.
pub(crate) fn is_refused(folder: &Path, git_dir: &Path, git: fn(&Path) -> Program) -> bool {
    if mopup_os::fs::is_own(folder) && mopup_os::fs::is_own(git_dir) {
        return false;
    }
    let mut known = REFUSED.lock().unwrap_or_else(PoisonError::into_inner);
    *known.entry(folder.to_owned()).or_insert_with(|| {
        let answer = git(folder).args(["rev-parse", "--git-dir"]).output();
        answer.is_ok_and(|it| !it.succeeded() && it.stderr.contains_str("safe.directory"))
    })
}
