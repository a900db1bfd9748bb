//! Every signal that mopup sends, and every move or deletion of a user's file.
//!
//! Clippy refuses the other ways (see clippy.toml). Nothing here decides: the callers do, and
//! docs/architecture.md lists them.
#![allow(clippy::disallowed_methods)]

mod files;
mod git;
mod index;
pub mod processes;
mod rewrite;

use std::time::Duration;

pub use files::{delete, put, rename, take};
pub use git::{delete_branch, discard_rescue, overwrite_from_index};
pub use index::{COPIES, IndexLock, copy_index};
use mopup_base::store::Lock;
use mopup_base::time::MINUTE;
use mopup_core::{Context, Result};
pub use rewrite::rewrite;

const LONGEST_WAIT: Duration = MINUTE.saturating_mul(15);

/// Lets one pass or command at a time end processes. Take it before looking at them.
pub fn lock(context: &Context) -> Result<Lock> {
    context.store().lock("pass", LONGEST_WAIT)
}

/// The same for an automatic pass. `None` if another is waiting, which will do this one's work too.
pub fn lock_in_line(context: &Context) -> Result<Option<Lock>> {
    context.store().lock_in_line("pass", LONGEST_WAIT)
}
