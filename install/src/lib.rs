//! Registers mopup's hooks and its timer, and takes them out again.
//!
//! A [`Setup`] first works out every file's new text, and only then writes. What an edit displaces
//! goes into a record in the state folder, so a file that nobody else changed can be given back
//! byte for byte, and one that somebody did change loses only what is mopup's.

mod config;
mod file;
mod json;
mod scope;

pub mod claude;

pub mod clients;
pub mod managed;
pub mod zclean;

mod record;

pub mod schedule;

mod setup;

pub mod git_hook;
pub mod other_clients;

mod uninstall;

mod released;

pub use file::{Change, Unwritable};
pub use released::*;
pub use scope::Scope;
pub use setup::{Choices, Setup, init_command, registrations};
pub use uninstall::Uninstalled;
