//! Other systems, and the other ways to install. See docs/platforms.md.

mod folders;
#[cfg(unix)]
mod installers;
mod macos;
mod man;
mod plugin;
#[allow(dead_code)]
#[path = "../reap/sim.rs"]
mod sim;
mod windows;

use std::path::{Path, PathBuf};

fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}
