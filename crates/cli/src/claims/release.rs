//! `mopup release`.

use std::path::PathBuf;

use clap::Args;
use clap::builder::NonEmptyStringValueParser;
use mopup_core::claims::manual::{self, Wanted};
use mopup_core::journal::Entry;
use mopup_core::ledger::Party;
use mopup_core::text::list_paths;
use mopup_core::{Context, Result};

/// Take files off a session's claim, which lifts the denials that rest on them
#[derive(Args)]
#[command(after_help = "Example:\n  mopup release --session 6a439f0e src/")]
pub struct ReleaseArgs {
    /// Files, folders or globs [default: everything that the session has claimed or written]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Whose claim [default: the session whose shell this is, else your user name]
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    session: Option<String>,
}

pub fn run(context: &Context, args: &ReleaseArgs) -> Result<()> {
    let (cwd, writer) =
        (crate::current_dir()?, manual::acting_writer(context, args.session.as_deref())?);
    let wanted = args.paths.iter().map(|path| Wanted::parse(context, &cwd, path, false, None));
    let released = manual::release(context, &writer.session, &wanted.collect::<Result<Vec<_>>>()?)?;
    let who = Party::load(context, &writer)?.label();
    if released.is_empty() {
        say!(
            "Nothing to release for {who}. `mopup claims` shows who has what; name the holder with --session."
        );
    } else {
        let line = format!("Released for {who}: {}", list_paths(released, 10));
        say!("{line}");
        context.log(Entry::new("released", line).session(&writer.session));
    }
    Ok(())
}
