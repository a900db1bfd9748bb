//! Rebases or merges the local commits in a worktree of its own, so that a conflict touches nobody's files.

use std::path::PathBuf;

use mopup_base::{paths, store};
use mopup_core::{IoResultExt, Result, bail, failure};
use mopup_git::{self as git, Checkout};

use crate::destroy;
use crate::turn::Turn;

/// Only what steers a merge is checked out. The user's hooks are for the user's checkout.
#[rustfmt::skip]
const SETTINGS: &[&str] = &[
    "core.sparseCheckout=true", "core.sparseCheckoutCone=false", "index.sparse=false", "core.fsmonitor=false",
    "rebase.autoSquash=false", "rebase.autoStash=false", "rebase.updateRefs=false", "rebase.backend=merge",
    "rerere.enabled=false", "submodule.recurse=false", "gc.auto=0", "maintenance.auto=false",
];

/// The new tip, or the files that conflict. `command` is the rebase or merge.
pub fn run(turn: &Turn, tip: &str, command: &[&str]) -> Result<Result<String, Vec<PathBuf>>> {
    let checks = turn.context.store().path("checks");
    mopup_os::fs::create_private_dir(&checks).cannot("create", &checks)?;
    let name = format!("pull-{}", store::key(&[paths::encode(&turn.checkout.root)]));
    let folder = paths::resolve(&checks).join(name);
    let worktree = || git::for_worktrees(&turn.checkout.common_dir);
    let clear = || {
        destroy::delete(&folder)?;
        worktree().args(["remove", "--force", "--force"]).arg(&folder).output().map(drop)
    };
    clear()?;
    let add = [
        "add",
        "--quiet",
        "--detach",
        "--no-checkout",
        "--lock",
        "--reason=mopup is rebasing here",
    ];
    worktree().args(add).arg(&folder).arg(tip).succeed()?;
    let rebase = || {
        let own =
            Checkout::at(&folder).ok_or_else(|| failure!("git made no worktree to rebase in"))?;
        store::write_bytes(&own.git_dir.join("info/sparse-checkout"), b".gitattributes\n")?;
        let no_hooks = format!("core.hooksPath={}", paths::encode(&turn.scratch.join("no-hooks")));
        let settings = || SETTINGS.iter().copied().chain([&*no_hooks]).flat_map(|it| ["-c", it]);
        let git = || turn.git().current_dir(&folder).args(settings());
        git().args(["read-tree", "-m", "-u", "HEAD"]).succeed()?;
        let output = git().args(command).output()?;
        if output.succeeded() {
            return git().args(["rev-parse", "HEAD"]).text().map(Ok);
        }
        let conflicts: Vec<_> =
            git::listed_paths(git().args(["diff", "--name-only", "-z", "--diff-filter=U"]))?;
        if conflicts.is_empty() {
            bail!("the local commits could not be rebased: {}", output.complaint());
        }
        Ok(Err(conflicts))
    };
    let rebased = rebase();
    turn.context.or_warn(clear());
    rebased
}
