//! Commands that report, and repair what they find.

mod completions;
mod config;
mod doctor;
mod explain;
mod log;
mod period;
mod prose;
mod repair;
mod stats;
mod status;

use std::process::ExitCode;

use clap::Subcommand;
use mopup_core::{Context, Result};
pub use status::StatusFlags;

#[derive(Subcommand)]
pub enum Command {
    /// Show what is going on, and what to do about it
    #[command(after_help = "Example:\n  mopup status --watch")]
    Status(StatusFlags),
    Explain(explain::Args),
    Log(log::Args),
    Stats(stats::Args),
    Doctor(doctor::Args),
    Repair(repair::Args),
    Config(config::Args),
    Completions(completions::Args),
    /// Runs doctor's slow checks for the next session to hear of. A pass starts this.
    #[command(hide = true)]
    Checkup,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        match self {
            Self::Status(flags) => status::run(context, &flags)?,
            Self::Explain(args) => explain::run(context, &args)?,
            Self::Log(args) => log::run(context, &args)?,
            Self::Stats(args) => stats::run(context, &args)?,
            Self::Doctor(args) => return doctor::run(context, &args),
            Self::Repair(args) => return repair::run(context, &args),
            Self::Config(args) => return config::run(context, &args),
            Self::Completions(args) => completions::run(&args),
            Self::Checkup => doctor::checkup(context),
        }
        Ok(ExitCode::SUCCESS)
    }
}
