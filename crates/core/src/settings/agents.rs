//! Settings for subagents and teammates.

use std::time::Duration;

use crate::time::MINUTE;

section!(Agents, "agents.", at agents, {
    /// true: close idle teammates while their lead is still running.
    auto_close: bool = false,
    /// How long a finished agent must have waited to count as idle.
    idle_after: Duration = 5 * MINUTE,
});
