//! Writes through MCP tools. The poster is not called for those, so they are recorded when their
//! writer makes its next call or its turn ends.

use mopup_base::store::Slot;
use mopup_base::time::Timestamp;
use mopup_base::{paths, text};
use mopup_history::{Origin, Role};
use serde::{Deserialize, Serialize};

use super::files::{LONGEST_TOOL_CHARS, before_write, record};
use super::open::open;
use super::requests::TICK;
use crate::claims::File;
use crate::protocol::{Call, Event, Writer};
use crate::{Context, Result};

/// A tool is taken to write if its own name has one of these.
#[rustfmt::skip]
const VERBS: &[&str] = &[
    "append", "create", "delete", "edit", "insert", "move", "patch", "remove", "rename", "replace", "update", "write",
];
const PATH_FIELDS: &[&str] = &["path", "file_path", "relative_path", "source", "destination"];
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

/// For any call that is about to run.
pub(crate) fn before_any_call(context: &Context, event: &Event, call: &Call) -> Result<()> {
    let slot = slot(context, &event.writer);
    slot.load()?.into_iter().for_each(|earlier| record_all(context, earlier));
    let Some((_, name)) = call.tool_name.strip_prefix("mcp__").and_then(|it| it.rsplit_once("__"))
    else {
        return Ok(());
    };
    let named = PATH_FIELDS.iter().filter_map(|field| event.input::<String>(field));
    let named = named.filter(|path| !path.is_empty() && !path.contains('\0'));
    let files: Vec<_> =
        named.map(|path| File::reached_by(&paths::seen_from(&event.cwd, path))).collect();
    let writes = VERBS.iter().any(|verb| name.to_lowercase().contains(verb));
    if !writes || files.is_empty() || !open(context).limits.is_enabled {
        return Ok(());
    }
    let encoded = files.iter().map(|file| paths::encode(&file.path())).collect();
    before_write(context, Some(&event.writer), files);
    let began = Timestamp::now();
    let origin = Origin {
        writer: Some(event.writer.clone()),
        call: Origin::call_id(&[&event.writer.key(), &call.id, &began.0.to_string()]),
        tool: Some(text::cut(&call.tool_name, LONGEST_TOOL_CHARS)),
        role: Role::Writes,
        began,
        ..Origin::default()
    };
    slot.change(|Unreported { calls }| {
        calls.push((origin, encoded));
        calls.drain(..calls.len().saturating_sub(MOST_CALLS));
    })
}

pub fn end_turn(context: &Context, writer: &Writer) -> Result<()> {
    slot(context, writer).take().map(|all| all.into_iter().for_each(|all| record_all(context, all)))
}

fn record_all(context: &Context, unreported: Unreported) {
    for (origin, encoded) in unreported.calls {
        let files = encoded.iter().map(|path| File::at(&paths::decode(path)));
        let is_written = |file: &File| file.changed().is_some_and(|at| at >= origin.began - TICK);
        record(context, &origin, files.filter(is_written).collect());
    }
}
