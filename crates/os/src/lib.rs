//! Process table, process identity and signals for mopup.
//!
//! This is the only crate that knows which operating system it runs on. [`System`] is the way in;
//! behind it is a backend for the real machine or for a simulated table. A probe that cannot tell
//! says so (`None`, or an `Unknown` variant), and callers must never read that as "no".

mod backend;
mod error;
mod folders;
pub mod fs;
mod holders;
mod limits;
mod links;
#[cfg(target_os = "linux")]
mod linux;
// What decodes and decides for macOS and Windows is also built for tests on every system.
#[cfg(any(target_os = "macos", test))]
#[cfg_attr(not(target_os = "macos"), allow(dead_code))]
mod macos;
mod opener;
pub mod path;
mod platform;
mod process;
#[cfg(any(target_os = "macos", windows))]
mod recent;
mod signal;
pub mod simulated;
mod spread;
mod system;
mod table;
#[cfg(any(target_os = "macos", windows, test))]
mod tcp;
#[cfg(unix)]
mod unix;
#[cfg(any(windows, test))]
#[cfg_attr(not(windows), allow(dead_code))]
mod windows;

pub use error::Error;
pub use folders::{Folders, folders};
pub use holders::{Holder, Holders, Unreadable, Use};
pub use limits::{Limit, limits};
pub use links::{Input, Links};
pub use opener::Opener;
pub use platform::{hand_over, spawn_detached};
pub use process::{Answer, Process, ProcessId, RunState, Service, Terminal};
pub use signal::{Delivery, Signal, Target};
pub use spread::spread;
pub use system::{SCOPE_VARIABLE, System};
pub use table::Table;
