//! Other systems, and the other ways to install. See docs/platforms.md.

mod folders;
#[cfg(unix)]
mod installers;
mod macos;
mod man;
mod plugin;
mod windows;

use std::path::{Path, PathBuf};

use mopup_test_support::sim;

fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}
