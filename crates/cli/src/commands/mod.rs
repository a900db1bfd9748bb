//! A module for each command. Those of the second paragraph show what one of the first does.

mod agents;
mod blame;
mod claim;
mod claims;
mod clean;
mod commit;
mod completions;
mod config;
mod diff;
mod doctor;
mod forget;
mod history;
mod keep;
mod log;
mod man;
mod park;
mod policy;
mod ports;
mod pre_commit;
mod pull;
mod release;
mod repair;
mod restore;
mod resume;
mod run;
mod sessions;
mod show;
mod stats;
mod statusline;
mod sweep;
mod undo;
mod uninstall;
mod watch;
mod worker;
mod worktree;

mod explain;
mod reap;
mod review;
mod status;

mod init;

use std::process::ExitCode;

use clap::Subcommand;
use mopup_core::{Context, Error, Result};
pub use status::StatusFlags;

use crate::output;

/// A new one needs a place in [`crate::help`].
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
    Init(init::Args),
    Uninstall(uninstall::Args),
    Policy(policy::Args),
    Claims(claims::Args),
    Claim(claim::Args),
    Release(release::Args),
    Commit(commit::Args),
    Pull(pull::Args),
    Sessions(sessions::Args),
    Park(park::Args),
    Resume(resume::Args),
    Ports(ports::Args),
    Clean(clean::Args),
    Statusline(statusline::Args),
    Reap(reap::Args),
    Keep(keep::Args),
    Watch(watch::Args),
    /// See and cancel subagents, teammates and background commands
    #[command(after_help = "Example:\n  mopup agents list")]
    Agents {
        #[command(subcommand)]
        action: Option<agents::Action>,
    },
    /// Make, list, register, finish, land or abandon a worktree
    #[command(subcommand, after_help = "Example:\n  cd \"$(mopup worktree new api)\"")]
    Worktree(worktree::Command),
    #[command(after_help = "The same as `mopup worktree land`.\n\nExample:\n  mopup land api")]
    Land(worktree::land::Args),
    Sweep(sweep::Args),
    Review(review::Args),
    History(history::Args),
    Show(show::Args),
    Diff(diff::Args),
    Blame(blame::Args),
    Undo(undo::Args),
    Restore(restore::Args),
    Forget(forget::Args),
    Man(man::Args),
    Run(run::Args),
    PreCommit(pre_commit::Args),
    #[command(hide = true)]
    Worker(worker::Args),
    /// Runs doctor's slow checks for the next session to hear of. A pass starts this.
    #[command(hide = true)]
    Checkup,
    /// Finds what has changed in checkouts. The hooks start this.
    #[command(hide = true, alias = "compare-checkouts")]
    Scan {
        #[arg(required = true)]
        queues: Vec<String>,
    },
    /// Keeps the copy of other machines' claims fresh. The hooks start this.
    #[command(hide = true)]
    KeepBoard,
    /// Keeps the session of a program under `mopup run`, which starts this.
    #[command(hide = true)]
    RunWatcher {
        session: String,
    },
}

impl Command {
    /// `definition` gives that of the whole command line.
    pub fn run(self, context: &Context, definition: fn() -> clap::Command) -> Result<ExitCode> {
        let log_faults = |result: Result<()>| {
            context.or_warn(result);
            output::log_warnings(context, None);
        };
        match self {
            Self::Status(flags) => status::run(context, &flags)?,
            Self::Explain(args) => explain::run(context, &args)?,
            Self::Log(args) => log::run(context, &args)?,
            Self::Stats(args) => stats::run(context, &args)?,
            Self::Completions(args) => completions::run(&args, &definition()),
            Self::Claims(args) => claims::run(context, &args)?,
            Self::Claim(args) => claim::run(context, &args)?,
            Self::Release(args) => release::run(context, &args)?,
            Self::History(args) => history::run(context, &args)?,
            Self::Show(args) => show::run(context, &args)?,
            Self::Diff(args) => diff::run(context, &args)?,
            Self::Blame(args) => blame::run(context, &args)?,
            Self::Forget(args) => forget::run(context, &args)?,
            Self::Sessions(args) => sessions::run(context, &args)?,
            Self::Resume(args) => resume::run(context, &args)?,
            Self::Ports(args) => ports::run(context, &args)?,
            Self::Statusline(_) => statusline::run(context)?,
            Self::Park(args) => return park::run(context, &args),
            Self::Clean(args) => return clean::run(context, &args),
            Self::Checkup => doctor::checkup(context),
            Self::Scan { queues } => {
                queues
                    .iter()
                    .for_each(|queue| log_faults(mopup_core::history::work(context, queue)));
                log_faults(mopup_cleanup::turn::mend_all(context));
                log_faults(mopup_core::expiry::history_if_needed(context));
            }
            Self::KeepBoard => log_faults(mopup_board::run_keeper(context)),
            Self::Commit(args) => return commit::run(context, &args),
            Self::Pull(args) => return pull::run(context, &args),
            Self::Undo(args) => return undo::run(context, &args),
            Self::Restore(args) => return restore::run(context, &args),
            Self::Doctor(args) => return doctor::run(context, &args),
            Self::Repair(args) => return repair::run(context, &args),
            Self::Config(args) => return config::run(context, &args),
            Self::Init(args) => return init::run(context, &args),
            Self::Uninstall(args) => return uninstall::run(context, &args),
            Self::Policy(args) => return policy::run(context, &args),
            Self::Reap(args) => return reap::run(context, &args),
            Self::Keep(args) => return keep::run(context, &args),
            Self::Sweep(args) => return sweep::run(context, &args),
            Self::Review(args) => return review::run(context, &args),
            Self::PreCommit(args) => return pre_commit::run(context, &args),
            Self::Worker(args) => return worker::run(context, &args),

            Self::Watch(args) => return watch::run(&args),
            Self::Agents { action } => return agents::run(context, action),
            Self::Worktree(command) => return command.run(context),
            Self::Land(args) => return worktree::Command::Land(args).run(context),
            Self::Man(args) => return man::run(&args, definition()),
            Self::Run(args) => return Ok(run::run(&args)),
            Self::RunWatcher { session } => return run::watch(&session),
        }
        Ok(ExitCode::SUCCESS)
    }

    /// For when `fault` leaves mopup with no [`Context`]. It stops neither a commit nor a program.
    pub fn run_despite(&self, fault: Error) -> Result<ExitCode> {
        match self {
            Self::Run(args) => Ok(run::run(args)),
            Self::PreCommit(args) if args.is_check() => Ok(pre_commit::let_through(&fault)),
            _ => Err(fault),
        }
    }
}
