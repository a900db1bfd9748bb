//! Which uncommitted work a command would discard.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use mopup_git::{self as git, Checkout};
use mopup_shell::{How, Reach};

use super::nested::worth_saving;
use crate::claims::{ClaimFolder, Mark, by_area};
use crate::collisions::facts::{Loss, Losses};
use crate::commands::{Command, Written};
use crate::ledger::Party;
use crate::{Context, policy};

impl Losses {
    pub fn add_files(&mut self, checkout: &Checkout, more: &[PathBuf], are_untracked: bool) {
        // A tracked folder is a submodule, and an untracked one is a repository of its own.
        let more = more.iter().filter(|file| are_untracked || !is_folder(checkout, file)).cloned();
        self.extend(checkout, more.collect(), are_untracked);
    }

    fn extend(&mut self, checkout: &Checkout, more: BTreeSet<PathBuf>, may_be_caches: bool) {
        let known = self.each.iter_mut().find_map(|(place, loss)| match loss {
            Loss::Files { files, may_be_caches: its }
                if place == checkout && *its == may_be_caches =>
            {
                Some(files)
            }
            _ => None,
        });
        match known {
            Some(files) => files.extend(more),
            None => self.each.push((checkout.clone(), Loss::Files { files: more, may_be_caches })),
        }
    }

    /// Uncommitted files that the command removes or replaces, if someone else was the last to write
    /// them. The history has the caller's own.
    pub fn add_writes(&mut self, context: &Context, me: &Party, written: &[Written]) {
        let destroys = |written: &&Written| {
            matches!(written.how, How::Remove | How::Overwrite)
                && written.file.path().symlink_metadata().is_ok()
        };
        let removed = removed_files(written);
        for (area, mut files) in
            by_area(written.iter().filter(destroys).map(|written| written.file.clone()))
        {
            let Some(checkout) = &area.checkout else { continue };
            let mine = ClaimFolder::of(context, &area).find(&me.writer).ok().flatten();
            files.retain(|file| {
                let mark = mine.as_ref().and_then(|claim| claim.mark(&file.key));
                let is_guess = |mark: &Mark| mark.inferred && !removed.contains(&file.path());
                mark.is_none_or(|mark| is_guess(&mark) || file.changed() > Some(mark.at))
            });
            if files.is_empty() {
                continue;
            }
            let pathspecs = git::literals_if_few(files.iter().map(|file| &file.relative));
            let keys: BTreeSet<_> = files.into_iter().map(|file| file.key).collect();
            match git::status(&checkout.root, &pathspecs) {
                Ok(changes) => {
                    let mut dirty: Vec<_> = changes.into_iter().map(|change| change.path).collect();
                    dirty.retain(|path| keys.contains(&area.key(path)));
                    self.add_files(checkout, &dirty, false);
                }
                Err(error) => self.unknown = Some(error),
            }
        }
    }

    /// Repositories that the command removes, which are saved whole in the checkout around them.
    pub fn add_repositories(&mut self, command: &Command, written: &[Written]) {
        let mut removed = removed_files(written);
        for (folder, reach) in command.removed_folders() {
            let root = folder.parent().filter(|_| folder.ends_with(".git")).unwrap_or(&folder);
            removed.insert(root.to_owned());
            self.doomed.extend((*reach == Reach::Tree).then_some(folder));
        }
        match worth_saving(&removed) {
            Ok(repositories) => {
                for (outer, relative) in repositories {
                    let root = outer.root.join(&relative);
                    self.each.retain(|(checkout, _)| checkout.root != root);
                    self.extend(&outer, [relative].into(), false);
                }
            }
            Err(error) => self.unknown = Some(error),
        }
    }

    pub fn add_removals(&mut self, command: &Command) {
        let removed = command.gits().filter_map(policy::worktree_to_remove);
        self.each.extend(removed.map(|worktree| (worktree, Loss::Worktree)));
    }
}

pub fn is_folder(checkout: &Checkout, path: &Path) -> bool {
    checkout.root.join(path).symlink_metadata().is_ok_and(|found| found.is_dir())
}

fn removed_files(written: &[Written]) -> BTreeSet<PathBuf> {
    written.iter().filter(|it| it.how == How::Remove).map(|it| it.file.path()).collect()
}
