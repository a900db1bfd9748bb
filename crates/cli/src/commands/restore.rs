//! `mopup restore`.

use std::path::PathBuf;

use mopup_base::paths;
use mopup_base::text::{clean, count, list_paths, quote, quote_path};
use mopup_base::time::Timestamp;
use mopup_cleanup::restore::{self, Restored};
use mopup_core::rescue::{Rescue, Saved};
use mopup_core::{Context, Result};
use serde::Serialize;
use serde_json::json;

use crate::here::current_dir;
use crate::output;

const MOST_NAMED: usize = 10;

/// List what was saved before it was discarded or removed, or bring one item back
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  mopup restore\n  mopup restore 3f9a01c2")]
pub struct Args {
    /// The rescue to bring back, or the start of its id
    id: Option<String>,
    /// Bring it back in DIR instead of where it was
    #[arg(long, value_name = "DIR", requires = "id")]
    to: Option<PathBuf>,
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
    saved_at: Timestamp,
    expires_at: Timestamp,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let Some(id) = &args.id else { return list(context, args.json) };
    let to = args.to.as_ref().map(|to| current_dir().map(|here| paths::resolve(&here.join(to))));
    let restored = restore::restore(context, id, to.transpose()?.as_deref())?;
    if !args.json {
        print(&restored);
        return Ok(());
    }
    let all = |files: &[PathBuf]| files.iter().map(|file| paths::encode(file)).collect::<Vec<_>>();
    let pair = |(file, copy): &(PathBuf, PathBuf)| json!({"path": paths::encode(file), "restored_as": paths::encode(copy)});
    output::json(&json!({
        "folder": restored.folder.as_deref().map(paths::encode),
        "branch": restored.branch,
        "stash": restored.is_stash,
        "files": all(&restored.files),
        "beside": restored.beside.iter().map(pair).collect::<Vec<_>>(),
        "not_deleted": all(&restored.not_deleted),
    }))
}

fn print(restored: &Restored) {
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
    if !left.is_empty() {
        say!("Deleted then, but changed since, so left alone: {}.", list_paths(left, MOST_NAMED));
    }
}

fn list(context: &Context, as_json: bool) -> Result<()> {
    let rescues = mopup_cleanup::restore::offered(context)?;
    let rows: Vec<_> = rescues.iter().map(|rescue| Row::of(context, rescue)).collect();
    if as_json {
        return output::json(&json!({"rescues": rows}));
    }
    if rows.is_empty() {
        say!("Nothing has been saved.");
        return Ok(());
    }
    let cells = |row: &Row| {
        let place = output::short_path(context, row.path);
        vec![row.id.to_owned(), row.saved_at.ago(), clean(&row.what), place, clean(row.reason)]
    };
    output::table(&["ID", "SAVED", "WHAT", "FROM", "WHY"], rows.iter().map(cells));
    say!("\nBring one back with `mopup restore ID`.");
    Ok(())
}

impl<'a> Row<'a> {
    fn of(context: &Context, rescue: &'a Rescue) -> Self {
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
            path: &rescue.origin,
            branch: branch.map(String::as_str),
            reason: &rescue.reason,
            session: rescue.session.as_deref(),
            saved_at: rescue.at,
            expires_at: rescue.at + context.settings().sweep.keep_rescues,
        }
    }
}
