//! A sealed world for mopup's end-to-end tests.
//!
//! Tests run beside people's real agents. Every program that a test starts therefore comes from
//! [`World::command`], with a cleared environment, a temporary home and a scope of its own.
#![allow(clippy::disallowed_methods)]

#[cfg(unix)]
pub mod client;
pub mod files;
#[cfg(unix)]
pub mod other_clients;
#[cfg(unix)]
pub mod pause;
mod repo;
mod run;
mod session;
pub mod sim;
mod world;

use std::time::{Duration, Instant};

pub use repo::Repo;
pub use run::{Run, RunExt};
pub use session::Session;
pub use world::World;

pub const GATE: &str = "mopup-worktree-gate";
pub const POSTER: &str = "mopup-claim-poster";
pub const CHECKER: &str = "mopup-collision-checker";
pub const LAUNCHER: &str = "mopup-reaper-launcher";
pub const CLEANER: &str = "mopup-session-cleaner";
pub const HOOKS: [&str; 5] = [GATE, POSTER, CHECKER, LAUNCHER, CLEANER];

/// Polls until `condition` holds. The deadline only keeps a failing test from hanging.
#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let began = Instant::now();
    while !condition() {
        assert!(began.elapsed() < Duration::from_secs(90), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// A recorded Claude Code payload or state file, by its name without `.json`.
pub fn recorded(name: &str) -> serde_json::Value {
    let path = format!("{}/../fixtures/claude-code/{name}.json", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

/// Lets go of a lock at once. On Unix, closing would not do while another test's fork has a copy.
pub fn unlock(file: std::fs::File) {
    if cfg!(unix) {
        file.unlock().unwrap();
    }
}
