//! Stores the files that a call names, before and after it.

use std::path::PathBuf;
use std::time::Duration;

use mopup_base::time::Timestamp;
use mopup_base::{paths, text};
use mopup_git as git;
use mopup_history::{History, Origin, Role, Target};

use super::attribution::Attribution;
use super::open::open;
use super::scans::request;
use super::telling::settle;
use crate::Context;
use crate::claims::{Area, File, by_area};
use crate::ledger::Party;
use crate::protocol::{Call, Outcome, Writer};

/// Added to a call's stated duration, to tell when it began at the earliest.
pub const SLACK: Duration = Duration::from_secs(2);
pub const LONGEST_TOOL_CHARS: usize = 80;

pub(crate) fn before_write(context: &Context, me: Option<&Writer>, files: Vec<File>) {
    let history = open(context);
    for (area, files) in by_area(files).into_iter().filter(|_| history.limits.is_enabled) {
        let attribution = Attribution::new(context, &area, &[], me);
        let targets = targets(&history, &area, &files);
        let changed =
            history.before_write(area.checkout.as_ref(), &targets, &|it| attribution.explain(it));
        settle(context, &history, &changed);
    }
}

pub(crate) fn after_write(
    context: &Context,
    me: &Party,
    call: &Call,
    outcome: &Outcome,
    files: Vec<File>,
) {
    let now = Timestamp::now();
    let origin = Origin {
        writer: Some(me.writer.clone()),
        call: Origin::call_id(&[&me.writer.key(), &call.id, &now.0.to_string()]),
        tool: Some(text::cut(&call.tool_name, LONGEST_TOOL_CHARS)),
        role: Role::Writes,
        began: now - outcome.duration - SLACK,
        ..Origin::default()
    };
    record(context, &origin, files);
}

/// Has `write` change these files for `mopup undo` or `mopup restore`, and records those that it returns.
pub fn own_write(
    context: &Context,
    origin: &Origin,
    paths: &[PathBuf],
    write: impl FnOnce() -> Vec<PathBuf>,
) {
    let files = |paths: &[PathBuf]| paths.iter().map(|path| File::at(path)).collect();
    before_write(context, None, files(paths));
    record(context, origin, files(&write()));
    settle(context, &open(context), paths);
}

pub(super) fn record(context: &Context, origin: &Origin, files: Vec<File>) {
    let history = open(context);
    for (area, files) in by_area(files).into_iter().filter(|_| history.limits.is_enabled) {
        let written =
            history.after_write(area.checkout.as_ref(), &targets(&history, &area, &files), origin);
        settle(context, &history, &written.shared);
        if let Some(writer) = origin.writer.as_ref().filter(|_| written.needs_scan) {
            context.or_warn(request(context, writer, &[&area.root().to_owned()], false));
        }
    }
}

/// git is asked only about the files that are too large to store if it ignores them.
fn targets(history: &History, area: &Area, files: &[File]) -> Vec<Target> {
    let files = files.iter().filter(|file| !file.is_in_git_dir());
    let is_large = |file: &&File| {
        paths::regular_file(file.path()).is_some_and(|it| it.len() > history.largest(true))
    };
    let large = files.clone().filter(|_| area.checkout.is_some()).filter(is_large);
    let ignored = git::ignored(area.root(), &Vec::from_iter(large.map(|file| &file.relative)));
    let ignored = ignored.unwrap_or_default();
    files
        .map(|it| Target::new(it.path(), history.largest(ignored.contains(&it.relative))))
        .collect()
}
