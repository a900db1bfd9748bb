//! Keeps the store within its limits, packs it, and forgets files on request.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use mopup_base::store::{self, Lock, Stored};
use mopup_base::text::size;
use mopup_base::time::{DAY, MINUTE, Timestamp};
use mopup_base::{Result, bail, paths, walk};

use crate::change::Change;
use crate::content::Version;
use crate::glance::{self, Glance};
use crate::history::History;
use crate::log;
use crate::loss::Discard;
use crate::objects::ids_in;
use crate::scan::Seen;
use crate::weave::Weave;

/// A version is stored a moment before the change that names it.
const GRACE: Duration = MINUTE.saturating_mul(10);
/// So much is held in memory to make one pack.
const PACK_BYTES: usize = 128 << 20;
/// Packs below this size are joined, once there are more than [`MOST_SMALL_PACKS`].
const SMALL_PACK_BYTES: u64 = 1 << 20;
const MOST_SMALL_PACKS: usize = 8;
/// With more than this unpacked, upkeep should not wait for the next pass.
const MOST_LOOSE_BYTES: u64 = 100_000_000;

/// By id, the key of a file that has that version.
type Wanted = BTreeMap<String, String>;

/// Says which versions others need kept, such as those of rescues.
pub type Pinned<'a> = &'a dyn Fn() -> Result<Vec<Version>>;

