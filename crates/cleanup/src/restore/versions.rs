//! Brings back what the history has: a call's losses, a change, or a file's latest lost version.
//!
//! It is merged into today's file. Where it does not fit in, the whole version goes beside that.

use std::path::{Path, PathBuf};

use mopup_base::journal::{Entry, Logged};
use mopup_base::text::{count, quote_path};
use mopup_core::claims::File;
use mopup_core::protocol::Writer;
use mopup_core::rescue::Rescue;
use mopup_core::{Context, Result, bail, history};
use mopup_history::{Change, Content, Discard, History, Loss, Plan, Rewrite, Version};

use super::{Outcome, beside};
use crate::rewrites::{carry_out, honour_holds};

pub(super) struct Restorer<'a> {
    context: &'a Context,
    history: History<'a>,
    to: Option<&'a Path>,
    plan: Plan,
    /// Each file, and where its version is once the plan is carried out.
    places: Vec<(PathBuf, PathBuf)>,
}

impl<'a> Restorer<'a> {
    pub fn new(context: &'a Context, to: Option<&'a Path>) -> Self {
        Self {
            context,
            history: history::open(context),
            to,
            plan: Plan::default(),
            places: Vec::new(),
        }
    }

    pub fn add_discard(&mut self, discard: &Discard, owner: Option<&Writer>) {
        let is_theirs = |loss: &&Loss| {
            let mut owners = loss.lines.iter().filter_map(|lines| lines.owner.as_ref());
            owner.is_none_or(|owner| owners.any(|it| owner.includes(it)))
        };
        // Of a file that was hit twice, the later loss is put right first.
        discard.losses.iter().rev().filter(is_theirs).for_each(|loss| self.add_loss(loss, owner));
    }

    /// What the change wrote. For a deletion, and for a loss that is the file's latest change, what it took away.
    pub fn add_change(&mut self, change: &Change) -> Result<()> {
        let Change { id, path, before, after, .. } = change;
        let is_latest = self
            .history
            .changes(std::slice::from_ref(path))?
            .first()
            .is_some_and(|it| it.id == *id);
        match (self.history.last_loss(path)?.filter(|loss| loss.change == *id && is_latest), after)
        {
            (Some(loss), _) => self.add_loss(&loss, None),
            (None, None) => self.add_version(path, id, before.as_ref()),
            (None, Some(_)) => {
                self.add(path, id, after.as_ref(), |it, today| it.with_change(change, today))
            }
        }
        Ok(())
    }

    /// For a folder, the files in it that were deleted or discarded and are still so.
    pub fn add_path(&mut self, path: &Path, owner: Option<&Writer>) -> Result<()> {
        for file in self.history.files(&[path.to_owned()])? {
            let today =
                Content::at(&file, self.history.limits.max_file).ok().and_then(|it| it.version());
            let is_wanted = |loss: &Loss| file == path || loss.is_total && loss.after == today;
            self.history
                .last_loss(&file)?
                .filter(is_wanted)
                .inspect(|loss| self.add_loss(loss, owner));
        }
        if self.places.is_empty() && self.plan.conflicts.is_empty() {
            let changes = self.history.changes(&[path.to_owned()])?;
            let deletion = changes.first().filter(|it| it.path == path && it.after.is_none());
            match (saved_by_a_rescue(self.context, path)?, deletion) {
                (Some((id, version)), _) => self.add_version(path, &id, Some(&version)),
                (None, Some(change)) => self.add_version(path, &change.id, change.before.as_ref()),
                (None, None) => bail!(
                    "nothing is known to be lost of {}; `mopup history` lists its versions",
                    quote_path(path)
                ),
            }
        }
        Ok(())
    }

    /// A version with nothing to merge it by.
    pub fn add_version(&mut self, path: &Path, id: &str, version: Option<&Version>) {
        self.add(path, id, version, |history, today| {
            let content = history.get(version)?;
            Ok((today.mode.is_none() || *today == content).then_some(content))
        });
    }

