//! Whose uncommitted work a changed file is.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use mopup_base::paths;
use mopup_base::time::Timestamp;
use mopup_git::{self as git, git};
use mopup_history::Deed;

use crate::claims::{Area, Mark, Posted, never_collides};
use crate::collisions::facts::Stake;
use crate::ledger::Party;
use crate::{Context, Result, history};

/// The owners of so many files' lines are worked out for one call. Claims speak for the rest.
const MOST_READ: usize = 300;

/// The neighbours' stakes in `changed`, which are uncommitted files of `area`, and the keys of those
/// files that are the caller's own work. With `is_staged`, only the work that is staged counts.
pub fn stakes(
    context: &Context,
    me: &Party,
    area: &Area,
    claims: &[Posted],
    changed: &[PathBuf],
    is_staged: bool,
) -> Result<(Vec<Stake>, BTreeSet<String>)> {
    let keys: Vec<_> = changed.iter().map(|path| area.key(path)).collect();
    let covered = covered(area, claims, changed, &keys);
    let owners = line_owners(context, area, &covered, is_staged);
    let mut history = History { root: area.root(), committed_since: BTreeMap::new() };
    let (settings, mut theirs, mut mine) = (area.settings(context), Vec::new(), BTreeSet::new());
    for (posted, files) in claims.iter().zip(&covered) {
        let (is_theirs, is_teammates) =
            (posted.party.is_neighbour_of(me), me.leads(context, &posted.party));
        let owner = Rc::new(posted.party.clone());
        for &Covered { path, key, mark, changed, .. } in files {
            let hold = (!posted.claim.holds.is_empty()).then(|| posted.exclusive_on(key)).flatten();
            let mark = mark.filter(|_| hold.is_none() && !never_collides(path, &settings));
            let Some(stamp) = hold.map(|hold| hold.since.0).or(mark.map(|mark| mark.stamp)) else {
                continue;
            };
            let overlaid = mark.filter(|mark| changed > Some(mark.at));
            let watched = |(since, _): &&(Timestamp, _)| mark.is_some_and(|it| *since <= it.at);
            let is_inferred = mark.is_some_and(|mark| mark.inferred);
            let is_guess = is_theirs && is_inferred && !posted.trusts_scans();
            let has_work = match (owners.get(key).filter(watched), overlaid) {
                (Some((_, deeds)), _) => deeds.iter().any(|deed| {
                    deed.writer.as_ref() == Some(&posted.claim.writer)
                        && !(is_guess && deed.is_inferred)
                }),
                // What is uncommitted now is someone else's if the writer's version went into a commit.
                (None, Some(mark)) => !is_guess && !history.has_taken(mark, path)?,
                (None, None) => !is_guess,
            };
            if !has_work {
                continue;
            }
            if !is_theirs {
                mine.insert(key.to_owned());
                continue;
            }
            theirs.push(Stake {
                owner: Rc::clone(&owner),
                file: path.to_owned(),
                key: key.to_owned(),
                stamp,
                is_exclusive: hold.is_some(),
                is_inferred,
                is_overlaid: overlaid.is_some(),
                is_shared: false,
                is_teammates,
            });
        }
    }
    theirs.iter_mut().for_each(|stake| stake.is_shared = mine.contains(&stake.key));
    Ok((theirs, mine))
}

/// A file that one claim may cover.
struct Covered<'a> {
    path: &'a Path,
    key: &'a str,
    mark: Option<Mark<'a>>,
    changed: Option<Timestamp>,
    /// An earlier claim has a mark on it too.
    is_marked_again: bool,
}

/// For each claim, those of `files` that it may cover, in their order.
fn covered<'a>(
    area: &Area,
    claims: &'a [Posted],
    files: &'a [PathBuf],
    keys: &'a [String],
) -> Vec<Vec<Covered<'a>>> {
    let places: HashMap<_, _> = keys.iter().enumerate().map(|(at, key)| (&**key, at)).collect();
    let (mut times, mut marked) = (vec![None; files.len()], vec![false; files.len()]);
    let of_claim = |Posted { claim, .. }: &'a Posted| {
        let everything = 0..if claim.holds.is_empty() { 0 } else { files.len() };
        let mut own: BTreeMap<_, _> = everything.map(|at| (at, None)).collect();
        let marks = (!claim.has_expired()).then(|| claim.files.all()).into_iter().flatten();
        own.extend(marks.filter_map(|(key, mark)| Some((*places.get(key)?, Some(mark)))));
        let cover = |(at, mark): (usize, Option<_>)| {
            let changed = *times[at].get_or_insert_with(|| area.changed(&files[at]));
            let is_marked_again = mark.is_some() && std::mem::replace(&mut marked[at], true);
            Covered { path: &files[at], key: &keys[at], mark, changed, is_marked_again }
        };
        own.into_iter().map(cover).collect()
    };
    claims.iter().map(of_claim).collect()
}

/// By key, for the files where a claim does not tell it all: since when the history has watched
/// it, and its uncommitted changes.
fn line_owners(
    context: &Context,
    area: &Area,
    covered: &[Vec<Covered>],
    is_staged: bool,
) -> BTreeMap<String, (Timestamp, Vec<Deed>)> {
    let (history, mut owners) = (history::open(context), BTreeMap::new());
    let mut unclear = BTreeMap::new();
    for file in covered.iter().flatten() {
        let Some(mark) = file.mark else { continue };
        if file.is_marked_again || mark.inferred || file.changed > Some(mark.at) {
            unclear.insert(area.root().join(file.path), file);
        }
    }
    let unclear = unclear.into_iter();
    let unclear = unclear.filter(|(path, _)| history.may_store(area.root(), path));
    let unclear: BTreeMap<_, _> = unclear.take(MOST_READ).collect();
    history.owners(&Vec::from_iter(unclear.keys().cloned()), |path, found| {
        let (Ok(found), Some(file)) = (found, unclear.get(path)) else { return };
        let staged =
            is_staged.then(|| git::file_at(git(area.root()), git::STAGED, file.path)).flatten();
        let deeds = staged.map_or_else(|| found.deeds(), |staged| found.deeds_in(&staged));
        owners.extend(found.watched_since().map(|since| (file.key.to_owned(), (since, deeds))));
    });
    owners
}

struct History<'a> {
    root: &'a Path,
    /// By [`Mark::base`].
    committed_since: BTreeMap<Option<String>, BTreeSet<PathBuf>>,
}

impl History<'_> {
    /// Whether a commit has changed the file since `mark` was made.
    fn has_taken(&mut self, mark: Mark, file: &Path) -> Result<bool> {
        let base = mark.base.map(str::to_owned);
        if !self.committed_since.contains_key(&base) {
            let list = git(self.root).arg(if base.is_some() { "diff-tree" } else { "ls-tree" });
            let list = list.args(["-r", "-z", "--name-only", "--end-of-options"]);
            let question = list.args(mark.base).arg("HEAD");
            // With no HEAD, or a base that is gone, nothing is known to be committed.
            let names = git::records(&question.output()?.stdout).map(paths::from_bytes).collect();
            self.committed_since.insert(base.clone(), names);
        }
        Ok(self.committed_since[&base].contains(file))
    }
}
