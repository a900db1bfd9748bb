//! What any program needs. Nothing here knows of agents, hooks or git.

pub mod env;
pub mod text;

mod error;
pub mod paths;
pub mod pattern;
pub mod time;

pub mod dirs;
pub mod program;
pub mod walk;
mod warnings;

pub mod store;

pub mod journal;

mod released;

pub use error::{Error, IoResultExt, Problem, Result};
pub use warnings::Warnings;
