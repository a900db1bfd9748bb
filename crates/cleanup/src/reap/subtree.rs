//! A process that is cancelled by name, with what is below it. No verdict is asked for.

use mopup_core::config::Settings;
use mopup_core::config::process_kind::Kind;
use mopup_core::processes::keep;
use mopup_core::{Context, Result};
use mopup_os::{Process, ProcessId, Table, Target};

use super::signatures::Signatures;
use crate::terminate::{Ending, terminate};

/// Why the user wants `root` or something below it kept, if they do.
pub fn reason_to_keep(
    context: &Context,
    settings: &Settings,
    table: &Table,
    root: &Process,
) -> Result<Option<&'static str>> {
    let subtree = table.subtree(root.pid);
    let marked = keep::marked(context)?;
    let mut line = subtree.iter().copied().chain(table.ancestors(root.pid));
    if line.any(|process| marked.contains(&table.id(process))) {
        return Ok(Some("it is marked by `mopup keep`"));
    }
    let signatures = Signatures::new(&settings.reap.signatures);
    let is_protected = |process: &&Process| {
        let command = signatures.read(context.system.argv(process.pid).unwrap_or_default(), "");
        command.is_protected(settings)
    };
    Ok(subtree.iter().any(is_protected).then_some("it matches reap.protect"))
}

/// Ends `root` and what is below it, but for shared daemons and jobs that were meant to outlive it.
/// A client starts each command in a session of its own, so for one of those `is_client` is true.
pub fn end_subtree(
    context: &Context,
    settings: &Settings,
    root: &ProcessId,
    is_client: bool,
) -> Result<Vec<Ending>> {
    let (system, table) = (&context.system, context.system.scan()?);
    let signatures = Signatures::new(&settings.reap.signatures);
    let may_end = |process: &Process| {
        let Some(argv) = system.argv(process.pid) else { return false };
        let has_left = process.session == process.pid && !(is_client && process.ppid == root.pid);
        let is_nohup = system.looks_nohup(process.pid) && !system.looks_nohup(root.pid);
        !has_left
            && !is_nohup
            && !signatures.read(argv, &process.name).kind.is_some_and(Kind::is_guarded)
    };
    let members = table.find(root).map(|root| table.subtree_where(root.pid, may_end));
    let target = |process: &&Process| {
        Some(Target { id: table.id(process), argv: system.argv(process.pid)? })
    };
    let targets = members.iter().flatten().filter_map(target).collect();
    Ok(terminate(system, &table, &[targets], &may_end).concat())
}
