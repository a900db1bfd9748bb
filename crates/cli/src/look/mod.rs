//! Commands that report, and repair what they find.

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
