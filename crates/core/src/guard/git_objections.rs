//! What speaks against a git operation in a checkout that others share.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use mopup_base::paths;
use mopup_base::text::{list_paths, quote, shell_word};
use mopup_git as git;
use mopup_git::{Checkout, EVERYTHING, Head, git};
use mopup_shell::{Git, GitOp, Step};

use super::git_plan::{Harm, Hit, Plan, Planner, can_discard};
use super::net::Net;
use super::objection::{Case, Objection, Topic};
use super::stash::Stash;
use super::work::{Stake, stakes};
use crate::claims::manual::how_to_lift;
use crate::claims::{Area, Board, Posted};
use crate::hook::Event;
use crate::ledger::{Party, Standing};
use crate::settings::Policy;
use crate::shell::Command;
use crate::{Context, Result};

const MOST_FILES: usize = 8;
const MOST_SUGGESTED: usize = 20;

/// Adds the objections to the command's git operations to `case`, and what they discard to `net`.
pub(crate) fn object(
    context: &Context,
    event: &Event,
    me: &Party,
    command: &Command,
    case: &mut Case,
    net: &mut Net,
) {
    let takes_from_stash =
        command.git_operations().any(|(_, git)| matches!(git.op, GitOp::StashTake { .. }));
    let discards = command.git_operations().any(|(_, git)| can_discard(&git.op));
    let (mut scenes, mut stash) = (Vec::<Scene>::new(), Stash::default());
    for (checkout, git) in command.git_operations() {
        let index = scenes
            .iter()
            .position(|scene| scene.planner.checkout == checkout)
            .unwrap_or_else(|| {
                scenes.push(Scene::new(context, &event.cwd, me, checkout));
                scenes.len() - 1
            });
        let scene = &mut scenes[index];
        let matters_alone = match &git.op {
            GitOp::StashPush { .. } => takes_from_stash,
            GitOp::Add { .. } => discards,
            op => can_discard(op),
        };
        let plan = match matters_alone || scene.has_neighbours_work() {
            true => scene.planner.plan(git),
            false => Ok(Plan::default()),
        };
        let Plan { hits, at_risk } = plan.unwrap_or_else(|error| {
            if can_discard(&git.op) {
                net.cannot_tell(error)
            } else {
                context.warn(error.to_string())
            }
            Plan::default()
        });
        net.add_files(&scene.planner.checkout, &at_risk, matches!(git.op, GitOp::Clean { .. }));
        let judged =
            hits.iter().filter(|hit| hit.is_certain).map(|hit| scene.object_to(&git.op, hit));
        let mut objections: Vec<_> =
            judged.filter_map(|objections| context.or_warn(objections)).flatten().collect();
        objections.extend(context.or_warn(scene.object_to_moved_head(git)).flatten());
        objections.extend(
            context
                .or_warn(stash.follow(me, &scene.area, &scene.claims, git, !hits.is_empty(), net))
                .into_iter()
                .flatten(),
        );
        objections.into_iter().for_each(|objection| case.add(&scene.area, objection));
    }
}

/// Adds to `case` what live neighbours have against a commit of the `staged` files. The sessions
/// that the caller runs inside are no neighbours.
pub(crate) fn object_to_commit(
    context: &Context,
    me: &Party,
    checkout: &Checkout,
    staged: impl FnOnce() -> Result<Vec<PathBuf>>,
    case: &mut Case,
) -> Result<()> {
    let mut scene = Scene::new(context, &checkout.root, me, checkout.clone());
    let outer: Vec<_> = crate::ledger::enclosing_sessions(context).into_iter().skip(1).collect();
    scene.claims.retain(|posted| {
        posted.party.standing.is_live() && !outer.contains(&posted.party.session.id)
    });
    if scene.has_neighbours_work() {
        let op =
            GitOp::Commit { all: false, include: false, only: false, paths: Default::default() };
        let hit = Hit { harm: Harm::Commit, files: staged()?, is_certain: true };
        scene
            .object_to(&op, &hit)?
            .into_iter()
            .for_each(|objection| case.add(&scene.area, objection));
    }
    Ok(())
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
}

impl<'a> Scene<'a> {
    fn new(context: &'a Context, cwd: &'a Path, me: &'a Party, checkout: Checkout) -> Self {
        let (area, planner) = (Area::of(checkout.clone()), Planner::new(checkout));
        let mut claims = context.or_warn(Board::of(context, &area).claims()).unwrap_or_default();
        claims.sort_by_key(|posted| !posted.is_here);
        Self { context, cwd, me, area, planner, claims, has_switched: false }
    }

