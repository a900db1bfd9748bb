//! Looks again at what stays only because it is working or in use.

use std::time::{Duration, Instant};

use mopup_base::time::{MINUTE, Timestamp};
use mopup_core::{Context, Result, background};

use super::facts::Activity;
use super::gather::SHORTEST_QUIET;
use super::{Plan, Reason};

/// After this, the timer's passes do the looking.
const LONGEST: Duration = MINUTE.saturating_mul(11);
const LOCK: &str = "watcher";

impl Plan {
    /// Stores what it has seen, for the next plan to compare with.
    pub fn remember(&self, context: &Context) -> Result<()> {
        self.watched.iter().try_for_each(|watched| watched.save(context))
    }

    /// How long until a tree that has done nothing so far counts as quiet, if that is soon.
    pub fn short_wait(&self) -> Option<Duration> {
        let waiting = self.findings.iter().filter(|finding| finding.reason == Reason::WATCHED);
        let waits = waiting.flat_map(|finding| &finding.members).filter_map(|member| {
            match self.facts.working.get(&member.pid)? {
                Activity::Watched { until } => Some(until.since(Timestamp::now())),
                _ => None,
            }
        });
        waits.filter(|wait| *wait <= SHORTEST_QUIET).max()
    }

    /// When to look again, if anything may go quiet. A closed connection is on record only briefly.
    pub(super) fn next_look(&self) -> Option<Duration> {
        let mut kept = self.findings.iter().filter(|finding| finding.is_leftover);
        kept.any(|finding| finding.reason.may_go_quiet())
            .then(|| self.short_wait().unwrap_or(SHORTEST_QUIET))
    }

    /// Has a detached process look again, unless one is at it. A simulated table never changes.
    pub(super) fn start_watcher(&self, context: &Context) -> Result<()> {
        let is_wanted = self.next_look().is_some() && !context.system.is_simulated();
        match is_wanted && context.store().try_lock(LOCK)?.is_some() {
            true => background::untagged(context, &["worker", "watch"])?.detach(),
            false => Ok(()),
        }
    }
}

/// Reaps from time to time, while anything may yet go quiet. `reap` says when to look again.
pub(crate) fn keep_watching(
    mut reap: impl FnMut(&Context) -> Result<Option<Duration>>,
) -> Result<()> {
    let (first, began) = (Context::from_env()?, Instant::now());
    let Some(_lock) = first.store().try_lock(LOCK)? else { return Ok(()) };
    let mut pause = Some(SHORTEST_QUIET);
    while let Some(wait) = pause.filter(|_| began.elapsed() < LONGEST) {
        std::thread::sleep(wait.max(Duration::from_secs(1)));
        // The state folder may have been removed meanwhile, and must not come back.
        pause = if first.dirs.state.is_dir() { reap(&Context::from_env()?)? } else { None };
    }
    Ok(())
}
