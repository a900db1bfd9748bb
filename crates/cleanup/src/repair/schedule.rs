//! When the slow checks run by themselves.

use std::collections::BTreeMap;
use std::path::PathBuf;

use mopup_base::time::{HOUR, MINUTE, Timestamp};
use mopup_core::health::{Checkup, Place};
use mopup_core::ledger::Session;
use mopup_core::{Context, Result, background};

use crate::step::Pass;

/// Starts the checks in a process of their own, since `git fsck` must not hold up the next pass.
pub fn request_checkup(pass: &Pass) -> Result<()> {
    Checkup::expire(pass.context)?;
    if pass.context.system.is_simulated() || places_due(pass.context)?.is_empty() {
        return Ok(());
    }
    background::mopup(pass.context)?.arg("checkup").detach()
}

/// Where a session has started since the last checks, or has been at work in the hour since.
pub fn places_due(context: &Context) -> Result<Vec<Place>> {
    let mut latest: BTreeMap<PathBuf, (Place, Timestamp, Timestamp)> = BTreeMap::new();
    let mut places = BTreeMap::new();
    for session in Session::all(context)? {
        if session.claude_dir != context.dirs.claude || !session.last_event.is_within(2 * HOUR) {
            continue;
        }
        let place: &Place =
            places.entry(session.cwd.clone()).or_insert_with(|| Place::of(context, &session.cwd));
        // A look at a worktree that nobody uses would make the sweep keep it.
        let is_main = !place.checkouts.iter().any(|checkout| checkout.is_linked());
        let is_recent = is_main && session.started.is_within(10 * MINUTE);
        if place.project.is_dir() && (is_recent || session.is_live(context)) {
            let new = || (place.clone(), Timestamp::default(), Timestamp::default());
            let (_, started, active) = latest.entry(place.project.clone()).or_insert_with(new);
            (*started, *active) = (session.started.max(*started), session.last_event.max(*active));
        }
    }
    let due = latest.into_values().filter(|(place, started, active)| {
        let checked = Checkup::of_setup(context, &place.project).at;
        *started >= checked || (*active >= checked && !checked.is_within(HOUR))
    });
    Ok(due.map(|(place, ..)| place).collect())
}
