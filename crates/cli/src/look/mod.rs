//! Commands that report, and repair what they find.

mod completions;
mod config;
mod log;
mod period;

use std::process::ExitCode;

use clap::Subcommand;
use mopup_core::{Context, Result};

#[derive(Subcommand)]
pub enum Command {
    Log(log::LogArgs),
    Config(config::ConfigArgs),
    Completions(completions::CompletionsArgs),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        match self {
            Self::Log(args) => log::run(context, &args)?,
            Self::Config(args) => return config::run(context, &args),
            Self::Completions(args) => completions::run(&args),
        }
        Ok(ExitCode::SUCCESS)
    }
}
