//! git's lock files, and whether anything running can own one.
//!
//! git closes a lock that it still holds, as while a commit's editor is open. So a lock is stale
//! only if no git that takes locks is at work anywhere in its repository.

use std::path::{Path, PathBuf};
use std::time::Duration;

use mopup_base::text::{quote, quote_path};
use mopup_base::time::{Timestamp, rough};
use mopup_base::{paths, store};
use mopup_git::Checkout;
use mopup_os::{Answer, Process, System};

use super::{Fault, Stamp};
use crate::Context;

/// Other programs keep `.lock` files in the git folder too, and those are theirs.
const LOCKED_FILES: &[&str] = &[
    "AUTO_MERGE",
    "MERGE_MSG",
    "MERGE_RR",
    "config",
    "config.worktree",
    "gc.log",
    "gc.pid",
    "index",
    "packed-refs",
    "shallow",
];
/// Commands that can run for hours, and never take a lock.
const READERS: &[&str] = &[
    "blame",
    "cat-file",
    "check-attr",
    "check-ignore",
    "credential-cache--daemon",
    "fsck",
    "fsmonitor--daemon",
    "grep",
    "log",
    "rev-list",
    "show",
];
const REPOSITORY_VARIABLES: &[&str] = &["GIT_DIR", "GIT_COMMON_DIR", "GIT_INDEX_FILE"];
/// A git that has gone after this long, and left the lock behind, was not its owner.
const SECOND_LOOK: Duration = Duration::from_millis(100);

#[derive(Clone, Debug)]
pub struct GitLock {
    pub path: PathBuf,
    pub stamp: Stamp,
    pub age: Duration,
    /// Why it may still be in use. `None` if it is stale.
    pub in_use: Option<String>,
}

impl GitLock {
    pub fn fault(&self, checkout: &Checkout) -> Option<Fault> {
        let problem = format!(
            "the git lock {} is {} old, and no running git can own it",
            quote_path(&self.path),
            rough(self.age)
        );
        let fault = Fault::new("stale-lock", problem, super::repair_command(checkout));
        self.in_use.is_none().then(|| fault.at(&self.path))
    }
}

/// The locks directly in one git folder.
pub fn in_git_dir(git_dir: &Path) -> Vec<PathBuf> {
    let is_lock = |path: &PathBuf| {
        let name = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".lock"));
        name.is_some_and(|name| {
            LOCKED_FILES.contains(&name)
                || name.ends_with("HEAD")
                || name.starts_with("next-index-")
        })
    };
    store::entries(git_dir).unwrap_or_default().into_iter().filter(is_lock).collect()
}

/// The locks that stand in the way of everyday commands in `checkout`.
pub fn nearby(checkout: &Checkout) -> Vec<PathBuf> {
    let mut locks = in_git_dir(&checkout.git_dir);
    if checkout.is_linked() {
        let shared = ["config.lock", "packed-refs.lock", "shallow.lock"];
        locks.extend(shared.map(|name| checkout.common_dir.join(name)));
    }
    let head = std::fs::read_to_string(checkout.git_dir.join("HEAD")).unwrap_or_default();
    let branch =
        head.trim_end().strip_prefix("ref: refs/heads/").filter(|name| !name.contains(".."));
    locks.extend(branch.map(|name| checkout.common_dir.join(format!("refs/heads/{name}.lock"))));
    locks.push(checkout.common_dir.join("reftable/tables.list.lock"));
    locks.retain(|lock| lock.is_file());
    locks
}

