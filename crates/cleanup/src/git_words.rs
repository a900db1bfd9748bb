//! Modes and options of git's that several features need.

pub const LINK: &str = "120000";
pub const SUBMODULE: &str = "160000";

/// For `git merge`. The user's config must not turn it into a squash or a stash.
pub const FAST_FORWARD_ONLY: [&str; 5] =
    ["--ff-only", "--no-squash", "--no-autostash", "--no-overwrite-ignore", "--quiet"];
