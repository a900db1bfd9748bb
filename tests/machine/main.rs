//! Sessions and parking, turns, ports, disk and the status line.

#[cfg(unix)]
mod clean;
#[cfg(unix)]
mod ports;
mod sessions;
mod turns;
