//! Enforces the repository's worktree policy.

use std::process::ExitCode;

use mopup_core::claims::File;
use mopup_core::commands::Command;
use mopup_core::protocol::{Event, Hook, Kind, Reply};
use mopup_core::{Context, Result, policy, worktrees};

fn main() -> ExitCode {
    mopup_core::run_hook(Hook::WorktreeGate, handle)
}

fn handle(context: &Context, event: &Event, reply: &mut Reply) -> Result<()> {
    match &event.kind {
        Kind::PreToolUse(call) => {
            let (files, command) = (File::written_by(call), Command::of(context, event, call));
            if let Some(denial) = policy::judge(context, event, call, &files, command.as_ref())? {
                reply.deny(denial);
            }
        }
        Kind::WorktreeCreate { name } => match policy::judge_creation(context, event) {
            Some(denial) => reply.deny(denial),
            None => reply.worktree_made(worktrees::create(context, event, name)?),
        },
        Kind::WorktreeRemove { path } => worktrees::remove(context, event, path)?,
        _ => {}
    }
    Ok(())
}
