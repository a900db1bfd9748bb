//! `mopup claim`.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::NonEmptyStringValueParser;
use mopup_base::journal::{Entry, Logged};
use mopup_base::text::quote_path;
use mopup_base::time::{parse_duration, rough};
use mopup_core::claims::manual::{self, Wanted};
use mopup_core::ledger::Party;
use mopup_core::{Context, Result};

/// Claim files, so that others are stopped once, or every time, before they write them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mopup claim --exclusive --ttl 30m 'migrations/**' schema.sql")]
pub struct Args {
    /// Files, folders or globs. Quote a glob, and it also covers files that do not exist yet
    #[arg(required = true, value_name = "PATH|GLOB")]
    paths: Vec<PathBuf>,
    /// Stop others every time, until the claim is released or expires
    #[arg(long)]
    exclusive: bool,
    /// How long it lasts [default: claims.ttl]
    #[arg(long, value_name = "DURATION", value_parser = parse_duration)]
    ttl: Option<Duration>,
    /// Who claims [default: the session whose shell this is, else your user name]
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
    session: Option<String>,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let (cwd, writer) =
        (crate::here::current_dir()?, manual::acting_writer(context, args.session.as_deref())?);
    let wanted =
        args.paths.iter().map(|path| Wanted::parse(context, &cwd, path, args.exclusive, args.ttl));
    let wanted = wanted.collect::<Result<Vec<_>>>()?;
    mopup_board::claim(context, &wanted, || manual::claim(context, &writer, &wanted))?;
    let (who, how) =
        (Party::load(context, &writer)?.label(), if args.exclusive { " exclusively" } else { "" });
    for Wanted { area, hold } in wanted {
        let (what, time) =
            (quote_path(area.root().join(hold.to_string())), rough(hold.expires.since(hold.since)));
        let line = format!("{who} claims {what}{how} for {time}");
        say!("{line}");
        context.log(Entry::of(Logged::Claimed, line).session(&writer.session));
    }
    Ok(())
}
