//! Commands that install and remove mopup.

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
