//! Ends a cancelled teammate or background command, as far as the judge allows.

use mopup_core::config::Settings;
use mopup_core::processes::keep;
use mopup_core::{Context, Error, Result, failure};
use mopup_os::{Process, ProcessId, Table};

use super::judge::{Cancellation, check_not_held, judge_cancellation};
use super::signatures::Signatures;
use super::{Focus, Plan, Reason, gather};
use crate::destroy::processes::Ending;

/// Why the user wants `root` or something below it kept, if they do. It spares the roster a full
/// look at the machine.
pub fn reason_to_keep(
    context: &Context,
    settings: &Settings,
    table: &Table,
    root: &Process,
) -> Result<Option<&'static str>> {
    let marked = keep::marked_in(context, table)?;
    let signatures = Signatures::new(&settings.reap.signatures);
    let is_marked = |pid| marked.contains(&pid);
    let is_protected = |pid| {
        signatures.read(context.system.argv(pid).unwrap_or_default(), "").is_protected(settings)
    };
    Ok(check_not_held(table, root.pid, is_marked, is_protected).err().map(|reason| match reason {
        Reason::Marked => "it is marked by `mopup keep`",
        _ => "it matches reap.protect",
    }))
}

/// An error says what still runs, and why.
pub fn cancel(
    context: &Context,
    settings: &Settings,
    root: &ProcessId,
    how: Cancellation,
) -> Result<()> {
    let signatures = Signatures::new(&settings.reap.signatures);
    let mut facts = gather::gather(context, &signatures, Focus::Process(root.pid), &[])?;
    if facts.table.find(root).is_none() || !facts.details.contains_key(&root.pid) {
        return Ok(());
    }
    let mut ruling = judge_cancellation(&facts, settings, root.pid, how);
    if ruling == Err(Reason::NotWatched) {
        facts.working = gather::watch(&context.system, &facts.table, &[root.pid]);
        ruling = judge_cancellation(&facts, settings, root.pid, how);
    }
    let members = ruling.map_err(|reason| failure!("{} was left alone: {reason}", root.pid))?;
    let plan = Plan { findings: Vec::new(), facts, signatures };
    let endings = plan.end(context, settings, &[plan.targets(members)]).concat();
    endings.iter().find_map(Ending::problem).map_or(Ok(()), |problem| Err(Error::Failed(problem)))
}
