//! Ends leaked processes and sweeps finished worktrees for mopup.

pub mod pass;
pub mod reap;
pub mod terminate;
