//! The reaper, through `mopup` and the hooks: on simulated tables, and on real processes.

mod automatic;
mod commands;
mod field_cases;
mod guards;
mod intent;
mod orphans;
mod owners;
mod properties;
#[cfg(target_os = "linux")]
mod real;
mod sessions;
mod sim;
