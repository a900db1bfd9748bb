//! What the history does between calls.

use std::path::PathBuf;

use mopup_base::paths;

use super::open::open;
use super::places::place_of;
use super::{mcp, scans};
use crate::ledger::Party;
use crate::protocol::{Event, Kind};
use crate::{Context, Result};

/// A session's start and each of its rests are when a person's changes are looked for.
pub fn on_event(context: &Context, event: &Event, me: &Party) -> Result<()> {
    if matches!(event.kind, Kind::PostToolBatch | Kind::Stop { .. }) {
        context.or_warn(mcp::end_turn(context, me));
    }
    if !matches!(event.kind, Kind::SessionStart { .. } | Kind::Stop { .. })
        || !open(context).limits.is_enabled
    {
        return Ok(());
    }
    let outside = open(context).watches_outside().then(PathBuf::new);
    let places = [place_of(context, &paths::resolve(&event.cwd)), outside];
    scans::request(context, &event.writer, &Vec::from_iter(places.iter().flatten()), false)
}
