//! Finds what an interrupted git command or a crash left in a checkout, and mends it.
//!
//! It never touches a live neighbour's files, never aborts an operation and never resets ordinary
//! work. Whatever it overwrites or moves is first put where `mopup restore` finds it.

mod act;
mod fast_forward;
mod layout;
mod neighbours;
mod objects;
mod schedule;
mod strays;
mod truncated;

use std::path::PathBuf;

use mopup_base::paths;
use mopup_base::text::{count, quote, quote_path};
use mopup_core::health::locks::{self, GitLock};
use mopup_core::health::{Fault, Stamp, operation, repair_command};
use mopup_core::{Context, Result};
use mopup_git::{Checkout, worktree_records};
use walkdir::WalkDir;

use self::fast_forward::FastForward;
use self::neighbours::Neighbours;
use self::truncated::Truncated;

pub use act::{Done, carry_out};
pub use layout::cut_off_worktree;
pub use objects::check_objects;
pub use schedule::places_due;
pub(crate) use schedule::request_checkup;

#[derive(Clone, Debug)]
pub struct Finding {
    pub fault: Fault,
    /// What `mopup repair` does about it, or why it does nothing.
    pub remedy: Result<Remedy, String>,
}

#[derive(Clone, Debug)]
pub struct Remedy(Action);

#[derive(Clone, Debug)]
enum Action {
    SetAsideLock(GitLock),
    FinishFastForward(FastForward),
    Restore(Truncated),
    SetAsideStray(PathBuf, Stamp),
}

impl Remedy {
    /// What is done, as a command: "set aside …".
    pub fn describe(&self) -> String {
        match &self.0 {
            Action::SetAsideLock(_) => "set the lock aside".into(),
            Action::FinishFastForward(found) => format!(
                "save {} as a rescue, and finish the fast-forward",
                count(found.leftovers.len(), "file")
            ),
            Action::Restore(_) => "restore it from the index".into(),
            Action::SetAsideStray(..) => "set it aside".into(),
        }
    }
}

/// One checkout, as it was found. The findings are in the order in which they are to be mended.
#[derive(Debug)]
pub struct Examination {
    pub checkout: Checkout,
    pub findings: Vec<Finding>,
    /// What is no fault or cannot be told, a sentence each.
    pub notes: Vec<String>,
}

/// Changes nothing. A check that fails is itself a finding, and the others go on.
pub fn examine(context: &Context, checkout: &Checkout) -> Examination {
    let mut found =
        Examination { checkout: checkout.clone(), findings: Vec::new(), notes: Vec::new() };
    let config = layout::damaged_config(checkout);
    let is_refused = config.is_some();
    for fault in config.into_iter().chain(layout::moved_repository(checkout)) {
        found.findings.push(Finding { fault, remedy: Err("it may be meant to be so".into()) });
    }
    // Whatever git said of the files now would be wrong.
    if is_refused {
        return found;
    }
    let locks = locks::judge(context, checkout, all_locks(checkout));
    for lock in &locks {
        match lock.fault(checkout) {
            Some(fault) => found.add(fault, Ok(Action::SetAsideLock(lock.clone()))),
            None => found.notes.push(format!(
                "the git lock {} may be in use: {}",
                quote_path(&lock.path),
                lock.in_use.as_deref().unwrap_or_default()
            )),
        }
    }
    let unfinished = operation::unfinished_asking_git(checkout);
    if let Some(operation) = &unfinished {
        let why = format!("only whoever began a {} can finish it", operation.command);
        found.findings.push(Finding { fault: operation.fault(checkout), remedy: Err(why) });
    }
    if let Err(error) = found.examine_files(context, &locks, unfinished.is_some()) {
        let problem = format!("{} cannot be examined: {error}", quote_path(&checkout.root));
        let cure = "see what `git status` and `git fsck` say there";
        let fault = Fault::new("unreadable-repository", problem, cure);
        found.findings.push(Finding {
            fault: fault.at(&checkout.git_dir.join("index")),
            remedy: Err("git cannot read it".into()),
        });
    }
    found
}

impl Examination {
    fn add(&mut self, mut fault: Fault, action: Result<Action, String>) {
        if let Err(why) = &action {
            fault.cure = format!("{} (it is held back for now: {why})", fault.cure);
        }
        self.findings.push(Finding { fault, remedy: action.map(Remedy) });
    }

    fn examine_files(&mut self, context: &Context, locks: &[GitLock], is_busy: bool) -> Result<()> {
        let checkout = &self.checkout.clone();
        let neighbours = Neighbours::in_checkout(context, checkout)?;
        let nearby = locks::nearby(checkout);
        let live_lock = locks.iter().filter(|lock| nearby.contains(&lock.path)).find_map(|lock| {
            Some(format!(
                "{} may be in use: {}",
                quote(&paths::name(&lock.path)),
                lock.in_use.as_ref()?
            ))
        });
        let free = || live_lock.clone().map_or(Ok(()), Err);

        if let Some(found) = if is_busy { None } else { fast_forward::find(checkout)? } {
            let obstacle = found.obstacle(context, checkout, &neighbours);
            let fault = found.fault(checkout);
            let action = obstacle.map_or_else(free, Err);
            // While its git runs, a fast-forward is only unfinished.
            if locks::running_git(&context.system, checkout).is_none() {
                self.add(fault, action.map(|()| Action::FinishFastForward(found)));
            }
        }

        let mut emptied = truncated::find(checkout)?;
        emptied.retain(|file| !neighbours.emptied_on_purpose(&file.path));
        let paths: Vec<_> = emptied.iter().map(|file| checkout.root.join(&file.path)).collect();
        let holders = locks::holders(&context.system, &paths);
        for (file, holder) in emptied.into_iter().zip(holders) {
            let fault = file.fault(checkout);
            if !file.has_content {
                let cure = "git cannot read its content either: take it from another clone".into();
                let remedy = Err("git has no readable copy of it".into());
                self.findings.push(Finding { fault: Fault { cure, ..fault }, remedy });
                continue;
            }
            let action = neighbours.claimant(&file.path).or(holder).map_or_else(free, Err);
            self.add(fault, action.map(|()| Action::Restore(file)));
        }

        if context.system.is_in_sandbox() {
            self.notes.push(
                "pid files and sockets are not judged in a sandbox, which hides their processes"
                    .into(),
            );
        }
        for (path, what) in strays::find(context, checkout)? {
            let absolute = checkout.root.join(&path);
            let problem = format!("{} is {what}", quote_path(&absolute));
            let fault = Fault::new("stray-file", problem, repair_command(checkout)).at(&absolute);
            let action = Action::SetAsideStray(path.clone(), Stamp::of(&absolute));
            self.add(fault, neighbours.claimant(&path).map_or(Ok(action), Err));
        }
        Ok(())
    }
}

/// The locks of every checkout of the repository, and of its refs.
fn all_locks(checkout: &Checkout) -> Vec<PathBuf> {
    let common = &checkout.common_dir;
    let mut git_dirs = worktree_records(common).unwrap_or_default();
    git_dirs.push(common.clone());
    let mut found = Vec::new();
    for git_dir in git_dirs {
        found.extend(locks::in_git_dir(&git_dir));
        let below =
            ["refs", "reftable", "logs", "info", "objects/info"].map(|name| git_dir.join(name));
        let files = below.into_iter().flat_map(WalkDir::new).flatten().map(|file| file.into_path());
        found.extend(files.filter(|file| paths::has_ending(file, "lock")));
    }
    found.push(common.join("objects/maintenance.lock"));
    found
}
