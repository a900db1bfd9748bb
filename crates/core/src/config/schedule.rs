//! Settings of the scheduled pass.

use std::time::Duration;

use mopup_base::time::HOUR;

section!(Schedule, "schedule.", at schedule, {
    /// How often the scheduled pass runs, 15m at the least. Run `mopup init` after changing it.
    every: Duration = HOUR,
});
