//! Finds the uncommitted lines that the hooks of a commit have stashed away.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::time::Duration;

use mopup_base::time::{MINUTE, Timestamp};
use mopup_git::{self as git, Checkout, STAGED, file_at, git};
use mopup_history::{Change, History, Rewrite};

use super::open::open;
use super::requests::TICK;
use super::underway::Underway;
use crate::Context;
use crate::protocol::Writer;

/// How long a commit whose end nobody saw is taken to have run: the client's longest limit.
const UNSEEN_END: Duration = MINUTE.saturating_mul(10);

impl Underway {
    /// How to put back those of `files`, each with whose lines are missing. `has_passed`
    /// says that the hooks have agreed, though HEAD may not have moved yet.
    pub fn stashed(
        &self,
        context: &Context,
        files: &[PathBuf],
        has_passed: bool,
    ) -> Vec<(Rewrite, BTreeSet<Option<Writer>>)> {
        let (history, mut found) = (open(context), Vec::new());
        let Some(checkout) = Checkout::at(&self.root).filter(|_| self.may_put_back) else {
            return found;
        };
        let has_entry = self.new_stash().is_some();
        let has_landed = has_passed || checkout.head().is_ok_and(|head| head.commit != self.head);
        history.owners(files, |path, owners| {
            let suspects = self.suspects(&history, &checkout, path, has_entry);
            let Some(owners) = owners.ok().filter(|_| !suspects.is_empty()) else { return };
            let Some((to, whose)) = owners.with_hidden(&|deed| suspects.contains(&deed.change))
            else {
                return;
            };
            // A hook may fix the committer's own lines by deleting some.
            if has_entry || !has_landed || whose.iter().any(|it| *it != self.writer) {
                let from = owners.content().clone();
                found.push((Rewrite { path: path.to_owned(), from, to, moves_to: None }, whose));
            }
        });
        found
    }

    /// The newest entry of the stash that was not there when it began.
    pub fn new_stash(&self) -> Option<String> {
        let entries = git::stash_entries(&self.root).ok().filter(|_| self.may_put_back)?;
        entries.into_iter().find(|entry| !self.stashes.contains(entry))
    }

    /// The changes to a file that look like a stash: they set it to what is staged or committed, or
    /// back to what it was when the commit began.
    fn suspects(
        &self,
        history: &History,
        checkout: &Checkout,
        path: &Path,
        has_entry: bool,
    ) -> HashSet<String> {
        let end = self.ended.unwrap_or(Timestamp::now().min(self.began + UNSEEN_END));
        let mut changes = history.changes(&[path.to_owned()]).unwrap_or_default();
        changes.retain(|change| change.at >= self.began - TICK);
        let at_first = changes.last().map(|first| first.before.clone());
        changes.retain(|Change { at, origin, .. }| {
            origin.is_inferred
                && *at <= end
                && (origin.writer.is_none() || origin.writer == self.writer)
        });
        let (file, own_index) =
            (path.strip_prefix(&self.root).unwrap_or(path), Self::own_index(checkout));
        let looks_so = |change: &Change| {
            let Some(after) = change.after.as_ref().and_then(|it| history.get(Some(it)).ok())
            else {
                return false;
            };
            let is_in =
                |git, revision: &str| file_at(git, revision, file).as_ref() == Some(&after.bytes);
            at_first.as_ref() == Some(&change.after)
                || is_in(git(&self.root), STAGED)
                || self.head.as_ref().is_some_and(|head| is_in(git(&self.root), head))
                || is_in(git(&self.root).env("GIT_INDEX_FILE", &own_index), STAGED)
        };
        changes.into_iter().filter(|change| has_entry || looks_so(change)).map(|it| it.id).collect()
    }
}
