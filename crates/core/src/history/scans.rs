//! Runs the scans that hooks ask for. One scan serves all who asked before it began.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use mopup_base::env;
use mopup_base::journal::Entry;
use mopup_base::store::LOCK_DEADLINE;
use mopup_base::text::quote_path;
use mopup_base::time::{MINUTE, Timestamp};
use mopup_git::Checkout;
use mopup_history::History;

use super::attribution::Attribution;
use super::open::open;
use super::requests::{Request, TICK, queue_of};
use super::telling::{settle, settle_finished};
use crate::claims::{Area, ClaimFolder, File, Posted, Touched, written};
use crate::ledger::Party;
use crate::protocol::Writer;
use crate::{Context, Result, background, mail};

/// With all else that the hook does, a call waits no more than 250 ms.
const LONGEST_WAIT: Duration = Duration::from_millis(200);

/// Asks for a scan of each of `places`. With `waits`, it gives them a moment to finish.
pub fn request(context: &Context, asker: &Writer, places: &[&PathBuf], waits: bool) -> Result<()> {
    let began = Instant::now();
    let occasion = format!("{} {}", Timestamp::now().0, std::process::id());
    let slots: Vec<_> =
        places.iter().map(|place| Request::slot(context, place, &occasion)).collect();
    for (slot, &place) in slots.iter().zip(places) {
        slot.save_lazily(&Request {
            place: place.clone(),
            asker: Some(asker.clone()),
            command: None,
        })?;
    }
    start_worker(context, places.iter().copied())?;
    // On a machine that is busy running tests, no limit would give the same result each time.
    let in_tests = env::text("MOPUP_SCOPE").and(env::text("MOPUP_TEST_SCAN_WAIT_MS"));
    let limit = in_tests.and_then(|ms| ms.parse().ok()).map_or(LONGEST_WAIT, Duration::from_millis);
    while waits && began.elapsed() < limit && slots.iter().any(|slot| slot.exists()) {
        std::thread::sleep(Duration::from_micros(500));
    }
    Ok(())
}

pub fn start_worker<'a>(
    context: &Context,
    places: impl Iterator<Item = &'a PathBuf>,
) -> Result<()> {
    let queues: BTreeSet<_> = places.map(|place| queue_of(place)).collect();
    match queues.is_empty() {
        true => Ok(()),
        false => background::untagged(context, &["scan"])?.args(queues).detach(),
    }
}

/// Serves the requests in the queues that begin with `queue`. It leaves them to a worker that is at
/// it already, which looks again after letting go of the lock.
pub fn work(context: &Context, queue: &str) -> Result<()> {
    loop {
        let due = Request::all(context, queue)?.into_iter().find(|(_, request)| request.is_due());
        let Some((_, Request { place, .. })) = due else { return Ok(()) };
        let Some(_lock) = context.store().try_lock(&lock_name(&place))? else { return Ok(()) };
        serve(context, &place, settle_finished)?;
    }
}

/// Scans these places here and now, so that an answer misses nothing.
pub fn catch_up(context: &Context, places: &BTreeSet<PathBuf>) {
    for place in places {
        let lock = context.store().lock(&lock_name(place), MINUTE);
        context.or_warn(lock.and_then(|_lock| serve(context, place, settle)));
        // A worker may have found the lock taken.
        context.or_warn(work(context, &queue_of(place)));
    }
}

fn lock_name(place: &Path) -> String {
    format!("scan-{}", queue_of(place))
}

/// Hold the place's lock.
fn serve(
    context: &Context,
    place: &Path,
    settle: fn(&Context, &History, &[PathBuf]),
) -> Result<()> {
    let mut served = Request::all(context, &queue_of(place))?;
    served.retain(|(_, request)| {
        request.place == place
            && request.command.as_ref().is_none_or(|it| it.end(context).is_some())
    });
    let (history, earlier) = (open(context), context.take_warnings());
    let mut unsettled = Vec::new();
    let is_awaited = served.iter().any(|(_, request)| request.command.is_none());
    // A repository that git cannot read is for `doctor` and the agent's own commands to tell of.
    if let Err(error) = scan(context, &history, place, &[], is_awaited, &mut unsettled) {
        context.log(Entry::fault(format!("history could not scan {}: {error}", quote_path(place))));
    }
    let askers: BTreeSet<_> = served.iter().filter_map(|(_, it)| it.asker.as_ref()).collect();
    for fault in context.take_warnings() {
        context.log(Entry::fault(&fault));
        for asker in &askers {
            if mail::note_if_news(context, &asker.session, &fault).unwrap_or(false) {
                context.or_warn(mail::send(context, asker, fault.clone()));
            }
        }
    }
    earlier.into_iter().for_each(|warning| context.warn(warning));
    // A hook waits for its request to go. Where few files changed, it also gets to hear of its losses.
    let later = unsettled.split_off(unsettled.len().min(20));
    settle(context, &history, &unsettled);
    served.iter().try_for_each(|(slot, _)| slot.remove())?;
    settle(context, &history, &later);
    Ok(())
}

