//! Tells an agent what a git command that was cut short did to files that it never meant to touch.

use std::time::Duration;

use mopup_base::paths;
use mopup_base::text::{count, list_paths, quote_path, shell_word};
use mopup_base::time::Timestamp;
use mopup_git::{self as git, Checkout};

use super::locks;
use crate::claims::{Area, ClaimFolder};
use crate::commands::Command;
use crate::protocol::{Call, Event, Outcome, Tool};
use crate::{Context, Result};

/// The hook starts a little after the command has ended.
const SLACK: Duration = Duration::from_secs(2);
const MOST_NAMED: usize = 10;

pub(super) fn notes(
    context: &Context,
    event: &Event,
    call: &Call,
    outcome: &Outcome,
) -> Result<Vec<String>> {
    if !matches!(&call.tool, Tool::Shell { command } if command.contains("git")) {
        return Ok(Vec::new());
    }
    let error: String = event.fields.get("error").unwrap_or_default();
    let was_cut_short = outcome.was_interrupted || tells_of_a_kill(&error);
    let began = match outcome.duration {
        Duration::ZERO => Timestamp::default(),
        duration => Timestamp::now() - duration - SLACK,
    };
    // A pipe hides how git ended, but not the lock that it left.
    let has_new_lock = |checkout: &Checkout| {
        let made = paths::modified(checkout.git_dir.join("index.lock"));
        made.is_some_and(|made| Timestamp::of_file(made) >= began)
    };
    let here = Checkout::containing(&event.cwd);
    if !was_cut_short && !outcome.failed && !here.as_ref().is_some_and(has_new_lock) {
        return Ok(Vec::new());
    }
    let command = Command::of(context, event, call);
    let runs_git = |command: &Command| command.gits().next().is_some();
    let Some(command) = command.filter(runs_git) else { return Ok(Vec::new()) };
    let mut checkouts: Vec<_> = command.git_operations().map(|(checkout, _)| checkout).collect();
    // After `cd app && git pull`, the command is read again from inside `app`.
    checkouts.extend(here.filter(|_| checkouts.is_empty()));
    checkouts.dedup();
    let mut notes = Vec::new();
    for checkout in checkouts {
        let left_lock =
            has_new_lock(&checkout) && locks::running_git(&context.system, &checkout).is_none();
        if was_cut_short || left_lock {
            notes.extend(note(context, &checkout, began, left_lock)?);
        }
    }
    Ok(notes)
}

/// 124 is `timeout`'s exit code. git's own failures end at 129, and above that are signals.
fn tells_of_a_kill(error: &str) -> bool {
    let code = error.strip_prefix("Exit code ").and_then(|rest| rest.split_whitespace().next());
    matches!(code.and_then(|code| code.parse::<u8>().ok()), Some(124 | 130..=159))
        || ["Command timed out", "died of signal"].iter().any(|sign| error.contains(sign))
}

fn note(
    context: &Context,
    checkout: &Checkout,
    began: Timestamp,
    left_lock: bool,
) -> Result<Option<String>> {
    let area = Area::of(checkout.clone());
    let claims = ClaimFolder::of(context, &area).claims_here()?;
    let changes = git::status(&checkout.root, git::EVERYTHING)?;
    let mut files: Vec<_> = changes.into_iter().map(|change| area.file(change.path)).collect();
    files.retain(|file| {
        let Some(changed) = file.changed().filter(|changed| *changed >= began) else {
            return false;
        };
        let mut marks = claims.iter().filter_map(|posted| posted.claim.mark(&file.key));
        !marks.any(|mark| !mark.inferred && mark.at >= changed)
    });
    if files.is_empty() && !left_lock {
        return Ok(None);
    }
    let mut note = format!("a git command was cut short in {}.", quote_path(&checkout.root));
    if !files.is_empty() {
        note += &format!(
            " {} that you did not edit changed while it ran, and may be half-written: {}.",
            count(files.len(), "file"),
            list_paths(files.iter().map(|file| &file.relative), MOST_NAMED)
        );
        files.retain(|file| file.path().metadata().is_ok_and(|found| found.len() == 0));
        if !files.is_empty() {
            let names = list_paths(files.iter().map(|file| &file.relative), MOST_NAMED);
            note += &format!(" Now empty: {names}.");
        }
        note += " Do not commit them as your work.";
    }
    if left_lock {
        note += " It left its index.lock behind.";
    }
    let root = shell_word(&checkout.root);
    Ok(Some(format!("{note} `mopup -C {root} repair` shows how to put this right.")))
}
