//! Settings of `mopup repair`.

use std::time::Duration;

use mopup_base::time::MINUTE;

section!(Repair, "repair.", at repair, {
    /// How old a git lock must be before it can count as stale.
    lock_age: Duration = 10 * MINUTE,
});
