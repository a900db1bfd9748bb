//! Claude Code's settings, as they apply in one project.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::text::BOM;

/// The user's, the project's and the project's local settings file. Later ones win.
pub fn files(claude_dir: &Path, project: Option<&Path>) -> Vec<PathBuf> {
    let in_project = |name| project.map(|project| project.join(".claude").join(name));
    let all = [
        Some(claude_dir.join("settings.json")),
        in_project("settings.json"),
        in_project("settings.local.json"),
    ];
    all.into_iter().flatten().collect()
}

pub struct ClientSettings {
    layers: Vec<Value>,
}

impl ClientSettings {
    /// A file that does not parse is left out, as the client leaves it out.
    pub fn load(claude_dir: &Path, project: Option<&Path>) -> Self {
        let read = |path: PathBuf| {
            let bytes = if path.is_file() { std::fs::read(path).ok()? } else { return None };
            serde_json::from_slice(bytes.strip_prefix(BOM).unwrap_or(&bytes)).ok()
        };
        Self { layers: files(claude_dir, project).into_iter().filter_map(read).collect() }
    }

    /// The winning value at a JSON pointer such as `/worktree/baseRef`.
    pub fn get(&self, pointer: &str) -> Option<&Value> {
        self.layers.iter().rev().find_map(|layer| layer.pointer(pointer))
    }

    /// Whether background sessions must enter a worktree before they may write.
    pub(crate) fn isolates_background_sessions(&self) -> bool {
        self.get("/worktree/bgIsolation").and_then(Value::as_str) != Some("none")
    }

    /// Whether any file runs a command that names `executable` for `event`.
    pub(crate) fn registers(&self, event: &str, executable: &str) -> bool {
        let groups = self
            .layers
            .iter()
            .filter_map(|layer| layer.get("hooks")?.get(event)?.as_array())
            .flatten();
        let mut hooks = groups.filter_map(|group| group.get("hooks")?.as_array()).flatten();
        hooks.any(|hook| {
            hook["command"].as_str().is_some_and(|command| command.contains(executable))
        })
    }
}
