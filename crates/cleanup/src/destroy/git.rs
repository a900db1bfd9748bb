//! The git commands that delete a ref or overwrite a file, whatever it holds.

use std::path::Path;

use mopup_base::program::Program;
use mopup_core::rescue::Rescue;
use mopup_core::{Context, Result};
use mopup_git::{in_repository, nul_separated};

/// Deletes the branch only if it is still at `tip`.
pub fn delete_branch(common_dir: &Path, name: &str, tip: &str) -> Result<()> {
    let full_name = format!("refs/heads/{name}");
    in_repository(common_dir).args(["update-ref", "--no-deref", "-d", &full_name, tip]).succeed()
}

/// Has `git` replace `files` with their versions in the index.
pub fn overwrite_from_index(
    git: Program,
    files: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<()> {
    let write = git.args(["checkout-index", "--force", "--index", "-z", "--stdin"]);
    write.stdin(nul_separated(files)).succeed()
}

/// Deletes a rescue: its ref, its shelf and, last, its record.
pub fn discard_rescue(context: &Context, rescue: &Rescue) -> Result<()> {
    if let Some(repository) = rescue.repository().filter(|folder| folder.join("HEAD").exists()) {
        in_repository(repository).args(["update-ref", "-d", &rescue.git_ref()]).stdout()?;
    }
    super::files::delete(&rescue.shelf(context))?;
    rescue.forget(context)
}
