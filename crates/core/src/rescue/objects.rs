//! Keeps git objects that hold uncommitted files on a rescue's shelf, where no git command sees them.

use std::path::{Path, PathBuf};
use std::time::Duration;

use mopup_base::store;
use mopup_git::in_repository;

use super::Rescue;
use crate::{Context, Result};

impl Rescue {
    fn pack(&self, context: &Context) -> PathBuf {
        self.shelf(context).join("objects.pack")
    }

    /// `wanted` are objects with all that they lead to, less those that have a `^` in front.
    pub fn shelve_objects(
        &self,
        context: &Context,
        repository: &Path,
        wanted: &[String],
        deadline: Duration,
    ) -> Result<()> {
        if wanted.is_empty() {
            return Ok(());
        }
        let pack =
            in_repository(repository).args(["pack-objects", "--quiet", "--revs", "--stdout"]);
        store::write_bytes(
            &self.pack(context),
            &pack.stdin_lines(wanted).deadline(deadline).stdout()?,
        )
    }

    /// Gives the repository those objects back, in case `git gc` has dropped them.
    pub fn unshelve_objects(&self, context: &Context, repository: &Path) -> Result<()> {
        let unpack =
            |pack| in_repository(repository).args(["unpack-objects", "-q"]).stdin(pack).succeed();
        store::read_bytes(&self.pack(context))?.map_or(Ok(()), unpack)
    }
}
