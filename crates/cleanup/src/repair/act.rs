//! Carries out remedies. Each looks once more at what it is about to change.

use std::path::{Path, PathBuf};

use mopup_base::journal::{Entry, Logged};
use mopup_base::program::Program;
use mopup_base::text::quote_path;
use mopup_base::time::MINUTE;
use mopup_core::health::locks::{self, GitLock};
use mopup_core::health::{Stamp, operation};
use mopup_core::rescue::{self, Rescue, Saved};
use mopup_core::{Context, Error, IoResultExt, Result, failure};
use mopup_git::{Checkout, for_reading};

use super::fast_forward::{FastForward, State};
use super::neighbours::{Neighbours, calling_session};
use super::truncated::{self, Truncated};
use super::{Action, Examination, strays};
use crate::destroy;
use crate::git_words::FAST_FORWARD_ONLY;

#[derive(Clone, Debug)]
pub struct Done {
    /// What `mopup restore` takes to bring back what was there.
    pub rescue: Option<String>,
}

/// One outcome for each finding, in order. `None` where it had no remedy.
pub fn carry_out(context: &Context, found: &Examination) -> Result<Vec<Option<Result<Done>>>> {
    context.require_settings()?;
    let _alone = context.store().lock("repair", MINUTE)?;
    let repairer = Repairer { context, checkout: &found.checkout };
    let mut forwarded: Option<(&[PathBuf], Done)> = None;
    let mut outcomes = Vec::new();
    for finding in &found.findings {
        let Ok(remedy) = &finding.remedy else {
            outcomes.push(None);
            continue;
        };
        let reason = &finding.fault.problem;
        let outcome = match (&remedy.0, &forwarded) {
            (Action::SetAsideLock(lock), _) => repairer.set_aside_lock(lock, reason),
            (Action::FinishFastForward(found), _) => repairer
                .finish(found, reason)
                .inspect(|done| forwarded = Some((&found.touched, done.clone()))),
            (Action::Restore(file), Some((touched, done))) if touched.contains(&file.path) => {
                Ok(done.clone())
            }
            (Action::Restore(file), _) => repairer.restore(file, reason),
            (Action::SetAsideStray(path, stamp), _) => {
                repairer.set_aside_stray(path, stamp, reason)
            }
        };
        if let Ok(done) = &outcome {
            let entry = Entry::of(Logged::Repaired, reason)
                .with("code", &finding.fault.code)
                .by(calling_session(context));
            context.log(entry.with("path", &finding.fault.path).with("rescue", &done.rescue));
        }
        outcomes.push(Some(outcome));
    }
    Ok(outcomes)
}

fn refuse(objection: Option<String>) -> Result<()> {
    objection.map_or(Ok(()), |why| Err(Error::Failed(why)))
}

fn require_unchanged(path: &Path, stamp: &Stamp) -> Result<()> {
    refuse((Stamp::of(path) != *stamp).then(|| format!("{} has just changed", quote_path(path))))
}

fn shelve(path: &Path, place: &Path) -> Result<()> {
    let is_socket = path.symlink_metadata().is_ok_and(|it| mopup_os::fs::is_socket(it.file_type()));
    destroy::put(path, place).or_else(|error| match is_socket {
        // It cannot be copied to another file system, and has no content to lose.
        true => std::fs::write(place, "").cannot("move", path).and_then(|()| destroy::delete(path)),
        false => Err(error),
    })
}

struct Repairer<'a> {
    context: &'a Context,
    checkout: &'a Checkout,
}

