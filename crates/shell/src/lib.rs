//! Turns shell command text into the effects that mopup judges. It does no I/O of its own.
#![allow(dead_code)]

mod effects;
mod search;
mod wildcard;
mod world;

pub use effects::*;
pub use world::{Entry, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// The Bash and Monitor tools.
    Bash,
    PowerShell,
}

/// Reads a command. For now every command is unknown.
pub fn read(_command: &str, _dialect: Dialect, _world: &dyn World) -> Reading {
    Reading { may_write_unseen: true, ..Reading::default() }
}
