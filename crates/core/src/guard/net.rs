//! The net under a permitted call: uncommitted work that it would discard is saved first.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use mopup_base::{paths, store};
use mopup_git as git;
use mopup_git::Checkout;
use mopup_shell::{Effect, How, Reach};

use super::nested::{repositories_in, worth_saving};
use super::objection::{Case, Objection, Topic};
use crate::claims::{Area, Board, by_area};
use crate::hook::{Denial, Event, Reply, twin};
use crate::ledger::Party;
use crate::shell::{Command, Written};
use crate::{Context, Error, Result, gate, rescue, worktrees};

enum Loss {
    /// With `may_be_caches`, only those that cannot be rebuilt are worth saving.
    Files {
        files: BTreeSet<PathBuf>,
        may_be_caches: bool,
    },
    Stash(String),
    Worktree,
}

#[derive(Default)]
pub(crate) struct Net {
    losses: Vec<(Checkout, Loss)>,
    /// Folders that the call deletes. A rescue in a repository under one goes with it.
    doomed: Vec<PathBuf>,
    failure: Option<Error>,
}

pub(crate) fn before_exit(
    context: &Context,
    event: &Event,
    me: &Party,
    reply: &mut Reply,
) -> Result<Option<Denial>> {
    let worktree = Checkout::worktree_containing(&event.cwd);
    let net = Net {
        losses: worktree.into_iter().map(|worktree| (worktree, Loss::Worktree)).collect(),
        ..Net::default()
    };
    net.spread(context, event, me, "ExitWorktree", reply)
}

impl Net {
    pub fn add_files(&mut self, checkout: &Checkout, more: &[PathBuf], are_untracked: bool) {
        // A tracked folder is a submodule, and an untracked one is a repository of its own.
        let more = more.iter().filter(|file| are_untracked || !is_folder(checkout, file)).cloned();
        self.extend(checkout, more, are_untracked);
    }

    fn extend(
        &mut self,
        checkout: &Checkout,
        more: impl Iterator<Item = PathBuf>,
        are_untracked: bool,
    ) {
        let known = self.losses.iter_mut().find_map(|(place, loss)| match loss {
            Loss::Files { files, may_be_caches }
                if place == checkout && *may_be_caches == are_untracked =>
            {
                Some(files)
            }
            _ => None,
        });
        match known {
            Some(files) => files.extend(more),
            None => self.losses.push((
                checkout.clone(),
                Loss::Files { files: more.collect(), may_be_caches: are_untracked },
            )),
        }
    }

    pub fn add_stash(&mut self, checkout: &Checkout, commit: &str) {
        self.losses.push((checkout.clone(), Loss::Stash(commit.to_owned())));
    }

    /// What would be lost is not known, which counts as a rescue that failed.
    pub fn cannot_tell(&mut self, error: Error) {
        self.failure = Some(error);
    }

    /// Uncommitted files that the command removes, or replaces when someone else was the last to write them.
    pub fn add_writes(&mut self, context: &Context, me: &Party, written: &[Written]) {
        let destroys = |written: &&Written| {
            matches!(written.how, How::Remove | How::Overwrite)
                && written.file.path().symlink_metadata().is_ok()
        };
        let removed: BTreeSet<_> = written
            .iter()
            .filter(|written| written.how == How::Remove)
            .map(|written| written.file.path())
            .collect();
        for (area, mut files) in
            by_area(written.iter().filter(destroys).map(|written| written.file.clone()))
        {
            let Some(checkout) = &area.checkout else { continue };
            let mine = Board::of(context, &area).find(&me.writer).ok().flatten();
            files.retain(|file| {
                let mark = mine
                    .as_ref()
                    .and_then(|claim| claim.mark(&file.key))
                    .filter(|mark| !mark.inferred);
                removed.contains(&file.path())
                    || mark.is_none_or(|mark| file.changed() > Some(mark.at))
            });
            if files.is_empty() {
                continue;
            }
            let pathspecs = git::literals_if_few(files.iter().map(|file| &file.relative));
            let keys: BTreeSet<_> = files.into_iter().map(|file| file.key).collect();
            match git::status(&checkout.root, &pathspecs) {
                Ok(changes) => {
                    let dirty = changes
                        .into_iter()
                        .map(|change| change.path)
                        .filter(|path| keys.contains(&area.key(path)));
                    self.add_files(checkout, &dirty.collect::<Vec<_>>(), false);
                }
                Err(error) => self.cannot_tell(error),
            }
        }
    }

