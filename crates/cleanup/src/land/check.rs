//! Runs the user's `sweep.land_check` on a merged result, in a checkout made for the purpose.

use bstr::ByteSlice;
use mopup_base::paths;
use mopup_base::program::Program;
use mopup_base::text::{clean, cut, quote};
use mopup_core::worktrees::key;
use mopup_core::{Context, IoResultExt, Result, failure};

use crate::destroy;
use crate::sweep::Repository;

const CHECKS: &str = "checks";
const LINES_SHOWN: usize = 15;

/// The caller holds the repository's landing lock, so the folder is this call's alone.
pub(super) fn run(context: &Context, repository: &Repository, merged: &str) -> Result<()> {
    let settings = &context.require_settings()?.sweep;
    let command = settings.land_check.trim();
    if command.is_empty() {
        return Ok(());
    }
    let checks = context.store().path(CHECKS);
    mopup_os::fs::create_private_dir(&checks).cannot("create", &checks)?;
    let folder = paths::resolve(&checks).join(format!("check-{}", key(&repository.common_dir)));
    let worktree = || mopup_git::for_worktrees(&repository.common_dir);
    let clear = || {
        destroy::delete(&folder)?;
        worktree().args(["remove", "--force", "--force"]).arg(&folder).output().map(drop)
    };
    clear()?;
    let options =
        ["add", "--quiet", "--detach", "--lock", "--reason=mopup is checking a merge here"];
    worktree().args(options).arg(&folder).arg(merged).stdout()?;
    let check = match std::env::consts::OS {
        // As an argument, its quotes would be escaped in a way that cmd does not read.
        "windows" => {
            Program::new("cmd").args(["/D", "/C", "%LAND_CHECK%"]).env("LAND_CHECK", command)
        }
        _ => Program::new("sh").arg("-c").arg(command),
    };
    let check =
        check.current_dir(&folder).without_env(&["GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"]);
    let output = check.deadline(settings.land_check_limit).output();
    context.or_warn(clear());
    let output = output?;
    if output.succeeded() {
        return Ok(());
    }
    let said = [output.stdout, output.stderr].concat();
    let lines: Vec<_> = said
        .lines()
        .map(|line| format!("\n  {}", cut(&clean(&line.to_str_lossy()), 200)))
        .collect();
    let last = lines[lines.len().saturating_sub(LINES_SHOWN)..].concat();
    Err(failure!(
        "the check {} failed on the merged result. Nothing was changed.{last}",
        quote(command)
    ))
}
