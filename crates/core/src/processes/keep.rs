//! The marks that `mopup keep` sets. One lasts as long as its process.

use std::path::PathBuf;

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

pub fn expire(context: &Context) -> Result<()> {
    let dead = marked(context)?
        .into_iter()
        .filter(|process| context.system.is_alive(process) == Answer::No);
    dead.into_iter().try_for_each(|process| unmark(context, &process).map(drop))
}
