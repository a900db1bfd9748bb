//! Recognises a `git pull` that was killed while it fast-forwarded.
//!
//! git writes ORIG_HEAD, locks the index, removes and writes the files one by one, replaces the
//! index, and moves the branch last. It leaves no record of where it was going. So the target is
//! what had just been fetched, and it counts only if the files bear the marks of that very move.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use bstr::ByteSlice;
use mopup_base::paths;
use mopup_base::text::{count, list_paths, quote, quote_path};
use mopup_base::time::MINUTE;
use mopup_core::health::{Fault, Stamp, locks, repair_command};
use mopup_core::{Context, Result};
use mopup_git::{self as git, Checkout, Difference, Head, differences, for_reading};

use super::neighbours::Neighbours;
use crate::git_words::SUBMODULE;

/// git's first mark follows ORIG_HEAD within this time.
const FIRST_MARK: Duration = MINUTE;
/// A write that was cut short ends at a block's end. An edit that drops the last lines hardly does.
const BLOCK_BYTES: u64 = 512;
const PATHS_PER_CALL: usize = 100;

#[derive(Clone, Debug)]
pub struct FastForward {
    pub head: Head,
    pub target: String,
    /// Every file that the move changes.
    pub touched: Vec<PathBuf>,
    /// Those that git had got to.
    pub leftovers: Vec<(Difference, State)>,
    /// Those that hold someone's edits.
    edited: Vec<PathBuf>,
    /// The index and each touched file, from before they were read.
    pub stamps: Vec<(PathBuf, Stamp)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// As in the target.
    Arrived,
    /// Empty, or the start of what the target has.
    Cut,
    Missing,
}

impl FastForward {
    pub fn fault(&self, checkout: &Checkout) -> Fault {
        let problem = format!(
            "a fast-forward of {} to {} was interrupted in {}, after {} of {}",
            quote(self.head.branch.as_deref().unwrap_or("HEAD")),
            &self.target[..8],
            quote_path(&checkout.root),
            self.leftovers.len(),
            count(self.touched.len(), "file")
        );
        let fault = Fault::new("interrupted-fast-forward", problem, repair_command(checkout));
        fault.at(&checkout.git_dir.join("ORIG_HEAD"))
    }

