//! Brings files' weaves up to date, and answers whose a file's lines are.

use std::path::{Path, PathBuf};

use mopup_base::Result;
use mopup_base::store::{LOCK_DEADLINE, Slot};
use mopup_base::time::{MINUTE, Timestamp};
use mopup_git::Checkout;

use crate::change::{Change, Origin};
use crate::committed::{BATCH, Commits};
use crate::content::{Content, Part};
use crate::halfway;
use crate::history::History;
use crate::log;
use crate::loss::Loss;
use crate::weave::{Loom, Weave};
use crate::writer::Writer;

/// A command that was interrupted seems to run on, so its losses are not held back for longer.
const LONGEST_WRITE: std::time::Duration = MINUTE;

/// A file as it is now, with the owner of each line.
pub struct Owners<'a>(pub(crate) Loom<'a>, Option<Timestamp>);

impl<'a> History<'a> {
    pub(crate) fn weave_of(&self, path: &Path) -> Slot<'a, Weave> {
        self.store.slot(&Change::file_key(path))
    }

    pub(crate) fn lock_weave(&self, path: &Path) -> Result<mopup_base::store::Lock> {
        self.store.lock(&format!("owners-{}", &Change::file_key(path)[..2]), LOCK_DEADLINE)
    }

    /// Plays the changes to these files that are new. Each loss is returned once, to one caller.
    ///
    /// A file that is still being written is left to the next scan, since its lines may yet come back.
    /// `was_running` tells whether a writer still runs the command that it ran at that time.
    pub fn settle(
        &self,
        paths: &[PathBuf],
        was_running: &dyn Fn(&Origin, Timestamp) -> bool,
    ) -> Vec<(Origin, Loss)> {
        let mut losses = Vec::new();
        for batch in paths.chunks(BATCH) {
            let mut commits = Commits::new(batch.to_vec(), self.limits.max_file);
            let mut settle = |path: &PathBuf| {
                let (_lock, slot) = (self.lock_weave(path)?, self.weave_of(path));
                let (weave, log) =
                    (slot.load()?.unwrap_or_default(), log::read(&self.log_of(path))?);
                if log.last().is_none_or(|last| last.number == weave.through) {
                    return Ok(Vec::new());
                }
                let (mut loom, found) = self.advance(path, weave, &log, &mut commits, 0);
                if let Some((origin, loss)) = found.last()
                    && loom.weave.may_be_halfway(&loss.change)
                    && loss.at.is_within(LONGEST_WRITE)
                    && (was_running(origin, loss.at) || self.has_grown(path, &loom.now))
                {
                    return self.touch(&loss.root, path).map(|()| Vec::new());
                }
                loom.weave.forget_unused_steps();
                slot.save_lazily(&loom.weave).map(|()| found)
            };
            losses
                .extend(batch.iter().filter_map(|path| self.store.or_warn(settle(path))).flatten());
        }
        losses
    }

    fn has_grown(&self, path: &Path, part: &Content) -> bool {
        Content::at(path, self.limits.max_file).is_ok_and(|now| halfway::grows(part, &now))
    }

    /// Hands each of these files to `each`, as it is on disk.
    pub fn owners(&self, paths: &[PathBuf], mut each: impl FnMut(&Path, Result<Owners>)) {
        for batch in paths.chunks(BATCH) {
            let mut commits = Commits::new(batch.to_vec(), self.limits.max_file);
            batch.iter().for_each(|path| each(path, self.owners_of(path, &mut commits)));
        }
    }

    /// The latest change to a file that took away uncommitted work.
    pub fn last_loss(&self, path: &Path) -> Result<Option<Loss>> {
        Ok(self.weave_of(path).load()?.and_then(|weave| weave.last_loss))
    }

    fn owners_of(&self, path: &Path, commits: &mut Commits) -> Result<Owners<'_>> {
        let now = Content::at(path, self.limits.max_file)?;
        let (weave, log) = (self.weave_of(path).load()?, log::read(&self.log_of(path))?);
        let (mut loom, _) = self.advance(path, weave.unwrap_or_default(), &log, commits, 0);
        let checkout = path.parent().and_then(Checkout::containing_resolved);
        let head = checkout.as_ref().map(Checkout::head).transpose()?.and_then(|head| head.commit);
        let root = checkout.map_or_else(|| loom.weave.root.clone(), |checkout| checkout.root);
        loom.catch_up(now, &root, head.as_deref(), commits);
        // What was only found may be a writer's from before the history began.
        let first = log.iter().find(|change| !change.is_note());
        Ok(Owners(loom, first.map(|change| change.at.max(change.origin.began))))
    }

    /// `depth` counts the renames that have been followed back.
    fn advance(
        &self,
        path: &Path,
        mut weave: Weave,
        log: &[Change],
        commits: &mut Commits,
        depth: usize,
    ) -> (Loom<'_>, Vec<(Origin, Loss)>) {
        // A hook may since have reported a change that a scan had put down to another.
        let reported = log.iter().filter(|it| it.number <= weave.through && !it.origin.is_inferred);
        let reported: std::collections::HashMap<_, _> = reported.map(|it| (&it.id, it)).collect();
        for deed in weave.steps.values_mut() {
            if let Some(change) = reported.get(&deed.change) {
                (deed.writer, deed.is_inferred) = (change.origin.writer.clone(), false);
            }
        }
        let new = log.partition_point(|change| change.number <= weave.through);
        let mut loom = Loom::new(self, path, weave);
        let mut losses: Vec<(Origin, Loss)> = Vec::new();
        for change in &log[new..] {
            let told = loom.weave.last_loss.as_ref().map(|loss| loss.change.clone());
            let loss = match loom.rewind_for(change, commits) {
                None => loom.play(change, self.renamed_to(change, depth), commits),
                Some((half, joined)) => {
                    let is_untold = losses.pop_if(|(_, loss)| loss.change == half.change).is_some();
                    // The half lost all that the whole does.
                    let is_news = is_untold
                        || told != Some(half.change)
                        || half.writer != change.origin.writer;
                    loom.play(&joined, None, commits).filter(|_| is_news)
                }
            };
            losses.extend(loss.map(|loss| (change.origin.clone(), loss)));
        }
        losses.retain(|(_, loss)| !loom.weave.has_made_good(loss));
        (loom, losses)
    }

    /// The weave of the file that `change` gave a new name, up to its deletion.
    fn renamed_to(&self, change: &Change, depth: usize) -> Option<Weave> {
        const MOST_RENAMES: usize = 8;
        let old = change.twin().filter(|_| change.before.is_none() && depth < MOST_RENAMES)?;
        let mut log = log::read(&self.log_of(&old)).ok()?;
        let is_it = |it: &Change| it.twin().as_ref() == Some(&change.path) && it.after.is_none();
        log.truncate(log.iter().rposition(is_it)? + 1);
        let deletion = &log.last()?.id;
        let ends_there = |weave: &Weave| {
            let last = weave.steps.values().next_back();
            weave.through < log[log.len() - 1].number
                || last.is_some_and(|it| it.change == *deletion)
        };
        let weave = self.weave_of(&old).load().ok()?.filter(ends_there).unwrap_or_default();
        let mut commits = Commits::new(vec![old.clone()], self.limits.max_file);
        Some(self.advance(&old, weave, &log, &mut commits, depth + 1).0.weave)
    }
}

