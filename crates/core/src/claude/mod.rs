//! Reads the files that Claude Code keeps. Nothing here writes to them.

pub mod settings;
pub(crate) mod transcript;
pub mod version;

pub mod status;
