//! Finds what has changed in a folder while no hook was looking.
//!
//! It compares sizes and times with those of the last scan, and reads only what differs.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::Duration;

use mopup_base::store::{self, Slot};
use mopup_base::text::{quote_path, size};
use mopup_base::time::{MINUTE, Timestamp};
use mopup_base::walk::Deadline;
use mopup_base::{Result, paths};
use mopup_git::{Checkout, Contents, committed_files};
use serde::{Deserialize, Serialize};

use crate::content::file_or_link;
use crate::glance::{self, Glance, Outline};
use crate::history::History;
use crate::listing::Listed;
use crate::log;
use crate::record::{Explain, Occasion, Target, changed_at, settled_stamp};

/// How long a call is kept waiting for a glance that can only make later scans quicker.
const LONGEST_DETOUR: Duration = Duration::from_millis(30);
/// About 25,000 files, for which that is too short.
const LARGE_INDEX_BYTES: u64 = 2_500_000;

/// What the last scan saw, by encoded path.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Seen {
    files: BTreeMap<String, Note>,
}
mopup_base::stored!(Seen, in "history/scans", version 1);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Note {
    /// `None` if the file must be read again.
    stamp: Option<String>,
    /// git, or the walk of a plain folder, named it. Otherwise it is watched for having a history.
    is_listed: bool,
}

#[derive(Default)]
pub struct Scanned {
    /// The files that git does not ignore and that may have changed, with when.
    pub changed: Vec<(PathBuf, Timestamp)>,
    /// The files whose history has grown since the last scan.
    pub unsettled: Vec<PathBuf>,
    /// The roots of the checkouts inside it, which need scans of their own.
    pub inner: Vec<PathBuf>,
}

/// One scan of one place.
struct Scan<'a> {
    history: &'a History<'a>,
    root: &'a Path,
    checkout: Option<&'a Checkout>,
    explain: Explain<'a>,
    began: Timestamp,
    /// The files that hooks have recorded since the last scan.
    touched: BTreeSet<PathBuf>,
    /// How many more bytes of uncommitted files the store takes from this place.
    room: u64,
    /// How many files it leaves in [`Seen`].
    notes: usize,
    has_failed: bool,
    scanned: Scanned,
}

/// A file to look at.
struct Candidate {
    path: PathBuf,
    found: Option<Metadata>,
    is_listed: bool,
    is_ignored: bool,
}

impl History<'_> {
    pub(crate) fn seen(&self, root: &Path) -> Slot<'_, Seen> {
        self.store.slot(&store::key(&[paths::encode(root)]))
    }

    pub fn has_scanned(&self, root: &Path) -> bool {
        self.seen(root).exists()
    }

    /// Whether any file outside the checkouts has a history that a scan of the empty root would follow.
    pub fn watches_outside(&self) -> bool {
        let nowhere = Path::new("");
        self.has_scanned(nowhere) || self.touched(nowhere).exists()
    }

    /// `root` is a checkout, a plain folder, or empty for the files outside any checkout that have a
    /// history. No two scans of one root may run at once.
    pub fn scan(&self, root: &Path, is_awaited: bool, explain: Explain) -> Result<Scanned> {
        let checkout = Checkout::at(root).filter(|_| root.is_absolute());
        let marks = store::entries(&self.touched(root))?;
        let touched =
            marks.iter().filter_map(|mark| log::last(&self.log_named(&paths::name(mark))).ok()?);
        let mut scan = Scan {
            history: self,
            root,
            checkout: checkout.as_ref(),
            explain,
            began: Timestamp::now(),
            touched: touched.map(|change| change.path).collect(),
            room: self.limits.max_size / 2,
            notes: 0,
            has_failed: false,
            scanned: Scanned::default(),
        };
        match &checkout {
            Some(checkout) => scan.of_checkout(checkout, is_awaited)?,
            None => _ = scan.of_all(self.list_folder(root))?,
        }
        marks.iter().try_for_each(|mark| self.store.remove(mark))?;
        // This fails, as it should, if a hook has just left another mark.
        let _ = std::fs::remove_dir(self.touched(root));
        let Scan { mut scanned, mut touched, .. } = scan;
        touched.extend(scanned.unsettled);
        scanned.unsettled = Vec::from_iter(touched);
        Ok(scanned)
    }
}

