//! The marks that `mopup keep` sets. One lasts as long as its process.

use std::path::PathBuf;

use mopup_base::time::{DAY, Timestamp};
use mopup_os::{Answer, ProcessId};
use serde::{Deserialize, Serialize};

use crate::ledger::Client;
use crate::{Context, Result};

const MARKS: &str = "kept";

#[derive(Serialize, Deserialize)]
struct Mark {
    process: ProcessId,
}

fn path(context: &Context, process: &ProcessId) -> PathBuf {
    context.store().record(MARKS, &Client::key(process))
}

pub fn mark(context: &Context, process: &ProcessId) -> Result<()> {
    context.store().write(&path(context, process), &Mark { process: process.clone() })
}

/// Whether there was a mark.
pub fn unmark(context: &Context, process: &ProcessId) -> Result<bool> {
    let path = path(context, process);
    let was_marked = path.exists();
    context.store().remove(&path).map(|()| was_marked)
}

/// An unreadable mark is an error, since it was there to protect something.
pub fn marked(context: &Context) -> Result<Vec<ProcessId>> {
    let store = context.store();
    let marks = store
        .list(&store.path(MARKS))?
        .into_iter()
        .filter_map(|path| store.read::<Mark>(&path).transpose());
    marks.map(|mark| Ok(mark?.process)).collect()
}

/// Another boot may be that of another machine, which shares the home folder. So each machine renews
/// its own marks, and forgets the others only once they are old.
pub fn expire(context: &Context) -> Result<()> {
    for process in marked(context)? {
        let written = path(context, &process).metadata().and_then(|file| file.modified());
        let is_old = written.is_ok_and(|at| Timestamp::from(at).elapsed() > 30 * DAY);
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