impl History<'_> {
    /// What the store takes on disk.
    pub fn bytes(&self) -> u64 {
        bytes_in(&self.store.path("history"))
    }

    pub fn needs_upkeep(&self) -> bool {
        bytes_in(&self.objects.loose()) > MOST_LOOSE_BYTES.min(self.limits.max_size / 2)
    }

    fn lock_upkeep(&self) -> Result<Lock> {
        self.store.lock("history-upkeep", 10 * MINUTE)
    }

    /// The files that have changes which are still to be played.
    pub fn unsettled(&self) -> Result<Vec<PathBuf>> {
        let lasts = self.logs()?.into_iter().filter_map(|log| Some((log::last(&log).ok()??, log)));
        let is_newer = |(last, log): &(Change, PathBuf)| {
            paths::modified(log) >= paths::modified(self.weave_of(&last.path).path)
        };
        Ok(lasts.filter(is_newer).map(|(last, _)| last.path).collect())
    }

    /// Drops what is older than `keep`, packs the rest, and then drops the oldest until the store
    /// fits. It never drops the last version of work that is uncommitted, or that a call discarded.
    pub fn upkeep(&self, keep: Duration, pinned: Pinned) -> Result<()> {
        self.store.expire_older(glance::LIFE, |_: &Glance, _| true)?;
        if !self.store.path("history").exists() {
            return Ok(());
        }
        let _lock = self.lock_upkeep()?;
        let oldest = self.oldest_to_keep(keep)?;
        self.store.expire(|discard: &Discard, _| discard.at < oldest)?;
        self.store.expire(|_: &Seen, slot| slot.is_older_than(keep + DAY))?;
        self.drop_before(oldest, None)?;
        self.collect(pinned, &BTreeSet::new())?;
        while self.bytes() > self.limits.max_size {
            let discards: Vec<Discard> = self.store.all()?;
            let losses =
                discards.into_iter().flat_map(|it| it.losses).map(|it| it.change).collect();
            let dropped = self.drop_before(self.oldest_share(&losses)?, Some(&losses))?;
            if dropped.is_empty() {
                let (taken, most) = (size(self.bytes()), size(self.limits.max_size));
                bail!(
                    "history takes {taken}, over history.max_size of {most}, and all of that is the last copy of uncommitted work; raise the limit, or use `mopup forget`"
                );
            }
            self.collect(pinned, &dropped)?;
        }
        Ok(())
    }

    /// After a jump of the clock, what it makes old gets a day in which the clock can be put right.
    fn oldest_to_keep(&self, keep: Duration) -> Result<Timestamp> {
        let (slot, now) = (self.store.slot::<Clock>("clock"), Timestamp::now());
        let Clock { mut trusted, mut doubted } =
            slot.load()?.unwrap_or(Clock { trusted: now, doubted: None });
        let since = *doubted.get_or_insert(now);
        if now.since(trusted) <= keep + 90 * DAY || now.since(since) >= DAY {
            (trusted, doubted) = (now, None);
        }
        slot.save(&Clock { trusted, doubted })?;
        Ok(trusted - keep)
    }

    /// The time before which lie enough changes to make the store fit, by their share of all.
    fn oldest_share(&self, losses: &BTreeSet<String>) -> Result<Timestamp> {
        let mut sizes = Vec::new();
        for log in self.logs()? {
            let mut changes = self.store.or_warn(log::read(&log)).unwrap_or_default();
            let weigh =
                |it: &Change| (it.at, 1 + it.before.as_ref().map_or(0, |version| version.size));
            sizes.extend(
                take_old(&mut changes, Timestamp(i64::MAX), Some(losses)).iter().map(weigh),
            );
        }
        sizes.sort_unstable();
        let (all, taken) = (sizes.iter().map(|(_, size)| size).sum::<u64>(), self.bytes());
        let percent = (taken.saturating_sub(self.limits.max_size) * 100 / taken.max(1)).max(10);
        let mut left = all / 100 * percent;
        let is_enough = |(_, size): &&(Timestamp, u64)| {
            left = left.saturating_sub(*size);
            left == 0
        };
        Ok(sizes.iter().find(is_enough).map(|(at, _)| Timestamp(at.0 + 1)).unwrap_or_default())
    }

    /// Returns the versions that the dropped changes named. [`take_old`] says which stay.
    fn drop_before(
        &self,
        time: Timestamp,
        losses: Option<&BTreeSet<String>>,
    ) -> Result<BTreeSet<String>> {
        let mut dropped = BTreeSet::new();
        for log in self.logs()? {
            let all = self.store.or_warn(log::read(&log)).unwrap_or_default();
            let Some(Change { path, .. }) = all.first().filter(|first| first.at < time) else {
                continue;
            };
            let _locks = (self.lock_weave(path)?, self.lock_log(&log)?);
            let mut changes = log::read(&log)?;
            let old = take_old(&mut changes, time, losses);
            dropped.extend(old.iter().flat_map(versions).map(|version| version.id.clone()));
            let slot = self.weave_of(path);
            if changes.is_empty() {
                slot.remove().and_then(|()| self.store.remove(&log))?;
            } else if !old.is_empty() {
                log::replace(&log, &changes)?;
                slot.load()?
                    .map_or(Ok(()), |weave| slot.save(&without_steps(weave, time, &changes)))?;
            }
        }
        Ok(dropped)
    }

    /// Removes every change to these files, and their versions but for those that other files or
    /// `pinned` have too.
    pub fn forget(&self, files: &[PathBuf], unpinned: &[Version], pinned: Pinned) -> Result<()> {
        let _lock = self.lock_upkeep()?;
        let mut doomed: BTreeSet<_> = unpinned.iter().map(|version| version.id.clone()).collect();
        for path in files {
            let log = self.log_of(path);
            let _locks = (self.lock_weave(path)?, self.lock_log(&log)?);
            doomed.extend(log::read(&log)?.iter().flat_map(versions).map(|it| it.id.clone()));
            self.weave_of(path).remove().and_then(|()| self.store.remove(&log))?;
        }
        for slot in self.store.slots::<Discard>()? {
            slot.update(|discard| {
                let losses = discard
                    .iter_mut()
                    .flat_map(|it| it.losses.extract_if(.., |it| files.contains(&it.path)));
                doomed
                    .extend(losses.flat_map(|it| [it.before, it.after]).flatten().map(|it| it.id));
                discard.take_if(|discard| discard.losses.is_empty());
            })?;
        }
        self.collect(pinned, &doomed)
    }

    /// A record that cannot be read stops this, since it may name any version.
    fn wanted(&self, pinned: Pinned) -> Result<Wanted> {
        let mut wanted = Wanted::new();
        let mut others = pinned()?;
        for slot in self.store.slots::<Discard>()? {
            let losses = slot.load()?.into_iter().flat_map(|discard| discard.losses);
            others.extend(losses.flat_map(|loss| [loss.before, loss.after]).flatten());
        }
        wanted.extend(others.into_iter().map(|version| (version.id, String::new())));
        for log in self.logs()? {
            let name = paths::name(&log).into_owned();
            wanted.extend(
                log::read(&log)?.iter().flat_map(versions).map(|it| (it.id.clone(), name.clone())),
            );
        }
        Ok(wanted)
    }

    /// Packs what is wanted, and removes what is not. The `doomed` get no grace.
    fn collect(&self, pinned: Pinned, doomed: &BTreeSet<String>) -> Result<()> {
        let (loose, packs) =
            (store::entries(&self.objects.loose())?, store::folders(&self.objects.packs())?);
        let wanted = self.wanted(pinned)?;
        let is_small = |pack: &PathBuf| bytes_in(pack) < SMALL_PACK_BYTES;
        let joins = packs.iter().filter(|pack| is_small(pack)).count() > MOST_SMALL_PACKS;
        let (mut staying, mut moving, mut old_packs) =
            (BTreeSet::new(), BTreeSet::new(), Vec::new());
        for pack in packs {
            let Some(ids) = self.store.or_warn(ids_in(&pack)) else { continue };
            if ids.is_empty()
                || (joins && is_small(&pack))
                || ids.iter().any(|id| !wanted.contains_key(id))
            {
                moving.extend(ids);
                old_packs.push(pack);
            } else {
                staying.extend(ids);
            }
        }
        moving.extend(loose.iter().map(|path| paths::name(path).into_owned()));
        let moving = moving.difference(&staying).filter_map(|id| Some((wanted.get(id)?, id)));
        let (mut batch, mut bytes) = (Vec::new(), 0);
        for (name, id) in moving.collect::<BTreeSet<_>>() {
            let Some(version) = self.objects.get(id) else { continue };
            bytes += version.len();
            batch.push((name.as_str(), version));
            if bytes > PACK_BYTES {
                self.objects.pack(&std::mem::take(&mut batch))?;
                bytes = 0;
            }
        }
        if !batch.is_empty() {
            self.objects.pack(&batch)?;
        }
        self.objects.close_packs();
        old_packs.iter().try_for_each(|pack| self.store.remove_folder(pack))?;
        for path in loose {
            let id = paths::name(&path).into_owned();
            if wanted.contains_key(&id) || doomed.contains(&id) || is_stale(&path) {
                self.store.remove(&path)?;
            }
        }
        self.remove_drafts()
    }

    /// Those of a writer that was killed before its rename.
    fn remove_drafts(&self) -> Result<()> {
        for folder in [Weave::FOLDER, Seen::FOLDER, Discard::FOLDER, log::FOLDER] {
            let drafts = store::entries(&self.store.path(folder))?.into_iter();
            let mut drafts = drafts.filter(|path| paths::has_ending(path, "tmp") && is_stale(path));
            drafts.try_for_each(|draft| self.store.remove(&draft))?;
        }
        Ok(())
    }
}

