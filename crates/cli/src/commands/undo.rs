//! `mopup undo`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::NonEmptyStringValueParser;
use mopup_base::paths;
use mopup_base::text::{count, quote_path};
use mopup_base::time::Timestamp;
use mopup_cleanup::undo::{self, Wanted};
use mopup_core::claims::File;
use mopup_core::{Context, Error, Result, bail, history};
use mopup_history::{Plan, Rewrite, patch};
use serde_json::json;

use crate::period::parse_time;
use crate::{lookback, output};

/// Take changes, or a session's uncommitted work, out of today's files
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  mopup undo 3f9a01c2d4e5\n  mopup undo --session 6a439f0e --since 1h src/ --yes"
)]
pub struct Args {
    /// Changes, as `mopup history` lists them. With a session: files or folders [default: all]
    #[arg(value_name = "ID|PATH")]
    wanted: Vec<PathBuf>,
    /// Whose work; NAME/AGENT is one subagent [default: the session whose shell this is]
    #[arg(long, value_name = "NAME", allow_hyphen_values = true, value_parser = NonEmptyStringValueParser::new())]
    session: Option<String>,
    /// Only its changes from this time on: 2h, 3d, 2026-03-01 or "2026-03-01 14:05"
    #[arg(long, value_name = "WHEN", value_parser = parse_time)]
    since: Option<Timestamp>,
    /// Change the files. Without it, only show what would change
    #[arg(short, long)]
    yes: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let mut plan = undo::plan(context, wanted(context, args)?)?;
    let id = args.yes.then(|| undo::run(context, &mut plan)).flatten();
    plan.rewrites.sort_by(|one, other| one.path.cmp(&other.path));
    let patches = plan.rewrites.iter().map(|Rewrite { path, from, to, .. }| {
        patch(&lookback::name_in_patch(context, File::at(path).area.root(), path), from, to)
    });
    let patches = patches.collect::<Result<Vec<_>>>()?;
    if args.json {
        let file = |(it, patch): (&Rewrite, &Vec<u8>)| json!({"path": paths::encode(&it.path), "action": action(it), "patch": String::from_utf8_lossy(patch)});
        let conflict = |(path, reason): &(PathBuf, String)| json!({"path": paths::encode(path), "reason": reason});
        output::json(&json!({
            "dry_run": !args.yes,
            "id": id,
            "files": plan.rewrites.iter().zip(&patches).map(file).collect::<Vec<_>>(),
            "conflicts": plan.conflicts.iter().map(conflict).collect::<Vec<_>>(),
        }))?;
    } else {
        patches.iter().filter(|_| !args.yes).for_each(|patch| lookback::print(patch, true));
        print(context, &plan, id, args.yes);
    }
    Ok(output::exit_code(!plan.conflicts.is_empty()))
}

fn wanted(context: &Context, args: &Args) -> Result<Wanted> {
    let is_id = |word: &PathBuf| {
        word.to_str().is_some_and(|it| it.len() >= 4 && it.bytes().all(|it| it.is_ascii_hexdigit()))
    };
    let callers = history::callers(context);
    let names_changes =
        !args.wanted.is_empty() && args.wanted.iter().all(|word| is_id(word) && !word.exists());
    if args.session.is_none() && names_changes {
        if args.since.is_some() {
            return Err(Error::Usage("--since goes with a session, and not with an id".into()));
        }
        lookback::open(context, &[]);
        let named =
            args.wanted.iter().map(|id| undo::changes_named(context, &id.to_string_lossy()));
        return Ok(Wanted::Changes(named.collect::<Result<Vec<_>>>()?.concat()));
    }
    let (history, paths) = lookback::open(context, &args.wanted);
    let writer = match (&args.session, &callers[..]) {
        (Some(name), _) => {
            let changes = history.changes(&[])?;
            let writer = lookback::writer_named(context, name, &changes)?;
            if !changes
                .iter()
                .filter_map(|it| it.origin.writer.as_ref())
                .any(|it| writer.includes(it))
            {
                bail!(
                    "no change by {} is on record; `mopup history` shows who changed what",
                    lookback::label(context, &writer)
                );
            }
            writer
        }
        (None, [caller]) => caller.clone(),
        (None, [_, _, ..]) => bail!("another subagent is running the very same command; try again"),
        (None, []) => {
            return Err(Error::Usage(
                "name changes by their ids, or a writer with --session; `mopup history` lists both"
                    .into(),
            ));
        }
    };
    Ok(Wanted::Work { writer, since: args.since.unwrap_or_default(), paths })
}

fn action(rewrite: &Rewrite) -> &'static str {
    match (rewrite.from.mode, rewrite.to.mode) {
        (None, _) => "create",
        (_, None) => "delete",
        _ => "change",
    }
}

fn print(context: &Context, plan: &Plan, id: Option<String>, is_real: bool) {
    for rewrite in plan.rewrites.iter().filter(|_| is_real) {
        say!("{}d {}", action(rewrite), lookback::shown(context, &rewrite.path));
    }
    for (path, reason) in &plan.conflicts {
        output::error(&format!(
            "{} is left alone: {reason}",
            quote_path(lookback::shown(context, path))
        ));
    }
    let files = count(plan.rewrites.len(), "file");
    match id {
        Some(id) => say!("Changed {files}. `mopup undo {id} --yes` takes this back."),
        None if !plan.rewrites.is_empty() => {
            say!("\nThis would change {files}. Add --yes to do it.")
        }
        None if plan.conflicts.is_empty() => say!(
            "Nothing to undo: it is committed, or gone already. `mopup undo ID` also takes out a committed change."
        ),
        None => {}
    }
}
