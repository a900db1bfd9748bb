//! Whose work a command's git operations would hit, in a checkout that others share.

use std::path::{Path, PathBuf};

use mopup_base::env;
use mopup_git::{self as git, Checkout};
use mopup_shell::{Git, GitOp, How, Step};

use super::advice::Advisor;
use super::doubts;
use super::git_plan::{Hit, Plan, Planner, can_discard, is_ignore_file};
use super::stakes::stakes;
use super::stash::Stash;
use crate::claims::{Area, ClaimFolder, Posted};
use crate::collisions::facts::{Facts, Harm, Threat};
use crate::commands::Command;
use crate::ledger::Party;
use crate::{Context, Result};

pub fn gather(command: &Command, me: &Party, facts: &mut Facts) {
    let Command { context, event, .. } = command;
    let takes_from_stash =
        command.git_operations().any(|(_, git)| matches!(git.op, GitOp::StashTake { .. }));
    let discards = command.git_operations().any(|(_, git)| can_discard(&git.op));
    let (mut scenes, mut stash) = (Vec::<Scene>::new(), Stash::default());
    for (checkout, git) in command.git_operations() {
        let scene = match scenes.iter().position(|scene| scene.planner.checkout == checkout) {
            Some(known) => &mut scenes[known],
            None => scenes.push_mut(Scene::new(context, &event.cwd, me, checkout)),
        };
        scene.planner.has_new_rules |=
            command.writes().any(|it| it.how != How::Append && is_ignore_file(&it.path));
        let matters_alone = match &git.op {
            GitOp::StashPush { .. } => takes_from_stash || discards,
            GitOp::Add { .. } => discards,
            // It may take an ignore rule away, which a later step then acts on.
            GitOp::Reset { .. } => discards,
            op => can_discard(op),
        };
        let plan = match matters_alone || scene.has_neighbours_work() {
            true => scene.planner.plan(git),
            false => Ok(Plan::default()),
        };
        let Plan { hits, at_risk } = plan.unwrap_or_else(|error| {
            if can_discard(&git.op) {
                facts.losses.unknown = Some(error)
            } else {
                context.warn(error.to_string())
            }
            Plan::default()
        });
        scene.planner.note(&git.op);
        let unsure = hits
            .iter()
            .filter(|hit| !hit.is_certain && matches!(hit.harm, Harm::Discard | Harm::Stash));
        let unsure: Vec<_> = unsure.flat_map(|hit| hit.files.clone()).collect();
        context.or_warn(doubts::about(
            command,
            me,
            &scene.area,
            scene.claims_here(),
            &unsure,
            facts,
        ));
        let are_untracked = matches!(git.op, GitOp::Clean { .. });
        facts.losses.add_files(&scene.planner.checkout, &at_risk, are_untracked);
        let certain = hits.iter().filter(|hit| hit.is_certain);
        let mut threats: Vec<_> = certain.map(|hit| scene.threat(&git.op, hit)).collect();
        threats.push(scene.moved_head(git));
        scene.has_staged = true;
        for threat in threats.into_iter().filter_map(|threat| context.or_warn(threat)?) {
            facts.at(&scene.area).threats.push(threat);
        }
        context.or_warn(stash.follow(me, &scene.area, &scene.claims, git, !hits.is_empty(), facts));
    }
}

/// What a commit of the `staged` files would take of live neighbours' work. The sessions
/// that the caller runs inside are no neighbours.
pub fn commit(
    context: &Context,
    me: &Party,
    checkout: &Checkout,
    staged: impl FnOnce() -> Result<Vec<PathBuf>>,
) -> Result<Facts> {
    let mut facts = Facts::default();
    let mut scene = Scene::new(context, &checkout.root, me, checkout.clone());
    let outer: Vec<_> = crate::ledger::enclosing_sessions(context).into_iter().skip(1).collect();
    scene.claims.retain(|posted| {
        posted.party.standing.is_live() && !outer.contains(&posted.party.session.id)
    });
    scene.has_staged = env::path("GIT_INDEX_FILE").is_some_and(|it| !it.ends_with("index"));
    if scene.has_neighbours_work() {
        let op =
            GitOp::Commit { all: false, include: false, only: false, paths: Default::default() };
        let hit = Hit { harm: Harm::Commit, files: staged()?, is_certain: true };
        if let Some(threat) = scene.threat(&op, &hit)? {
            facts.at(&scene.area).threats.push(threat);
        }
    }
    Ok(facts)
}

/// One checkout and everyone's claims in its repository.
struct Scene<'a> {
    context: &'a Context,
    cwd: &'a Path,
    me: &'a Party,
    area: Area,
    planner: Planner,
    claims: Vec<Posted>,
    /// An earlier operation of this command switches branches on purpose.
    has_switched: bool,
    /// There is an earlier one, which may change the index.
    has_staged: bool,
}

