//! `mopup agents`: subagents, teammates and background commands.

mod cancel;
mod cleanup;
mod list;
mod status;

use std::process::ExitCode;

use clap::Subcommand;
use mopup_cleanup::agents::Roster;
use mopup_core::config::Settings;
use mopup_core::{Context, Result};

#[derive(Subcommand)]
pub enum Action {
    Status(status::Args),
    List(list::Args),
    Cleanup(cleanup::Args),
    Cancel(cancel::Args),
}

pub fn run(context: &Context, action: Option<Action>) -> Result<ExitCode> {
    match action.unwrap_or(Action::Status(status::Args::default())) {
        Action::Status(args) => status::run(context, &args),
        Action::List(args) => list::run(context, &args),
        Action::Cleanup(args) => cleanup::run(context, &args),
        Action::Cancel(args) => cancel::run(context, &args),
    }
}

fn roster(context: &Context, settings: &Settings) -> Result<Roster> {
    let roster = Roster::take(context, settings)?;
    roster.unreadable_teams.iter().for_each(|problem| context.warn(problem));
    Ok(roster)
}
