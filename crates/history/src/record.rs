//! Stores how files stand now, and adds a change for each that differs from its last version.

use std::collections::HashMap;
use std::fs::Metadata;
use std::path::{Path, PathBuf};

use mopup_base::time::Timestamp;
use mopup_base::{Result, paths, store};
use mopup_git::Checkout;

use crate::change::{Change, Origin};
use crate::committed::{BATCH, Commits};
use crate::content::{Content, Version, file_or_link, mode_of};
use crate::history::History;
use crate::log;
use crate::writer::Writer;

/// File times come from a clock that may lag by a tick.
pub(crate) const TICK: std::time::Duration = std::time::Duration::from_millis(10);
/// How often a file is read again because a hook recorded it meanwhile.
const MOST_TRIES: usize = 3;
const MOST_UNPLAYED: u32 = 32;

/// A file to record.
#[derive(Clone)]
pub struct Target {
    /// Resolved.
    pub path: PathBuf,
    pub(crate) largest: u64,
    /// git, asked no earlier than this, had it just as it was.
    pub(crate) committed_at: Option<Timestamp>,
    /// An earlier scan saw it, whether or not that was stored.
    pub(crate) was_seen: bool,
}

impl Target {
    /// Above `largest` bytes it is noted, and not stored.
    pub fn new(path: PathBuf, largest: u64) -> Self {
        Self { path, largest, committed_at: None, was_seen: false }
    }
}

/// A change that was found, and has to be put down to someone.
pub struct Sighting<'a> {
    pub path: &'a Path,
    /// For a file that is gone, when its nearest folder changed, which may be later.
    pub changed: Timestamp,
    pub is_gone: bool,
    /// Who wrote it last, unless that work is now gone from it.
    pub owner: Option<&'a Writer>,
}

pub type Explain<'a> = &'a dyn Fn(&Sighting) -> Origin;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Occasion {
    BeforeWrite,
    AfterWrite,
    Scan,
}

/// A file as it was read.
struct Reading<'a> {
    target: &'a Target,
    /// From before the file was read.
    last: Option<Change>,
    now: Option<Version>,
    changed: Timestamp,
    born: Option<Timestamp>,
    is_stored: bool,
    /// git has it just as it was read.
    is_committed: bool,
}

pub struct Written {
    /// The files in which another writer may have lost lines.
    pub shared: Vec<PathBuf>,
    /// A file has had many changes, which a scan should play before someone has to wait for that.
    pub needs_scan: bool,
}

#[derive(Default)]
pub(crate) struct Recorded {
    pub changes: Vec<Change>,
    /// The files that must be looked at again, as after a full disk.
    pub failed: Vec<PathBuf>,
}

