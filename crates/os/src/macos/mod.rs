//! macOS: `sysctl` for the table and for command lines, libproc for the rest, launchd for services.
//!
//! `kernel` fetches bytes; the other modules decode and decide, and are tested on every system.

mod arguments;
#[cfg(target_os = "macos")]
pub(crate) mod backend;
mod decode;
#[cfg(target_os = "macos")]
mod kernel;
mod launchd;
mod layout;
mod links;
mod start_time;