/// One line of a file.
pub struct Line<'a> {
    pub text: &'a [u8],
    pub is_committed: bool,
    /// `None` for a person's line, and for one that nobody wrote.
    pub writer: Option<&'a Writer>,
    /// The id of the change that wrote it.
    pub change: Option<&'a str>,
    pub is_inferred: bool,
}

impl Owners<'_> {
    pub fn content(&self) -> &Content {
        &self.0.now
    }

    /// Since when its changes are all known. Lines from before then may count as a person's.
    pub fn watched_since(&self) -> Option<Timestamp> {
        self.1.max(self.0.weave.blind_until).filter(|_| self.0.base.is_some())
    }

    /// The root of the file's checkout. Empty outside any.
    pub fn root(&self) -> &Path {
        &self.0.weave.root
    }

    /// What is no text is one line.
    pub fn lines(&self) -> Vec<Line<'_>> {
        let Loom { weave, now, .. } = &self.0;
        let lines = now.part(Part::Lines).into_iter().zip(weave.lines.present());
        let described = lines.map(|(text, source)| {
            let deed = source.author.and_then(|step| weave.steps.get(&step));
            Line {
                text,
                is_committed: source.is_committed,
                writer: deed.and_then(|deed| deed.writer.as_ref()),
                change: deed.map(|deed| deed.change.as_str()),
                is_inferred: deed.is_some_and(|deed| deed.is_inferred),
            }
        });
        described.collect()
    }
}