impl History<'_> {
    /// Stores the files that a call is about to write. No fault stops it: each is told of. Returns
    /// those in which a writer may have lost lines since they were last seen.
    pub fn before_write(
        &self,
        checkout: Option<&Checkout>,
        targets: &[Target],
        explain: Explain,
    ) -> Vec<PathBuf> {
        let Recorded { changes, .. } =
            self.record(checkout, targets, Occasion::BeforeWrite, explain);
        changes
            .into_iter()
            .filter(|it| !it.is_note() && !it.writers.is_empty())
            .map(|it| it.path)
            .collect()
    }

    /// Stores the files that a call has written.
    pub fn after_write(
        &self,
        checkout: Option<&Checkout>,
        targets: &[Target],
        origin: &Origin,
    ) -> Written {
        let Recorded { changes, .. } =
            self.record(checkout, targets, Occasion::AfterWrite, &|_| origin.clone());
        let needs_scan = changes.iter().any(|change| change.number % MOST_UNPLAYED == 0);
        let shared =
            changes.into_iter().filter(|it| it.writers.len() > 1).map(|it| it.path).collect();
        Written { shared, needs_scan }
    }

    /// Holds an empty file, named by its key, for each file that a hook has recorded since the last scan.
    pub(crate) fn touched(&self, root: &Path) -> PathBuf {
        self.store.path("history/touched").join(store::key(&[paths::encode(root)]))
    }

    /// Has the next scan look at a file, and play its changes.
    pub(crate) fn touch(&self, root: &Path, path: &Path) -> Result<()> {
        store::append_bytes(&self.touched(root).join(Change::file_key(path)), b"")
    }

    pub(crate) fn record(
        &self,
        checkout: Option<&Checkout>,
        targets: &[Target],
        occasion: Occasion,
        explain: Explain,
    ) -> Recorded {
        let root = checkout.map_or(Path::new(""), |checkout| &checkout.root);
        let head = || checkout.and_then(|checkout| checkout.head().ok()?.commit);
        let mut left: Vec<_> = targets.iter().filter(|it| self.may_store(root, &it.path)).collect();
        let mut recorded = Recorded::default();
        for _ in 0..MOST_TRIES {
            // All are stored before anything slower is done, since a command may be about to run.
            let readings = left.drain(..).filter_map(|it| self.store.or_warn(self.read(it)));
            let mut readings: Vec<_> = readings.filter(|it| it.has_news(occasion)).collect();
            if readings.is_empty() {
                break;
            }
            let head = head();
            let mut drafts = Vec::new();
            for batch in readings.chunks_mut(BATCH) {
                let paths = batch.iter().map(|reading| reading.target.path.clone()).collect();
                let mut commits = Commits::new(paths, self.limits.max_file);
                let mut committed =
                    |it: &Reading| self.committed(it, root, head.as_deref(), &mut commits);
                for reading in batch.iter_mut().filter(|it| it.is_newer_than_gits_answer()) {
                    let id = |version: Option<&Version>| version.map(|it| it.id.clone());
                    reading.is_committed = committed(reading)
                        .is_some_and(|it| id(it.as_ref()) == id(reading.now.as_ref()));
                }
                drafts.extend(batch.iter().map(|it| it.changes(occasion, explain, &mut committed)));
            }
            pair_renames(drafts.iter_mut().flatten());
            for (reading, mut changes) in readings.iter().zip(drafts) {
                changes
                    .iter_mut()
                    .for_each(|it| (it.root, it.head) = (root.to_owned(), head.clone()));
                match self.store.or_warn(self.append(reading, &changes, occasion)) {
                    Some(false) => left.push(reading.target),
                    Some(true) if reading.is_stored => {
                        recorded.changes.extend(changes);
                        let is_outdated =
                            reading.target.committed_at.is_some() && !reading.is_committed;
                        recorded.failed.extend(is_outdated.then(|| reading.target.path.clone()));
                    }
                    _ => recorded.failed.push(reading.target.path.clone()),
                }
            }
        }
        recorded
    }

    fn read<'t>(&self, target: &'t Target) -> Result<Reading<'t>> {
        let path = &target.path;
        let (last, found) = (log::last(&self.log_of(path))?, file_or_link(path)?);
        let changed = changed_at(path).unwrap_or_else(Timestamp::now);
        let born = found.as_ref().and_then(|found| found.created().ok()).map(Timestamp::of_file);
        let is_committed = target.committed_at.is_some();
        let mut reading =
            Reading { target, last, now: None, changed, born, is_stored: true, is_committed };
        let Some(found) = found.filter(|_| !is_committed || reading.known().is_some()) else {
            return Ok(reading);
        };
        match Content::at(path, target.largest) {
            Ok(content) => {
                reading.now = content.version();
                let put = |now: &Version| self.objects.put(&now.id, &content.bytes);
                if let Some(Err(error)) = reading.now.as_ref().map(put) {
                    self.warn_of(path, &error.to_string());
                    reading.is_stored = false;
                }
            }
            // Such as a tool's temporary file.
            Err(_) if file_or_link(path)?.is_none() => {}
            Err(error) => {
                let before = reading.last.as_ref().and_then(|last| last.after.as_ref());
                if before.is_none_or(Version::was_read) {
                    self.store.warn(format!("history does not keep a file: {error}"));
                }
                reading.now = Some(Version::unread(&stamp(&found), mode_of(&found), found.len()));
            }
        }
        Ok(reading)
    }

    fn warn_of(&self, path: &Path, cause: &str) {
        let path = mopup_base::text::quote_path(path);
        self.store.warn(format!("history could not store this version of {path}: {cause}"));
    }

    /// The committed version of a file, stored. The inner `None` is for one that is not committed.
    fn committed(
        &self,
        reading: &Reading,
        root: &Path,
        head: Option<&str>,
        commits: &mut Commits,
    ) -> Option<Option<Version>> {
        let like = self.get(reading.now.as_ref()).unwrap_or_default();
        let base = commits.get(root, head, &reading.target.path, &like)?;
        self.store.or_warn(self.put(&base.content))
    }

    /// False if the log has grown since the file was read, so that the reading may be the older.
    fn append(&self, reading: &Reading, changes: &[Change], occasion: Occasion) -> Result<bool> {
        let Some(Change { path, root, .. }) = changes.first() else { return Ok(true) };
        let log = self.log_of(path);
        let _lock = self.lock_log(&log)?;
        if log::last(&log)?.map(|it| it.id) != reading.last.as_ref().map(|it| it.id.clone()) {
            return Ok(false);
        }
        changes.iter().try_for_each(|change| log::append(&log, change))?;
        if occasion != Occasion::Scan {
            self.touch(root, path)?;
        }
        Ok(true)
    }
}

