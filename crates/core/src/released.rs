//! The paths and signatures that releases made public, for code that was written against them.
//! mopup's own code does not use them.

pub use mopup_base::{dirs, env, paths, program, store, text, time};
pub use mopup_git as checkout;
pub use mopup_git as git;

pub mod journal {
    pub use mopup_base::journal::Entry;

    use crate::{Context, Result};

    pub fn append(context: &Context, entry: &Entry) -> Result<()> {
        mopup_base::journal::append(context.store(), entry)
    }

    pub fn read(context: &Context) -> Result<Vec<Entry>> {
        mopup_base::journal::read(context.store())
    }
}

pub(crate) mod in_worktrees {
    pub use mopup_git::{self as git, Contents, may_be_handmade};
}
