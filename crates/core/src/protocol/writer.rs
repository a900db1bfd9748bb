//! Whose call it is, and the variables that tell a command which session it runs in.

pub use mopup_history::Writer;

/// What `mopup run` puts in its program's environment.
pub const RUN_SESSION: &str = "MOPUP_SESSION";
/// What Codex puts in the environment of its commands, but not of its hooks or MCP servers.
pub const CODEX_SESSION: &str = "CODEX_SESSION_ID";
pub const CLAUDE_SESSION: &str = "CLAUDE_CODE_SESSION_ID";
pub const CLAUDE_PID: &str = "CLAUDE_PID";
pub const CLAUDE_PROJECT: &str = "CLAUDE_PROJECT_DIR";