#[derive(serde::Serialize, serde::Deserialize)]
struct Clock {
    /// When upkeep last ran, by a clock that seemed right.
    trusted: Timestamp,
    /// Since when the clock has been far ahead of that.
    doubted: Option<Timestamp>,
}
mopup_base::stored!(Clock, in "history", version 1);

/// Takes one file's changes from before `time`, but for the last copy of its uncommitted work.
/// To make room, the ids of `losses` are given, and those stay. For age they go, and so does the last
/// copy of a file that is gone, even if no scan has seen it go.
fn take_old(
    changes: &mut Vec<Change>,
    time: Timestamp,
    losses: Option<&BTreeSet<String>>,
) -> Vec<Change> {
    let is_old = |it: &Change| it.at < time && losses.is_none_or(|losses| !losses.contains(&it.id));
    let Some(last) = changes.pop() else { return Vec::new() };
    let mut old: Vec<_> = changes.extract_if(.., |change| is_old(change)).collect();
    let is_there = || {
        losses.is_some()
            || !last.path.symlink_metadata().is_err_and(|it| mopup_base::paths::is_absent(&it))
    };
    let is_last_copy = !last.is_committed && last.after.is_some() && is_there();
    if is_old(&last) && changes.is_empty() && !is_last_copy {
        old.push(last)
    } else {
        changes.push(last)
    }
    old
}

fn versions(change: &Change) -> impl Iterator<Item = &Version> {
    change.before.iter().chain(&change.after)
}

/// The lines that those steps wrote keep their owners.
fn without_steps(mut weave: Weave, time: Timestamp, left: &[Change]) -> Weave {
    let steps = weave.steps.iter().filter(|(_, deed)| deed.at < time);
    let old: BTreeSet<_> = steps.map(|(step, _)| *step).collect();
    // Without its own removals an undo would go wrong in silence, so only lines that one writer both
    // wrote and removed are dropped.
    let writers = weave.clone();
    weave.lines.0.retain(|run| {
        let is_passing = |(by, gone): (u32, u32)| {
            old.contains(&gone) && by != 0 && writers.writer_of(by) == writers.writer_of(gone)
        };
        !run.source.by.zip(run.removed.map(|removal| removal.step)).is_some_and(is_passing)
    });
    weave.last_loss.take_if(|loss| left.iter().all(|change| change.id != loss.change));
    weave.whole.take_if(|whole| left.iter().all(|change| change.before != whole.now));
    weave.forget_unused_steps();
    weave
}

fn is_stale(path: &Path) -> bool {
    paths::modified(path).is_some_and(|at| Timestamp::from(at).elapsed() > GRACE)
}

fn bytes_in(folder: &Path) -> u64 {
    let files =
        walk::tree(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files.filter_map(|entry| entry.metadata().ok()).map(|found| found.len()).sum()
}