    fn add_loss(&mut self, loss: &Loss, owner: Option<&Writer>) {
        self.add(&loss.path, &loss.change, loss.before.as_ref(), |it, today| {
            it.with_lost(loss, owner, today)
        });
    }

    fn add(
        &mut self,
        path: &Path,
        id: &str,
        whole: Option<&Version>,
        merge: impl Fn(&History, &Content) -> Result<Option<Content>>,
    ) {
        let planned = self.plan.rewrites.iter().position(|rewrite| rewrite.path == path);
        let on_disk = Content::at(path, self.history.limits.max_file)
            .ok()
            .filter(|_| self.to.is_none() && !path.is_dir());
        let today = planned.map(|place| self.plan.rewrites[place].to.clone()).or(on_disk.clone());
        let merged = today.map(|today| merge(&self.history, &today)).transpose();
        let rewrite = merged.and_then(|merged| match merged.flatten().zip(on_disk) {
            Some((to, from)) => Ok((path.to_owned(), from, to)),
            None => self.apart(path, id, self.history.get(whole)?),
        });
        match rewrite {
            Ok((target, from, to)) => {
                self.plan.rewrites.retain(|rewrite| rewrite.path != target);
                self.places.retain(|(_, place)| *place != target);
                self.places.push((path.to_owned(), target.clone()));
                self.plan.rewrites.extend((from != to).then_some(Rewrite {
                    path: target,
                    from,
                    to,
                    moves_to: None,
                }));
            }
            Err(error) => self.plan.conflicts.push((path.to_owned(), error.to_string())),
        }
    }

    /// A free place for the whole version, or one that has it already.
    fn apart(
        &self,
        path: &Path,
        id: &str,
        content: Content,
    ) -> Result<(PathBuf, Content, Content)> {
        if content.mode.is_none() {
            bail!("it had been deleted then, and has changed since");
        }
        let has_it = |place: &Path| {
            Content::at(place, content.bytes.len() as u64).is_ok_and(|it| it == content)
        };
        let is_usable = |place: &Path| place.symlink_metadata().is_err() || has_it(place);
        let file = File::at(path);
        let name = if file.area.checkout.is_some() {
            &file.relative
        } else {
            Path::new(path.file_name().unwrap_or_default())
        };
        let place = self.to.map_or(path.to_owned(), |folder| folder.join(name));
        let place = if self.to.is_some() && is_usable(&place) {
            place
        } else {
            beside(&place, &format!("rescued-{id}"), is_usable)
        };
        let from = if has_it(&place) { content.clone() } else { Content::default() };
        Ok((place, from, content))
    }

    pub fn finish(mut self) -> Result<Outcome> {
        honour_holds(self.context, &mut self.plan)?;
        let id = carry_out(self.context, "restore", &mut self.plan);
        let mut outcome = Outcome::default();
        let named = |path: &Path| File::at(path).relative;
        for (file, place) in &self.places {
            match place.symlink_metadata() {
                _ if self.plan.conflicts.iter().any(|(failed, _)| failed == place) => {}
                Err(_) => outcome.deleted.push(named(file)),
                Ok(_) if self.to.is_some() => outcome.restored.files.push(place.clone()),
                Ok(_) if file == place => outcome.restored.files.push(named(file)),
                Ok(_) => outcome.restored.beside.push((named(file), named(place))),
            }
        }
        if !self.plan.rewrites.is_empty() {
            let files = count(self.plan.rewrites.len(), "file");
            let sentence = format!(
                "brought back lost work in {files}; `mopup undo {id} --yes` takes it out again"
            );
            self.context.log(Entry::of(Logged::Restored, sentence));
        }
        Ok(Outcome { refused: self.plan.conflicts, ..outcome })
    }
}

/// The latest rescue that has the file, and its version there.
pub(super) fn saved_by_a_rescue(
    context: &Context,
    path: &Path,
) -> Result<Option<(String, Version)>> {
    Ok(Rescue::all(context)?.into_iter().find_map(|rescue| {
        let file = rescue.files.into_iter().find(|file| rescue.origin.join(&file.path) == path)?;
        Some((rescue.id, file.version))
    }))
}
