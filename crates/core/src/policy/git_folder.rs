//! Under every policy, git's own folder is not wrecked while it is in use or holds the only copy of something.

use std::path::{Path, PathBuf};

use mopup_base::paths;
use mopup_base::text::quote_path;
use mopup_git::{Checkout, ignored, in_repository};
use mopup_shell::{How, Reach, Write};

use crate::claims::File;
use crate::commands::{Command, target_of};
use crate::protocol::{Denial, Event};
use crate::{Context, Result, ledger};

/// The parts that hold commits or lead to them, and those that a checkout cannot work without.
const STORES: &[&str] =
    &["objects", "refs", "packed-refs", "reftable", "logs", "modules", "lfs", "worktrees"];
const WORKINGS: &[&str] = &["HEAD", "index", "config", "commondir", "gitdir"];
/// git makes these again, or only leaves them by accident.
const SPARE: &[&str] = &["refs/remotes", "refs/original", "logs/refs/remotes", "lfs/tmp"];

pub(super) fn judge_command(command: &Command) -> Result<Option<Denial>> {
    let harms = |how| matches!(how, How::Remove | How::MoveAway | How::Overwrite | How::Edit);
    for write in command.writes().filter(|write| harms(write.how)) {
        let path = match &write.reach {
            Reach::Found(_) => found_part(command, write),
            Reach::File if write.path.is_dir() && write.how != How::MoveAway => None,
            _ => is_near(&write.path).then(|| target_of(write)),
        };
        if let Some(denial) = path
            .map(|it| judge(command.context, command.event, &File::at(&it), write.how))
            .transpose()?
            .flatten()
        {
            return Ok(Some(denial));
        }
    }
    Ok(None)
}

/// The part that a `find` reaches, told by a sample file of each. `-name '*.lock'` reaches none.
fn found_part(command: &Command, write: &Write) -> Option<PathBuf> {
    let samples = [
        (".git/objects", "ab/c"),
        ("objects", "ab/c"),
        (".git/objects", "pack/pack-1.pack"),
        ("objects", "pack/pack-1.pack"),
        (".git/index", ""),
        ("index", ""),
        (".git/HEAD", ""),
        ("HEAD", ""),
        ("", "ab/c"),
    ];
    samples.into_iter().find_map(|(part, file)| {
        let (path, sample) = (write.path.join(part), Path::new(part).join(file));
        (is_near(&path) && path.exists() && command.covers(write, sample.components().as_path()))
            .then(|| paths::resolve(&path))
    })
}

fn is_near(path: &Path) -> bool {
    path.iter().any(|name| name == ".git")
}

pub(super) fn judge_files(
    context: &Context,
    event: &Event,
    files: &[File],
) -> Result<Option<Denial>> {
    files.iter().find_map(|file| judge(context, event, file, How::Edit).transpose()).transpose()
}

fn judge(context: &Context, event: &Event, file: &File, how: How) -> Result<Option<Denial>> {
    let (path, Some(checkout)) = (file.path(), &file.area.checkout) else { return Ok(None) };
    let part = path.strip_prefix(&checkout.common_dir).unwrap_or(Path::new(""));
    let is_in = |names: &[&str]| names.iter().any(|name| part.starts_with(name));
    let is_whole = part.as_os_str().is_empty();
    let is_spare = is_in(SPARE)
        || paths::has_ending(&path, "lock")
        || paths::name(&path).starts_with("tmp_")
        || (how == How::Edit && part == Path::new("config"))
        || (part.starts_with("worktrees")
            && part.iter().nth(2).is_some_and(|it| !WORKINGS.contains(&&*it.to_string_lossy())))
        || path.symlink_metadata().map_or(true, |found| found.is_file() && found.len() == 0);
    if !file.is_in_git_dir() || is_spare || !(is_whole || is_in(STORES) || is_in(WORKINGS)) {
        return Ok(None);
    }
    let is_there = |folder: &Path| {
        Checkout::containing_resolved(folder).is_some_and(|it| it.common_dir == checkout.common_dir)
    };
    let mut others = ledger::whereabouts(context)?
        .into_iter()
        .filter(|it| it.party.session.id != event.writer.session);
    let why = match others.find(|place| is_there(&place.folder)) {
        Some(place) => format!("{} is working in that repository", place.party.label()),
        None if (is_whole || is_in(STORES))
            && how != How::MoveAway
            && !is_saved_whole(checkout, is_whole)
            && has_only_copy(checkout) =>
        {
            "that repository has commits or a stash that exist nowhere else".into()
        }
        None => return Ok(None),
    };
    let message = format!(
        "stopped this change to {}, which is git's own: {why}. Use git's commands instead, or ask the user to do it from a terminal.",
        quote_path(&path)
    );
    Ok(Some(Denial { rule: "git-folder", message }))
}

/// The checker saves a repository in the checkout around it, unless that one ignores it.
fn is_saved_whole(checkout: &Checkout, is_whole: bool) -> bool {
    let outer = checkout
        .root
        .parent()
        .and_then(Checkout::containing_resolved)
        .filter(|_| is_whole && !checkout.is_linked());
    outer.is_some_and(|outer| {
        ignored(&outer.root, &Vec::from_iter(checkout.root.strip_prefix(&outer.root)))
            .is_ok_and(|it| it.is_empty())
    })
}

/// One that git cannot read may have.
fn has_only_copy(checkout: &Checkout) -> bool {
    let ask = [
        "rev-list",
        "-1",
        "--ignore-missing",
        "refs/stash",
        "--branches",
        "--not",
        "--remotes",
        "--",
    ];
    in_repository(&checkout.common_dir).args(ask).stdout().map_or(true, |first| !first.is_empty())
}
