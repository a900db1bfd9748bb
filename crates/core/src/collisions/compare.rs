//! Finds what a script or formatter wrote, by looking at the checkout after the command has ended.
//!
//! The poster leaves a request and starts a detached worker. Requests are spread over a few queues
//! by checkout, each with one worker at a time, so no checkout is compared twice at once.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use mopup_base::paths;
use mopup_base::store::{self, Slot};
use mopup_base::time::Timestamp;
use mopup_git::{self as git, Checkout};
use serde::{Deserialize, Serialize};

use super::written;
use crate::claims::{Area, ClaimFolder, File, Posted, Touched, by_area};
use crate::ledger::Party;
use crate::protocol::Writer;
use crate::{Context, Result, background};

/// File times come from a clock that may lag by a tick.
pub(crate) const TICK: Duration = Duration::from_millis(10);

#[derive(Serialize, Deserialize)]
pub(crate) struct Request {
    writer: Writer,
    #[serde(with = "paths::lossless")]
    root: PathBuf,
    from: Timestamp,
    to: Timestamp,
}
mopup_base::stored!(Request, in "compare", version 1);

impl Request {
    /// Asks for what changed in `checkout` between `from` and now to be put on the writer's claim.
    pub fn new(writer: &Writer, checkout: &Checkout, from: Timestamp) -> Self {
        Self { writer: writer.clone(), root: checkout.root.clone(), from, to: Timestamp::now() }
    }

    pub fn queue(&self, context: &Context) -> Result<()> {
        let queue = &store::key(&[paths::encode(&self.root)])[..1];
        let name = format!("{queue}-{}-{}-{}", self.to.0, std::process::id(), self.writer.key());
        context.store().slot(&name).save(self)?;
        background::mopup(context)?.args(["compare-checkouts", queue]).detach()
    }
}

/// Does what a request asks, here and now. Returns the time up to which it has looked.
pub fn at_once(
    context: &Context,
    writer: &Writer,
    checkout: &Checkout,
    from: Timestamp,
) -> Result<Timestamp> {
    let request @ Request { to, .. } = Request::new(writer, checkout, from);
    compare(context, &checkout.root, &[request]).map(|()| to)
}

/// Works through one queue. It returns at once if another worker is at it, which looks again after
/// letting go of the lock.
pub fn work(context: &Context, queue: char) -> Result<()> {
    let store = context.store();
    let is_queued = |slot: &Slot<Request>| paths::name(&slot.path).starts_with(queue);
    let waiting =
        || store.slots().map(|slots| slots.into_iter().filter(is_queued).collect::<Vec<_>>());
    while !waiting()?.is_empty() {
        let Some(_lock) = store.try_lock(&format!("compare-{queue}"))? else { return Ok(()) };
        let mut by_root: BTreeMap<PathBuf, Vec<Request>> = BTreeMap::new();
        for slot in waiting()? {
            if let Some(request) = slot.load_or_warn() {
                by_root.entry(request.root.clone()).or_default().push(request);
            }
            slot.remove()?;
        }
        for (root, requests) in by_root {
            context.or_warn(compare(context, &root, &requests));
        }
    }
    Ok(())
}

fn compare(context: &Context, root: &Path, requests: &[Request]) -> Result<()> {
    let Some(area) = Checkout::at(root).map(Area::of) else { return Ok(()) };
    let folder = ClaimFolder::of(context, &area);
    let dirty = git::status(root, git::EVERYTHING)?.into_iter().map(|change| change.path);
    // A script can also undo a neighbour's edit, which leaves the file clean.
    let claims = folder.claims_here()?;
    let claimed = claims.iter().flat_map(|posted| posted.claim.files.latest_first());
    let claimed = claimed.map(|(path, _)| path).filter(|path| root.join(path).exists());
    let areas = by_area(dirty.chain(claimed).map(|path| area.file(path)));
    let files = areas.into_iter().flat_map(|(_, files)| files).filter(|file| !file.path().is_dir());
    let candidates: Vec<_> = files.filter_map(|file| Some((file.changed()?, file))).collect();
    for request in requests {
        let claims = folder.claims_here()?;
        let is_news = |(changed, file): &&(Timestamp, File)| {
            (request.from - TICK..=request.to).contains(changed)
                && !claims.iter().any(|posted| explains(posted, file, *changed))
        };
        let files = candidates.iter().filter(is_news).map(|(_, file)| file.clone()).collect();
        let writer =
            Party { writer: request.writer.clone(), ..Party::load(context, &request.writer)? };
        written::unforeseen(context, &writer, &area, files, true)?;
    }
    Ok(())
}

/// Whether a write that is already on a claim, or under way, accounts for the change.
fn explains(posted: &Posted, file: &File, changed: Timestamp) -> bool {
    posted.claim.files.get(&file.key).is_some_and(|mark| mark.at >= changed)
        || posted.touches(&file.key).any(|touch| touch.how == Touched::Writing)
}
