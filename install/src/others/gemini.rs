//! Gemini CLI's events and tools. Its matchers are regular expressions that may match in part.

use std::path::Path;

use mopup_base::text::quote_path;
use mopup_core::health::Fault;
use mopup_core::protocol::Hook;
use serde_json::Value;

use crate::claude::{Registered, Registration, Role, on};
use crate::json::Document;

const WRITING_TOOLS: Option<&str> = Some("^(write_file|replace|run_shell_command)$");

pub const HOOKS: &[Registration] = &[
    on("SessionStart", Hook::ClaimPoster, None, Role::Observer),
    on("SessionStart", Hook::ReaperLauncher, None, Role::Observer),
    on("BeforeTool", Hook::WorktreeGate, WRITING_TOOLS, Role::Guard),
    on("BeforeTool", Hook::CollisionChecker, WRITING_TOOLS, Role::Guard),
    on("AfterTool", Hook::ClaimPoster, WRITING_TOOLS, Role::Observer),
    on("BeforeToolSelection", Hook::ClaimPoster, None, Role::Observer),
    on("AfterAgent", Hook::ClaimPoster, None, Role::Observer),
    on("SessionEnd", Hook::SessionCleaner, None, Role::Observer),
];

pub fn switched_off(path: &Path, settings: &Document, found: &[Registered]) -> Option<Fault> {
    let path = quote_path(path);
    if settings.get("/hooksConfig/enabled") == Some(&Value::Bool(false)) {
        let problem = format!("{path} has hooksConfig.enabled = false");
        return Some(Fault::new("client-hooks-off", problem, "remove that setting"));
    }
    let disabled = settings.get("/hooksConfig/disabled")?.as_array()?;
    let is_disabled = |found| disabled.contains(&super::entry(settings, found)["command"]);
    found.iter().any(is_disabled).then(|| {
        let problem = format!("{path} lists a hook of mopup's in hooksConfig.disabled");
        Fault::new("client-hooks-off", problem, "take it off that list")
    })
}
