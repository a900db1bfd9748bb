//! Settings of the sweep and of rescues.

use std::time::Duration;

use crate::time::DAY;

section!(Sweep, "sweep.", at sweep, {
    /// How old a worktree that nobody marked finished must be before it is swept.
    min_age: Duration = DAY,
    /// true: merge a session's worktree into the default branch when the session ends.
    land_on_end: bool = false,
    /// How long `mopup restore` can bring something back.
    keep_rescues: Duration = 30 * DAY,
});
