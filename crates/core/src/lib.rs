//! What mopup's hooks share: protocol, settings, ledger, journal, checkouts, claims and the gate.
//!
//! Nothing here ends an agent's process or removes a user's folder. Slow work is handed to a detached
//! `mopup` through [`background`].

pub mod agents;
pub mod background;
pub mod checkout;
pub mod claims;
pub mod claude;
mod context;
pub mod dirs;
pub mod env;
mod error;
pub mod expiry;
pub mod gate;
pub mod git;
pub mod guard;
pub mod health;
pub mod hook;
pub mod journal;
pub mod ledger;
pub mod mail;
pub mod paths;
mod pattern;
pub mod processes;
pub mod program;
pub mod remote;
pub mod rescue;
pub mod settings;
pub mod shell;
pub mod store;
pub mod text;
pub mod time;
pub mod worktrees;

pub use context::Context;
pub use error::{Error, IoResultExt, Result};
