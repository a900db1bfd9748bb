//! Whose call it is, and the variables that tell a command which session it runs in.

use mopup_base::store;
use serde::{Deserialize, Serialize};

/// What `mopup run` puts in its program's environment.
pub const RUN_SESSION: &str = "MOPUP_SESSION";
/// What Codex puts in the environment of its commands, but not of its hooks or MCP servers.
pub const CODEX_SESSION: &str = "CODEX_SESSION_ID";
pub const CLAUDE_SESSION: &str = "CLAUDE_CODE_SESSION_ID";
pub const CLAUDE_PID: &str = "CLAUDE_PID";
pub const CLAUDE_PROJECT: &str = "CLAUDE_PROJECT_DIR";

/// A session, or one of its subagents.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Writer {
    pub session: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
}

impl Writer {
    pub fn main(session: &str) -> Self {
        Self { session: session.to_owned(), agent: None }
    }

    pub fn key(&self) -> String {
        store::key(&[&self.session, self.agent.as_deref().unwrap_or_default()])
    }
}
