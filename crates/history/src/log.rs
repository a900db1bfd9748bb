//! Each file's changes, in a JSON Lines file of its own that hooks only append to.
//!
//! A line with the same number as the one before it replaces that one.

use std::fs;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use mopup_base::store::{self, LOCK_DEADLINE, Lock};
use mopup_base::text::quote;
use mopup_base::time::Timestamp;
use mopup_base::{Error, IoResultExt, Problem, Result, paths};

use crate::change::{Change, FILE_PART};
use crate::history::History;

const VERSION: u32 = 1;
pub const FOLDER: &str = "history/changes";
/// The last change nearly always lies in so much of the end.
const TAIL_BYTES: u64 = 2_048;
const COARSEST_TIME: std::time::Duration = std::time::Duration::from_secs(2);

impl History<'_> {
    pub(crate) fn log_of(&self, path: &Path) -> PathBuf {
        self.log_named(&Change::file_key(path))
    }

    pub(crate) fn log_named(&self, key: &str) -> PathBuf {
        self.store.path(FOLDER).join(format!("{key}.jsonl"))
    }

    pub(crate) fn logs(&self) -> Result<Vec<PathBuf>> {
        let all = store::entries(&self.store.path(FOLDER))?.into_iter();
        Ok(all.filter(|log| paths::has_ending(log, "jsonl")).collect())
    }

    pub fn knows(&self, path: &Path) -> bool {
        self.log_of(path).exists()
    }

    /// Held to append to a log or to replace it.
    pub(crate) fn lock_log(&self, log: &Path) -> Result<Lock> {
        self.store.lock(&format!("changes-{}", &paths::name(log)[..1]), LOCK_DEADLINE)
    }

    /// Every change that has this file or folder in its path, or all with no `within`, the newest first.
    pub fn changes(&self, within: &[PathBuf]) -> Result<Vec<Change>> {
        let mut changes = Vec::new();
        for path in self.files(within)? {
            changes.extend(read(&self.log_of(&path))?.into_iter().filter(|it| !it.is_note()));
        }
        changes.sort_by_key(|change| std::cmp::Reverse((change.at, change.number)));
        Ok(changes)
    }

    /// The files that have a history, among or below `within`, or all with no `within`.
    pub fn files(&self, within: &[PathBuf]) -> Result<Vec<PathBuf>> {
        Ok(self.latest(within)?.into_iter().map(|change| change.path).collect())
    }

    /// The same without those that were last seen as committed, each with the root of its checkout.
    pub fn uncommitted(&self, within: &[PathBuf]) -> Result<Vec<(PathBuf, PathBuf)>> {
        let open = self.latest(within)?.into_iter().filter(|last| !last.is_committed);
        Ok(open.map(|last| (last.root, last.path)).collect())
    }

    /// The files of a checkout whose history has grown from `since` on.
    pub fn grown_since(&self, root: &Path, since: Timestamp) -> Result<Vec<PathBuf>> {
        let has_grown = |log: &PathBuf| {
            paths::modified(log).is_some_and(|at| Timestamp::of_file(at) + COARSEST_TIME >= since)
        };
        let logs = self.logs()?.into_iter().filter(has_grown);
        let latest = logs.filter_map(|log| self.store.or_warn(last(&log))?);
        Ok(latest.filter(|last| last.root == root).map(|last| last.path).collect())
    }

    /// Whether a file that has a history is as it was at `since`, but for writes that were reported.
    pub fn is_explained(&self, path: &Path, since: Timestamp) -> bool {
        let log = read(&self.log_of(path)).unwrap_or_default();
        let recent: Vec<_> = log.iter().filter(|it| it.at >= since && !it.is_note()).collect();
        let is_back = recent.first().map(|it| &it.before) == recent.last().map(|it| &it.after);
        !log.is_empty() && (is_back || recent.iter().all(|it| !it.origin.is_inferred))
    }

    /// The roots of the checkouts in which files among or below `within` lay.
    pub fn roots(&self, within: &[PathBuf]) -> Result<Vec<PathBuf>> {
        Ok(self.latest(within)?.into_iter().map(|last| last.root).collect())
    }

    /// By path.
    fn latest(&self, within: &[PathBuf]) -> Result<Vec<Change>> {
        let is_file = |path: &PathBuf| !path.is_dir() && self.knows(path);
        let logs = match !within.is_empty() && within.iter().all(is_file) {
            true => within.iter().map(|path| self.log_of(path)).collect(),
            false => self.logs()?,
        };
        let mut latest: Vec<_> =
            logs.iter().filter_map(|log| self.store.or_warn(last(log))?).collect();
        latest
            .retain(|last| within.is_empty() || within.iter().any(|it| last.path.starts_with(it)));
        latest.sort_by(|one, other| one.path.cmp(&other.path));
        latest.dedup_by(|one, other| one.path == other.path);
        Ok(latest)
    }

    /// The change whose id begins with `id`.
    pub fn find(&self, id: &str) -> Result<Option<Change>> {
        let Some(file) = id.get(..FILE_PART) else { return Ok(None) };
        let mut found = Vec::new();
        for log in self.logs()?.iter().filter(|log| paths::name(log).starts_with(file)) {
            found
                .extend(read(log)?.into_iter().filter(|it| it.id.starts_with(id) && !it.is_note()));
        }
        match found.len() {
            0 | 1 => Ok(found.pop()),
            _ => {
                let some = found.iter().rev().take(5).map(|change| quote(&change.id));
                Err(Problem::Ambiguous(id.to_owned(), some.collect()).into())
            }
        }
    }
}

/// Oldest first.
pub fn read(log: &Path) -> Result<Vec<Change>> {
    let mut changes: Vec<Change> = Vec::new();
    for line in store::read_bytes(log)?.unwrap_or_default().lines() {
        if let Some(change) = parse(log, line)? {
            changes.pop_if(|last| last.number == change.number);
            changes.push(change);
        }
    }
    Ok(changes)
}

pub fn last(log: &Path) -> Result<Option<Change>> {
    let mut file = match fs::File::open(log) {
        Err(error) if paths::is_absent(&error) => return Ok(None),
        file => file.cannot("read", log)?,
    };
    let mut tail = Vec::with_capacity(TAIL_BYTES as usize + 1);
    let start = file.metadata().cannot("read", log)?.len().saturating_sub(TAIL_BYTES);
    file.seek(SeekFrom::Start(start))
        .and_then(|_| file.read_to_end(&mut tail))
        .cannot("read", log)?;
    match parse(log, tail.lines().next_back().unwrap_or_default())? {
        None => Ok(read(log)?.pop()),
        found => Ok(found),
    }
}

fn parse(log: &Path, line: &[u8]) -> Result<Option<Change>> {
    match store::header(line) {
        Some((version, _)) if version > VERSION => {
            Err(Error::NewerFormat { path: log.to_owned(), version })
        }
        _ => Ok(store::parse_line(line)),
    }
}

/// Hold the log's lock.
pub fn append(log: &Path, change: &Change) -> Result<()> {
    store::append_bytes(log, &store::line_of(VERSION, change).cannot("encode", log)?)
}

/// Hold the log's lock.
pub fn replace(log: &Path, changes: &[Change]) -> Result<()> {
    let lines = changes.iter().map(|change| store::line_of(VERSION, change).cannot("encode", log));
    store::write_bytes(log, &lines.collect::<Result<Vec<_>>>()?.concat())
}
