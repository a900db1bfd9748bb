//! Sessions and parking, turns, ports, disk and the status line.

#[cfg(unix)]
mod clean;
#[cfg(target_os = "linux")]
mod panes;
#[cfg(unix)]
mod ports;
mod sessions;
mod turns;
