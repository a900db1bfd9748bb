//! Finds out what a call would hit and discard. It asks git and the process table, under no lock.

mod git_plan;
mod kills;
mod nested;
mod stakes;
mod stash;

mod losses;

mod git;

pub use git::commit;
pub use losses::is_folder;
pub use nested::repositories_in;

use super::facts::Facts;
use crate::commands::{Command, Written};
use crate::ledger::Party;

/// A part that fails is told of, and the others still guard.
pub fn command(command: &Command, me: &Party, written: &[Written]) -> Facts {
    let mut facts = Facts::default();
    facts.add_writes(written.iter().map(|written| written.file.clone()));
    command.context.or_warn(kills::gather(command, me, &mut facts));
    git::gather(command, me, &mut facts);
    facts
}
