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
use mopup_base::{Result, paths, walk};
use mopup_git::{Checkout, Contents, committed_files, is_cache};
use serde::{Deserialize, Serialize};

use crate::content::file_or_link;
use crate::history::History;
use crate::log;
use crate::record::{Explain, Occasion, Target, changed_at, stamp};

/// An ignored folder or a folder outside any repository with more files is data, and not work.
const MOST_FILES: usize = 2_000;
const MOST_INNER_CHECKOUTS: usize = 16;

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
    pub fn scan(&self, root: &Path, explain: Explain) -> Result<Scanned> {
        let checkout = Checkout::at(root).filter(|_| root.is_absolute());
        let (slot, marks) = (self.seen(root), store::entries(&self.touched(root))?);
        let (before, mut scanned) = (slot.load()?.unwrap_or_default(), Scanned::default());
        let listed = match &checkout {
            Some(checkout) => self.list_checkout(checkout, &mut scanned.inner)?,
            None => self.list_folder(root),
        };
        let touched =
            marks.iter().filter_map(|mark| log::last(&self.log_named(&paths::name(mark))).ok()?);
        let touched: BTreeSet<_> = touched.map(|change| change.path).collect();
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

        let own_root = if checkout.is_some() { root } else { Path::new("") };
        let (mut seen, mut targets, mut room) =
            (Seen::default(), Vec::new(), self.limits.max_size / 2);
        for candidate @ Candidate { path, found, is_listed, is_ignored } in &candidates {
            let (key, mut largest) = (
                paths::encode(path),
                self.largest(*is_ignored || checkout.is_none() && *is_listed),
            );
            let note = Note { stamp: settled_stamp(found.as_ref()), is_listed: *is_listed };
            let last = before.files.get(&key);
            let has_changed =
                note.stamp.is_none() || last.is_none_or(|last| last.stamp != note.stamp);
            if has_changed && !is_ignored {
                scanned.changed.extend(changed_at(path).map(|changed| (path.clone(), changed)));
            }
            let has_history = || self.knows(path);
            if !self.may_store(own_root, path) || !(*is_listed || has_history()) {
                continue;
            }
            if candidate.size() <= largest {
                largest = largest.min(room);
                room = room.saturating_sub(candidate.size());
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
        if room == 0 {
            let (root, half) = (quote_path(root), size(self.limits.max_size / 2));
            self.store.warn(format!("{root} has over {half} of uncommitted files, half of history.max_size, so the largest are not kept"));
        }
        let targets = self.mark_committed(checkout.as_ref(), targets)?;
        for target in targets.iter().filter(|target| target.is_committed) {
            seen.files.remove(&paths::encode(&target.path));
        }
        let recorded = self.record(checkout.as_ref(), &targets, Occasion::Scan, explain);
        for path in &recorded.failed {
            seen.files.insert(paths::encode(path), Note { stamp: None, is_listed: true });
        }
        match seen.files.is_empty() {
            true => slot.remove()?,
            false if seen != before => slot.save_lazily(&seen)?,
            false => {}
        }
        marks.iter().try_for_each(|mark| self.store.remove(mark))?;
        // This fails, as it should, if a hook has just left another mark.
        let _ = std::fs::remove_dir(self.touched(root));
        let grown = recorded.changes.into_iter().map(|change| change.path).chain(touched);
        scanned.unsettled = grown.collect::<BTreeSet<_>>().into_iter().collect();
        Ok(scanned)
    }

    /// What exists only in the checkout, and whether git ignores it.
    fn list_checkout(
        &self,
        checkout: &Checkout,
        inner: &mut Vec<PathBuf>,
    ) -> Result<Vec<(PathBuf, bool)>> {
        let mut contents = Contents::as_far_as_seen(MINUTE, self.limits.caches, checkout)?;
        let nested =
            contents.nested.iter().filter_map(|path| Checkout::at(&checkout.root.join(path)));
        let nested = nested.filter(|it| !it.is_linked()).map(|it| it.root);
        let submodules = contents.submodules.iter().map(|path| checkout.root.join(path));
        inner.extend(submodules.chain(nested).take(MOST_INNER_CHECKOUTS));

        // Of the folders that git tracks nothing in, the outermost one around each file counts.
        let loose: BTreeSet<_> = contents.folders_without_caches().cloned().collect();
        let top = |path: &PathBuf| {
            path.ancestors().filter(|it| loose.contains(*it)).last().map(Path::to_owned)
        };
        let mut sizes: BTreeMap<PathBuf, usize> = BTreeMap::new();
        contents
            .precious
            .iter()
            .filter_map(top)
            .for_each(|folder| *sizes.entry(folder).or_default() += 1);
        contents
            .precious
            .retain(|path| top(path).is_none_or(|folder| sizes[&folder] <= MOST_FILES));

        let uncommitted = contents.uncommitted().map(|path| (path, false));
        let all = uncommitted.chain(contents.precious.iter().map(|path| (path, true)));
        let own =
            all.filter(|(path, _)| !contents.submodules.iter().any(|it| path.starts_with(it)));
        let mut own: Vec<_> =
            own.map(|(path, is_ignored)| (checkout.root.join(path), is_ignored)).collect();
        // git does not list a folder that has taken the name of a tracked file.
        let folders = contents.changed.iter().map(|path| checkout.root.join(path));
        let is_plain_folder =
            |path: &PathBuf| path.is_dir() && !path.is_symlink() && !path.join(".git").exists();
        own.extend(folders.filter(is_plain_folder).flat_map(|folder| self.list_folder(&folder)));
        Ok(own)
    }

    /// The files of a folder outside any repository, but for caches, repositories and hidden folders.
    fn list_folder(&self, root: &Path) -> Vec<(PathBuf, bool)> {
        let is_wanted = |entry: &walk::Entry| {
            let relative = entry.path().strip_prefix(root).unwrap_or(entry.path());
            let is_folder = entry.file_type().is_dir();
            let is_apart =
                || paths::name(relative).starts_with('.') || entry.path().join(".git").exists();
            entry.depth() == 0
                || !(is_cache(root, relative, is_folder, self.limits.caches)
                    || is_folder && is_apart())
        };
        let entries = walk::tree(root).into_iter().filter_entry(is_wanted).flatten();
        let entries: Vec<_> = entries.take(MOST_FILES + 1).collect();
        let files =
            entries.iter().filter(|it| entries.len() <= MOST_FILES && !it.file_type().is_dir());
        files.map(|entry| (entry.path().to_owned(), false)).collect()
    }

    /// A watched file that git does not list is as committed, unless it lies in a cache.
    fn mark_committed(
        &self,
        checkout: Option<&Checkout>,
        targets: Vec<(Target, &Candidate)>,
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
            let is_tracked =
                candidate.path.strip_prefix(root).is_ok_and(|it| tracked.contains_key(it));
            Target {
                is_committed: !candidate.is_listed && (is_tracked || candidate.found.is_none()),
                ..target
            }
        });
        Ok(marked.collect())
    }
}

impl Candidate {
    fn size(&self) -> u64 {
        self.found.as_ref().map_or(0, Metadata::len)
    }
}

/// `None` for a file that changed so lately that it could change again and keep its stamp.
fn settled_stamp(found: Option<&Metadata>) -> Option<String> {
    let Some(found) = found else { return Some(String::new()) };
    let changed = mopup_os::fs::changed_at(found);
    let is_coarse = Timestamp::from(changed).0 % 1_000 == 0;
    let tick = Duration::from_millis(if is_coarse { 2_000 } else { 20 });
    (!Timestamp::of_file(changed).is_within(tick)).then(|| stamp(found))
}
