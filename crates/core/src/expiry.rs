//! Removes records that can no longer matter, so that state does not grow with time.

use std::fs;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use mopup_base::store;
use mopup_base::store::CORRUPT;
use mopup_base::time::{DAY, HOUR, Timestamp};

use crate::claims::{CLAIMS, Claim};
use crate::collisions::CALLS;
use crate::collisions::compare::COMPARE;
use crate::ledger::{Agent, Party, Session};
use crate::mail::{MAIL, TOLD};
use crate::protocol::Writer;
use crate::twin::TWINS;
use crate::{Context, Result};

/// How long files that a session left behind wait to be named in a briefing.
const WEEK: Duration = DAY.saturating_mul(7);

pub fn run(context: &Context) -> Result<()> {
    let store = context.store();
    let claimants = expire_claims(context)?;
    let is_needed = |writer: &Writer| claimants.contains(writer);

    for agent in Agent::all(context)? {
        let writer = agent.writer();
        let party = Party::load(context, &writer)?;
        let is_running = agent.ended.is_none() && party.standing.is_live() && party.has_client();
        if !is_running && !is_needed(&writer) && agent.last_event.elapsed() > DAY {
            store.update(&Agent::path(context, &writer), |record: &mut Option<Agent>| {
                record.take_if(|now| *now == agent)
            })?;
        }
    }
    crate::agents::expire(context)?;
    for session in Session::all(context)? {
        let is_running = session.is_live(context)
            && !session.clients.is_empty()
            && session.last_event.elapsed() < 8 * WEEK;
        let has_claims = claimants.iter().any(|claimant| claimant.session == session.id);
        if !is_running && !has_claims && session.last_event.elapsed() > WEEK {
            let path = Session::path(context, &session.id);
            store.update(&path, |record: &mut Option<Session>| {
                record.take_if(|now| *now == session)
            })?;
        }
    }
    // MOPUP_HOME may name a folder whose `state` holds other programs' files too.
    for (area, age) in [(CALLS, DAY), (TWINS, HOUR), (COMPARE, DAY), (MAIL, WEEK), (TOLD, WEEK)] {
        let is_record = |path: &Path| has_ending(path, "json") && begins_as_record(path);
        remove_older(context, &store.path(area), age, is_record)?;
    }
    remove_older(context, &store.path(CORRUPT), WEEK, |path| has_ending(path, "bad"))?;
    // Drafts of a writer that was killed before its rename.
    let mut folders = store::entries(&store.path(CLAIMS))?;
    folders.extend(store::entries(&context.dirs.state)?);
    folders.push(context.dirs.state.clone());
    for folder in folders.iter().filter(|folder| folder.is_dir()) {
        remove_older(context, folder, HOUR, is_draft)?;
    }
    Ok(())
}

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own == ending)
}

/// It is called `NAME.PID.tmp`.
fn is_draft(path: &Path) -> bool {
    let stem = path.with_extension("");
    let pid = stem.extension().and_then(|pid| pid.to_str()?.parse::<u32>().ok());
    has_ending(path, "tmp") && pid.is_some() && begins_as_record(path)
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
    for folder in store::entries(&store.path(CLAIMS))?.iter().filter(|folder| folder.is_dir()) {
        for path in store.list(folder)? {
            let _lock = store.lock_shard(folder)?;
            let Some(claim) = context.or_warn(store.read_or_set_aside::<Claim>(&path)).flatten()
            else {
                continue;
            };
            let awaits_briefing = !claim.announced
                && !claim.files.is_empty()
                && claim.root.is_dir()
                && claim.expires.elapsed() < WEEK;
            if claim.has_expired() && claim.live_holds().next().is_none() && !awaits_briefing {
                store.remove(&path)?;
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

fn remove_older(
    context: &Context,
    folder: &Path,
    age: Duration,
    may_go: impl Fn(&Path) -> bool,
) -> Result<()> {
    for path in &store::entries(folder)? {
        let modified = path
            .symlink_metadata()
            .ok()
            .filter(fs::Metadata::is_file)
            .and_then(|found| found.modified().ok());
        if modified.is_some_and(|modified| Timestamp::from(modified).elapsed() > age)
            && may_go(path)
        {
            context.store().remove(path)?;
        }
    }
    Ok(())
}
