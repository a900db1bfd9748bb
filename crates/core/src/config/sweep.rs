//! Settings of the sweep and of rescues.

use std::time::Duration;

use mopup_base::pattern::Pattern;
use mopup_base::time::{DAY, MINUTE};

/// Programs that shield their open files from their own user, and never work in a checkout.
#[rustfmt::skip]
const SHIELDED: &[&str] = &[
    "(sd-pam)", "1password", "bitwarden", "fusermount", "gdm", "gnome-keyring", "gnome-shell", "gpg-agent", "hyprland",
    "keepassxc", "kwallet", "kwin", "mosh-server", "pipewire", "polkit", "scdaemon", "screen", "ssh", "sway", "systemd",
    "xorg", "xterm", "xwayland",
];

section!(Sweep, "sweep.", at sweep, {
    /// How old a worktree that nobody marked finished must be before it is swept.
    min_age: Duration = DAY,
    /// true: merge a session's worktree into the default branch when the session ends.
    land_on_end: bool = false,
    /// A shell command that must succeed on the merged result before work is landed.
    land_check: String = String::new(),
    /// How long that command may run.
    land_check_limit: Duration = 30 * MINUTE,
    /// How long a removed worktree, or work saved before a command, can be had back.
    keep_rescues: Duration = 30 * DAY,
    /// More globs for ignored files that can be rebuilt, such as "out" or "*.log".
    caches: Vec<Pattern> = Vec::new(),
    /// false: never ask `gh` about merged pull requests.
    ask_github: bool = true,
    /// A process of yours whose open files cannot be read may hold any folder, and stops the
    /// sweep, unless its name begins with one of these.
    ignore_unreadable: Vec<String> = SHIELDED.iter().map(|name| (*name).to_owned()).collect(),
});
