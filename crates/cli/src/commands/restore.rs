//! `mopup restore`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::NonEmptyStringValueParser;
use console::style;
use mopup_base::paths;
use mopup_base::text::{clean, count, list_paths, quote, quote_path};
use mopup_base::time::Timestamp;
use mopup_cleanup::restore::{self, Item, Order, Outcome, Source};
use mopup_core::protocol::Writer;
use mopup_core::rescue::Saved;
use mopup_core::{Context, Result};
use serde::Serialize;
use serde_json::json;

use crate::here::current_dir;
use crate::{lookback, output};

const MOST_NAMED: usize = 10;
const SHOWN_BY_DEFAULT: usize = 20;

/// List what was discarded or removed, or bring it back
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  mopup restore\n  mopup restore 3f9a01c2\n  mopup restore .env"
)]
pub struct Args {
    /// An id from this list or from `mopup history`, or its start; or a file or folder, for what it last lost
    #[arg(value_name = "ID|PATH")]
    id: Option<OsString>,
    /// Bring it back in DIR instead of where it was
    #[arg(long, value_name = "DIR", requires = "id")]
    to: Option<PathBuf>,
    /// Bring back only this session's lines, beside what was written in their place
    #[arg(long, value_name = "NAME", requires = "id", allow_hyphen_values = true, value_parser = NonEmptyStringValueParser::new())]
    session: Option<String>,
    /// Bring it back even if the checkout is on another branch now
    #[arg(short, long, requires = "id")]
    yes: bool,
    /// List everything, and not just the latest 20
    #[arg(long, conflicts_with = "id")]
    all: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Row<'a> {
    id: &'a str,
    kind: &'static str,
    what: String,
    #[serde(with = "paths::lossless")]
    path: &'a std::path::Path,
    branch: Option<&'a str>,
    reason: &'a str,
    session: Option<&'a str>,
    session_name: Option<&'a str>,
    command: Option<&'a str>,
    files: Vec<String>,
    preview: Option<&'a str>,
    saved_at: Timestamp,
    expires_at: Timestamp,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let (_, paths) = lookback::open(context, &Vec::from_iter(args.id.iter().map(PathBuf::from)));
    let Some((word, path)) = args.id.as_ref().zip(paths.first()) else {
        return list(context, args).map(|()| ExitCode::SUCCESS);
    };
    let to = args.to.as_ref().map(|to| current_dir().map(|here| paths::resolve(&here.join(to))));
    let to = to.transpose()?;
    let order =
        Order { to: to.as_deref(), session: args.session.as_deref(), is_confirmed: args.yes };
    let outcome @ Outcome { restored, deleted, refused } =
        &restore::bring_back(context, &word.to_string_lossy(), path, &order)?;
    let all = |files: &[PathBuf]| files.iter().map(|file| paths::encode(file)).collect::<Vec<_>>();
    let pair = |(file, copy): &(PathBuf, PathBuf)| json!({"path": paths::encode(file), "restored_as": paths::encode(copy)});
    let refusal =
        |(path, reason): &(PathBuf, String)| json!({"path": paths::encode(path), "reason": reason});
    if args.json {
        output::json(&json!({
            "folder": restored.folder.as_deref().map(paths::encode),
            "branch": restored.branch,
            "stash": restored.is_stash,
            "files": all(&restored.files),
            "beside": restored.beside.iter().map(pair).collect::<Vec<_>>(),
            "deleted": all(deleted),
            "not_deleted": all(&restored.not_deleted),
            "refused": refused.iter().map(refusal).collect::<Vec<_>>(),
        }))?;
    } else {
        print(outcome);
    }
    Ok(output::exit_code(!refused.is_empty()))
}

