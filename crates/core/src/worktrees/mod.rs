//! Worktrees, as far as the hooks deal with them: making, registering, and telling of stranded work.
//!
//! Nothing here removes one. That is the sweep's job, in the `mopup` executable.

mod caches;
mod contents;
mod create;
mod events;
pub mod git;
mod include;
mod index;
mod registry;
mod survey;

use std::path::Path;
use std::time::Duration;

pub use caches::may_be_handmade;
pub use contents::Contents;
pub(crate) use contents::irreplaceable_files;
pub use create::{Base, create, make};
pub use events::{on_event, remove};
pub use registry::{KnownRepository, Registration, born, key};
pub use survey::{Stranded, Survey};

use crate::store::Lock;
use crate::{Context, Result};

/// Where Claude Code puts worktrees, below the main checkout.
pub(crate) const USUAL_PLACE: &str = ".claude/worktrees";

/// Held while one of the repository's worktrees is made, removed or restored.
pub fn lock_repository(context: &Context, common_dir: &Path, deadline: Duration) -> Result<Lock> {
    context.store().lock(&format!("repository-{}", &key(common_dir)[..2]), deadline)
}
