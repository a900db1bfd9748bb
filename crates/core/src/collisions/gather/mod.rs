//! Finds out what a call would hit and discard. It asks git and the process table, under no lock.

mod commits;
mod commits_underway;
mod git_plan;
mod inside;
mod kills;
mod nested;
mod own_calls;
mod stakes;
mod stash;

mod advice;
mod doubts;
mod losses;

mod git;

use std::collections::HashMap;

pub use commits_underway::wait;
pub use git::commit;
pub use inside::{insides, shared_files};
pub use losses::is_folder;
use mopup_git::Checkout;
pub use nested::repositories_in;

use super::facts::Facts;
use super::intent::Intent;
use crate::commands::{Command, Written};
use crate::ledger::Party;

/// A part that fails is told of, and the others still guard.
pub fn command(command: &Command, me: &Party, written: &[Written]) -> Facts {
    let files: Vec<_> = written.iter().map(|written| written.file.clone()).collect();
    let mut facts = wait(command.context, me, &files, |root| {
        command.git_operations().any(|(checkout, _)| checkout.root == root)
            || Checkout::containing(&command.event.cwd).is_some_and(|it| it.root == root)
    });
    let mut ways: HashMap<_, Vec<_>> = HashMap::new();
    written.iter().for_each(|it| ways.entry(it.file.path()).or_default().push(it.how));
    facts.add_writes(files, |file| Intent::of_command(&ways[&file.path()]));
    command.context.or_warn(own_calls::gather(command, me, &mut facts));
    command.context.or_warn(kills::gather(command, me, &mut facts));
    git::gather(command, me, &mut facts);
    command.context.or_warn(commits::gather(command, me, &mut facts));
    command.context.or_warn(doubts::gather(command, me, &mut facts));
    facts
}
