//! `mopup status`: gathers a [`Report`], and lays it out.

mod gather;
mod screen;

use std::io::Write;
use std::time::Duration;

use console::Term;
use mopup_core::{Context, Result};

use self::gather::Report;
use crate::output;

const REFRESH: Duration = Duration::from_secs(2);

#[derive(clap::Args, Default, PartialEq, Eq)]
pub struct StatusFlags {
    /// Keep the status on the screen, up to date, until Ctrl-C
    #[arg(long, conflicts_with = "json")]
    watch: bool,
    /// List everything in the status, even if it does not fit on the screen
    #[arg(long)]
    all: bool,
    /// Print the status as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(context: &Context, flags: &StatusFlags) -> Result<()> {
    if flags.json {
        return output::json(&Report::gather(context));
    }
    if flags.watch {
        return watch(flags);
    }
    frame(context, flags).iter().for_each(|line| say!("{line}"));
    Ok(())
}

fn frame(context: &Context, flags: &StatusFlags) -> Vec<String> {
    // One row is left for the prompt.
    let rows = Term::stdout().size_checked().map(|(rows, _)| usize::from(rows).saturating_sub(1));
    screen::lines(context, &Report::gather(context), rows.filter(|_| !flags.all))
}

/// It sets no terminal mode, so there is none to undo however it is ended.
fn watch(flags: &StatusFlags) -> Result<()> {
    const HOME: &str = "\x1b[H";
    const CLEAR_LINE: &str = "\x1b[2K";
    const CLEAR_BELOW: &str = "\x1b[J";
    let terminal = Term::stdout();
    let _ = terminal.is_term().then(|| terminal.clear_screen());
    loop {
        // Afresh, so that a change to the settings shows.
        let lines = frame(&Context::from_env()?, flags);
        let text = match terminal.is_term() {
            true => format!(
                "{HOME}{CLEAR_LINE}{}\n{CLEAR_BELOW}",
                lines.join(&format!("\n{CLEAR_BELOW}"))
            ),
            false => format!("{}\n\n", lines.join("\n")),
        };
        let mut out = std::io::stdout();
        if out.write_all(text.as_bytes()).and_then(|()| out.flush()).is_err() {
            return Ok(());
        }
        std::thread::sleep(REFRESH);
    }
}
