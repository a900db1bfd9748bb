//! `mopup forget`.

use std::path::PathBuf;

use mopup_base::paths;
use mopup_base::text::count;
use mopup_cleanup::forget::{self, Stored};
use mopup_core::{Context, Result};
use serde_json::json;

use crate::{lookback, output};

/// Remove every stored version of files, such as one that held a secret
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mopup forget .env --yes")]
pub struct Args {
    /// Files or folders, which need not exist any more
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Remove them. Without it, only list them
    #[arg(short, long)]
    yes: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let (_, paths) = lookback::open(context, &args.paths);
    let stored @ Stored { files, whole_rescues } = &forget::find(context, &paths)?;
    if args.yes && !files.is_empty() {
        forget::run(context, &paths, stored)?;
    }
    if args.json {
        let files = files
            .iter()
            .map(|(path, changes)| json!({"path": paths::encode(path), "changes": changes}));
        let files: Vec<_> = files.collect();
        return output::json(
            &json!({"dry_run": !args.yes, "files": files, "whole_rescues": whole_rescues}),
        );
    }
    files.iter().for_each(|(path, changes)| {
        say!("{}: {}", lookback::shown(context, path), count(*changes, "change"))
    });
    match (files.len(), args.yes) {
        (0, _) => say!("The history has nothing of that."),
        (_, false) => say!(
            "This would remove every version of {} for good. Add --yes to do it.",
            count(files.len(), "file")
        ),
        (number, true) => say!(
            "Forgot {}. A file is stored again when it next changes, unless history.exclude names it.",
            count(number, "file")
        ),
    }
    if !whole_rescues.is_empty() {
        let ids = mopup_base::text::clean(&whole_rescues.join(", "));
        say!("These rescues cannot be taken apart, and may hold it until they expire: {ids}.");
    }
    Ok(())
}
