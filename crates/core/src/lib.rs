//! What mopup's hooks share. Nothing here ends an agent's process or removes a user's folder: slow
//! and final work is handed to a detached `mopup` through [`background`].
//!
//! Each paragraph of modules is a layer, and may use only those before it.

pub mod claude;
pub mod config;
pub mod protocol;

pub mod sandbox;

#[macro_use]
mod context;

pub mod ledger;
pub mod mail;
mod twin;

pub mod resume;

pub mod background;
pub mod claims;

pub mod commands;
pub mod remote;

pub mod briefing;
pub mod history;
pub mod ports;
pub mod processes;

pub mod agents;
pub mod worktrees;

pub mod policy;
pub mod rescue;

pub mod collisions;
pub mod health;
pub mod turns;

pub mod expiry;
mod run_hook;

mod released;

pub use context::Context;
pub use mopup_base::{Error, IoResultExt, Result, bail, failure};
pub use released::*;
pub use run_hook::{Handler, run_hook};
