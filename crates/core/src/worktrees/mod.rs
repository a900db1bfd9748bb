//! Worktrees, as far as the hooks deal with them: making, registering, and telling of stranded work.
//!
//! Nothing here removes one. That is the sweep's job, in the `mopup` executable.

mod create;
mod events;
mod include;
mod registry;
mod survey;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use create::{Base, create, fetch_default_branch, make};
pub use events::{on_event, remove};
use mopup_base::store::Lock;
use mopup_git::Checkout;
pub use registry::{KnownRepository, Registration, born, key};
pub use survey::{Stranded, Survey};

pub use crate::released::in_worktrees::*;
use crate::{Context, Result};

/// Where Claude Code puts worktrees, below the main checkout.
pub(crate) const USUAL_PLACE: &str = ".claude/worktrees";

/// Held while one of the repository's worktrees is made, removed or restored.
pub fn lock_repository(context: &Context, common_dir: &Path, deadline: Duration) -> Result<Lock> {
    context.store().lock(&format!("repository-{}", &key(common_dir)[..2]), deadline)
}

/// The files that would be lost with the folder of `checkout`, sorted. A nested repository is
/// given as its folder.
pub(crate) fn irreplaceable_files(context: &Context, checkout: &Checkout) -> Result<Vec<PathBuf>> {
    let main = checkout.main();
    let found =
        mopup_git::Contents::within(Duration::from_secs(10), context, checkout, main.as_ref())?;
    Ok(found.irreplaceable().cloned().collect::<BTreeSet<_>>().into_iter().collect())
}
