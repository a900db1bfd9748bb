//! Has writes wait while a neighbour's commit or pull is under way.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use mopup_base::env;
use mopup_base::time::Timestamp;
use mopup_git::Checkout;
use mopup_shell::GitOp;

use super::scans::start_worker;
use super::underway::{Phase, Underway};
use crate::commands::Command;
use crate::ledger::Party;
use crate::{Context, Result, mail};

/// The client gives the poster 15 seconds.
const LONGEST_WAIT: Duration = Duration::from_secs(12);
const PAUSE: Duration = Duration::from_millis(25);

/// For a call in the checkouts that `is_hit` picks. Returns the commits that outlast the wait, which
/// are not waited for again.
pub(crate) fn wait_for_git(
    context: &Context,
    me: &Party,
    is_hit: impl Fn(&Path) -> bool,
) -> Result<Vec<Underway>> {
    let (began, mut slow) = (Instant::now(), Vec::new());
    for underway in Underway::all(context)?.into_iter().filter(|it| is_hit(&it.root)) {
        let topic = format!("waited for {} {}", underway.root.display(), underway.began.0);
        let has_waited = mail::was_told(context, &me.writer.session, &topic)?;
        let (slot, mut asked) = (underway.slot(context), None::<Instant>);
        while let Some(now) = slot.load()?.filter(|now| now.began == underway.began) {
            let is_own_call = now.turn.is_some() && now.writer.as_ref() == Some(&me.writer);
            let phase = now.phase(context);
            match phase {
                Phase::Waiting => break,
                Phase::Running if is_own_call && now.ended.is_none() => break,
                // A worker leaves it alone if it finds the lock taken.
                Phase::Over if asked.is_none_or(|at| at.elapsed() > 20 * PAUSE) => {
                    start_worker(context, [&now.root].into_iter())?;
                    asked = Some(Instant::now());
                }
                _ => {}
            }
            if began.elapsed() > longest_wait() || (has_waited && phase == Phase::Running) {
                mail::note_if_news(context, &me.writer.session, &topic)?;
                slow.extend((phase == Phase::Running).then_some(now));
                break;
            }
            std::thread::sleep(PAUSE);
        }
    }
    Ok(slow)
}

fn longest_wait() -> Duration {
    let in_tests = env::text("MOPUP_SCOPE").and(env::text("MOPUP_TEST_GIT_WAIT_MS"));
    in_tests.and_then(|ms| ms.parse().ok()).map_or(LONGEST_WAIT, Duration::from_millis)
}

/// Notes the commits of a command that is about to run, if git has hooks for them.
pub(crate) fn before_commit(command: &Command, me: &Party) -> Result<()> {
    let is_commit = |op: &GitOp| matches!(op, GitOp::Commit { .. });
    let commits = command.git_operations().filter(|(_, git)| is_commit(&git.op));
    let mut checkouts: Vec<Checkout> = commits.map(|(checkout, _)| checkout).collect();
    checkouts.dedup();
    let discards_nothing = |op: &GitOp| {
        is_commit(op) || matches!(op, GitOp::Add { .. } | GitOp::Mv | GitOp::Pull { .. })
    };
    let may_put_back = command.gits().all(|git| discards_nothing(&git.op));
    checkouts.into_iter().filter(Underway::has_hooks).try_for_each(|checkout| {
        let new = Underway::new(&checkout, Some(me.writer.clone()));
        let underway = Underway { turn: Some(me.turn()), may_put_back, ..new };
        underway.slot(command.context).save_lazily(&underway)
    })
}

/// The roots of the checkouts in which the writer's commit or pull is over, or was killed.
pub(crate) fn end_commits(
    context: &Context,
    me: &Party,
    has_committed: bool,
) -> Result<Vec<PathBuf>> {
    let is_mine = |underway: &Underway| underway.writer.as_ref() == Some(&me.writer);
    let mut roots = Vec::new();
    for underway in Underway::all(context)?.into_iter().filter(is_mine) {
        if has_committed && underway.turn.is_some() {
            let end = |it: &mut Underway| _ = it.ended.get_or_insert(Timestamp::now());
            underway.slot(context).update(|now| now.iter_mut().for_each(end))?;
        }
        if underway.slot(context).load()?.is_some_and(|now| now.phase(context) == Phase::Over) {
            roots.push(underway.root);
        }
    }
    Ok(roots)
}
