//! `mopup keep`.

use std::process::ExitCode;

use mopup_base::journal::{Entry, Logged};
use mopup_base::{Problem, text};
use mopup_core::processes::keep;
use mopup_core::{Context, Result, bail};

use crate::output;

/// Keep a process, and whatever runs below it, from being reaped
#[derive(clap::Args)]
#[command(after_help = "Example:\n  npm run dev & mopup keep $!")]
pub struct Args {
    #[arg(required = true, value_name = "PID")]
    pids: Vec<u32>,
    /// Take the mark off again
    #[arg(long)]
    undo: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    Ok(output::each(&args.pids, |&pid| change(context, pid, args.undo)))
}

fn change(context: &Context, pid: u32, undo: bool) -> Result<()> {
    let found = context.system.identify(pid)?.zip(context.system.process(pid)?);
    let (id, process) = found.ok_or(Problem::NoProcess(pid))?;
    let name = format!("{} ({pid})", text::quote(&process.name));
    let (kind, sentence) = if !undo {
        keep::mark(context, &id)?;
        (Logged::Kept, format!("{name} and what runs below it will never be reaped"))
    } else if keep::unmark(context, &id)? {
        (Logged::Unkept, format!("{name} is no longer marked"))
    } else {
        bail!("{name} has no mark");
    };
    say!("{sentence}.");
    context.log(Entry::of(kind, sentence).with("pid", pid));
    Ok(())
}
