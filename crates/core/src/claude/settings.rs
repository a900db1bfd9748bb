//! Claude Code's settings, as they apply in one project.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use mopup_base::paths;
use mopup_base::text::{self, Accept, cut};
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
        let mut merged = Value::Object(Map::new());
        for layer in files(claude_dir, project).iter().filter_map(|file| read(file).ok()) {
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
        self.entries(event, executable).next().is_some()
    }

    /// The fewest seconds that such a command is given.
    pub(crate) fn timeout(&self, event: &str, executable: &str) -> Option<u64> {
        self.entries(event, executable).filter_map(|hook| hook["timeout"].as_u64()).min()
    }

    fn entries(&self, event: &str, executable: &str) -> impl Iterator<Item = &Value> {
        let groups = self.merged["hooks"][event].as_array().into_iter().flatten();
        let hooks = groups.filter_map(|group| group.get("hooks")?.as_array()).flatten();
        hooks.filter(move |hook| hook["command"].as_str().is_some_and(|it| it.contains(executable)))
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

/// One settings file. An error says what is wrong with it, as the end of a sentence.
pub fn read(file: &Path) -> Result<Value, String> {
    let unreadable = |error: std::io::Error| match error.kind() {
        ErrorKind::NotFound => "is a link to nothing".to_owned(),
        _ => format!("cannot be read ({error})"),
    };
    if !file.metadata().map_err(unreadable)?.is_file() {
        return Err("is not a regular file".into());
    }
    let bytes = std::fs::read(file).map_err(unreadable)?;
    let text = text::decode(&bytes, Accept::Utf8).ok_or("is not UTF-8 text")?;
    match serde_json::from_str(&text) {
        _ if text.trim().is_empty() => Ok(Value::Null),
        Ok(settings @ Value::Object(_)) => Ok(settings),
        Ok(_) => Err("is not a JSON object".into()),
        Err(error) => Err(format!("is not JSON ({})", cut(&error.to_string(), 120))),
    }
}
