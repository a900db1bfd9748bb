//! Takes changes out of today's files, and leaves every other line.

use std::path::PathBuf;

use mopup_base::journal::{Entry, Logged};
use mopup_base::text::{count, quote};
use mopup_base::time::Timestamp;
use mopup_core::protocol::Writer;
use mopup_core::{Context, Result, failure, history};
use mopup_history::{Change, Plan};

use crate::rewrites::{carry_out, honour_holds};

pub enum Wanted {
    Changes(Vec<Change>),
    /// With no paths, wherever it wrote.
    Work {
        writer: Writer,
        since: Timestamp,
        paths: Vec<PathBuf>,
    },
}

/// The change that has this id or its start, or all the changes of the call that has it.
pub fn changes_named(context: &Context, id: &str) -> Result<Vec<Change>> {
    let (history, lower) = (history::open(context), id.to_lowercase());
    let mut found = Vec::from_iter(history.find(&lower)?);
    if found.is_empty() {
        found = history.changes(&[])?;
        found.retain(|change| change.origin.call == lower);
    }
    match found.is_empty() {
        true => Err(failure!("there is no change {}; `mopup history` lists them", quote(id))),
        false => Ok(found),
    }
}

pub fn plan(context: &Context, wanted: Wanted) -> Result<Plan> {
    let history = history::open(context);
    let mut plan = match wanted {
        Wanted::Changes(changes) => history.without_changes(changes),
        Wanted::Work { writer, since, paths } => history.without_writer(&writer, since, &paths)?,
    };
    honour_holds(context, &mut plan).map(|()| plan)
}

/// Returns the id under which this can itself be undone, unless nothing was changed.
pub fn run(context: &Context, plan: &mut Plan) -> Option<String> {
    let id = carry_out(context, "undo", plan);
    if plan.rewrites.is_empty() {
        return None;
    }
    let files = count(plan.rewrites.len(), "file");
    let sentence = format!("took changes out of {files}; `mopup undo {id} --yes` puts them back");
    context
        .log(Entry::of(Logged::Undone, sentence).by(history::caller(context).map(|it| it.session)));
    Some(id)
}
