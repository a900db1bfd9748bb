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
use crate::Context;
use crate::commands::{Command, Written};
use crate::ledger::Party;
use crate::protocol::Event;

/// A part that fails is told of, and the others still guard.
pub fn command(
    context: &Context,
    event: &Event,
    me: &Party,
    command: &Command,
    written: &[Written],
) -> Facts {
    let mut facts = Facts::default();
    facts.add_writes(written.iter().map(|written| written.file.clone()));
    context.or_warn(kills::gather(context, event, me, command, &mut facts));
    git::gather(context, event, me, command, &mut facts);
    facts
}