impl Scan<'_> {
    /// Asks git only about the files that differ from the last glance, if that is enough.
    fn of_checkout(&mut self, checkout: &Checkout, is_awaited: bool) -> Result<()> {
        let &mut Self { history, root, .. } = self;
        let slot = history.store.slot::<Glance>(&store::key(&[paths::encode(root)]));
        let last = slot.load_or_warn().unwrap_or_default();
        let ground = glance::ground(checkout, &history.limits);
        let is_detour = is_awaited && !last.stands_on(&ground);
        let until = Deadline::after(if is_detour { LONGEST_DETOUR } else { MINUTE });
        let take = || Glance::take(root, ground, &last, &history.limits, until);
        let is_large = || {
            paths::regular_file(checkout.git_dir.join("index"))
                .is_some_and(|it| it.len() > LARGE_INDEX_BYTES)
        };
        let mut now =
            (history.limits.is_enabled && !(is_detour && is_large())).then(take).flatten();
        let few = now.as_ref().and_then(|now| now.changes_since(&last, root, &self.touched));
        if few.as_ref().is_some_and(BTreeSet::is_empty) {
            self.scanned.inner = last.outline.inner(root);
            return Ok(());
        }
        if !history.limits.is_enabled {
            slot.remove()?;
        }
        if few.map_or(Ok(false), |few| self.of_few(checkout, &few, &last))? {
            self.scanned.inner = last.outline.inner(root);
            if let Some(now) = &mut now {
                now.carry_on(last);
            }
        } else {
            let contents = Contents::as_far_as_seen(MINUTE, history.limits.caches, checkout)?;
            let outline = Outline::of(&contents);
            let seen = self.of_all(history.list_checkout(root, &contents, &outline))?;
            self.scanned.inner = outline.inner(root);
            if let Some(now) = &mut now {
                now.outline = outline;
                now.correct(&contents);
                now.watch(root, seen.files.iter().map(|(path, note)| (path, &note.stamp)));
            }
        }
        if let Some(mut now) = now.filter(|_| !self.has_failed) {
            (now.room, now.notes) = (self.room, self.notes);
            history.store.or_warn(slot.save_lazily(&now));
        }
        Ok(())
    }

    /// Looks at these files alone, which are relative to the root. False if that will not do.
    fn of_few(
        &mut self,
        checkout: &Checkout,
        few: &BTreeSet<PathBuf>,
        last: &Glance,
    ) -> Result<bool> {
        let &mut Self { history, root, .. } = self;
        let mut all = history.seen(root).load()?.unwrap_or_default();
        if all.files.len() != last.notes {
            return Ok(false);
        }
        let Some(contents) = Contents::of_files(MINUTE, history.limits.caches, checkout, few)?
        else {
            return Ok(false);
        };
        let listed = history.list_checkout(root, &contents, &last.outline);
        let sizes = listed.iter().filter_map(|(path, _)| Some(path.symlink_metadata().ok()?.len()));
        if sizes.filter(|size| *size <= history.limits.max_file).sum::<u64>() >= last.room {
            return Ok(false);
        }
        self.room = last.room;

        let keys = few.iter().map(|path| paths::encode(&root.join(path)));
        let before = Seen { files: keys.filter_map(|key| all.files.remove_entry(&key)).collect() };
        let seen = self.look(&before, listed)?;
        let has_news = seen != before;
        all.files.extend(seen.files);
        self.keep(&all, has_news)?;
        Ok(true)
    }

    fn of_all(&mut self, listed: Listed) -> Result<Seen> {
        let before = self.history.seen(self.root).load()?.unwrap_or_default();
        let seen = self.look(&before, listed)?;
        self.keep(&seen, seen != before)?;
        Ok(seen)
    }

    fn keep(&mut self, seen: &Seen, has_news: bool) -> Result<()> {
        self.notes = seen.files.len();
        let slot = self.history.seen(self.root);
        match self.notes {
            0 => slot.remove(),
            _ if has_news => slot.save_lazily(seen),
            _ => Ok(()),
        }
    }

    /// Records what has changed among the listed and the touched files, and those of `before`.
    fn look(&mut self, before: &Seen, listed: Listed) -> Result<Seen> {
        let Self { history, root, checkout, touched, scanned, room, .. } = self;
        let watched =
            before.files.keys().map(|path| paths::decode(path)).chain(touched.iter().cloned());
        let mut all: BTreeMap<_, _> = watched.map(|path| (path, None)).collect();
        all.extend(listed.into_iter().map(|(path, is_ignored)| (path, Some(is_ignored))));
        let mut candidates: Vec<_> = all
            .into_iter()
            .map(|(path, listed)| Candidate {
                found: file_or_link(&path).ok().flatten(),
                is_listed: listed.is_some(),
                is_ignored: listed == Some(true),
                path,
            })
            .collect();
        // If the store cannot take them all, the large ones are left out.
        candidates.sort_by_key(Candidate::size);

        let own_root = if checkout.is_some() { *root } else { Path::new("") };
        let (mut seen, mut targets) = (Seen::default(), Vec::new());
        for candidate @ Candidate { path, found, is_listed, is_ignored } in &candidates {
            let (key, mut largest) = (
                paths::encode(path),
                history.largest(*is_ignored || checkout.is_none() && *is_listed),
            );
            let note = Note { stamp: settled_stamp(found.as_ref()), is_listed: *is_listed };
            let last = before.files.get(&key);
            let has_changed =
                note.stamp.is_none() || last.is_none_or(|last| last.stamp != note.stamp);
            if has_changed && !is_ignored {
                scanned.changed.extend(changed_at(path).map(|changed| (path.clone(), changed)));
            }
            let has_history = || history.knows(path);
            if !history.may_store(own_root, path) || !(*is_listed || has_history()) {
                continue;
            }
            if candidate.size() <= largest {
                largest = largest.min(*room);
                *room = room.saturating_sub(candidate.size());
            }
            // Ignored files that are too large are so common that they are not even noted.
            let is_passed_over = || *is_ignored && candidate.size() > largest && !has_history();
            if (has_changed || last != Some(&note) || touched.contains(path)) && !is_passed_over() {
                let target =
                    Target { was_seen: last.is_some(), ..Target::new(path.clone(), largest) };
                targets.push((target, candidate));
            }
            seen.files.insert(key, note);
        }
        if *room == 0 {
            let (root, half) = (quote_path(root), size(history.limits.max_size / 2));
            history.store.warn(format!("{root} has over {half} of uncommitted files, half of history.max_size, so the largest are not kept"));
        }
        let targets = mark_committed(*checkout, targets, self.began)?;
        for target in targets.iter().filter(|target| target.committed_at.is_some()) {
            seen.files.remove(&paths::encode(&target.path));
        }
        let recorded = history.record(*checkout, &targets, Occasion::Scan, self.explain);
        for path in &recorded.failed {
            seen.files.insert(paths::encode(path), Note { stamp: None, is_listed: true });
        }
        self.has_failed = !recorded.failed.is_empty();
        scanned.unsettled = recorded.changes.into_iter().map(|change| change.path).collect();
        Ok(seen)
    }
}

