//! Ends leaked processes and sweeps finished worktrees for mopup.

pub mod agents;
mod git_words;
pub mod land;
pub mod pass;
pub mod reap;
pub mod repair;
pub mod restore;
mod resume;
pub mod review;
pub mod run;
pub mod sweep;
mod terminate;
