//! `mopup history`.

use std::path::PathBuf;

use clap::builder::NonEmptyStringValueParser;
use mopup_base::paths;
use mopup_base::text::{clean, cut};
use mopup_core::{Context, Result};
use mopup_history::{Change, Version};
use serde_json::{Value, json};

use crate::period::Period;
use crate::{lookback, output};

const SHOWN_BY_DEFAULT: usize = 50;

/// List the changes to files, newest first
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  mopup history src/api.rs\n  mopup history --session 6a439f0e --since 2h"
)]
pub struct Args {
    /// Files or folders, which need not exist any more [default: every file]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only one session's, with its subagents'; NAME/AGENT is one subagent
    #[arg(long, value_name = "NAME", allow_hyphen_values = true, value_parser = NonEmptyStringValueParser::new())]
    session: Option<String>,
    #[command(flatten)]
    period: Period,
    /// Only the latest N [default: 50, or all with --json]
    #[arg(short = 'n', long, value_name = "N")]
    limit: Option<usize>,
    /// Every change that matches
    #[arg(long, conflicts_with = "limit")]
    all: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let (history, paths) = lookback::open(context, &args.paths);
    let mut changes = history.changes(&paths)?;
    let writer = args.session.as_ref().map(|name| lookback::writer_named(context, name, &changes));
    let (writer, had_any) = (writer.transpose()?, !changes.is_empty());
    changes.retain(|Change { at, origin, .. }| {
        let is_theirs = |writer: &mopup_history::Writer| {
            origin.writer.as_ref().is_some_and(|it| writer.includes(it))
        };
        args.period.holds(*at) && writer.as_ref().is_none_or(is_theirs)
    });
    let limit = args.limit.or((!args.all && !args.json).then_some(SHOWN_BY_DEFAULT));
    let older = changes.split_off(limit.unwrap_or(usize::MAX).min(changes.len())).len();
    if args.json {
        return output::json(&json!({"changes": changes.iter().map(as_json).collect::<Vec<_>>()}));
    }
    if changes.is_empty() {
        say!("{}", if had_any { "No change matches." } else { "No change is on record." });
        return Ok(());
    }
    let handle =
        lookback::handles(context, changes.iter().filter_map(|it| it.origin.writer.as_ref()));
    let cells = |change: &Change| {
        let (origin, stored) =
            (&change.origin, if is_stored(&change.after) { "" } else { " (not stored)" });
        let guess = if origin.is_inferred && origin.writer.is_some() { "?" } else { "" };
        let how = origin.command.as_ref().or(origin.tool.as_ref()).map_or("", String::as_str);
        let (who, file) = (handle(origin.writer.as_ref()), lookback::shown(context, &change.path));
        vec![
            clean(&change.id),
            change.at.ago(),
            format!("{who}{guess}"),
            format!("{}{stored}", kind(change)),
            file,
            cut(how, 50),
        ]
    };
    output::table(&["ID", "WHEN", "SESSION", "CHANGE", "FILE", "BY"], changes.iter().map(cells));
    if older > 0 && args.limit.is_none() {
        say!("({older} older: mopup history --all)");
    }
    say!(
        "\n\"?\" marks a change found after that session's command, and \"-\" one that no call explains."
    );
    say!("`mopup show ID` prints a version, and `mopup undo ID` takes a change out.");
    Ok(())
}

fn is_stored(version: &Option<Version>) -> bool {
    version.as_ref().is_none_or(Version::was_read)
}

fn kind(change: &Change) -> &'static str {
    match (&change.before, &change.after, change.twin()) {
        (None, _, Some(_)) => "moved-here",
        (_, None, Some(_)) => "moved-away",
        (None, ..) => "created",
        (_, None, _) => "deleted",
        (Some(before), Some(after), _) if before.id == after.id => "mode",
        _ => "edited",
    }
}

fn as_json(change: &Change) -> Value {
    let (origin, writer) = (&change.origin, change.origin.writer.as_ref());
    json!({
        "id": change.id,
        "at": change.at,
        "path": paths::encode(&change.path),
        "kind": kind(change),
        "session": writer.map(|writer| &writer.session),
        "agent": writer.and_then(|writer| writer.agent.as_ref()),
        "tool": origin.tool,
        "command": origin.command,
        "call": origin.call,
        "inferred": origin.is_inferred,
        "stored": is_stored(&change.after),
        "size_bytes": change.after.as_ref().map(|version| version.size),
    })
}
