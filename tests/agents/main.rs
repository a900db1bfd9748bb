//! Subagents, teammates and background commands: their records, their states and their endings.

#[cfg(unix)]
mod client;
#[cfg(unix)]
mod commands;
#[cfg(unix)]
mod idleness;
mod inside;
#[cfg(unix)]
mod interruptions;
#[cfg(unix)]
mod keys;
#[cfg(unix)]
mod passes;
mod roster;
mod tasks;
#[cfg(unix)]
mod team;

use mopup_test_support::World;
#[cfg(unix)]
use mopup_test_support::pause;
use serde_json::Value;

/// The agent with this name or id in `mopup agents list --all`, or null.
#[track_caller]
fn agent(world: &World, name: &str) -> Value {
    let list = world.mopup(&["agents", "list", "--all", "--json"]).ok().json();
    let mut agents = list["agents"].as_array().unwrap().iter();
    agents.rfind(|agent| agent["name"] == name || agent["id"] == name).cloned().unwrap_or_default()
}

#[track_caller]
fn code(world: &World, name: &str) -> String {
    agent(world, name)["code"].as_str().unwrap_or("absent").to_owned()
}
