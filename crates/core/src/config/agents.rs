//! Settings for subagents and teammates.

use std::collections::BTreeMap;
use std::time::Duration;

use mopup_base::time::MINUTE;

section!(Agents, "agents.", at agents, {
    /// true: close idle teammates while their lead is still running.
    auto_close: bool = false,
    /// How long a finished agent must have waited to count as idle.
    idle_after: Duration = 5 * MINUTE,
    /// The same for single agent types, such as { reviewer = "30m" }.
    idle_after_by_type: BTreeMap<String, Duration> = BTreeMap::new(),
    /// How many of a live lead's idle teammates stay open: those that finished last.
    keep_recent: usize = 0,
});

impl Agents {
    pub fn idle_after_for(&self, agent_type: Option<&str>) -> Duration {
        let own = agent_type.and_then(|name| self.idle_after_by_type.get(name));
        own.copied().unwrap_or(self.idle_after)
    }
}
