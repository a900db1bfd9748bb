//! Untracked runtime files whose process is gone: pid files and sockets.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use mopup_base::paths;
use mopup_core::{Context, Result};
use mopup_git::{self as git, Checkout, for_reading};
use walkdir::{DirEntry, WalkDir};

/// Deep enough for `apps/web/tmp/pids/server.pid`.
const DEEPEST: usize = 5;
const MOST_ENTRIES: usize = 100_000;
const SKIPPED: &[&str] = &[".git", ".venv", "node_modules", "target", "vendor", "venv"];
const LONGEST_PID_FILE_BYTES: u64 = 16;

/// Each relative to the checkout, with what it is.
pub fn find(context: &Context, checkout: &Checkout) -> Result<Vec<(PathBuf, String)>> {
    let is_ours = |entry: &DirEntry| {
        let is_skipped = || {
            SKIPPED.iter().any(|name| entry.file_name() == *name)
                || entry.path().join(".git").exists()
        };
        entry.depth() == 0 || !entry.file_type().is_dir() || !is_skipped()
    };
    let walk = WalkDir::new(&checkout.root).max_depth(DEEPEST).same_file_system(true);
    let entries = walk.into_iter().filter_entry(is_ours).take(MOST_ENTRIES).flatten();
    let may_be_one =
        |entry: &DirEntry| mopup_os::fs::is_socket(entry.file_type()) || is_pid_file(entry.path());
    let stray = |entry: DirEntry| {
        let what = describe(context, entry.path())?;
        Some((entry.path().strip_prefix(&checkout.root).ok()?.to_owned(), what))
    };
    let mut found: Vec<_> = entries.filter(may_be_one).filter_map(stray).collect();
    let mut tracked = HashSet::new();
    for some in found.chunks(100) {
        let names = some.iter().map(|(path, _)| git::literal(path));
        let list = for_reading(checkout).args(["ls-files", "-z", "--"]).args(names);
        tracked.extend(git::listed_paths::<Vec<_>>(list)?);
    }
    found.retain(|(path, _)| !tracked.contains(path));
    found.sort();
    Ok(found)
}

fn is_pid_file(path: &Path) -> bool {
    paths::has_ending(path, "pid") || paths::name(path) == ".pid"
}

/// `None` unless the socket or pid file is known to be dead.
pub fn describe(context: &Context, path: &Path) -> Option<String> {
    let file = path.symlink_metadata().ok().filter(|_| !context.system.is_in_sandbox())?;
    if mopup_os::fs::is_socket(file.file_type()) {
        return mopup_os::fs::is_dead_socket(path)
            .then(|| "a socket that nothing listens on".into());
    }
    if !file.is_file() || file.len() > LONGEST_PID_FILE_BYTES {
        return None;
    }
    let pid = std::fs::read_to_string(path).ok()?.trim().parse().ok().filter(|pid| *pid > 1)?;
    let is_held =
        || mopup_core::health::locks::holders(&context.system, &[path.to_owned()])[0].is_some();
    (matches!(context.system.process(pid), Ok(None)) && !is_held())
        .then(|| format!("the pid file of process {pid}, which is gone"))
}
