//! The worktree gate: the repository's policy, and the bans that hold under every policy.
//!
//! It changes nothing, so the collision checker can ask it too and keep quiet where it denies.

mod git_folder;
mod main_checkout;
mod one_folder;
mod removal;

pub use one_folder::{judge_creation, missing_client_settings};
pub(crate) use removal::worktree_to_remove;

use crate::claims::File;
use crate::commands::Command;
use crate::protocol::{Call, Denial, Event, Tool};
use crate::{Context, Result};

const HOW_TO_LIFT: &str = "A person can change the policy with `mopup policy either`.";

/// Judges a tool call. `files` are those that it names, and `command` the one that it runs.
pub fn judge(
    context: &Context,
    event: &Event,
    call: &Call,
    files: &[File],
    command: Option<&Command>,
) -> Result<Option<Denial>> {
    match (&call.tool, command) {
        (Tool::Write { .. }, _) => judge_files(context, event, files),
        (Tool::EnterWorktree | Tool::Agent { in_worktree: true }, _) => {
            Ok(one_folder::judge_tool(context, event, call))
        }
        (Tool::ExitWorktree { removes: true }, _) => removal::judge_exit(context, event),
        (_, Some(command)) => {
            let removal = removal::judge_command(command)?
                .map_or_else(|| git_folder::judge_command(command), |it| Ok(Some(it)))?;
            match removal.or_else(|| one_folder::judge_command(command)) {
                Some(denial) => Ok(Some(denial)),
                None => main_checkout::judge_command(command),
            }
        }
        _ => Ok(None),
    }
}

pub(crate) fn judge_files(
    context: &Context,
    event: &Event,
    files: &[File],
) -> Result<Option<Denial>> {
    match git_folder::judge_files(context, event, files)? {
        None => main_checkout::judge_files(context, event, files),
        denial => Ok(denial),
    }
}

/// Judges a write to one file, for `mopup explain`.
pub fn judge_file(context: &Context, file: &File) -> Result<Option<Denial>> {
    main_checkout::judge(context, file, None)
}
