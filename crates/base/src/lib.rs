//! What any program needs. Nothing here knows of agents, hooks or git.

pub mod env;
pub mod text;

mod error;
pub mod paths;
pub mod pattern;
pub mod time;

pub mod dirs;
pub mod program;
mod warnings;

pub mod store;

pub mod journal;

pub use error::{Error, IoResultExt, Result};
pub use warnings::Warnings;
