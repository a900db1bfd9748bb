//! Whose lines are in the files that a call writes, and which of them it would take out.

use std::collections::{BTreeMap, BTreeSet};

use mopup_git as git;

use crate::claims::{File, Posted};
use crate::collisions::facts::{Inside, Place};
use crate::collisions::reads;
use crate::ledger::Party;
use crate::{Context, history};

/// The other files of one call are judged by claims alone.
const MOST_READ: usize = 200;

/// Whether the claim says that its writer has changed the file, or crashed while doing so.
fn has_written(other: &Posted, file: &File) -> bool {
    let is_marked = other.party.standing.is_live() && other.claim.mark(&file.key).is_some();
    other.is_here && (is_marked || other.write_before_crash(&file.key).is_some())
}

/// The files of `place` that have to be looked into.
pub fn shared_files<'p>(me: &Party, place: &'p Place, claims: &[Posted]) -> Vec<&'p File> {
    let others: Vec<_> = claims.iter().filter(|other| other.party.is_neighbour_of(me)).collect();
    place.files.iter().filter(|file| others.iter().any(|other| has_written(other, file))).collect()
}

pub fn insides(
    context: &Context,
    me: &Party,
    place: &Place,
    claims: &[Posted],
) -> BTreeMap<String, Inside> {
    let (files, history) = (shared_files(me, place, claims), history::open(context));
    let new = |file| Inside { reads: reads::of(context, me, file), ..Inside::default() };
    let mut all: BTreeMap<_, _> = files.iter().map(|it| (it.path(), (*it, new(it)))).collect();
    let root = place.area.root();
    let stored = all.keys().filter(|path| history.may_store(root, path)).take(MOST_READ);
    history.owners(&Vec::from_iter(stored.cloned()), |path, owners| {
        let (Ok(owners), Some((file, inside))) = (owners, all.get_mut(path)) else { return };
        let (result, content) = (|now| place.intent(file).result(now), owners.content());
        inside.undone =
            result(&content.bytes).map_or(Vec::new(), |it| owners.undone_by(&me.writer, it));
        (inside.watched_since, inside.deeds) = (owners.watched_since(), owners.deeds());
        (inside.length, inside.is_text) = (owners.lines().len(), content.is_text());
    });

    let root_path = root.to_owned();
    let quoted = all.iter().filter(|(_, (_, inside))| !inside.undone.is_empty());
    let secret = history::holding_secrets(quoted.map(|(path, _)| (&root_path, path)));
    let needs_git = |file: &File, inside: &Inside| {
        claims.iter().filter(|other| has_written(other, file)).any(|other| {
            let is_watched = |at| inside.watched_since.is_some_and(|since| since <= at);
            !other.party.standing.is_live()
                || !other.claim.mark(&file.key).is_some_and(|mark| is_watched(mark.at))
        })
    };
    let asked = all.values().filter(|(file, inside)| needs_git(file, inside));
    let committed = committed(context, place, asked.map(|(file, _)| *file).collect());
    let head = place.area.checkout.as_ref().and_then(|checkout| checkout.head().ok()?.commit);
    let complete = |(path, (file, inside)): (_, (&File, Inside))| {
        let (is_secret, is_clean) = (secret.contains(&path), committed.get(&file.key).copied());
        (file.key.clone(), Inside { is_secret, is_clean, head: head.clone(), ..inside })
    };
    all.into_iter().map(complete).collect()
}

/// git says nothing of a file that it ignores or that is gone, so those are left out.
fn committed(context: &Context, place: &Place, files: Vec<&File>) -> BTreeMap<String, bool> {
    if files.is_empty() || place.area.checkout.is_none() {
        return BTreeMap::new();
    }
    let (root, names) = (place.area.root(), Vec::from_iter(files.iter().map(|it| &it.relative)));
    let answers = git::status(root, &git::literals_if_few(&names))
        .and_then(|changes| Ok((changes, git::ignored(root, &names)?)));
    let Some((changes, ignored)) = context.or_warn(answers) else { return BTreeMap::new() };
    let changed: BTreeSet<_> = changes.iter().map(|change| place.area.key(&change.path)).collect();
    let answer = |file: &File| {
        let is_changed = changed.contains(&file.key);
        let is_known = !ignored.contains(&file.relative) && file.path().exists();
        (is_changed || is_known).then(|| (file.key.clone(), !is_changed))
    };
    files.into_iter().filter_map(answer).collect()
}
