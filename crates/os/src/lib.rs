//! Process table, process identity and signals for mopup.
//!
//! This is the only crate that knows which operating system it runs on. [`System`] is the way in;
//! behind it is a backend for the real machine or for a simulated table. A probe that cannot tell
//! says so (`None`, or an `Unknown` variant), and callers must never read that as "no".

mod error;
mod folders;
pub mod fs;
mod limits;
mod links;
mod opener;
pub mod path;
mod process;
#[cfg(any(target_os = "macos", windows))]
mod recent;
mod spread;

#[cfg(any(target_os = "macos", windows, test))]
mod portable;
mod signal;
mod table;
#[cfg(any(target_os = "macos", windows, test))]
mod tcp;
#[cfg(unix)]
mod unix;

mod backend;

#[cfg(target_os = "linux")]
mod linux;
// What decodes and decides for macOS and Windows is also built for tests on every system.
#[cfg(any(target_os = "macos", test))]
#[cfg_attr(not(target_os = "macos"), allow(dead_code))]
mod macos;
pub mod simulated;
#[cfg(any(windows, test))]
#[cfg_attr(not(windows), allow(dead_code))]
mod windows;

mod platform;

mod system;

mod holders;

mod released;

pub use error::Error;
pub use folders::{Folders, folders};
pub use holders::{Holder, Holders, Unreadable};
pub use limits::{Limit, Memory, limits, memory};
pub use links::{Input, Links};
pub use opener::Opener;
pub use platform::{hand_over, hide_window, spawn_detached};
pub use process::{Answer, Process, ProcessId, RunState, Service, Terminal, Use};
pub use signal::{Delivery, SCOPE_VARIABLE, Signal, Target};
pub use spread::spread;
pub use system::System;
pub use table::Table;
