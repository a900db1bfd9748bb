//! Worktrees from their making to their ending, and rescues, on real repositories.
#![cfg(unix)]
#![allow(clippy::disallowed_methods)]

mod automatic;
mod branch_moves;
mod caches;
mod client;
mod clones;
mod contents;
mod coverage;
mod creation;
mod fixture;
mod git_folder;
mod github;
mod holders;
mod interrupted;
mod kinds;
mod landing;
mod lost;
#[cfg(target_os = "linux")]
mod mounts;
mod multiplexers;
mod names;
mod needed;
mod property;
mod removal;
mod rescues;
mod restoring;
mod review;
mod runners;
#[cfg(target_os = "linux")]
mod sandbox;
mod scans;
