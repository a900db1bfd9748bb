//! The reaper, through `mopup` and the hooks: on simulated tables, and on real processes.

mod attribution;
mod automatic;
mod cancelling;
mod commands;
mod endings;
mod field_cases;
mod guards;
mod intent;
mod leads;
mod left_behind;
mod orphans;
mod owners;
mod properties;
mod quiet;
#[cfg(unix)]
mod races;
#[cfg(target_os = "linux")]
mod real;
mod recording;
mod sessions;

#[cfg(unix)]
use mopup_test_support::pause;
use mopup_test_support::sim;