fn print(Outcome { restored, deleted, refused }: &Outcome) {
    match (&restored.folder, &restored.branch) {
        (Some(folder), Some(branch)) => {
            say!("Restored {} on the branch {}.", quote_path(folder), quote(branch))
        }
        (Some(folder), None) => say!("Restored {}.", quote_path(folder)),
        (None, Some(branch)) => say!("Restored the branch {}.", quote(branch)),
        (None, None) if restored.is_stash => {
            say!("Restored to the stash; `git stash list` shows it.")
        }
        (None, None) => {}
    }
    let (files, left) = (&restored.files, &restored.not_deleted);
    if !files.is_empty() {
        say!("Restored {}: {}.", count(files.len(), "file"), list_paths(files, MOST_NAMED));
    }
    for (file, copy) in &restored.beside {
        let (file, copy) = (quote_path(file), quote_path(copy));
        say!("{file} has changed since, so the saved version is {copy}.");
    }
    if !deleted.is_empty() {
        say!("Deleted again, as they were then: {}.", list_paths(deleted, MOST_NAMED));
    }
    for (path, reason) in refused {
        output::error(&format!("{} is left alone: {reason}", quote_path(path)));
    }
    if !left.is_empty() {
        say!("Deleted then, but changed since, so left alone: {}.", list_paths(left, MOST_NAMED));
    }
}

fn list(context: &Context, args: &Args) -> Result<()> {
    let items = restore::items(context)?;
    let rows: Vec<_> = items.iter().map(|item| Row::of(context, item)).collect();
    if args.json {
        return output::json(&json!({"rescues": rows}));
    }
    if rows.is_empty() {
        say!("Nothing has been saved.");
        return Ok(());
    }
    let shown = if args.all { rows.len() } else { SHOWN_BY_DEFAULT };
    for (row, item) in rows.iter().zip(&items).take(shown) {
        let (what, place) = (clean(&row.what), output::short_path(context, row.path));
        say!(
            "{}  {}  {what} from {place}: {}",
            style(clean(row.id)).bold(),
            row.saved_at.ago(),
            clean(row.reason)
        );
        let handle = row.session.map(|session| lookback::handle(context, &Writer::main(session)));
        for (label, value) in [
            ("files", Some(list_paths(&item.files, MOST_NAMED)).filter(|files| !files.is_empty())),
            ("session", row.session_name.map(clean).or(handle)),
            ("command", row.command.map(clean)),
            ("preview", row.preview.map(clean)),
        ] {
            value.inspect(|value| say!("  {:8} {value}", style(label).dim()));
        }
    }
    if rows.len() > shown {
        say!("({} older: mopup restore --all)", rows.len() - shown);
    }
    say!("\nBring one back with `mopup restore ID`.");
    Ok(())
}

impl<'a> Row<'a> {
    fn of(context: &Context, item: &'a Item) -> Self {
        let (settings, at) = (context.settings(), item.at);
        let row = Self {
            id: "",
            kind: "files",
            what: count(item.files.len(), "file"),
            path: &item.place,
            branch: None,
            reason: "uncommitted lines were removed",
            session: None,
            session_name: None,
            command: None,
            files: item.files.iter().map(|file| paths::encode(file)).collect(),
            preview: item.preview.as_deref(),
            saved_at: at,
            expires_at: at + settings.history.keep,
        };
        let rescue = match &item.source {
            Source::Rescue(rescue) => rescue,
            Source::Discard(discard) => {
                let origin = &discard.origin;
                return Self {
                    id: &origin.call,
                    session: origin.writer.as_ref().map(|writer| writer.session.as_str()),
                    session_name: discard.name.as_deref(),
                    command: origin.command.as_deref().or(origin.tool.as_deref()),
                    ..row
                };
            }
        };
        let (kind, what, branch) = match &rescue.saved {
            Saved::Files(saved) if saved.count == 0 => {
                ("files", "commits".into(), saved.head.branch.as_ref())
            }
            Saved::Files(saved) => {
                ("files", count(saved.count, "file"), saved.head.branch.as_ref())
            }
            Saved::Worktree(saved) => {
                let what = if saved.git_dir == saved.repository { "clone" } else { "worktree" };
                ("worktree", what.into(), saved.branch.as_ref().map(|branch| &branch.name))
            }
            Saved::Branch { branch, .. } => {
                ("branch", format!("branch {}", branch.name), Some(&branch.name))
            }
            Saved::Stash { .. } => ("stash", "stash entry".into(), None),
            Saved::Moved => ("moved", "file".into(), None),
        };
        Self {
            id: &rescue.id,
            kind,
            what,
            branch: branch.map(String::as_str),
            reason: &rescue.reason,
            session: rescue.session.as_deref(),
            session_name: rescue.name.as_deref(),
            command: rescue.call.as_ref().and_then(|call| call.command.as_deref()),
            expires_at: at + settings.sweep.keep_rescues,
            ..row
        }
    }
}
