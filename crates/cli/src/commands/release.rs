//! `mopup release`.

use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;
use mopup_base::journal::{Entry, Logged};
use mopup_base::text::{list_paths, quote, quote_path};
use mopup_core::claims::manual::{self, Wanted};
use mopup_core::ledger::Party;
use mopup_core::remote::Held;
use mopup_core::{Context, Result, history};

/// Take files off a session's claim, which lifts the denials that rest on them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mopup release --session 6a439f0e src/")]
pub struct Args {
    /// Files, folders or globs [default: everything that the session has claimed or written]
    #[arg(value_name = "PATH|GLOB")]
    paths: Vec<PathBuf>,
    /// Whose claim [default: the session whose shell this is, else your user name]
    #[arg(long, value_name = "NAME", allow_hyphen_values = true, value_parser = NonEmptyStringValueParser::new())]
    session: Option<String>,
    /// Lift claims that another machine has in this repository: all, or those of --session
    #[arg(long, value_name = "NAME", allow_hyphen_values = true, value_parser = NonEmptyStringValueParser::new())]
    machine: Option<String>,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let cwd = crate::here::current_dir()?;
    let wanted = args.paths.iter().map(|path| Wanted::parse(context, &cwd, path, false, None));
    let wanted = wanted.collect::<Result<Vec<_>>>()?;
    if let Some(machine) = &args.machine {
        let lifted = mopup_board::lift(context, &cwd, machine, args.session.as_deref(), &wanted)?;
        if lifted.is_empty() {
            say!(
                "Nothing to lift on machine {}. `mopup claims` shows who has what.",
                quote(machine)
            );
        }
        for Held { who, hold } in lifted {
            let line = format!("Lifted for {}: {}", who.label(), quote_path(hold.to_string()));
            say!("{line}");
            context.log(Entry::of(Logged::Released, line));
        }
        return Ok(());
    }
    let writer = manual::acting_writer(context, args.session.as_deref())?;
    let released = manual::release(context, &writer.session, &wanted)?;
    mopup_board::publish(context);
    let who = Party::load(context, &writer)?.label();
    if released.is_empty() {
        say!(
            "Nothing to release for {who}. `mopup claims` shows who has what; name the holder with --session."
        );
    } else {
        let files = list_paths(released, 10);
        let what = format!("released your claim on {files}, so others are no longer stopped there");
        context.or_warn(history::tell_if_another(context, &writer, &what));
        let line = format!("Released for {who}: {files}");
        say!("{line}");
        context.log(Entry::of(Logged::Released, line).session(&writer.session));
    }
    Ok(())
}