    fn claims_here(&self) -> &[Posted] {
        &self.claims[..self.claims.partition_point(|posted| posted.is_here)]
    }

    fn has_neighbours_work(&self) -> bool {
        let has_work =
            |posted: &Posted| !posted.claim.files.is_empty() || !posted.claim.holds.is_empty();
        self.claims_here()
            .iter()
            .any(|posted| has_work(posted) && posted.party.is_neighbour_of(self.me))
    }

    /// The neighbours' stakes in `files`, and the keys of those that are the caller's own work too.
    fn stakes(&self, files: &[PathBuf]) -> Result<(Vec<Stake<'_>>, BTreeSet<String>)> {
        let settings = self.area.settings(self.context);
        let all = stakes(&self.area, self.claims_here(), files)?.into_iter();
        let all = all.filter(|stake| stake.is_exclusive || !stake.file.never_collides(&settings));
        let (theirs, mine): (Vec<_>, Vec<_>) =
            all.partition(|stake| stake.posted.party.is_neighbour_of(self.me));
        Ok((theirs, mine.into_iter().map(|stake| stake.file.key).collect()))
    }

    fn object_to(&self, op: &GitOp, hit: &Hit) -> Result<Vec<Objection>> {
        let (theirs, mine) = self.stakes(&hit.files)?;
        if theirs.is_empty() {
            return Ok(Vec::new());
        }
        let is_lasting = |stake: &Stake| {
            let is_excused = match hit.harm {
                Harm::Stage | Harm::Commit => {
                    mine.contains(&stake.file.key)
                        || self.me.leads(self.context, &stake.posted.party)
                }
                Harm::Abort => stake.is_overlaid,
                Harm::Discard | Harm::Stash | Harm::MoveBranch => false,
            };
            stake.is_exclusive || (stake.is_firm && !is_excused)
        };
        let mut groups: BTreeMap<_, Vec<&Stake>> = BTreeMap::new();
        for stake in &theirs {
            groups.entry((is_lasting(stake), &stake.posted.party.writer)).or_default().push(stake);
        }
        let instead = self.instead(op, hit.harm)?;
        let objection = |((is_lasting, _), stakes): ((bool, _), Vec<&Stake>)| {
            let party = &stakes[0].posted.party;
            let files: BTreeSet<_> = stakes.iter().map(|stake| &stake.file.relative).collect();
            let (what, topic) = match hit.harm {
                Harm::Discard | Harm::Abort => ("discard", "discard"),
                Harm::Stash => ("stash", "discard"),
                Harm::Stage => ("stage", "commit"),
                Harm::Commit => ("commit", "commit"),
                Harm::MoveBranch => ("move the branch under", "move"),
            };
            let topics = stakes.iter().filter(|_| !is_lasting).map(|stake| {
                let subject = format!("{}{}", stake.posted.claim.writer.key(), stake.file.key);
                Topic::new(topic, &subject, [stake.fact.clone()])
            });
            Objection {
                rule: "git",
                reason: format!(
                    "stopped `git {}`{}: it would {what} uncommitted work of {}{}: {}.",
                    verb(op),
                    if is_lasting { "" } else { " once" },
                    party.label(),
                    remark(party, &stakes, &mine),
                    list_paths(files, MOST_FILES)
                ),
                advice: match is_lasting {
                    true => format!("{instead} {}", how_to_lift(party)),
                    false => format!(
                        "{instead} If you have checked and mean to do this, repeat the command and it will go through."
                    ),
                },
                topics: topics.collect(),
            }
        };
        Ok(groups.into_iter().map(objection).collect())
    }