impl Reading<'_> {
    /// The last change, unless the file has since been left to git.
    fn known(&self) -> Option<&Change> {
        self.last.as_ref().filter(|last| !last.is_committed)
    }

    /// Ask after the file was read.
    fn is_newer_than_gits_answer(&self) -> bool {
        let is_newer = |asked: Timestamp| changed_at(&self.target.path) >= Some(asked - TICK);
        self.target.committed_at.is_some_and(is_newer)
    }

    fn has_news(&self, occasion: Occasion) -> bool {
        match self.known() {
            None => !self.is_committed,
            Some(last) if occasion == Occasion::AfterWrite && last.origin.is_inferred => true,
            Some(last) => last.after != self.now || self.is_committed || !self.is_stored,
        }
    }

    fn changes(
        &self,
        occasion: Occasion,
        explain: Explain,
        committed: &mut dyn FnMut(&Self) -> Option<Option<Version>>,
    ) -> Vec<Change> {
        let (path, known) = (&*self.target.path, self.known());
        let has_work = self.now.is_some() && !self.is_committed;
        let owner = known.and_then(|last| last.origin.writer.as_ref()).filter(|_| has_work);
        let origin = || {
            explain(&Sighting { path, changed: self.changed, is_gone: self.now.is_none(), owner })
        };
        let mut changes = Vec::new();
        match known {
            // A scan saw this very write before the hook that reports it did.
            Some(last) if last.after == self.now && occasion == Occasion::AfterWrite => {
                let origin = origin();
                if !last.is_note() && last.at >= origin.began - TICK {
                    changes.push(Change {
                        writers: with(&last.writers, &origin),
                        origin,
                        ..last.clone()
                    });
                }
            }
            Some(last) if last.after == self.now => {}
            Some(last) => changes.push(self.next(Some(last), last.after.clone(), origin())),
            None => {
                let origin = origin();
                let before = match origin.writer.is_none() && occasion == Occasion::BeforeWrite {
                    true => self.now.clone(),
                    false => self.before_first(committed(self), &origin),
                };
                changes.push(self.next(self.last.as_ref(), before, origin));
            }
        }
        if self.is_committed {
            let note = self.next(changes.last().or(known), self.now.clone(), Origin::default());
            changes.push(Change { is_committed: true, writers: Vec::new(), ..note });
        }
        changes
    }

    /// What a file was before the first change that is known of it.
    fn before_first(&self, committed: Option<Option<Version>>, origin: &Origin) -> Option<Version> {
        let is_older = self.born.is_some_and(|born| born < origin.began - TICK);
        let noted = self.last.as_ref().and_then(|last| last.after.clone());
        match committed {
            // Only the note has the permissions that git does not record.
            Some(Some(version)) => Some(noted.filter(|it| it.id == version.id).unwrap_or(version)),
            Some(None) if origin.writer.is_none() || !(self.target.was_seen || is_older) => None,
            // To take it for a new file would let an undo delete it.
            Some(None) if !self.target.was_seen => Some(older()),
            _ => Some(Version::unread("unseen", 0o100_644, 0)),
        }
    }

    fn next(&self, last: Option<&Change>, before: Option<Version>, origin: Origin) -> Change {
        let (path, after) = (self.target.path.clone(), self.now.clone());
        let origin = if before == after { Origin::default() } else { origin };
        let number = last.map_or(1, |last| last.number + 1);
        let at =
            if origin.is_inferred { self.changed.min(Timestamp::now()) } else { Timestamp::now() };
        let at = at.max(last.map(|last| last.at).unwrap_or_default());
        Change {
            id: Change::new_id(&path, number, at),
            writers: with(last.map_or(&[], |last| &last.writers), &origin),
            root: PathBuf::new(),
            head: None,
            twin: None,
            is_committed: false,
            number,
            at,
            path,
            before,
            after,
            origin,
        }
    }
}

