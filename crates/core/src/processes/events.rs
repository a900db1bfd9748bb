//! Notes what calls put in the background, and starts the workers that look at processes.

use std::time::Duration;

use mopup_base::{paths, store};
use mopup_os::ProcessId;

use super::{Notice, Record, launch};
use crate::commands::Command;
use crate::protocol::{Call, Event, Hook, Kind, Reply};
use crate::{Context, Result, background, ledger};

/// A busy client's descendants are recorded at least this often.
const RECORD_EVERY: Duration = Duration::from_secs(60);

/// Called by the poster, the launcher and the cleaner, for each of their events.
pub fn on_event(context: &Context, hook: Hook, event: &Event, reply: &mut Reply) -> Result<()> {
    let client = || ledger::calling_client(context, &event.writer.session);
    match (hook, &event.kind) {
        (Hook::ReaperLauncher, Kind::SessionStart { .. }) => {
            if let Some(Some(line)) = context.or_warn(Notice::take(context)) {
                reply.tell_user(line);
            }
            request_pass(context, client().as_ref())
        }
        (_, kind) if kind.is_exit() => match client() {
            Some(client) => start_worker(context, "after-exit", Some(&client)),
            None => request_pass(context, None),
        },
        (_, Kind::PostToolUse(call, _)) => {
            client().map_or(Ok(()), |client| after_call(context, event, call, &client))
        }
        (_, Kind::Stop { .. }) => {
            client().map_or(Ok(()), |client| start_worker(context, "record", Some(&client)))
        }
        _ => Ok(()),
    }
}

/// Notes what a command that is about to run will put in the background.
pub fn before_command(
    context: &Context,
    event: &Event,
    call: &Call,
    command: &Command,
) -> Result<()> {
    let launches = if launch::may_launch(call) { launch::launches(command) } else { Vec::new() };
    let client = || ledger::calling_client(context, &event.writer.session);
    let Some(client) = (!launches.is_empty()).then(client).flatten() else { return Ok(()) };
    let (id, from) = (store::key(&[&call.id]), own_start(context));
    Record::update(context, &client, |record| record.note_call(id, launches, from, None))
}

/// Starts an automatic pass, detached. The session of `client` is safe from it.
pub(crate) fn request_pass(context: &Context, client: Option<&ProcessId>) -> Result<()> {
    start_worker(context, "pass", client)
}

fn after_call(context: &Context, event: &Event, call: &Call, client: &ProcessId) -> Result<()> {
    let command = launch::may_launch(call).then(|| Command::of(context, event, call)).flatten();
    let launches = command.as_ref().map(launch::launches).unwrap_or_default();
    let goes_on = call.tool_name == "Monitor"
        || [event.input("run_in_background"), event.input("is_background")].contains(&Some(true))
        || event.response::<String>("backgroundTaskId").is_some();
    let age = paths::modified(Record::slot(context, client).path).and_then(|at| at.elapsed().ok());
    let is_fresh = age.is_some_and(|age| age < RECORD_EVERY);
    if launches.is_empty() && !goes_on && is_fresh {
        return Ok(());
    }
    // Writing the record, even unchanged, keeps the next calls from starting workers of their own.
    Record::update(context, client, |record| {
        if !launches.is_empty() {
            let until = own_start(context).filter(|_| !goes_on);
            record.note_call(store::key(&[&call.id]), launches, None, until);
        }
    })?;
    start_worker(context, "record", Some(client))
}

/// When this hook's process started: the present, on the clock of process start times.
pub(crate) fn own_start(context: &Context) -> Option<u64> {
    Some(context.system.process(context.system.own_pid()).ok()??.start)
}

fn start_worker(context: &Context, job: &str, client: Option<&ProcessId>) -> Result<()> {
    let client =
        client.into_iter().flat_map(|client| [client.pid.to_string(), client.start.to_string()]);
    background::untagged(context, &["worker", job])?.args(client).detach()
}
