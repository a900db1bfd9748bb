//! What commands do with the server. Unlike hooks they wait for it, but never for long, and without
//! `board.url` none of them connects.

use std::path::Path;
use std::time::Duration;

use mopup_base::store::Lock;
use mopup_base::text::{quote, quote_path};
use mopup_core::claims::manual::Wanted;
use mopup_core::claims::{self, Area, Hold, Posted};
use mopup_core::remote::{self, Held, KEEPER_LOCK, Link, fold, fold_hold};
use mopup_core::{Context, Error, Result, bail};

use crate::copy::LocalCopy;
use crate::exchange::{self, Exchange};
use crate::view::View;
use crate::{local, record};

/// Has `take` claim `wanted` on this machine, and then puts that to the server. If another machine
/// has an exclusive claim in the way, all of it is taken back. If the server cannot say, the claim
/// stands here, with a warning.
pub fn claim<T>(
    context: &Context,
    wanted: &[Wanted],
    take: impl FnOnce() -> Result<T>,
) -> Result<T> {
    if !remote::is_on(context) {
        return take();
    }
    let shared: Vec<_> = wanted.iter().filter(|wanted| wanted.area.checkout.is_some()).collect();
    if let Some(Wanted { hold, .. }) = shared.iter().find(|wanted| !record::fits(&wanted.hold)) {
        let what = quote_path(hold.to_string());
        return Err(Error::Usage(format!("{what} is too long to share with other machines")));
    }
    let result = if shared.is_empty() { take() } else { contend(context, &shared, take) };
    remote::wake(context);
    result
}

fn contend<T>(
    context: &Context,
    wanted: &[&Wanted],
    take: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let lock = exchange::lock(context);
    let before = claims::all(context)?;
    let taken = take()?;
    let mut exchange = Exchange::without_mail();
    let problem = match &lock {
        Ok(lock) => exchange.run(context, lock, &[]).map(|outcome| outcome.problem),
        Err(error) => Ok(Some(error.to_string())),
    };
    let problem = problem.unwrap_or_else(|error| Some(error.to_string()));
    for Wanted { area, hold } in wanted {
        let key = area.repository_key();
        let lifts = local::lifts(context, &key)?;
        let rival = exchange.copy(&key).and_then(|copy| copy.others(&lifts).rival(hold).cloned());
        if let Some(theirs) = rival {
            take_back(context, wanted, &before)?;
            if let (Ok(lock), None) = (&lock, &problem) {
                context.or_warn(exchange.run(context, lock, &[]));
            }
            let what = quote_path(hold.to_string());
            bail!("cannot claim {what}: {}", theirs.reason());
        }
    }
    if let Some(problem) = problem {
        context.warn(format!(
            "{problem}. The claim counts on this machine. It is shared when the server is back, \
             unless another machine has claimed the same by then"
        ));
    }
    Ok(taken)
}

/// Gives every claim that got one of `wanted` the holds that it had `before`.
fn take_back(context: &Context, wanted: &[&Wanted], before: &[Posted]) -> Result<()> {
    let is_new = |hold: &Hold| {
        let is_same = |other: &Hold| (&other.path, other.since) == (&hold.path, hold.since);
        wanted.iter().any(|wanted| is_same(&wanted.hold))
    };
    for posted in
        claims::all(context)?.iter().filter(|posted| posted.claim.holds.iter().any(is_new))
    {
        let is_same = |old: &&Posted| {
            (&old.claim.writer, &old.claim.root) == (&posted.claim.writer, &posted.claim.root)
        };
        let holds = before.iter().find(is_same).map(|old| old.claim.holds.clone());
        posted.amend(context, |claim| claim.holds = holds.unwrap_or_default())?;
    }
    Ok(())
}

/// Tells the server of a release now, or else leaves that to the keeper.
pub fn publish(context: &Context) {
    if remote::is_on(context) {
        context.or_warn(exchange::lock(context).and_then(|lock| publish_under(context, &lock)));
        remote::wake(context);
    }
}

fn publish_under(context: &Context, lock: &Lock) -> Result<()> {
    if let Some(problem) = Exchange::new().run(context, lock, &[])?.problem {
        context.warn(format!("{problem}. Other machines learn of this when the server is back"));
    }
    Ok(())
}

/// Lifts the holds that the machine called `machine` has in the repository at `cwd`: those of
/// `session` if one is named, and those that overlap `wanted` if there is any.
pub fn lift(
    context: &Context,
    cwd: &Path,
    machine: &str,
    session: Option<&str>,
    wanted: &[Wanted],
) -> Result<Vec<Held>> {
    if !remote::is_on(context) {
        return Err(Error::Usage("--machine needs board.url in your config".into()));
    }
    let area = wanted.first().map_or_else(|| Area::containing(cwd), |wanted| wanted.area.clone());
    let key = area.repository_key();
    if area.checkout.is_none() || wanted.iter().any(|wanted| wanted.area.repository_key() != key) {
        return Err(Error::Usage(format!(
            "claims of machine {} are lifted in one repository at a time: run this inside it",
            quote(machine)
        )));
    }
    let lock = exchange::lock(context)?;
    let problem = Exchange::new().run(context, &lock, &[&area])?.problem;
    let (copy, lifts) = (LocalCopy::load(context, &key)?, local::lifts(context, &key)?);
    let is_meant = |Held { who, hold }: &Held| {
        let overlaps = |wanted: &Wanted| fold_hold(&wanted.hold).overlaps(&fold_hold(hold));
        fold(&who.machine) == fold(machine)
            && session.is_none_or(|name| who.session == name || who.name.as_deref() == Some(name))
            && (wanted.is_empty() || wanted.iter().any(overlaps))
    };
    let mut lifted = Vec::new();
    for record in copy.others(&lifts).records {
        if let Some(held) = record.held().filter(|held| is_meant(held)) {
            local::add_lift(context, &key, record)?;
            lifted.push(held.clone());
        }
    }
    if lifted.is_empty() {
        problem.into_iter().for_each(|problem| context.warn(problem));
    } else {
        publish_under(context, &lock)?;
        remote::wake(context);
    }
    Ok(lifted)
}

/// The other machines in every repository that is followed, and in the one at `cwd`. It asks the
/// server only if no keeper is doing so.
pub fn other_machines(context: &Context, cwd: &Path) -> Result<Option<View>> {
    if !remote::is_on(context) {
        return Ok(None);
    }
    let (area, link) = (Area::containing(cwd), Link::load(context)?);
    let has_keeper = context.store().lock(KEEPER_LOCK, Duration::ZERO).is_err()
        && link.server == context.settings().board.url.to_string()
        && (area.checkout.is_none() || link.repositories.contains_key(&area.repository_key()));
    if !has_keeper {
        let run = |lock| Exchange::new().run(context, &lock, &[&area]);
        let outcome = context.or_warn(exchange::lock(context).and_then(run));
        if outcome.is_some_and(|outcome| outcome.has_records) {
            remote::wake(context);
        }
    }
    View::load(context).map(Some)
}
