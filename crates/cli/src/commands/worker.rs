//! `mopup worker`: what the hooks start detached. Nobody reads its output, so its faults go to the journal.

use std::process::ExitCode;

use mopup_base::journal::Entry;
use mopup_cleanup::{pass, reap};
use mopup_core::{Context, Result};
use mopup_os::ProcessId;

use crate::output;

#[derive(clap::Args)]
pub struct Args {
    job: Job,
    /// The client that it works for
    #[arg(requires = "start")]
    pid: Option<u32>,
    start: Option<u64>,
}

#[derive(clap::ValueEnum, Clone, Copy, PartialEq, Eq)]
enum Job {
    /// Write down the client's descendants
    Record,
    /// Run an automatic pass
    Pass,
    /// Wait for the client to exit, then run a pass
    AfterExit,
    /// Look again at jobs that were kept for being at work
    Watch,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let result = work(context, args);
    output::log_warnings(context, None);
    result.inspect_err(|error| context.log(Entry::fault(error.to_string())))?;
    Ok(ExitCode::SUCCESS)
}

fn work(context: &Context, args: &Args) -> Result<()> {
    let domain = context.system.domain()?.to_owned();
    let client = args.pid.zip(args.start).map(|(pid, start)| ProcessId { pid, start, domain });
    match (args.job, &client) {
        (Job::Record, _) => return reap::record_descendants(context, client.as_ref()),
        (Job::Watch, _) => return pass::watch_jobs(),
        (Job::AfterExit, Some(client)) => pass::after_exit(context, client),
        _ => {}
    }
    pass::run_until_settled(client.as_ref(), |context, _| output::log_warnings(context, None))
}
