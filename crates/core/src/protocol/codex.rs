//! Codex: Claude Code's events and answers, but it edits by patch, and it ignores a whole answer,
//! denial included, that has one field it does not expect.

use std::path::{Path, PathBuf};

use super::adapter::{Adapter, path_in, shell_call};
use super::fields::{Fields, Shape};
use super::reply::deny_permission;
use super::{Call, Outcome, Tool};

#[rustfmt::skip]
pub(super) const ADAPTER: Adapter = Adapter {
    payload: Shape {
        keep: &[
            "hook_event_name", "session_id", "cwd", "agent_id", "agent_type", "model", "source", "reason",
            "tool_name", "tool_use_id", "tool_target_is_remote",
        ],
        enter: &[("tool_input", Shape { keep: &["command"], enter: &[] })],
    },
    events: &[
        ("SessionStart", "SessionStart"), ("SubagentStart", "SubagentStart"), ("PreToolUse", "PreToolUse"),
        ("PostToolUse", "PostToolUse"), ("Stop", "Stop"), ("SubagentStop", "SubagentStop"),
        ("SessionEnd", "SessionEnd"),
    ],
    reaches_model: &["SessionStart", "SubagentStart", "PreToolUse", "PostToolUse"],
    unanswered: &[],
    call,
    // A patch that fails is not reported, and a command's exit code is not told.
    outcome: |_| Outcome::default(),
    deny: |_, specific, reason| deny_permission(specific, reason),
};

const FILE_HEADERS: [&str; 4] =
    ["*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "];

#[allow(clippy::ptr_arg, reason = "the signature that all adapters share")]
fn call(fields: &Fields, cwd: &mut PathBuf) -> Result<Call, String> {
    let tool_name = fields.required_text("tool_name")?;
    let id = fields.text("tool_use_id")?.unwrap_or_default();
    let command = || fields.tool_input()?.required_text("command");
    let tool = match tool_name.as_str() {
        _ if fields.get("tool_target_is_remote") == Some(true) => Tool::Other,
        "Bash" => return Ok(shell_call(id, command()?)),
        "apply_patch" => Tool::Write { paths: patched_files(&command()?, cwd)? },
        _ => Tool::Other,
    };
    Ok(Call { id, tool_name, tool })
}

/// Every file that the patch adds, changes, removes or moves another to.
fn patched_files(patch: &str, cwd: &Path) -> Result<Vec<PathBuf>, String> {
    let (mut paths, mut is_in_update) = (Vec::new(), false);
    for line in patch.lines() {
        // A header may be indented, except inside an update, where such a line is the file's text.
        let line = if is_in_update { line.trim_end() } else { line.trim() };
        let Some(path) = FILE_HEADERS.iter().find_map(|header| line.strip_prefix(header)) else {
            continue;
        };
        is_in_update = line.starts_with("*** Update") || line.starts_with("*** Move");
        paths.push(path_in(cwd, path)?);
    }
    paths.sort();
    paths.dedup();
    Ok(paths)
}
