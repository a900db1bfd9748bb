//! Removes records that can no longer matter, so that state does not grow with time.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use mopup_base::paths::{self, has_ending};
use mopup_base::store::{self, CORRUPT, Stored};
use mopup_base::time::{DAY, HOUR, Timestamp};
use mopup_git::{self as git, Checkout, EVERYTHING};
use mopup_os::{Answer, ProcessId};

use crate::agents::{Crew, Teammate};
use crate::claims::{Area, Claim, Commits};
use crate::collisions::{Pending, Reads};
use crate::history::{self, Request, Underway, Unreported};
use crate::ledger::identity::Ending;
use crate::ledger::{Agent, Party, Session, Standing};
use crate::mail::{Mailbox, Told};
use crate::protocol::Writer;
use crate::rescue::Rescue;
use crate::resume::Resume;
use crate::twin::First;
use crate::{Context, Result};

/// How long files that a session left behind wait to be named in a briefing.
const WEEK: Duration = DAY.saturating_mul(7);

pub fn run(context: &Context) -> Result<()> {
    let (store, claimants) = (context.store(), expire_claims(context)?);
    store.expire(|agent: &Agent, _| {
        let is_running =
            |party: Party| agent.ended.is_none() && party.standing.is_live() && party.has_client();
        agent.last_event.elapsed() > DAY
            && !claimants.contains(&agent.writer())
            && !Party::load(context, &agent.writer()).map_or(true, is_running)
    })?;
    expire_crews(context)?;
    store.expire_older(WEEK, |session: &Session, _| {
        let quiet_for = session.last_event.elapsed();
        let is_running =
            || session.is_live(context) && !session.clients.is_empty() && quiet_for < 8 * WEEK;
        quiet_for > WEEK
            && !is_running()
            && !session.is_parked()
            && claimants.iter().all(|claimant| claimant.session != session.id)
    })?;
    Resume::expire(context)?;
    // MOPUP_HOME may name a folder whose `state` holds other programs' files too.
    for (area, age) in [
        (Pending::FOLDER, DAY),
        (First::FOLDER, HOUR),
        (Request::FOLDER, WEEK),
        (Underway::FOLDER, WEEK),
        (Unreported::FOLDER, DAY),
        (Reads::FOLDER, DAY),
        // Where the first release kept its requests.
        ("compare", DAY),
        (Mailbox::FOLDER, WEEK),
        (Told::FOLDER, WEEK),
        (Commits::FOLDER, 8 * WEEK),
    ] {
        remove_older(context, &store.path(area), "json", age, begins_as_record)?;
    }
    remove_older(context, &store.path(CORRUPT), "bad", WEEK, |_| true)?;
    // Drafts of a writer that was killed before its rename.
    let mut folders = store::folders(&store.path(Claim::FOLDER))?;
    folders.extend(store::folders(&context.dirs.state)?);
    folders.push(context.dirs.state.clone());
    folders.iter().try_for_each(|folder| remove_older(context, folder, "tmp", HOUR, is_draft))
}

/// Packs the history and keeps it within its limits. Under `dry_run` it only packs.
pub fn history(context: &Context) -> Result<()> {
    let (settings, mut history) = (context.require_settings()?, history::open(context));
    history::settle(context, &history, &history.unsettled()?);
    let keep = if settings.dry_run { 36_500 * DAY } else { context.settings().history.keep };
    history.limits.max_size = if settings.dry_run { u64::MAX } else { history.limits.max_size };
    history.upkeep(keep, &|| Rescue::pinned(context))
}

/// The same between passes, if one long session has left much unpacked.
pub fn history_if_needed(context: &Context) -> Result<()> {
    let is_needed = history::open(context).needs_upkeep();
    let lock = is_needed.then(|| context.store().try_lock("history-early")).transpose()?;
    lock.flatten().map_or(Ok(()), |_lock| history(context))
}

