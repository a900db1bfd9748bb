//! What mopup's hooks share: protocol, settings, ledger, journal, checkouts, claims and the gate.
//!
//! Nothing here ends an agent's process or removes a user's folder. Slow work is handed to a detached
//! `mopup` through [`background`].

pub mod agents;
pub mod background;
pub mod claims;
pub mod claude;
mod context;
pub mod expiry;
pub mod gate;
pub mod guard;
pub mod health;
pub mod hook;
pub mod ledger;
pub mod mail;
pub mod processes;
pub mod remote;
pub mod rescue;
pub mod settings;
pub mod shell;
pub mod worktrees;

mod released;

pub use context::Context;
pub use mopup_base::{Error, IoResultExt, Result};
pub use released::*;