    /// The command that touches only the caller's own files.
    fn instead(&self, op: &GitOp, harm: Harm) -> Result<String> {
        let root = self.area.root();
        let changes = git::status(root, EVERYTHING)?;
        let (theirs, mine) =
            self.stakes(&changes.iter().map(|change| change.path.clone()).collect::<Vec<_>>())?;
        let is_own = |change: &&git::Change| {
            let key = self.area.key(&change.path);
            (mine.contains(&key) || self.planner.named.contains(&change.path))
                && !theirs.iter().any(|stake| stake.file.key == key)
        };
        let own: Vec<_> = changes.iter().filter(is_own).collect();
        let words = |is_wanted: fn(&git::Change) -> bool| {
            let words: Vec<_> = own
                .iter()
                .filter(|change| is_wanted(change))
                .map(|change| shell_word(&change.path))
                .collect();
            if (1..=MOST_SUGGESTED).contains(&words.len()) {
                words.join(" ")
            } else {
                "YOUR_FILES".into()
            }
        };
        let git = if paths::resolve(self.cwd) == root {
            "git".into()
        } else {
            format!("git -C {}", shell_word(root))
        };
        let has_new = own.iter().any(|change| change.is_untracked());
        let command = match (harm, op) {
            (Harm::Stage | Harm::Commit, _) => {
                let add = if has_new {
                    format!("{git} add -- {} && ", words(git::Change::is_untracked))
                } else {
                    String::new()
                };
                format!("{add}{git} commit -m MESSAGE -- {}", words(|_| true))
            }
            (Harm::Stash, GitOp::StashPush { .. }) => format!(
                "{git} stash push{} -- {}",
                if has_new { " -u" } else { "" },
                words(|_| true)
            ),
            (Harm::Discard, GitOp::Clean { .. }) => {
                format!("{git} clean -f -- {}", words(git::Change::is_untracked))
            }
            (Harm::Discard, _) => format!(
                "{git} restore --staged --worktree -- {}",
                words(|change| !change.is_untracked())
            ),
            (_, GitOp::Pull { .. }) => {
                return Ok(format!(
                    "`{git} pull --no-rebase --no-autostash` leaves their files alone."
                ));
            }
            (Harm::Stash, _) => return Ok("Repeat it with `--no-autostash`.".into()),
            (Harm::Abort, _) => {
                return Ok(
                    "Finish the operation instead, or wait until they have committed.".into()
                );
            }
            (Harm::MoveBranch, _)
                if self.area.settings(self.context).policy == Policy::OneFolder =>
            {
                return Ok("Stay on this branch until they have committed.".into());
            }
            (Harm::MoveBranch, _) => return Ok(
                "Wait until they have committed, or get a worktree with `mopup worktree new NAME`."
                    .into(),
            ),
        };
        Ok(format!("To touch only your own files, run `{command}`."))
    }

    /// Stops a commit once if HEAD has left the line of history that the caller began its work on.
    fn object_to_moved_head(&mut self, git_op: &Git) -> Result<Option<Objection>> {
        self.has_switched |=
            matches!(&git_op.op, GitOp::Checkout(checkout) if checkout.paths.is_absent());
        let mine = self
            .claims_here()
            .iter()
            .find(|posted| posted.claim.writer == self.me.writer && !posted.claim.has_expired());
        let Some(then) = mine.and_then(|posted| posted.claim.head.as_ref()) else {
            return Ok(None);
        };
        if self.has_switched || !matches!(git_op.op, GitOp::Commit { .. }) {
            return Ok(None);
        }
        let now = self.planner.checkout.head()?;
        let name =
            |head: &Head| head.branch.as_deref().map_or_else(|| "a detached commit".into(), quote);
        let how = match (&then.commit, &now.commit) {
            _ if then.branch != now.branch => {
                format!("has moved from {} to {}", name(then), name(&now))
            }
            (Some(then), Some(now))
                if then != now
                    && !git(self.area.root())
                        .args(["merge-base", "--is-ancestor", then, now])
                        .output()?
                        .succeeded() =>
            {
                format!(
                    "was reset or rewritten, and no longer contains {},",
                    then.get(..12).unwrap_or(then)
                )
            }
            _ => return Ok(None),
        };
        Ok(Some(Objection {
            rule: "head-moved",
            reason: format!("stopped `git commit` once: HEAD {how} since you began to write here."),
            advice: "Check with `git status` and `git log` that this is where your commit belongs. Then repeat the command.".into(),
            topics: vec![Topic::new("head", "", [mopup_base::store::key(&[format!("{then:?} {:?}", now.branch)])])],
        }))
    }
}

fn remark(party: &Party, stakes: &[&Stake], mine: &BTreeSet<String>) -> &'static str {
    match party.standing {
        _ if stakes.iter().any(|stake| stake.is_exclusive) => ", under its exclusive claim",
        Standing::Ended => ", which has ended",
        Standing::Crashed => ", which crashed",
        Standing::Inactive => ", which is not active now",
        Standing::Active if stakes.iter().all(|stake| mine.contains(&stake.file.key)) => {
            ", in files that you both wrote"
        }
        Standing::Active if stakes.iter().all(|stake| !stake.is_firm) => {
            ", or of a person who edited while its command ran"
        }
        Standing::Active => "",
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
