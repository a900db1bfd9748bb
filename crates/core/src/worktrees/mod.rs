//! What the hooks do about worktrees.

use crate::hook::{Event, Reply};
use crate::ledger::Party;
use crate::{Context, Result};

/// Called by the poster and the cleaner for each of their events.
pub fn on_event(_context: &Context, _event: &Event, _me: &Party, _reply: &mut Reply) -> Result<()> {
    Ok(())
}
