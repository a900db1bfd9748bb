//! `mopup sweep`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use console::style;
use mopup_base::paths;
use mopup_base::text::{clean, count, size};
use mopup_cleanup::sweep::{self, Ask, Examined, Outcome, Plan, Repository};
use mopup_core::{Context, Error, Result, bail};
use serde::Serialize;

use crate::here::current_dir;
use crate::output;
use crate::progress::Bar;

/// List worktrees with a verdict for each, and remove the finished ones with --yes
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  mopup sweep              show what would be removed, and why\n  mopup sweep --all --yes  remove what is finished, in every known repository"
)]
pub struct Args {
    /// Remove what passes the checks. Without it, nothing is touched
    #[arg(short, long)]
    yes: bool,
    /// Every repository that mopup has seen, and those with Codex or Cursor worktrees
    #[arg(long)]
    all: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    dry_run: bool,
    repositories: Vec<RepositoryReport>,
}

#[derive(Default, Serialize)]
struct RepositoryReport {
    #[serde(with = "paths::lossless")]
    root: PathBuf,
    default_branch: Option<String>,
    worktrees: Vec<Row>,
    stranded_branches: Vec<BranchRow>,
    in_review: usize,
    error: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Fate {
    Remove,
    Removed,
    Keep,
    Failed,
}

#[derive(Serialize)]
struct Row {
    name: String,
    #[serde(with = "paths::lossless")]
    path: PathBuf,
    branch: Option<String>,
    tip: Option<String>,
    session: Option<String>,
    finished: bool,
    stranded: bool,
    bytes: Option<u64>,
    verdict: Fate,
    code: &'static str,
    reason: String,
    rescue: Option<String>,
}

#[derive(Serialize)]
struct BranchRow {
    name: String,
    commits: usize,
}

pub fn run(context: &Context, args: &Args) -> Result<ExitCode> {
    let common_dirs = match Repository::containing(context, &current_dir()?) {
        here if args.all => everywhere(context, here.ok().as_ref())?,
        Ok(here) => [vec![here.common_dir.clone()], here.clones(context)?].concat(),
        Err(Error::Failed(why)) => {
            bail!("{why}; `mopup sweep --all` covers the machine");
        }
        Err(error) => return Err(error),
    };
    if args.yes {
        context.require_settings()?;
        sweep::recover(context)?;
    }
    let report_on = |common_dir: &PathBuf| {
        sweep_one(context, common_dir, args.yes).unwrap_or_else(|error| RepositoryReport {
            root: common_dir.clone(),
            error: Some(error.to_string()),
            ..RepositoryReport::default()
        })
    };
    let report =
        Report { dry_run: !args.yes, repositories: common_dirs.iter().map(report_on).collect() };
    match args.json {
        true => output::json(&report)?,
        false => print(context, &report, args),
    }
    let has_failed = report.repositories.iter().any(|repository| repository.error.is_some())
        || report.rows().any(|row| row.verdict == Fate::Failed);
    Ok(output::exit_code(has_failed))
}

/// The git folders of all known repositories, with `here` first.
pub(super) fn everywhere(context: &Context, here: Option<&Repository>) -> Result<Vec<PathBuf>> {
    let here = here.map(|here| here.common_dir.clone());
    let mut others = sweep::all_repositories(context)?;
    others.retain(|other| Some(other) != here.as_ref());
    Ok(here.into_iter().chain(others).collect())
}

fn sweep_one(context: &Context, common_dir: &Path, removes: bool) -> Result<RepositoryReport> {
    let bar = Bar::new();
    let mut plan = Plan::make(context, Repository::open(context, common_dir)?, Ask::All, &bar)?;
    let default = plan.repository.default_name();
    let mut worktrees: Vec<_> =
        plan.folders.iter().map(|examined| Row::of(examined, &default)).collect();
    let swept = plan.carry_out(context, |_| removes, &bar);
    let mut swept: HashMap<_, _> =
        swept.into_iter().map(|swept| (swept.examined.folder.root.clone(), swept)).collect();
    for row in &mut worktrees {
        let Some(swept) = swept.remove(&row.path) else { continue };
        *row = Row::of(&swept.examined, &default);
        match swept.outcome {
            Ok(Outcome::Removed { rescue }) => {
                (row.verdict, row.rescue) = (Fate::Removed, Some(rescue))
            }
            Ok(Outcome::Kept(_)) => {}
            Err(error) => {
                (row.verdict, row.code, row.reason) = (Fate::Failed, "failed", error.to_string())
            }
        }
    }
    let survey = context.or_warn(plan.store_survey(context)).unwrap_or_default();
    let branches = survey.stranded.into_iter().filter(|work| {
        work.path.is_none() && plan.branches.iter().any(|(name, _)| *name == work.name)
    });
    Ok(RepositoryReport {
        root: plan.repository.root().to_owned(),
        default_branch: plan.repository.default.clone(),
        worktrees,
        stranded_branches: branches
            .map(|work| BranchRow { name: work.name, commits: work.commits })
            .collect(),
        in_review: survey.in_review,
        error: None,
    })
}

impl Row {
    fn of(examined: &Examined, default: &str) -> Self {
        let folder = &examined.folder;
        Self {
            name: folder.name.clone(),
            path: folder.root.clone(),
            branch: folder.head.branch.clone(),
            tip: folder.head.commit.clone(),
            session: folder.owner().map(|owner| owner.session.clone()),
            finished: folder.is_finished(),
            stranded: examined.stranded().is_some(),
            bytes: examined.bytes(),
            verdict: if examined.is_removable() { Fate::Remove } else { Fate::Keep },
            code: examined.verdict.code(),
            reason: examined.verdict.explain(default),
            rescue: None,
        }
    }

