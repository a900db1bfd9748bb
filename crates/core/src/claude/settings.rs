//! Claude Code's settings, as they apply in one project.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use mopup_base::paths;
use mopup_base::text::BOM;
use mopup_git::Checkout;
use serde_json::{Map, Value};

/// The client reads this from the main checkout in every subfolder and linked worktree, and by
/// convention nobody commits it.
pub const LOCAL_SETTINGS: &str = ".claude/settings.local.json";

/// The settings files that exist and apply in `project`, each once. Later ones win.
pub fn files(claude_dir: &Path, project: Option<&Path>) -> Vec<PathBuf> {
    let mut files = vec![claude_dir.join("settings.json")];
    if let Some(project) = project {
        files.extend([project.join(".claude/settings.json"), project.join(LOCAL_SETTINGS)]);
        let main = Checkout::containing(project).and_then(|checkout| checkout.main());
        files.extend(main.map(|main| main.root.join(LOCAL_SETTINGS)));
    }
    let mut seen = BTreeSet::new();
    files.retain(|file| file.symlink_metadata().is_ok() && seen.insert(paths::resolve(file)));
    files
}

pub struct ClientSettings {
    merged: Value,
}

impl ClientSettings {
    /// A file that does not parse is left out, as the client leaves it out.
    pub fn load(claude_dir: &Path, project: Option<&Path>) -> Self {
        let read = |path: PathBuf| {
            let bytes = if path.is_file() { std::fs::read(path).ok()? } else { return None };
            serde_json::from_slice(bytes.strip_prefix(BOM).unwrap_or(&bytes)).ok()
        };
        let mut merged = Value::Object(Map::new());
        for layer in files(claude_dir, project).into_iter().filter_map(read) {
            merge(&mut merged, layer);
        }
        Self { merged }
    }

    /// The value in force at a JSON pointer such as `/worktree/baseRef`.
    pub fn get(&self, pointer: &str) -> Option<&Value> {
        self.merged.pointer(pointer)
    }

    /// Whether background sessions must enter a worktree before they may write.
    pub(crate) fn isolates_background_sessions(&self) -> bool {
        self.get("/worktree/bgIsolation").and_then(Value::as_str) != Some("none")
    }

    /// Whether any file runs a command that names `executable` for `event`.
    pub(crate) fn registers(&self, event: &str, executable: &str) -> bool {
        let groups = self.merged["hooks"][event].as_array().into_iter().flatten();
        let mut hooks = groups.filter_map(|group| group.get("hooks")?.as_array()).flatten();
        hooks.any(|hook| {
            hook["command"].as_str().is_some_and(|command| command.contains(executable))
        })
    }
}

/// As the client does it: objects merge by key, lists are joined, and otherwise the later value wins.
fn merge(earlier: &mut Value, later: Value) {
    match (earlier, later) {
        (Value::Object(earlier), Value::Object(later)) => {
            for (key, value) in later {
                merge(earlier.entry(key).or_insert(Value::Null), value);
            }
        }
        (Value::Array(earlier), Value::Array(later)) => earlier.extend(later),
        // A value of the wrong shape hides nothing.
        (Value::Object(_) | Value::Array(_), _) => {}
        (earlier, later) => *earlier = later,
    }
}