impl<'a> Scene<'a> {
    fn new(context: &'a Context, cwd: &'a Path, me: &'a Party, checkout: Checkout) -> Self {
        let (area, planner) = (Area::of(checkout.clone()), Planner::new(checkout));
        let mut claims =
            context.or_warn(ClaimFolder::of(context, &area).claims()).unwrap_or_default();
        claims.sort_by_key(|posted| !posted.is_here);
        Self { context, cwd, me, area, planner, claims, has_switched: false, has_staged: false }
    }

    fn claims_here(&self) -> &[Posted] {
        &self.claims[..self.claims.partition_point(|posted| posted.is_here)]
    }

    fn has_neighbours_work(&self) -> bool {
        self.claims_here().iter().any(|posted| posted.has_neighbours_work(self.me))
    }

    fn threat(&self, op: &GitOp, hit: &Hit) -> Result<Option<Threat>> {
        let &Self { context, cwd, me, ref area, .. } = self;
        let stakes = |files: &[PathBuf], is_staged| {
            stakes(context, me, area, self.claims_here(), files, is_staged)
        };
        let takes_the_index = !self.has_staged
            && matches!(op, GitOp::Commit { all: false, paths, .. } if paths.is_absent());
        let (at_stake, mine) = stakes(&hit.files, takes_the_index)?;
        if at_stake.is_empty() {
            return Ok(None);
        }
        let changes = self.planner.all_changes()?;
        let (all_at_stake, mine) =
            match !takes_the_index && changes.iter().map(|it| it.path.as_os_str()).eq(&hit.files) {
                true => (None, mine),
                false => {
                    let all = Vec::from_iter(changes.iter().map(|it| it.path.clone()));
                    stakes(&all, false).map(|(theirs, mine)| (Some(theirs), mine))?
                }
            };
        let theirs = all_at_stake.as_ref().unwrap_or(&at_stake);
        let named = &self.planner.named;
        let advisor = Advisor { context, cwd, area, changes, mine, theirs, named };
        let instead = advisor.instead(op, hit);
        Ok(Some(Threat::Git { verb: verb(op), harm: hit.harm, stakes: at_stake, instead }))
    }

    fn moved_head(&mut self, git_op: &Git) -> Result<Option<Threat>> {
        self.has_switched |=
            matches!(&git_op.op, GitOp::Checkout(checkout) if checkout.paths.is_absent());
        let mut claims = self.claims_here().iter().map(|posted| &posted.claim);
        let mine = claims.find(|claim| claim.writer == self.me.writer && !claim.has_expired());
        let Some(then) = mine.and_then(|claim| claim.head.as_ref()) else { return Ok(None) };
        if self.has_switched || !matches!(git_op.op, GitOp::Commit { .. }) {
            return Ok(None);
        }
        let now = self.planner.checkout.head()?;
        let has_left = match (&then.commit, &now.commit) {
            _ if then.branch != now.branch => true,
            // A commit that git no longer has is an error to it.
            (Some(then), Some(now)) if then != now => {
                !git::is_ancestor(&self.planner.checkout.common_dir, then, now).unwrap_or(false)
            }
            _ => false,
        };
        Ok(has_left.then(|| Threat::HeadMoved { then: then.clone(), now }))
    }
}

fn verb(op: &GitOp) -> &'static str {
    match op {
        GitOp::Reset { .. } => "reset",
        GitOp::Checkout(_) => "checkout` or `git switch",
        GitOp::Restore { .. } => "restore",
        GitOp::Clean { .. } => "clean",
        GitOp::StashPush { .. } | GitOp::StashTake { .. } | GitOp::StashClear => "stash",
        GitOp::Add { .. } => "add",
        GitOp::Rm { .. } => "rm",
        GitOp::Mv => "mv",
        GitOp::Commit { .. } => "commit",
        GitOp::Rebase { .. } => "rebase",
        GitOp::Pull { .. } => "pull",
        GitOp::Merge { step: Step::Abort, .. } => "merge --abort",
        GitOp::Merge { .. } => "merge",
        GitOp::Replay { kind: mopup_shell::Replay::CherryPick, .. } => "cherry-pick",
        GitOp::Replay { kind: mopup_shell::Replay::Revert, .. } => "revert",
        GitOp::Replay { kind: mopup_shell::Replay::Am, .. } => "am",
        GitOp::Apply { .. } => "apply",
        GitOp::Bisect { .. } => "bisect",
        GitOp::ReadTree { .. } => "read-tree",
        GitOp::CheckoutIndex { .. } => "checkout-index",
        GitOp::UpdateRef { .. } => "update-ref",
        GitOp::PointHead => "symbolic-ref",
        GitOp::WorktreeAdd { .. } | GitOp::WorktreeRemove { .. } | GitOp::WorktreeMove { .. } => {
            "worktree"
        }
    }
}