impl Repairer<'_> {
    fn changing(&self) -> Program {
        mopup_git::for_a_repair(self.checkout, &self.context.store().path("no-hooks"))
    }

    fn neighbours(&self) -> Result<Neighbours> {
        Neighbours::in_checkout(self.context, self.checkout)
    }

    fn require_no_git_at_work(&self) -> Result<()> {
        let lock = locks::nearby(self.checkout).pop();
        refuse(lock.map(|lock| format!("{} is in the way", quote_path(lock))))
    }

    fn save(&self, files: &[PathBuf], reason: &str) -> Result<Done> {
        let session = calling_session(self.context);
        let saved = rescue::save(self.context, self.checkout, files, reason, session.as_deref())?;
        Ok(Done { rescue: saved.map(|rescue| rescue.id) })
    }

    fn set_aside_lock(&self, lock: &GitLock, reason: &str) -> Result<Done> {
        let again = locks::judge(self.context, self.checkout, vec![lock.path.clone()]);
        refuse(again.into_iter().find_map(|lock| lock.in_use))?;
        self.set_aside(&lock.path, &lock.stamp, reason)
    }

    fn set_aside_stray(&self, path: &Path, stamp: &Stamp, reason: &str) -> Result<Done> {
        let absolute = self.checkout.root.join(path);
        refuse(self.neighbours()?.claimant(path))?;
        strays::describe(self.context, &absolute).ok_or_else(|| failure!("it is in use again"))?;
        self.set_aside(&absolute, stamp, reason)
    }

    fn set_aside(&self, path: &Path, stamp: &Stamp, reason: &str) -> Result<Done> {
        let rescue = Rescue::new(self.context, path, reason, Saved::Moved);
        let place = rescue.shelf(self.context).join(path.file_name().unwrap_or_default());
        rescue.keep(self.context, || {
            require_unchanged(path, stamp).and_then(|()| shelve(path, &place))
        })?;
        Ok(Done { rescue: Some(rescue.id) })
    }

    fn restore(&self, file: &Truncated, reason: &str) -> Result<Done> {
        // git removes the file before it reads the blob, and a sound header proves nothing.
        for_reading(self.checkout).args(["cat-file", "blob", &file.blob]).stdout()?;
        let done = self.save(std::slice::from_ref(&file.path), reason)?;
        refuse(self.neighbours()?.claimant(&file.path))?;
        self.require_no_git_at_work()?;
        let is_same = |now: &Truncated| now.path == file.path && now.blob == file.blob;
        let still = truncated::find(self.checkout)?.iter().any(is_same);
        refuse((!still).then(|| "it has just changed, or has been staged".into()))?;
        require_unchanged(&self.checkout.root.join(&file.path), &file.stamp)?;
        self.write_from_index([&file.path]).map(|()| done)
    }

    fn write_from_index<'p>(&self, files: impl IntoIterator<Item = &'p PathBuf>) -> Result<()> {
        destroy::overwrite_from_index(self.changing(), files)
    }

    /// Stages what git had already written, so that git itself can do the rest with all its checks.
    fn finish(&self, found: &FastForward, reason: &str) -> Result<Done> {
        let (context, checkout) = (self.context, self.checkout);
        let leftovers: Vec<_> = found.leftovers.iter().map(|(file, _)| file.path.clone()).collect();
        let unfinished = found.leftovers.iter().filter(|(_, state)| *state != State::Arrived);
        let unfinished: Vec<_> = unfinished.map(|(file, _)| file).collect();
        for file in &unfinished {
            self.changing().args(["cat-file", "blob", &file.new.id]).stdout()?;
        }
        let done = self.save(&leftovers, reason)?;

        refuse(found.obstacle(context, checkout, &self.neighbours()?))?;
        refuse(locks::running_git(&context.system, checkout))?;
        refuse(operation::unfinished(checkout).map(|it| format!("a {} has begun", it.command)))?;
        refuse((checkout.head()? != found.head).then(|| "HEAD has just moved".into()))?;
        self.require_no_git_at_work()?;
        found.stamps.iter().try_for_each(|(path, stamp)| require_unchanged(path, stamp))?;

        let arrived = found.leftovers.iter().map(|(file, _)| (&*file.path, &file.new));
        mopup_git::stage(self.changing(), arrived)?;
        let merge = self.changing().arg("merge").args(FAST_FORWARD_ONLY).arg(&found.target);
        self.write_from_index(unfinished.iter().map(|file| &file.path))
            .and_then(|()| merge.env("GIT_REFLOG_ACTION", "mopup repair").stdout())
            .map_err(|error| {
                failure!("{error}; what had arrived is staged, and `git merge --ff-only {}` does the rest",
                    found.target)
            })?;
        Ok(done)
    }
}
