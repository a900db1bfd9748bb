//! What it takes to speak with an agent program other than Claude Code. An adapter only translates.

use std::path::{Path, PathBuf};

use mopup_base::{env, paths};
use serde_json::{Map, Value};

use super::fields::{Fields, Shape};
use super::{CLAUDE_SESSION, Call, Outcome, Tool};

pub(crate) struct Adapter {
    pub(super) payload: Shape,
    /// Its name for each event, and ours.
    pub events: &'static [(&'static str, &'static str)],
    /// Those of our events on which it passes `additionalContext` to its model.
    pub reaches_model: &'static [&'static str],
    /// Those of our events on which it must be given no answer at all.
    pub unanswered: &'static [&'static str],
    /// Reads a tool call, and moves the event's folder to where the call runs.
    pub call: fn(&Fields, &mut PathBuf) -> Result<Call, String>,
    pub outcome: fn(&Fields) -> Outcome,
    /// Writes a denial into the answer and its `hookSpecificOutput`. The exit code stays 0.
    pub deny: fn(&mut Map<String, Value>, &mut Map<String, Value>, &str),
}

/// A command for the shell that these programs use: PowerShell on Windows, and else a POSIX one.
pub(super) fn shell_call(id: String, command: String) -> Call {
    let shell = if paths::IS_WINDOWS { "PowerShell" } else { "Bash" };
    Call { id, tool_name: shell.into(), tool: Tool::Shell { command } }
}

pub(super) fn path_in(cwd: &Path, path: &str) -> Result<PathBuf, String> {
    match path.contains('\0') {
        true => Err("a path in tool_input holds a NUL character".into()),
        false => Ok(paths::seen_from(cwd, path)),
    }
}

/// Whether Cursor or Copilot sent this, having found the hook in Claude Code's settings. Their
/// tools take other inputs under the same names, and Copilot stops a call on any exit code but 0.
pub(super) fn is_from_borrower(fields: &Fields) -> bool {
    let is_claudes =
        || env::text(CLAUDE_SESSION).is_some_and(|id| fields.get("session_id") == Some(id));
    (fields.has("cursor_version") || fields.has("timestamp")) && !is_claudes()
}

/// For input that cannot be read, only the environment tells that Copilot sent it.
pub(crate) fn runs_under_copilot() -> bool {
    env::text("COPILOT_CLI").is_some()
}
