//! Where the command runs.

use std::path::PathBuf;

use mopup_base::Problem;
use mopup_core::{Context, IoResultExt, Result};
use mopup_git::Checkout;

/// The folder that the command runs in, with its links resolved.
pub fn current_dir() -> Result<PathBuf> {
    Ok(mopup_base::paths::resolve(&std::env::current_dir().cannot("find", ".".as_ref())?))
}

/// The same, or the home folder if that one is gone.
pub fn or_home(context: &Context) -> PathBuf {
    current_dir().unwrap_or_else(|_| context.dirs.home.clone())
}

/// The checkout that the command runs in.
pub fn require_checkout() -> Result<Checkout> {
    let folder = current_dir()?;
    Checkout::containing(&folder)
        .ok_or_else(|| Problem::NoRepository(folder).advise("name one with -C"))
}
