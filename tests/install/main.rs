//! `install.sh`, `init`, `policy` and `uninstall`.

#[cfg(unix)]
mod clients;
mod config;
mod policy;
#[cfg(unix)]
mod schedule;
#[cfg(unix)]
mod script;
mod settings;

use std::fs;
use std::path::{Path, PathBuf};

use mopup_test_support::World;
use serde_json::Value;

const USER_SETTINGS: &str = "home/.claude/settings.json";

fn user_settings(world: &World) -> PathBuf {
    world.root.join(USER_SETTINGS)
}

#[track_caller]
fn text(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap()
}

#[track_caller]
fn parsed(path: impl AsRef<Path>) -> Value {
    serde_json::from_str(text(path).trim_start_matches('\u{feff}')).unwrap()
}

/// Changes a settings file as the client does: the whole of it is written anew.
fn rewrite(path: impl AsRef<Path>, change: impl FnOnce(&mut Value)) {
    let mut settings = parsed(&path);
    change(&mut settings);
    fs::write(path, format!("{settings:#}")).unwrap();
}

/// The entries under `event`, from all of its groups.
fn entries(settings: &Value, event: &str) -> Vec<Value> {
    let groups = settings["hooks"][event].as_array().into_iter().flatten();
    groups.flat_map(|group| group["hooks"].as_array().unwrap().clone()).collect()
}
