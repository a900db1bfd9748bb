//! Commands for subagents, teammates and background tasks.

use std::process::ExitCode;

use clap::Subcommand;
use mopup_core::{Context, Result};

#[derive(Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _context: &Context) -> Result<ExitCode> {
        match self {}
    }
}