fn scan(
    context: &Context,
    history: &History,
    place: &Path,
    outer: &[PathBuf],
    is_awaited: bool,
    unsettled: &mut Vec<PathBuf>,
) -> Result<()> {
    let checkout = Checkout::at(place).filter(|_| place.is_absolute());
    let area = checkout.map_or_else(Area::outside, Area::of);
    let attribution = Attribution::new(context, &area, outer, None);
    let scanned = history.scan(place, is_awaited, &|sighting| attribution.explain(sighting))?;
    unsettled.extend(scanned.unsettled);
    if area.checkout.is_some() {
        context.or_warn(claim(context, history, &area, &attribution, scanned.changed));
    }
    let around = [outer, &[place.to_owned()]].concat();
    for inner in scanned.inner {
        let is_locked = around.iter().any(|place| lock_name(place) == lock_name(&inner));
        let lock = (!is_locked).then(|| context.store().lock(&lock_name(&inner), LOCK_DEADLINE));
        let scanned = lock
            .transpose()
            .and_then(|_lock| scan(context, history, &inner, &around, is_awaited, unsettled));
        context.or_warn(scanned);
        if !is_locked && Request::all(context, &queue_of(&inner))?.iter().any(|(_, it)| it.is_due())
        {
            start_worker(context, [&inner].into_iter())?;
        }
    }
    Ok(())
}

/// Puts what commands changed on their writers' claims.
fn claim(
    context: &Context,
    history: &History,
    area: &Area,
    attribution: &Attribution,
    changed: Vec<(PathBuf, Timestamp)>,
) -> Result<()> {
    let claims = OnceCell::new();
    let read = || context.or_warn(ClaimFolder::of(context, area).claims_here()).unwrap_or_default();
    let mut files = BTreeMap::new();
    // A script can also undo a neighbour's edit, and no scan sees that in a file that is not stored.
    if !history.limits.is_enabled || !history.limits.exclude.is_empty() {
        let claimed = claims.get_or_init(read).iter().flat_map(|it| it.claim.files.latest_first());
        let claimed = claimed.map(|(path, _)| area.file(path));
        let claimed =
            claimed.filter(|it| !history.may_store(area.root(), &it.path()) && it.path().exists());
        files.extend(claimed.filter_map(|it| Some((it.path(), it.changed()?))));
    }
    files.extend(changed);

    let mut by_writer: BTreeMap<&Writer, Vec<File>> = BTreeMap::new();
    for (path, changed) in files.into_iter().filter(|(path, _)| !path.is_dir()) {
        let command = attribution.command_behind(&path, changed).filter(|it| it.is_claimed);
        // A pull, or a git hook's stash, touches files that it does not write.
        let command = command.filter(|it| {
            !history.may_store(area.root(), &path)
                || !history.is_explained(&path, it.origin.began - TICK)
        });
        let file = area.file(path.strip_prefix(area.root()).unwrap_or(&path).to_owned());
        if let Some(writer) = command.and_then(|command| command.origin.writer.as_ref())
            && !claims.get_or_init(read).iter().any(|posted| explains(posted, &file, changed))
        {
            by_writer.entry(writer).or_default().push(file);
        }
    }
    for (writer, files) in by_writer {
        let party = Party { writer: writer.clone(), ..Party::load(context, writer)? };
        written::unforeseen(context, &party, area, files, true)?;
    }
    Ok(())
}

/// Whether a write that is already on a claim, or under way, accounts for the change.
fn explains(posted: &Posted, file: &File, changed: Timestamp) -> bool {
    posted.claim.files.get(&file.key).is_some_and(|mark| mark.at >= changed)
        || posted.touches(&file.key).any(|touch| touch.how == Touched::Writing)
}
