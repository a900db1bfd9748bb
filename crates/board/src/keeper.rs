//! The detached process that keeps the copy fresh, and this machine's claims on the server.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use mopup_base::journal::Entry;
use mopup_core::remote::{self, KEEPER_LOCK};
use mopup_core::{Context, Error, Result, background};

use crate::exchange::{self, Exchange};
use crate::local::{self, Machine};

const ACTIVE_PAUSE: Duration = Duration::from_secs(1);
/// While sessions are quiet, or the server is in trouble.
const QUIET_PAUSE: Duration = Duration::from_secs(3);
/// The hook that started the keeper may not have posted its claim yet.
const SHORTEST_LIFE: Duration = Duration::from_secs(3);
/// A hook holds the lock for an instant, to see whether it is free.
const START_DEADLINE: Duration = Duration::from_millis(500);

/// Runs until no session is active and this machine has nothing on the server. It returns at once if
/// another keeper is running.
pub fn run_keeper(context: &Context) -> Result<()> {
    loop {
        let lock = match context.store().lock(KEEPER_LOCK, START_DEADLINE) {
            Err(Error::Locked(_)) => return Ok(()),
            lock => lock?,
        };
        if !work(context)? {
            return Ok(());
        }
        // Whoever made a claim just now saw the lock held, and started no keeper.
        drop(lock);
        let locals = local::gather(context, &Machine::load(context)?)?;
        if locals.values().all(|local| local.records.is_empty()) {
            return Ok(());
        }
    }
}

/// True if it ran out of work, and false if it was switched off or uninstalled.
fn work(first: &Context) -> Result<bool> {
    let (began, executable) = (Instant::now(), background::executable("mopup")?);
    let (mut exchange, mut needed, mut logged) = (Exchange::new(), began, BTreeSet::new());
    loop {
        // A new context reads the settings again.
        let context = Context::from_env()?;
        if !remote::is_on(&context) || !executable.exists() || !first.dirs.state.exists() {
            return Ok(false);
        }
        let result = exchange::lock(&context).and_then(|lock| exchange.run(&context, &lock, &[]));
        let is_well = result.as_ref().is_ok_and(|outcome| outcome.problem.is_none());
        if result.is_err() {
            exchange = Exchange::new();
        }
        let outcome = context.or_warn(result).unwrap_or_default();
        // Nobody reads a detached process's stderr.
        for warning in
            context.take_warnings().into_iter().filter(|line| logged.insert(line.clone()))
        {
            context.log(Entry::fault(warning));
        }
        // What it could not withdraw is gone from the server after one more TTL.
        let may_rest = is_well || needed.elapsed() > context.settings().claims.ttl;
        if outcome.has_active_session || outcome.has_records {
            needed = Instant::now();
        } else if may_rest && began.elapsed() > SHORTEST_LIFE {
            return Ok(true);
        }
        let is_quiet = outcome.has_records && !outcome.has_active_session;
        std::thread::sleep(if is_well && !is_quiet { ACTIVE_PAUSE } else { QUIET_PAUSE });
    }
}
