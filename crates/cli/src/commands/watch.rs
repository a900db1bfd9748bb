//! `mopup watch`.

use std::process::ExitCode;
use std::time::Duration;

use mopup_base::time::{Timestamp, parse_duration};
use mopup_cleanup::pass::{self, Report};
use mopup_core::{Context, Result};

use crate::output;

const SHORTEST_PAUSE: Duration = Duration::from_secs(1);

/// Run the automatic pass again and again, until stopped
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mopup watch --every 1m")]
pub struct Args {
    /// The pause between passes
    #[arg(long, value_name = "DURATION", default_value = "5m", value_parser = parse_duration)]
    every: Duration,
    /// Run as a service does: end nothing while the config file is missing
    #[arg(long)]
    scheduled: bool,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    loop {
        // A new context reads the settings afresh. A pass that fails does not end the watch.
        let pass = Context::from_env().and_then(|context| {
            if args.scheduled {
                pass::require_config_file(&context)?;
            }
            pass::run(&context, None).inspect(|report| {
                if args.scheduled {
                    context.or_warn(pass::LastScheduled::note(&context, report));
                }
                print(&context, report);
            })
        });
        let due = pass.inspect_err(output::error).ok().and_then(|report| report.again_at);
        let pause = due.map_or(args.every, |due| due.since(Timestamp::now()).min(args.every));
        std::thread::sleep(pause.max(SHORTEST_PAUSE));
    }
}

/// Returns whether the pass went well.
pub(super) fn print(context: &Context, report: &Report) -> bool {
    report.lines.iter().for_each(|line| say!("{}  {line}", Timestamp::now().local()));
    context.take_warnings().into_iter().for_each(output::warning);
    report.failures.iter().for_each(output::error);
    report.failures.is_empty()
}
