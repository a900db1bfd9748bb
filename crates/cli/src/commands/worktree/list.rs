//! `mopup worktree list`.

use std::path::Path;

use mopup_base::paths;
use mopup_base::text::clean;
use mopup_cleanup::sessions;
use mopup_cleanup::sweep::{Ask, Examined, Plan, Repository};
use mopup_core::{Context, Result};
use serde_json::json;

use crate::output::{self, short_path};
use crate::progress::Bar;

/// List this repository's worktrees, each with its branch, its session and how it stands
#[derive(clap::Args)]
#[command(after_help = "Example:\n  mopup worktree list")]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(context: &Context, here: &Path, args: &Args) -> Result<()> {
    let plan = Plan::make(context, Repository::containing(context, here)?, Ask::None, &Bar::new())?;
    let default = plan.repository.default_name();
    if args.json {
        let rows = plan.folders.iter().map(|Examined { folder, verdict, .. }| json!({
            "name": folder.name, "path": paths::encode(&folder.root), "branch": folder.head.branch,
            "session": folder.owner().map(|it| &it.session), "finished": folder.is_finished(),
            "code": verdict.code(), "reason": verdict.explain(&default),
        }));
        return output::json(&json!({"worktrees": Vec::from_iter(rows)}));
    }
    let cells = |Examined { folder, verdict, .. }: &Examined| {
        vec![
            short_path(context, folder.name.as_ref()),
            clean(folder.head.branch.as_deref().unwrap_or("-")),
            folder.owner().map_or("-".into(), |it| clean(&sessions::name_of(context, &it.session))),
            short_path(context, &folder.root),
            clean(&verdict.explain(&default)),
        ]
    };
    match plan.folders.is_empty() {
        true => say!("No worktrees. `mopup worktree new NAME` makes one."),
        false => output::table(
            &["NAME", "BRANCH", "MADE BY", "FOLDER", "STATE"],
            plan.folders.iter().map(cells),
        ),
    }
    Ok(())
}
