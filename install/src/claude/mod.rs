//! mopup's entries in a Claude Code settings file, or in one of the same layout: text in, text out.

mod dialects;
mod edit;
mod entries;

pub(crate) use dialects::hooks_of;
pub(crate) use edit::{Earlier, Wanted, parse, rewrite};
pub use entries::{HOOKS, Registered, Registration, Role};
pub(crate) use entries::{command, registered, snippet};
