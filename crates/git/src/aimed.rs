//! git, aimed at one checkout and set up for a purpose.

use std::path::Path;

use mopup_base::paths;
use mopup_base::program::Program;
use mopup_base::time::MINUTE;

use crate::checkout::Checkout;
use crate::ownership::is_refused;
use crate::runner::git;

/// git in exactly `checkout`, believing the files rather than any monitor or cache. Left to find
/// the repository itself, git takes a worktree that has lost its `.git` for a part of the checkout
/// around it.
pub fn in_checkout(checkout: &Checkout) -> Program {
    if is_refused(&checkout.root, &checkout.git_dir, git) {
        return git(&checkout.root);
    }
    without_monitor(checkout)
        .arg("--git-dir")
        .arg(&checkout.git_dir)
        .arg("--work-tree")
        .arg(&checkout.root)
        .args(["-c", "core.untrackedCache=false"])
        .args(["-c", "core.trustCtime=true", "-c", "core.checkStat=default"])
        .deadline(5 * MINUTE)
}

/// git for reading a checkout that may be damaged. It fetches nothing.
pub fn for_reading(checkout: &Checkout) -> Program {
    without_monitor(checkout).env("GIT_NO_LAZY_FETCH", "1").deadline(MINUTE)
}

/// git for a repair. The repository's hooks belong to the command that was interrupted, so those of
/// the folder `no_hooks` count. It gets an hour, as killing git in mid-write caused the trouble.
pub fn for_a_repair(checkout: &Checkout, no_hooks: &Path) -> Program {
    let hooks = format!("core.hooksPath={}", paths::encode(no_hooks));
    let settings = ["-c", &hooks, "-c", "maintenance.auto=false", "-c", "gc.auto=0"];
    without_monitor(checkout).args(settings).deadline(60 * MINUTE)
}

/// A file monitor may be wrong, and would outlive the command.
fn without_monitor(checkout: &Checkout) -> Program {
    git(&checkout.root).args(["-c", "core.fsmonitor=false"])
}