/// Looks at processes only if one of the `locks` is old enough to be stale.
pub fn judge(context: &Context, checkout: &Checkout, locks: Vec<PathBuf>) -> Vec<GitLock> {
    let read = |path: PathBuf| {
        let stamp = Stamp::of(&path);
        let age = Timestamp::from(paths::regular_file(&path)?.modified().ok()?).elapsed();
        let least = context.settings().repair.lock_age;
        let in_use = (age < least)
            .then(|| format!("it is {} old, and repair.lock_age is {}", rough(age), rough(least)));
        Some(GitLock { path, stamp, age, in_use })
    };
    let mut locks: Vec<_> = locks.into_iter().filter_map(read).collect();
    let mut old: Vec<_> = locks.iter_mut().filter(|lock| lock.in_use.is_none()).collect();
    if !old.is_empty() {
        let git = running_git(&context.system, checkout);
        let paths: Vec<_> = old.iter().map(|lock| lock.path.clone()).collect();
        for (lock, holder) in old.iter_mut().zip(holders(&context.system, &paths)) {
            lock.in_use = git.clone().or(holder);
        }
    }
    // One that changed meanwhile had an owner after all.
    locks.retain(|lock| lock.in_use.is_some() || Stamp::of(&lock.path) == lock.stamp);
    locks
}

/// For each of `files`, a sentence about a process that has it open.
pub fn holders(system: &System, files: &[PathBuf]) -> Vec<Option<String>> {
    let sentence = |holders: Vec<mopup_os::Holder>| {
        let holder = holders.first()?;
        Some(format!("{} (pid {}) has it open", quote(&holder.name), holder.pid))
    };
    match files.is_empty() {
        true => Vec::new(),
        false => system.holders(files).map_or_else(
            |error| vec![Some(format!("who has it open is unknown ({error})")); files.len()],
            |found| found.by_folder.into_iter().map(sentence).collect(),
        ),
    }
}

/// A sentence about a git that may be changing the repository of `checkout`.
pub fn running_git(system: &System, checkout: &Checkout) -> Option<String> {
    let table = match system.scan() {
        Ok(table) => table,
        Err(error) => return Some(format!("whether git is running is unknown ({error})")),
    };
    let may_own = |process: &&Process| works_in(system, process, checkout) != Answer::No;
    let is_git = |process: &&Process| {
        let name = process.name.trim_end_matches(".exe");
        name == "git" || name.starts_with("git-")
    };
    let suspects: Vec<_> = table.iter().filter(is_git).filter(may_own).collect();
    if !suspects.is_empty() {
        std::thread::sleep(SECOND_LOOK);
    }
    let is_alive = |process: &&Process| !system.is_dead(&table.id(process));
    let owner = suspects.into_iter().filter(may_own).find(is_alive)?;
    Some(format!("a running git (pid {}) may be at work in this repository", owner.pid))
}

fn works_in(system: &System, git: &Process, checkout: &Checkout) -> Answer {
    let argv = system.argv(git.pid).unwrap_or_default();
    if subcommand(&argv).is_some_and(|name| READERS.contains(&name)) {
        return Answer::No;
    }
    let (Some(cwd), Some(variables), Answer::Yes) = (
        system.cwd(git.pid),
        system.env(git.pid, REPOSITORY_VARIABLES),
        system.is_same_namespace(git.pid),
    ) else {
        return Answer::Unknown;
    };
    let named = argv.iter().enumerate().filter_map(|(index, word)| match word.as_str() {
        "--git-dir" => argv.get(index + 1).map(String::as_str),
        word => word.strip_prefix("--git-dir="),
    });
    let mut answer = Answer::No;
    for name in named.chain(variables.values().map(String::as_str)).chain(["."]) {
        let path = paths::resolve(&cwd.join(name));
        let repository = Checkout::containing_resolved(&path).map(|found| found.common_dir);
        if path.starts_with(&checkout.common_dir)
            || repository.as_ref() == Some(&checkout.common_dir)
        {
            return Answer::Yes;
        }
        // git has changed its folder since it read a relative name.
        if name != "." && Path::new(name).is_relative() && !path.exists() {
            answer = Answer::Unknown;
        }
    }
    answer
}

fn subcommand(argv: &[String]) -> Option<&str> {
    let name = Path::new(argv.first()?).file_stem()?.to_str()?;
    let mut words = argv.iter().skip(1).map(String::as_str);
    name.strip_prefix("git-").or_else(|| {
        loop {
            match words.next()? {
                "-c" | "-C" | "--git-dir" | "--work-tree" | "--namespace" => _ = words.next(),
                option if option.starts_with('-') => {}
                command => return Some(command),
            }
        }
    })
}
