//! Takes out all that is on record. One file that resists does not stop the others.

use std::path::{Path, PathBuf};

use mopup_base::paths;
use mopup_core::protocol::Product;
use mopup_core::{Error, Result};
use mopup_git::{self as git, Checkout};

use crate::claude::Wanted;
use crate::file::{self, Change};
use crate::git_hook;
use crate::record::{self, Rewritten};
use crate::schedule::Scheduler;
use crate::scope::Scope;
use crate::setup::Setup;
use crate::setup::exclude::exclude_file;

#[derive(Debug, Default)]
pub struct Uninstalled {
    pub changes: Vec<Change>,
    /// The scheduler's files that were removed.
    pub units: Vec<PathBuf>,
    /// git's hooks that mopup was taken out of.
    pub git_hooks: Vec<PathBuf>,
    /// mopup's own settings files that stay, because somebody has edited or committed them.
    pub kept: Vec<PathBuf>,
    pub failures: Vec<Error>,
}

impl Setup<'_> {
    /// Covers the files on record and, should the record be lost, those that apply in `folder`.
    pub fn uninstall(mut self, folder: &Path) -> Uninstalled {
        let mut report = Uninstalled::default();
        let made_folders = record::paths(&self.record.folders);
        if let Ok(scheduler) = Scheduler::for_user(self.context) {
            report.units = scheduler.installed_files();
            if !self.is_rehearsal() {
                report.failures.extend(scheduler.remove().err());
                report.units.retain(|unit| !unit.exists());
            }
        }

        let mut settings = record::paths(self.record.settings.keys());
        let mut excludes = record::paths(self.record.excludes.keys());
        let mut git_hooks = record::paths(&self.record.git_hooks);
        let mut usual =
            Product::WITH_HOOKS.map(|it| Scope::User.settings_file_for(self.context, it)).to_vec();
        if let Some(scope @ Scope::Repository(checkout)) = &Scope::repository_at(folder) {
            usual.push(scope.settings_file(self.context));
            excludes.push(paths::resolve(&exclude_file(checkout)));
            git_hooks.extend(git_hook::path(checkout));
        }
        // A broken file that mopup never touched is no failure of this command.
        let names_mopup = |path: &PathBuf| {
            file::read(path).ok().flatten().is_some_and(|text| text.contains("mopup-"))
        };
        settings.extend(usual.iter().map(|path| paths::resolve(path)).filter(names_mopup));
        for hook in distinct(git_hooks) {
            match self.remove_git_hook(&hook) {
                Ok(was_there) => report.git_hooks.extend(was_there.then_some(hook)),
                Err(error) => report.failures.push(error),
            }
        }
        for path in distinct(settings) {
            self.step(&mut report, |setup| {
                setup.edit_settings(&path, &Wanted::nothing()).map(drop)
            });
        }
        // While a hook or the timer may still run, it needs the config that tells it what to spare.
        if !report.failures.is_empty() {
            return report;
        }

        for path in distinct(excludes) {
            self.step(&mut report, |setup| setup.undo_exclude(&path));
        }
        let mut kept = Vec::new();
        for path in record::paths(self.record.configs.keys()) {
            self.step(&mut report, |setup| setup.undo_config(&path, &mut kept));
        }
        report.kept = kept;
        self.remove_emptied_folders(made_folders.iter().map(PathBuf::as_path));
        self.step(&mut report, |setup| {
            setup.record.folders.clear();
            setup.record.adopted.clear();
            setup.record.schedule = None;
            Ok(())
        });
        report
    }

    fn step(&mut self, report: &mut Uninstalled, plan: impl FnOnce(&mut Self) -> Result<()>) {
        match plan(self).and_then(|()| self.commit().map_err(|unwritable| unwritable.error)) {
            Ok(changes) => report.changes.extend(changes),
            Err(error) => {
                self.drop_pending();
                report.failures.push(error);
            }
        }
    }

    fn undo_config(&mut self, path: &Path, kept: &mut Vec<PathBuf>) -> Result<()> {
        let Some(Rewritten { original, written }) = self.record.configs.remove(&record::key(path))
        else {
            return Ok(());
        };
        match file::read(path)? {
            Some(text) if text == written && !is_committed(path)? => {
                self.stage(path, Some(text), original)
            }
            Some(_) => kept.push(path.to_owned()),
            None => {}
        }
        Ok(())
    }
}

fn distinct(mut paths: Vec<PathBuf>) -> Vec<PathBuf> {
    paths.sort();
    paths.dedup();
    paths
}

/// Whether git has the file as it is now, staged or committed, which makes it the repository's.
fn is_committed(path: &Path) -> Result<bool> {
    let Some(checkout) = Checkout::containing(path) else { return Ok(false) };
    let name = git::literal(path.strip_prefix(&checkout.root).unwrap_or(path));
    let is_tracked = crate::setup::is_tracked(path)?;
    Ok(is_tracked && !git::status(&checkout.root, &[name])?.iter().any(git::Change::is_unstaged))
}
