//! Windows: a process is read, checked and ended through a handle, which keeps its pid from reuse.
//!
//! `blocking`, `command_line`, `host`, `service` and `start_time` only decide, and are tested on every system.

#[cfg(windows)]
pub(crate) mod backend;
mod blocking;
mod command_line;
#[cfg(windows)]
mod console;
#[cfg(windows)]
pub(crate) mod detach;
#[cfg(windows)]
mod files;
#[cfg(windows)]
pub(crate) mod hand_over;
#[cfg(windows)]
mod handle;
mod host;
#[cfg(windows)]
mod pipes;
mod service;
#[cfg(windows)]
mod snapshot;
#[cfg(windows)]
mod sockets;
#[cfg(windows)]
mod standard_handles;
mod start_time;
