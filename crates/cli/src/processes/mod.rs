//! Commands that look at and end processes.

mod explain;
mod keep;
mod reap;
mod report;
mod watch;
mod worker;

use std::process::ExitCode;

use clap::Subcommand;
pub use explain::explain_pid;
use mopup_core::{Context, Result};
pub use reap::print_plan;
pub use report::total;

#[derive(Subcommand)]
pub enum Command {
    Reap(reap::Args),
    Keep(keep::Args),
    Watch(watch::Args),
    #[command(hide = true)]
    Worker(worker::Args),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<ExitCode> {
        match self {
            Self::Reap(args) => reap::run(context, &args),
            Self::Keep(args) => keep::run(context, &args),
            Self::Watch(args) => watch::run(&args),
            Self::Worker(args) => worker::run(context, &args),
        }
    }
}
