//! mopup's entries in a Claude Code settings file: text in, text out.

mod edit;
mod entries;

pub use edit::{Earlier, Wanted, rewrite};
pub use entries::{HOOKS, Registered, Registration, Role, command, registered, snippet};
