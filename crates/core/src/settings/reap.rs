//! Settings of the reaper.

use std::time::Duration;

use super::Bytes;
use crate::time::{HOUR, MINUTE};

section!(Reap, "reap.", at reap, {
    /// How long a session that has lost its window may stay idle.
    idle_after: Duration = 2 * HOUR,
    /// How long an MCP server or browser that is known only by its signature may stay an orphan.
    helper_grace: Duration = 5 * MINUTE,
    /// The same for a build tool or dev server.
    build_grace: Duration = 24 * HOUR,
    /// The same for anything that VS Code started.
    editor_grace: Duration = 48 * HOUR,
    /// Above this, an orphan is flagged before its grace is over.
    memory: Bytes = Bytes(500_000_000),
    /// true: automatic passes also end what is only likely abandoned.
    likely: bool = false,
    /// Processes that are never ended.
    protect: Vec<String> = Vec::new(),
});
