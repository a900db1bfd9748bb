//! Settings of the history.

use std::time::Duration;

use mopup_base::pattern::Pattern;
use mopup_base::time::DAY;

use super::Bytes;

section!(History, "history.", beside history, {
    /// false: store no version of any file, not even before a command discards it.
    enabled: bool = true,
    /// How long a version is kept.
    keep: Duration = 30 * DAY,
    /// Above this the oldest versions go, but never the last copy of uncommitted work.
    max_size: Bytes = Bytes(2_000_000_000),
    /// A larger file is noted and not stored. One that git ignores is stored only up to 1 MB.
    max_file: Bytes = Bytes(20_000_000),
    /// Globs for files that are never stored, such as ".env" or "*.pem".
    exclude: Vec<Pattern> = Vec::new(),
});
