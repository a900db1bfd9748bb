//! Ends leaked processes and sweeps finished worktrees for mopup.