    fn cells(&self, context: &Context) -> Vec<String> {
        let verdict = match self.verdict {
            Fate::Remove => style("remove").green(),
            Fate::Removed => style("removed").green(),
            Fate::Keep if self.stranded => style("stranded").yellow(),
            Fate::Keep => style("keep"),
            Fate::Failed => style("failed").red(),
        };
        let name = output::short_path(context, self.name.as_ref());
        vec![
            verdict.to_string(),
            name,
            self.bytes.map_or_else(|| "?".into(), size),
            clean(&self.reason),
        ]
    }
}

impl Report {
    fn rows(&self) -> impl Iterator<Item = &Row> {
        self.repositories.iter().flat_map(|repository| &repository.worktrees)
    }
}

fn print(context: &Context, report: &Report, args: &Args) {
    for repository in &report.repositories {
        let root = output::short_path(context, &repository.root);
        if let Some(error) = &repository.error {
            output::error(&format!("{root}: {error}"));
        }
        let mut worktrees: Vec<_> = repository.worktrees.iter().collect();
        worktrees.sort_by_key(|row| (row.verdict == Fate::Keep, row.stranded));
        let branch = |branch: &BranchRow| {
            let reason = format!("{} on this branch alone", count(branch.commits, "commit"));
            vec![style("stranded").yellow().to_string(), clean(&branch.name), "-".into(), reason]
        };
        let rows = worktrees.into_iter().map(|row| row.cells(context));
        let rows: Vec<_> = rows.chain(repository.stranded_branches.iter().map(branch)).collect();
        if !rows.is_empty() {
            say!("{}", style(root).bold());
            output::table(&["VERDICT", "NAME", "SIZE", "REASON"], rows);
            say!();
        }
    }
    let gone: Vec<_> =
        report.rows().filter(|row| matches!(row.verdict, Fate::Remove | Fate::Removed)).collect();
    let bytes = size(gone.iter().filter_map(|row| row.bytes).sum());
    let share = format!("{} of {} ({bytes})", gone.len(), count(report.rows().count(), "worktree"));
    match gone.is_empty() {
        true if report.rows().next().is_none() => say!("No worktrees."),
        true => say!("Nothing to remove."),
        false if args.yes => say!("Removed {share}. `mopup restore` brings any of them back."),
        false => say!("{share} can go: mopup sweep{} --yes", if args.all { " --all" } else { "" }),
    }
    match report.repositories.iter().map(|repository| repository.in_review).sum() {
        0 => {}
        1 => say!("1 needs a decision: mopup review"),
        waiting => say!("{waiting} need a decision: mopup review"),
    }
}
