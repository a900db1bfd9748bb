//! `mopup worktree land`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use mopup_base::text::{count, quote};
use mopup_cleanup::land::{self, Landed};
use mopup_cleanup::review::refresh_survey;
use mopup_cleanup::sweep::{Ask, Plan, Repository, Work};
use mopup_core::{Context, Result};

use super::or_current;
use crate::output::each;
use crate::progress::Bar;

/// Merge worktrees or branches into the local default branch. It never pushes
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  mopup worktree land api docs\n  mopup worktree land --all")]
pub struct Args {
    /// Names, paths or branches [default: the worktree you are in]
    #[arg(value_name = "NAME")]
    names: Vec<PathBuf>,
    /// Every worktree with unmerged commits that no live session is in, oldest first
    #[arg(long, conflicts_with = "names")]
    all: bool,
}

pub fn run(context: &Context, here: &Path, args: &Args) -> Result<ExitCode> {
    let found: Vec<Result<(Repository, Work)>> = match args.all {
        true => {
            let repository = Repository::containing(context, here)?;
            let plan = Plan::make(context, repository.clone(), Ask::All, &Bar::new())?;
            land::candidates(&plan).into_iter().map(|it| Ok((repository.clone(), it))).collect()
        }
        false => or_current(&args.names).map(|name| Work::find(context, here, name)).collect(),
    };
    if found.is_empty() {
        say!("No worktree waits to be landed.");
    }
    let mut repositories: Vec<_> =
        found.iter().flatten().map(|(repository, _)| repository.common_dir.clone()).collect();
    let mut unpushed = None;
    let code = each(found, |found| {
        let (repository, work) = found?;
        let landed = land(context, &repository, &work)?;
        unpushed = Some(landed).filter(|landed| landed.is_hidden_from_client).or(unpushed.take());
        Ok(())
    });
    unpushed.iter().for_each(tell_of_base);
    repositories.dedup();
    repositories.iter().for_each(|common_dir| refresh_survey(context, common_dir));
    Ok(code)
}

pub fn land(context: &Context, repository: &Repository, work: &Work) -> Result<Landed> {
    let landed = land::land(context, &repository.common_dir, work)?;
    let (name, onto) = (quote(work.name()), quote(&landed.onto));
    match landed.commits {
        0 => say!("{onto} has all the commits of {name} already."),
        commits => say!("Landed {name} on {onto}: {}.", count(commits, "commit")),
    }
    if landed.uncommitted > 0 {
        say!("Not landed, so its folder stays: {}.", count(landed.uncommitted, "uncommitted file"));
    }
    Ok(landed)
}

pub fn tell_of_base(landed: &Landed) {
    say!(
        "Nothing was pushed. Claude Code bases new worktrees on the remote, so they will lack this work \
         until you push {}. To base them on your checkout instead, set worktree.baseRef to \"head\" in its settings.",
        quote(&landed.onto)
    );
}
