//! What the hooks record about processes.

use crate::hook::{Event, Hook, Reply};
use crate::ledger::Party;
use crate::{Context, Result};

/// Called by the poster, the launcher and the cleaner for each of their events.
pub fn on_event(
    _context: &Context,
    _hook: Hook,
    _event: &Event,
    _me: &Party,
    _reply: &mut Reply,
) -> Result<()> {
    Ok(())
}
