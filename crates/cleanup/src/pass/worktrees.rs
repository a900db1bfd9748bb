//! The sweep's part of an automatic pass. It removes only what was marked finished or landed.

use std::time::Duration;

use mopup_base::journal::{Entry, Logged};
use mopup_base::paths;
use mopup_base::text::quote_path;
use mopup_base::time::{DAY, MINUTE};
use mopup_core::worktrees::{KnownRepository, Registration, Survey};
use mopup_core::{Context, IoResultExt, Result};

use crate::step::Pass;
use crate::sweep::{Ask, Examined, Outcome, Plan, Repository, Work, recover};
use crate::{land, restore, review};

/// How old the survey of a repository may get while nothing is known to have happened there.
const SURVEY_LIFE: Duration = MINUTE.saturating_mul(30);
/// A repository that is out of reach is remembered this long, as its disk may come back.
const OUT_OF_REACH_FOR: Duration = DAY.saturating_mul(30);

/// Lands and sweeps what is due, renews the surveys, and lets old rescues expire.
pub(crate) fn run(pass: &Pass) -> Result<()> {
    let context = pass.context;
    let may_act = context.require_settings().is_ok_and(|settings| !settings.dry_run);
    if may_act {
        recover(context)?;
    }
    let registrations = Registration::all(context)?;
    for known in KnownRepository::all(context)? {
        let is_pending = |record: &Registration| {
            (record.finished_at.is_some() || record.awaits_landing)
                && record.git_dir.starts_with(&known.common_dir)
                && record.is_current()
        };
        if let Err(error) = visit(pass, &known, registrations.iter().any(is_pending), may_act) {
            let entry = Entry::fault(error.to_string()).with("step", "sweep");
            pass.report(entry.with_path("repository", &known.common_dir));
        }
    }
    for record in registrations.iter().filter(|record| !record.is_current()) {
        // The record may have been written anew for another worktree since it was read.
        context.or_warn(Registration::forget_if_gone(context, &record.git_dir));
    }
    if may_act {
        restore::expire(context)?;
    }
    review::expire(context)
}

fn visit(pass: &Pass, known: &KnownRepository, has_pending: bool, may_act: bool) -> Result<()> {
    let context = pass.context;
    let survey = Survey::load(context, &known.common_dir)?;
    // One that may not be read is still there, as in Documents for a launch agent on macOS.
    let head = std::fs::File::open(known.common_dir.join("HEAD"));
    if head.as_ref().is_err_and(paths::is_absent) {
        Survey::forget(context, &known.common_dir)?;
        return if known.changed.is_within(OUT_OF_REACH_FOR) {
            Ok(())
        } else {
            known.forget(context)
        };
    }
    head.cannot("read", &known.common_dir)?;
    let is_fresh =
        survey.is_some_and(|survey| survey.at > known.changed && survey.at.is_within(SURVEY_LIFE));
    if is_fresh && !has_pending {
        return Ok(());
    }
    let ask = if is_fresh { Ask::None } else { Ask::Finished };
    let look = || Plan::make(context, Repository::open(context, &known.common_dir)?, ask, &());
    let mut plan = look()?;
    let to_land: Vec<_> = plan.folders.iter().filter(|examined| awaits_landing(examined)).collect();
    if !to_land.is_empty() && context.require_settings().is_ok() {
        for examined in to_land {
            context.or_warn(land_left_work(context, &plan.repository, examined, may_act));
        }
        plan = look()?;
    }
    let is_due = |examined: &Examined| examined.facts.is_finished;
    if may_act {
        for swept in plan.carry_out(context, is_due, &()) {
            let root = &swept.examined.folder.root;
            match swept.outcome {
                Ok(Outcome::Removed { .. }) => pass.say(format!("swept: {}", quote_path(root))),
                Ok(Outcome::Kept(_)) => {}
                Err(error) => pass
                    .report(Entry::of(Logged::NotSwept, error.to_string()).with_path("path", root)),
            }
        }
    } else if context.require_settings().is_ok() {
        for examined in
            plan.folders.iter().filter(|examined| examined.is_removable() && is_due(examined))
        {
            let reason = examined.verdict.explain(&plan.repository.default_name());
            pass.report(
                Entry::of(Logged::WouldSweep, reason).with_path("path", &examined.folder.root),
            );
        }
    }
    plan.store_survey(context).map(drop)
}

/// Its session has ended, and no other has taken it up.
fn awaits_landing(examined: &Examined) -> bool {
    examined.folder.registration.awaits_landing && !examined.facts.has_session()
}

/// There is one try. Work that cannot be landed stays stranded, and the journal says why.
fn land_left_work(
    context: &Context,
    repository: &Repository,
    examined: &Examined,
    may_act: bool,
) -> Result<()> {
    let folder = &examined.folder;
    Registration::update(context, folder.require_checkout()?, |record| {
        record.awaits_landing = false
    })?;
    if !context.settings().sweep.land_on_end || examined.facts.is_on_default_branch {
        return Ok(());
    }
    let note = |kind, reason: String| {
        let entry =
            Entry::of(kind, reason).with_path("path", &folder.root).by(folder.owner_session());
        context.log(entry);
    };
    let standing = examined.facts.standing;
    if standing.is_some_and(|standing| standing.cover.is_none() && standing.unpushed == 0) {
        // It may be a release branch, or somebody's pull request that was only looked at.
        note(Logged::NotLanded, "a remote has all its commits, so they are not stranded".into());
    } else if land::uncommitted_in(context, repository, folder)? > 0 {
        note(Logged::NotLanded, "it has uncommitted files, so its work may be half done".into());
    } else if !may_act {
        note(Logged::WouldLand, "its session has ended".into());
    } else if let Err(error) =
        land::land(context, &repository.common_dir, &Work::Folder(Box::new(folder.clone())))
    {
        note(Logged::NotLanded, error.to_string());
    }
    Ok(())
}