/// Forgets teammates and background commands a day after their end.
fn expire_crews(context: &Context) -> Result<()> {
    let is_old = |end: &Option<Ending>| end.as_ref().is_some_and(|end| end.at.elapsed() > DAY);
    // One in a container that is long gone can never be shown to be dead.
    let is_lost = |process: Option<&ProcessId>, last: Timestamp| {
        process.is_none_or(|process| context.system.is_alive(process) != Answer::Yes)
            && last.elapsed() > 30 * DAY
    };
    context.store().expire(|teammate: &Teammate, _| {
        let is_gone = context.system.is_alive(&teammate.process) != Answer::Yes;
        is_gone && is_old(&teammate.ended) || is_lost(Some(&teammate.process), teammate.started)
    })?;
    for crew in Crew::all(context)? {
        let client = crew.client.as_ref();
        crew.change(context, |crew| {
            crew.tasks.retain(|task| !is_old(&task.ended) && !is_lost(client, task.started));
            crew.agents.retain(|writer| Agent::slot(context, writer).exists());
        })?;
    }
    Ok(())
}

/// It is called `NAME.PID.tmp`.
fn is_draft(path: &Path) -> bool {
    let stem = path.with_extension("");
    let pid = stem.extension().and_then(|pid| pid.to_str()?.parse::<u32>().ok());
    pid.is_some() && begins_as_record(path)
}

/// One that was cut short counts.
fn begins_as_record(path: &Path) -> bool {
    const START: &[u8] = b"{\"version\":";
    let mut start = Vec::new();
    let read = |file: fs::File| file.take(START.len() as u64).read_to_end(&mut start);
    fs::File::open(path).and_then(read).is_ok() && START.starts_with(&start)
}

/// Returns the writers of the claims that stay.
fn expire_claims(context: &Context) -> Result<Vec<Writer>> {
    let store = context.store();
    let mut claimants = Vec::new();
    for folder in &store::folders(&store.path(Claim::FOLDER))? {
        let mut dirty = BTreeMap::new();
        for slot in store.slots_in::<Claim>(folder)? {
            let spent = slot.load_or_warn().filter(|claim| is_spent(context, claim, &mut dirty));
            let _lock = store.lock_shard(folder)?;
            let Some(claim) = slot.load_or_warn() else { continue };
            let awaits_briefing = !claim.announced
                && !claim.files.is_empty()
                && claim.root.is_dir()
                && (claim.expires.elapsed() < WEEK
                    || Session::load(context, &claim.writer.session)
                        .is_ok_and(|it| it.is_some_and(|it| it.is_parked())));
            let is_over =
                claim.has_expired() && claim.live_holds().next().is_none() && !awaits_briefing;
            if is_over || spent.as_ref() == Some(&claim) {
                slot.remove()?;
            } else {
                claimants.push(claim.writer);
            }
        }
        let _lock = store.lock_shard(folder)?;
        // This fails, as it should, while the folder holds anything.
        let _ = fs::remove_dir(folder);
    }
    Ok(claimants)
}

/// Whether its session has ended and left nothing. Every write would have to pass over it.
/// `dirty` has the keys of each checkout's uncommitted files, and when git was asked for them.
fn is_spent(
    context: &Context,
    claim: &Claim,
    dirty: &mut BTreeMap<PathBuf, Option<(Timestamp, BTreeSet<String>)>>,
) -> bool {
    let ask = || {
        let (area, at) = (Area::of(Checkout::at(&claim.root)?), Timestamp::now());
        let changes = git::status(area.root(), EVERYTHING).ok()?;
        Some((at, changes.iter().map(|it| area.key(&it.path)).collect()))
    };
    let party =
        Party::load(context, &claim.writer).ok().filter(|it| it.standing == Standing::Ended);
    let Some(ended) = party.and_then(|it| it.session.ended).filter(|it| !it.client_goes_on())
    else {
        return false;
    };
    claim.root.is_absolute()
        && claim.holds.is_empty()
        && claim.stashes.is_empty()
        && dirty.entry(claim.root.clone()).or_insert_with(ask).as_ref().is_some_and(|(at, keys)| {
            ended.at <= *at && claim.files.keys().all(|key| !keys.contains(key))
        })
}

fn remove_older(
    context: &Context,
    folder: &Path,
    ending: &str,
    age: Duration,
    may_go: impl Fn(&Path) -> bool,
) -> Result<()> {
    for path in store::entries(folder)?.iter().filter(|path| has_ending(path, ending)) {
        let modified = paths::regular_file(path).and_then(|found| found.modified().ok());
        if modified.is_some_and(|modified| Timestamp::from(modified).elapsed() > age)
            && may_go(path)
        {
            context.store().remove(path)?;
        }
    }
    Ok(())
}
