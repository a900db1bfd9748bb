//! Worktrees from their making to their ending, and rescues, on real repositories.
#![cfg(unix)]
#![allow(clippy::disallowed_methods)]

mod automatic;
mod client;
mod clones;
mod contents;
mod coverage;
mod creation;
mod fixture;
mod github;
mod holders;
mod interrupted;
mod kinds;
mod landing;
#[cfg(target_os = "linux")]
mod mounts;
mod names;
mod needed;
mod property;
mod removal;
mod rescues;
mod restoring;
mod review;
#[cfg(target_os = "linux")]
mod sandbox;
