//! Enforces the repository's worktree policy.

use std::process::ExitCode;

use mopup_core::claims::File;
use mopup_core::hook::{self, Event, Hook, Kind, Reply};
use mopup_core::shell::Command;
use mopup_core::{Context, Result, gate, worktrees};

fn main() -> ExitCode {
    hook::run(Hook::WorktreeGate, handle)
}

fn handle(context: &Context, event: &Event, reply: &mut Reply) -> Result<()> {
    match &event.kind {
        Kind::PreToolUse(call) => {
            let (files, command) = (File::written_by(call), Command::of(context, event, call));
            if let Some(denial) = gate::judge(context, event, call, &files, command.as_ref())? {
                reply.deny(denial);
            }
        }
        Kind::WorktreeCreate { name } => match gate::judge_creation(context, event) {
            Some(denial) => reply.deny(denial),
            None => reply.worktree_made(worktrees::create(context, event, name)?),
        },
        Kind::WorktreeRemove { path } => worktrees::remove(context, event, path)?,
        _ => {}
    }
    Ok(())
}
