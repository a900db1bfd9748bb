//! Worktrees, as far as the hooks deal with them: making, registering, and telling of stranded work.
//!
//! Nothing here removes one. That is the sweep's job, in the `mopup` executable.

mod caches;
mod contents;
mod create;
pub mod git;
mod include;
mod registry;

use std::path::Path;
use std::time::Duration;

pub use contents::{Contents, Index, irreplaceable_files};
pub use create::{Base, create, make};
pub use registry::{KnownRepository, Registration, born, key};

use crate::hook::{Event, Reply};
use crate::ledger::Party;
use crate::store::Lock;
use crate::text::quote_path;
use crate::{Context, Error, Result};

/// Called by the poster and the cleaner for each of their events.
pub fn on_event(_context: &Context, _event: &Event, _me: &Party, _reply: &mut Reply) -> Result<()> {
    Ok(())
}

/// Answers WorktreeRemove. An error says why the folder was kept.
pub fn remove(_context: &Context, _event: &Event, path: &Path) -> Result<()> {
    Err(Error::Failed(format!("kept {}; `mopup sweep` removes it", quote_path(path))))
}

/// Held while one of the repository's worktrees is made, removed or restored.
pub fn lock_repository(context: &Context, common_dir: &Path, deadline: Duration) -> Result<Lock> {
    context.store().lock(&format!("repository-{}", &key(common_dir)[..2]), deadline)
}