    /// What else is in the way.
    pub fn obstacle(
        &self,
        context: &Context,
        checkout: &Checkout,
        neighbours: &Neighbours,
    ) -> Option<String> {
        if !self.edited.is_empty() {
            return Some(format!("it would overwrite edits to {}", list_paths(&self.edited, 3)));
        }
        let wants_merge_commit = |key: &&str| {
            let value =
                for_reading(checkout).args(["config", "--type=bool-or-str", "--get", key]).text();
            value.is_ok_and(|value| value == "false")
        };
        if let Some(key) = ["pull.ff", "merge.ff"].iter().copied().find(wants_merge_commit) {
            return Some(format!("{key} asks for a merge commit"));
        }
        let cut = self.leftovers.iter().filter(|(_, state)| *state == State::Cut);
        let cut: Vec<_> = cut.map(|(file, _)| file.path.as_path()).collect();
        if let Some(path) = cut.iter().find(|path| neighbours.emptied_on_purpose(path)) {
            return Some(format!("a session wrote {} as it is", quote_path(path)));
        }
        self.touched.iter().find_map(|path| neighbours.claimant(path)).or_else(|| {
            let files: Vec<_> = cut.iter().map(|path| checkout.root.join(path)).collect();
            let mut holders = cut.iter().zip(locks::holders(&context.system, &files));
            holders.find_map(|(path, holder)| Some(format!("{}: {}", quote_path(path), holder?)))
        })
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.symlink_metadata().and_then(|file| file.modified()).ok()
}

pub fn find(checkout: &Checkout) -> Result<Option<FastForward>> {
    let head = checkout.head()?;
    let marker = checkout.git_dir.join("ORIG_HEAD");
    let from = std::fs::read_to_string(&marker).unwrap_or_default();
    let (from, Some(began)) = (from.trim(), modified(&marker)) else { return Ok(None) };
    if head.commit.as_deref() != Some(from) || checkout.git_dir.join("SQUASH_MSG").exists() {
        return Ok(None);
    }
    let Some(target) = fetched(checkout, began)?.filter(|target| target != from) else {
        return Ok(None);
    };
    if !for_reading(checkout).args(["merge-base", "--is-ancestor", from, &target]).yes_or_no()? {
        return Ok(None);
    }
    let mut moves = differences(for_reading(checkout), &["diff-tree", "-r", from, &target])?;
    moves.retain(|file| file.old.mode != SUBMODULE && file.new.mode != SUBMODULE);
    let touched: Vec<_> = moves.iter().map(|file| file.path.clone()).collect();
    let files = touched.iter().map(|path| checkout.root.join(path));
    let files = files.chain([checkout.git_dir.join("index")]);
    let stamps = files.map(|path| (path.clone(), Stamp::of(&path))).collect();
    let mut found =
        FastForward { head, target, touched, leftovers: Vec::new(), edited: Vec::new(), stamps };

    let is_in_time = |path: &Path| {
        let delay = modified(path).and_then(|time| time.duration_since(began).ok());
        delay.is_some_and(|delay| delay <= FIRST_MARK)
    };
    let staged = differences(for_reading(checkout), &["diff-index", "--cached", from])?;
    let staged: HashMap<_, _> = staged.into_iter().map(|file| (file.path, file.new)).collect();
    if !moves.is_empty()
        && moves.iter().all(|file| staged.get(&file.path).is_some_and(|it| it.id == file.new.id))
    {
        // A merge that was killed in its hook looks the same, but has not yet locked the branch.
        let is_ref_lock = |lock: &PathBuf| {
            lock.ends_with("HEAD.lock") || lock.starts_with(checkout.common_dir.join("refs"))
        };
        let locks = locks::nearby(checkout);
        let mut ref_locks = locks.iter().filter(|lock| is_ref_lock(lock));
        let was_moving = ref_locks.any(|lock| modified(lock) >= Some(began))
            && !checkout.git_dir.join("MERGE_MSG").exists();
        return Ok(was_moving.then_some(found));
    }

    let dirty = git::status(&checkout.root, git::EVERYTHING)?.into_iter().map(|change| change.path);
    let dirty: HashSet<_> = dirty.collect();
    // An ignored file that the target adds is in no status.
    let is_file =
        |path: &Path| checkout.root.join(path).symlink_metadata().is_ok_and(|it| !it.is_dir());
    moves
        .retain(|file| dirty.contains(&file.path) || (file.old.is_absent() && is_file(&file.path)));
    let ids = ids_on_disk(checkout, &moves)?;
    for file in moves {
        match state_of(checkout, &file, &ids, began)?.filter(|_| !staged.contains_key(&file.path)) {
            Some(state) => found.leftovers.push((file, state)),
            None => found.edited.push(file.path),
        }
    }
    let is_fresh = |path: &Path| is_file(path) && is_in_time(&checkout.root.join(path));
    // A missing file has no time of its own, so only the lock can vouch for it.
    let is_marked = is_in_time(&checkout.git_dir.join("index.lock"))
        || found.leftovers.iter().any(|(file, _)| is_fresh(&file.path));
    Ok((is_marked && !found.leftovers.is_empty()).then_some(found))
}

/// The commit that a pull at the time `began` would have merged.
fn fetched(checkout: &Checkout, began: SystemTime) -> Result<Option<String>> {
    let file = checkout.git_dir.join("FETCH_HEAD");
    let lead = modified(&file).and_then(|time| began.duration_since(time).ok());
    if lead.is_some_and(|lead| lead <= FIRST_MARK) {
        let text = std::fs::read(&file).unwrap_or_default();
        let mut for_merge = text.lines().filter_map(|line| Some(line.split_once_str("\t\t")?.0));
        return match (for_merge.next(), for_merge.next()) {
            (Some(id), None) => git::commit_of(&checkout.root, &id.to_str_lossy()),
            _ => Ok(None),
        };
    }
    // An editor has fetched again since, or the command was `git merge`.
    let seconds = began.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
    let upstream = ["rev-parse", "--symbolic-full-name", "@{upstream}"];
    let Ok(upstream) = for_reading(checkout).args(upstream).text() else {
        return Ok(None);
    };
    git::commit_of(&checkout.root, &format!("{upstream}@{{{seconds} +0000}}"))
}

/// What git would store for those of `files` that are regular files.
fn ids_on_disk(checkout: &Checkout, files: &[Difference]) -> Result<HashMap<PathBuf, String>> {
    let is_regular = |path: &&PathBuf| paths::regular_file(checkout.root.join(path)).is_some();
    let paths: Vec<_> = files.iter().map(|file| &file.path).filter(is_regular).collect();
    let mut ids = HashMap::new();
    for some in paths.chunks(PATHS_PER_CALL) {
        let hashes = for_reading(checkout).args(["hash-object", "--"]).args(some).text()?;
        ids.extend(some.iter().map(|&path| path.clone()).zip(hashes.lines().map(str::to_owned)));
    }
    Ok(ids)
}

/// `None` for a file that git did not leave that way.
fn state_of(
    checkout: &Checkout,
    file: &Difference,
    ids: &HashMap<PathBuf, String>,
    began: SystemTime,
) -> Result<Option<State>> {
    let path = checkout.root.join(&file.path);

    let found =
        path.symlink_metadata().ok().filter(|_| !paths::is_behind_link(&checkout.root, &file.path));
    let Some(found) = found.filter(|found| !(found.is_dir() && file.new.is_absent())) else {
        return Ok(Some(if file.new.is_absent() { State::Arrived } else { State::Missing }));
    };
    if file.new.is_absent() || modified(&path) < Some(began) {
        return Ok(None);
    }
    if found.is_symlink() {
        let wanted = for_reading(checkout).args(["cat-file", "blob", &file.new.id]).stdout()?;
        let link = std::fs::read_link(&path).unwrap_or_default();
        let has_arrived = !file.new.is_regular() && link.as_os_str().as_encoded_bytes() == wanted;
        return Ok(has_arrived.then_some(State::Arrived));
    }
    if ids.get(&file.path) == Some(&file.new.id) {
        return Ok(Some(State::Arrived));
    }
    if !found.is_file() || !found.len().is_multiple_of(BLOCK_BYTES) {
        return Ok(None);
    }
    let is_start = || -> Result<bool> {
        let ask = for_reading(checkout).args(["cat-file", "--filters", "--path"]).arg(&file.path);
        let whole = ask.arg(&file.new.id).stdout()?;
        Ok(std::fs::read(&path).is_ok_and(|part| whole.starts_with(&part)))
    };
    Ok((found.len() == 0 || is_start()?).then_some(State::Cut))
}
