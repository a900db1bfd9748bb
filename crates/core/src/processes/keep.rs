//! The marks that `mopup keep` sets. One lasts as long as its process.

use std::collections::HashSet;

use mopup_base::store::Slot;
use mopup_base::time::DAY;
use mopup_os::{Answer, ProcessId, Table};
use serde::{Deserialize, Serialize};

use crate::ledger::Client;
use crate::{Context, Result};

#[derive(Serialize, Deserialize)]
struct Mark {
    process: ProcessId,
}
mopup_base::stored!(Mark, in "kept", version 1);

fn slot<'a>(context: &'a Context, process: &ProcessId) -> Slot<'a, Mark> {
    context.store().slot(&Client::key(process))
}

pub fn mark(context: &Context, process: &ProcessId) -> Result<()> {
    slot(context, process).save(&Mark { process: process.clone() })
}

/// Whether there was a mark.
pub fn unmark(context: &Context, process: &ProcessId) -> Result<bool> {
    let slot = slot(context, process);
    let was_marked = slot.exists();
    slot.remove().map(|()| was_marked)
}

/// An unreadable mark is an error, since it was there to protect something.
pub fn marked(context: &Context) -> Result<Vec<ProcessId>> {
    let slots = context.store().slots::<Mark>()?;
    let marks = slots.iter().filter_map(|slot| slot.load_strictly().transpose());
    marks.map(|mark| Ok(mark?.process)).collect()
}

/// The pids of those that are in `table`.
pub fn marked_in(context: &Context, table: &Table) -> Result<HashSet<u32>> {
    Ok(marked(context)?.iter().filter_map(|id| Some(table.find(id)?.pid)).collect())
}

/// Another boot may be that of another machine, which shares the home folder. So each machine renews
/// its own marks, and forgets the others only once they are old.
pub fn expire(context: &Context) -> Result<()> {
    for process in marked(context)? {
        let is_old = slot(context, &process).is_older_than(30 * DAY);
        match context.system.is_alive(&process) {
            Answer::Yes => mark(context, &process)?,
            Answer::No if is_old || process.domain == context.system.domain()? => {
                unmark(context, &process)?;
            }
            Answer::No | Answer::Unknown => {}
        }
    }
    Ok(())
}
