//! Keeps the registry in step with what sessions do. An ordinary tool call costs no I/O here.

use std::path::Path;
use std::time::Duration;

use bstr::ByteSlice;
use mopup_base::paths;
use mopup_base::text::quote_path;
use mopup_base::time::{MINUTE, Timestamp};
use mopup_git::{self as git, Checkout};

use super::{KnownRepository, Registration, USUAL_PLACE, born, survey};
use crate::ledger::{Party, calling_client};
use crate::protocol::{Event, Kind, Reply, Tool, Writer};
use crate::{Context, Error, Result, background, failure, processes};

/// How long after a command's end its PostToolUse may arrive.
const HOOK_LAG: Duration = Duration::from_secs(20);
const REMOVAL_DEADLINE: Duration = MINUTE.saturating_mul(5);

/// Called by the poster and the cleaner for each of their events.
pub fn on_event(context: &Context, event: &Event, me: &Party, reply: &mut Reply) -> Result<()> {
    let here = || Checkout::containing(&event.cwd).map(|checkout| checkout.outermost());
    let writer = &event.writer;
    match &event.kind {
        Kind::SessionStart { source } if source != "compact" => {
            let Some(checkout) = here() else { return Ok(()) };
            KnownRepository::remember(context, &checkout.common_dir)?;
            enter(context, &checkout, writer)?;
            survey::take_news(context, &checkout)?
                .into_iter()
                .for_each(|line| reply.tell_model(line));
            Ok(())
        }
        Kind::SubagentStart => match here().filter(|checkout| is_made_for(checkout, writer)) {
            Some(checkout) => enter(context, &checkout, writer),
            None => Ok(()),
        },
        Kind::SubagentStop => subagent_stopped(context, here(), writer),
        Kind::SessionEnd { .. } => session_ended(context, here(), me),
        Kind::PostToolUse(call, outcome) => match &call.tool {
            Tool::EnterWorktree if !outcome.failed => {
                here().map_or(Ok(()), |checkout| enter(context, &checkout, writer))
            }
            Tool::Shell { command } if command.contains("worktree") && command.contains("add") => {
                register_added(context, event, command, outcome.duration)
            }
            _ => Ok(()),
        },
        _ => Ok(()),
    }
}

/// Answers WorktreeRemove, through `mopup`. An error says why the folder was kept.
pub fn remove(context: &Context, event: &Event, path: &Path) -> Result<()> {
    let mut release = background::mopup(context)?.args(["worktree", "release"]);
    release = release.arg(format!("--session={}", event.writer.session));
    release = release.args(event.writer.agent.iter().map(|agent| format!("--agent={agent}")));
    let output = release.arg("--").arg(path).deadline(REMOVAL_DEADLINE).output()?;
    let said = output.stderr.lines().next_back().unwrap_or_default().to_str_lossy();
    match said.strip_prefix("mopup: ") {
        _ if output.succeeded() => Ok(()),
        Some(reason) => Err(Error::Failed(reason.to_owned())),
        None => Err(failure!("kept {}: {}", quote_path(path), output.complaint())),
    }
}

/// Whoever takes up a worktree owns it if nobody did, and it is no longer finished.
fn enter(context: &Context, checkout: &Checkout, writer: &Writer) -> Result<()> {
    if !checkout.is_linked() && Registration::load(context, checkout)?.is_none() {
        return Ok(());
    }
    Registration::update(context, checkout, |record| {
        if record.owner.is_none() || is_made_for(checkout, writer) {
            record.owner = Some(writer.clone());
        }
        (record.finished_at, record.awaits_landing) = (None, false);
    })
}

/// The client names an isolated subagent's worktree after it, or after its workflow.
fn is_made_for(checkout: &Checkout, writer: &Writer) -> bool {
    let name = paths::name(&checkout.root);
    let is_its_name = |id: &String| name == format!("agent-{id}") || name.starts_with("wf_");
    checkout.is_linked() && writer.agent.as_ref().is_some_and(is_its_name)
}

/// The client removes an unchanged worktree only if it made that worktree itself.
fn subagent_stopped(context: &Context, here: Option<Checkout>, writer: &Writer) -> Result<()> {
    let (Some(here), Some(id)) = (here, &writer.agent) else { return Ok(()) };
    let by_name = || Checkout::at(&here.main()?.root.join(format!("{USUAL_PLACE}/agent-{id}")));
    let own = if is_made_for(&here, writer) { Some(here.clone()) } else { by_name() };
    let Some(checkout) = own.filter(|own| is_made_for(own, writer)) else { return Ok(()) };
    let Some(record) = Registration::load(context, &checkout)? else { return Ok(()) };
    let tip = checkout.head()?.commit;
    let is_unchanged = record.made_by_hook
        && tip == record.base
        && git::status(&checkout.root, &["."])?.is_empty();
    if !is_unchanged {
        return KnownRepository::note_change(context, &checkout.common_dir);
    }
    Registration::update(context, &checkout, |record| record.finished_at = tip)?;
    processes::request_pass(context, calling_client(context, &writer.session).as_ref())
}

fn session_ended(context: &Context, here: Option<Checkout>, me: &Party) -> Result<()> {
    if let Some(here) = &here {
        KnownRepository::note_change(context, &here.common_dir)?;
    }
    let has_exited = me.session.ended.as_ref().is_some_and(|ending| !ending.client_goes_on());
    if !has_exited || !context.settings().sweep.land_on_end {
        return Ok(());
    }
    let is_own = |record: &Registration| {
        record.owner.as_ref().is_some_and(|owner| owner.session == me.session.id)
    };
    let records = Registration::all(context)?;
    let owned = records.iter().filter(|record| is_own(record)).filter_map(Registration::checkout);
    for checkout in owned.chain(here).filter(Checkout::is_linked) {
        Registration::update(context, &checkout, |record| record.awaits_landing = true)?;
    }
    Ok(())
}

/// Registers the worktrees that were born while a command ran and that it names. They are looked
/// for in the repositories of the session's folder and of the paths in the command.
fn register_added(context: &Context, event: &Event, command: &str, took: Duration) -> Result<()> {
    let is_break = |letter: char| letter.is_whitespace() || "\"';&|()=".contains(letter);
    let path_of = |word: &str| match word.strip_prefix("~/") {
        Some(in_home) => context.dirs.home.join(in_home),
        None => paths::seen_from(&event.cwd, word),
    };
    let words = command.split(is_break).filter(|word| !word.is_empty() && word.len() < 1_024);
    let folders = words.take(200).map(path_of).filter(|path| path.is_dir());
    let mut repositories: Vec<_> =
        folders.chain([event.cwd.clone()]).filter_map(|path| Checkout::containing(&path)).collect();
    repositories.sort_by(|one, other| one.common_dir.cmp(&other.common_dir));
    repositories.dedup_by(|one, other| one.common_dir == other.common_dir);

    let since = Timestamp::now() - took - HOOK_LAG;
    let is_named = |linked: &Checkout| {
        let name = paths::encode(linked.root.file_name().unwrap_or_default().as_ref());
        command.contains(&name) || command.contains(['$', '`'])
    };
    for linked in repositories.iter().flat_map(Checkout::linked) {
        if born(&linked.git_dir).is_some_and(|born| born >= since) && is_named(&linked) {
            Registration::update(context, &linked, |record| {
                record.owner.get_or_insert_with(|| event.writer.clone());
            })?;
        }
    }
    Ok(())
}
