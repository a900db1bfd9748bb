//! mopup's entries in a Claude Code settings file, or in one of the same layout: text in, text out.

mod edit;
mod entries;

pub use edit::{Earlier, Wanted, parse, rewrite};
pub(crate) use entries::on;
pub use entries::{HOOKS, Registered, Registration, Role, command, registered, snippet};
