//! Ends leaked processes, sweeps finished worktrees and repairs checkouts for mopup.
//!
//! Each paragraph of modules is a layer, and may use only those before it.

mod git_words;
mod step;
mod trees;

mod destroy;

pub mod reap;
mod rewrites;
pub mod sweep;

pub mod turn;

pub mod agents;
pub mod clean;
pub mod commit;
pub mod forget;
pub mod land;
pub mod pull;
pub mod repair;
pub mod restore;
pub mod review;
pub mod run;
pub mod undo;

pub mod sessions;

pub mod pass;

mod released;