/// Stands for what a file held that is older than the call, and that no scan had seen at this path.
fn older() -> Version {
    Version::unread("older", 0o100_644, 0)
}

fn with(writers: &[String], origin: &Origin) -> Vec<String> {
    let new = origin.writer.as_ref().map(Writer::key).filter(|key| !writers.contains(key));
    writers.iter().cloned().chain(new).take(2).collect()
}

/// Takes a deletion and a new file with the same bytes for a rename.
fn pair_renames<'a>(changes: impl Iterator<Item = &'a mut Change>) {
    let (mut gone, mut come) = (HashMap::<String, Vec<&mut Change>>::new(), Vec::new());
    for change in changes {
        match (&change.before, &change.after) {
            (Some(old), None) if old.size > 0 => {
                gone.entry(old.id.clone()).or_default().push(change)
            }
            (old, Some(new)) if old.as_ref().is_none_or(|old| *old == older()) => {
                come.push((new.id.clone(), change))
            }
            _ => {}
        }
    }
    for (id, new) in come {
        if let Some(old) = gone.get_mut(&id).and_then(Vec::pop) {
            (old.twin, new.twin) = (Some(paths::encode(&new.path)), Some(paths::encode(&old.path)));
            // Whoever has lines in it goes with it.
            (new.before, new.writers) = (None, old.writers.clone());
        }
    }
}

/// When it last changed. For a file that is gone, when its nearest folder did.
pub fn changed_at(path: &Path) -> Option<Timestamp> {
    let found = path.ancestors().find_map(|known| known.symlink_metadata().ok())?;
    Some(Timestamp::of_file(mopup_os::fs::changed_at(&found)))
}

/// Differs if the file has been changed, unless that was within a tick of the last time.
pub(crate) fn stamp(found: &Metadata) -> String {
    let since_epoch = |time: std::time::SystemTime| {
        time.duration_since(std::time::UNIX_EPOCH).unwrap_or_default().as_nanos()
    };
    let times = [found.modified().ok(), Some(mopup_os::fs::changed_at(found))];
    let [modified, changed] = times.map(|time| time.map_or(0, since_epoch));
    store::key(
        &[modified, changed, found.len().into(), mode_of(found).into()].map(u128::to_le_bytes),
    )
}

/// False for a file that changed so lately that it could change again and keep its times.
pub(crate) fn is_settled(found: &Metadata) -> bool {
    let changed = mopup_os::fs::changed_at(found);
    let is_coarse = Timestamp::from(changed).0 % 1_000 == 0;
    let tick = std::time::Duration::from_millis(if is_coarse { 2_000 } else { 20 });
    !Timestamp::of_file(changed).is_within(tick)
}

/// `None` for a file that is not settled.
pub(crate) fn settled_stamp(found: Option<&Metadata>) -> Option<String> {
    found.map_or(Some(String::new()), |found| is_settled(found).then(|| stamp(found)))
}