    /// Repositories that the command removes, which are saved whole in the checkout around them.
    pub fn add_repositories(&mut self, command: &Command, written: &[Written]) {
        let files = written.iter().filter(|written| written.how == How::Remove);
        let mut removed: BTreeSet<_> = files.map(|written| written.file.path()).collect();
        for (folder, reach) in command.removed_folders() {
            let root = folder.parent().filter(|_| folder.ends_with(".git")).unwrap_or(&folder);
            removed.insert(root.to_owned());
            self.doomed.extend((*reach == Reach::Tree).then_some(folder));
        }
        match worth_saving(&removed) {
            Ok(repositories) => {
                for (outer, relative) in repositories {
                    let root = outer.root.join(&relative);
                    self.losses.retain(|(checkout, _)| checkout.root != root);
                    self.extend(&outer, [relative].into_iter(), false);
                }
            }
            Err(error) => self.cannot_tell(error),
        }
    }

    pub fn add_removals(&mut self, command: &Command) {
        let removed = command.effects().iter().filter_map(|effect| match effect {
            Effect::Git(git) => gate::worktree_to_remove(git),
            _ => None,
        });
        self.losses.extend(removed.map(|worktree| (worktree, Loss::Worktree)));
    }

    /// Saves it all. If that fails, the call is stopped once.
    pub fn spread(
        mut self,
        context: &Context,
        event: &Event,
        me: &Party,
        call_text: &str,
        reply: &mut Reply,
    ) -> Result<Option<Denial>> {
        for (checkout, loss) in &self.losses {
            let is_doomed = self.doomed.iter().any(|gone| checkout.common_dir.starts_with(gone));
            match save(context, checkout, loss, &me.writer.session) {
                Ok(Some(saved)) if is_doomed || twin::arrives_second(context, &saved.id, event) => {}
                Ok(Some(saved)) => reply.tell_model(format!(
                    "the uncommitted work that this call discards was saved first; `mopup restore {}` brings it back.",
                    saved.id
                )),
                Ok(None) => {}
                Err(error) => self.failure = Some(error),
            }
        }
        let Some(error) = self.failure else { return Ok(None) };
        let mut case = Case::new(context, me);
        let objection = Objection {
            rule: "rescue",
            reason: format!("stopped this call once: it discards uncommitted work, which could not be saved first: {error}"),
            advice: "Commit or move away what matters, and ask the user if it is not yours. A repeat goes through with nothing saved.".into(),
            topics: vec![Topic::new("rescue", &store::key(&[call_text]), [])],
        };
        case.add(&Area::containing(&paths::resolve(&event.cwd)), objection);
        case.settle(reply)
    }
}

fn is_folder(checkout: &Checkout, path: &Path) -> bool {
    checkout.root.join(path).symlink_metadata().is_ok_and(|found| found.is_dir())
}

fn save(
    context: &Context,
    checkout: &Checkout,
    loss: &Loss,
    session: &str,
) -> Result<Option<rescue::Rescue>> {
    match loss {
        Loss::Files { files, .. } if files.is_empty() => Ok(None),
        Loss::Files { files, may_be_caches } => {
            let files: Vec<_> = match may_be_caches {
                true => worktrees::irreplaceable_files(context, checkout)?
                    .into_iter()
                    .filter(|file| files.contains(file))
                    .chain(files.iter().filter(|file| is_folder(checkout, file)).cloned())
                    .collect(),
                false => files.iter().cloned().collect(),
            };
            rescue::save(
                context,
                checkout,
                &files,
                "a command was about to discard it",
                Some(session),
            )
        }
        Loss::Stash(commit) => rescue::save_stash(
            context,
            checkout,
            commit,
            "its stash entry was about to be dropped",
            Some(session),
        ),
        Loss::Worktree => {
            let reason = "its worktree was about to be removed";
            let mut files = repositories_in(checkout)?;
            if files.is_empty() {
                return rescue::save_worktree(context, checkout, reason, Some(session));
            }
            files.extend(worktrees::irreplaceable_files(context, checkout)?);
            rescue::save(context, checkout, &files, reason, Some(session))
        }
    }
}
