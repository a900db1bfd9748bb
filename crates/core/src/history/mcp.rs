//! Writes through MCP tools. The poster is not called for those, so they are recorded when their
//! writer makes its next call or its turn ends.

use std::path::Path;

use heck::ToSnakeCase;
use mopup_base::store::Slot;
use mopup_base::time::Timestamp;
use mopup_base::{paths, text};
use mopup_history::{Origin, Role};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::files::{LONGEST_TOOL_CHARS, record};
use super::requests::TICK;
use crate::claims::{File, written};
use crate::ledger::Party;
use crate::protocol::{Call, Event, Writer};
use crate::{Context, Result};

/// A tool is taken to write if its own name has one of these.
#[rustfmt::skip]
const VERBS: &[&str] = &[
    "append", "create", "delete", "edit", "insert", "move", "patch", "remove", "rename", "replace", "save", "update", "write",
];
/// With one of these in its name, a tool writes no file.
const OTHER_WORDS: &[&str] = &["comment", "find", "get", "list", "preview", "read", "search"];
const PATH_FIELDS: &[&str] = &[
    "path",
    "file",
    "file_path",
    "filePath",
    "pathInProject",
    "relative_path",
    "source",
    "destination",
];
/// With one of these, the path is not on this machine.
const REMOTE_FIELDS: &[&str] = &["owner", "repo", "project_id", "bucket"];
const MOST_CALLS: usize = 50;

/// One writer's such calls in this turn, each with its encoded paths.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Unreported {
    calls: Vec<(Origin, Vec<String>)>,
}
mopup_base::stored!(Unreported, in "mcp-writes", version 1);

fn slot<'a>(context: &'a Context, writer: &Writer) -> Slot<'a, Unreported> {
    context.store().slot(&writer.key())
}

/// The files that a call of an MCP tool writes, as far as its name and input tell.
pub(crate) fn written_by_mcp(event: &Event, call: &Call) -> Vec<File> {
    let name = call.tool_name.strip_prefix("mcp__").and_then(|it| it.rsplit_once("__"));
    let name = name.map(|(_, name)| name.to_snake_case()).unwrap_or_default();
    let has = |words: &[&str]| name.split('_').any(|word| words.contains(&word));
    let is_remote = REMOTE_FIELDS.iter().any(|field| event.input::<IgnoredAny>(field).is_some());
    let is_dry = ["dryRun", "dry_run"].iter().any(|field| event.input(field) == Some(true));
    if !has(VERBS) || has(OTHER_WORDS) || is_remote || is_dry {
        return Vec::new();
    }
    let named = PATH_FIELDS.iter().filter_map(|field| event.input::<String>(field));
    let named = named.filter(|path| !path.is_empty() && !path.contains('\0'));
    let files = named.map(|path| File::reached_by(&paths::seen_from(&event.cwd, path)));
    let takes_folders = has(&["delete", "move", "remove", "rename"]);
    let destination = event
        .input::<String>("destination")
        .map(|it| paths::resolve(&paths::seen_from(&event.cwd, it)));
    let reached = |file: File| match file.path().is_dir() {
        true if !takes_folders || Some(file.path()) == destination => Vec::new(),
        true if !file.is_in_git_dir() => uncommitted_in(&file),
        _ => vec![file],
    };
    files.flat_map(reached).collect()
}

fn uncommitted_in(folder: &File) -> Vec<File> {
    let pathspec = [mopup_git::literal(Path::new(".").join(&folder.relative))];
    let changes =
        folder.area.checkout.as_ref().and_then(|it| mopup_git::status(&it.root, &pathspec).ok());
    changes.into_iter().flatten().map(|change| folder.area.file(change.path)).collect()
}

/// For any call that is about to run.
pub(crate) fn before_any_call(context: &Context, me: &Party) -> Result<()> {
    slot(context, &me.writer).load()?.map_or(Ok(()), |earlier| record_all(context, me, earlier))
}

/// For such a call that has been let through.
pub(crate) fn expect_mcp_write(
    context: &Context,
    me: &Writer,
    call: &Call,
    files: &[File],
) -> Result<()> {
    let began = Timestamp::now();
    let origin = Origin {
        writer: Some(me.clone()),
        call: Origin::call_id(&[&me.key(), &call.id, &began.0.to_string()]),
        tool: Some(text::cut(&call.tool_name, LONGEST_TOOL_CHARS)),
        role: Role::Writes,
        began,
        ..Origin::default()
    };
    slot(context, me).change(|Unreported { calls }| {
        calls.push((origin, files.iter().map(|file| paths::encode(&file.path())).collect()));
        calls.drain(..calls.len().saturating_sub(MOST_CALLS));
    })
}

pub(crate) fn end_turn(context: &Context, me: &Party) -> Result<()> {
    slot(context, &me.writer).take()?.map_or(Ok(()), |all| record_all(context, me, all))
}

fn record_all(context: &Context, me: &Party, unreported: Unreported) -> Result<()> {
    unreported.calls.into_iter().try_for_each(|(origin, encoded)| {
        let files = encoded.iter().map(|path| File::at(&paths::decode(path)));
        let is_written = |file: &File| file.changed().is_some_and(|at| at >= origin.began - TICK);
        let files: Vec<_> = files.filter(is_written).collect();
        record(context, &origin, files.clone());
        written::writes(context, me, files)
    })
}