/// A watched file that git does not list is as committed, unless it lies in a cache.
fn mark_committed(
    checkout: Option<&Checkout>,
    targets: Vec<(Target, &Candidate)>,
    asked: Timestamp,
) -> Result<Vec<Target>> {
    let root = checkout.map_or(Path::new(""), |checkout| &checkout.root);
    let unlisted = targets.iter().filter(|(_, it)| !it.is_listed && it.found.is_some());
    let unlisted: BTreeSet<_> =
        unlisted.filter_map(|(_, it)| it.path.strip_prefix(root).ok()).collect();
    let tracked = match checkout.filter(|_| !unlisted.is_empty()) {
        Some(checkout) if checkout.head()?.commit.is_some() => {
            committed_files(checkout, "HEAD", &unlisted, 0)?
        }
        _ => BTreeMap::new(),
    };
    let marked = targets.into_iter().map(|(target, candidate)| {
        let is_tracked = candidate.path.strip_prefix(root).is_ok_and(|it| tracked.contains_key(it));
        let is_committed = !candidate.is_listed && (is_tracked || candidate.found.is_none());
        Target { committed_at: is_committed.then_some(asked), ..target }
    });
    Ok(marked.collect())
}

impl Candidate {
    fn size(&self) -> u64 {
        self.found.as_ref().map_or(0, Metadata::len)
    }
}
