//! What a pass is about to end, written down first. If the pass dies half-way, the survivors may have
//! lost the parent that showed whose they were, and the next pass finishes from this list.

use std::collections::HashMap;

use mopup_base::store::Slot;
use mopup_base::time::{DAY, Timestamp};
use mopup_core::{Context, Result};
use mopup_os::{ProcessId, Table, Target};
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
struct List {
    condemned: Vec<Condemned>,
}
mopup_base::stored!(List, in "reaper", version 1);

#[derive(Serialize, Deserialize)]
struct Condemned {
    process: ProcessId,
    /// Too little of a hash of its command line to give a secret away.
    command: String,
    reason: String,
    at: Timestamp,
}

fn slot<'a>(context: &'a Context) -> Slot<'a, List> {
    context.store().slot("ending")
}

fn digest(argv: &[String]) -> String {
    mopup_base::store::key(argv)[..4].to_owned()
}

/// The reason for each that still runs, and runs the same command.
pub(super) fn survivors(context: &Context, table: &Table) -> Result<HashMap<u32, String>> {
    let list: List = slot(context).load()?.unwrap_or_default();
    let is_unchanged = |one: &Condemned| {
        one.at.is_within(DAY)
            && table.find(&one.process).is_some()
            && context.system.argv(one.process.pid).is_some_and(|argv| digest(&argv) == one.command)
    };
    let unchanged = list.condemned.into_iter().filter(is_unchanged);
    Ok(unchanged.map(|one| (one.process.pid, one.reason)).collect())
}

pub(super) fn add(context: &Context, targets: &[(&Target, String)]) -> Result<()> {
    let condemned = targets.iter().map(|(target, reason)| Condemned {
        process: target.id.clone(),
        command: digest(&target.argv),
        reason: reason.clone(),
        at: Timestamp::now(),
    });
    slot(context).change(|list| list.condemned.extend(condemned))
}

/// Takes `done` off the list, with whatever has died or grown old.
pub(super) fn strike_off(context: &Context, done: &[&ProcessId]) -> Result<()> {
    if !slot(context).exists() {
        return Ok(());
    }
    slot(context).update(|list: &mut Option<List>| {
        let mut condemned = list.take().unwrap_or_default().condemned;
        condemned.retain(|one| {
            !done.contains(&&one.process)
                && one.at.is_within(DAY)
                && !context.system.is_dead(&one.process)
        });
        *list = (!condemned.is_empty()).then_some(List { condemned });
    })
}
