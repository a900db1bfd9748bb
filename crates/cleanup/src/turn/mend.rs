//! Clears up after a commit or pull: puts back what git's hooks stashed, and what a killed pull changed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use mopup_base::journal::{Entry, Logged};
use mopup_base::text::list_paths;
use mopup_core::history::{self, Phase, Underway};
use mopup_core::ledger::Party;
use mopup_core::protocol::Writer;
use mopup_core::{Context, Result, mail};
use mopup_git::Checkout;
use mopup_history::Plan;

use super::swap::Swap;
use crate::destroy;
use crate::rewrites::carry_out;

const FOR_THE_LOCK: std::time::Duration = std::time::Duration::from_millis(200);

/// For every commit and pull that is over. Whoever has the turn in a checkout does it there.
pub fn mend_all(context: &Context) -> Result<()> {
    let over = Underway::all(context)?.into_iter().filter(|it| it.phase(context) == Phase::Over);
    for root in over.map(|underway| underway.root).collect::<BTreeSet<_>>() {
        let lock = context.store().lock(&Underway::lock_name(&root), FOR_THE_LOCK);
        lock.into_iter().for_each(|_lock| mend_in(context, &root));
    }
    Ok(())
}

/// Hold the checkout's lock.
pub fn mend_in(context: &Context, root: &Path) {
    for underway in context.or_warn(Underway::all(context)).unwrap_or_default() {
        if underway.root == root
            && (underway.turn.is_none() || underway.phase(context) == Phase::Over)
        {
            let send = |news: String| {
                underway
                    .writer
                    .iter()
                    .for_each(|it| _ = context.or_warn(mail::send(context, it, news.clone())));
            };
            mend(context, &underway, send);
        }
    }
}

/// `tell` reaches the one who committed or pulled.
pub fn mend(context: &Context, underway: &Underway, tell: impl Fn(String)) {
    let (history, mut news) = (history::open(context), Vec::new());
    if let Some(checkout) = Checkout::at(&underway.root) {
        let scratch = Underway::scratch(&checkout);
        context.or_warn(destroy::IndexLock::clear_abandoned(&checkout, &scratch));
        if underway.pulls_to.is_some()
            && checkout.head().is_ok_and(|it| it.commit != underway.pulls_to)
        {
            let failed = context.or_warn(Swap { root: &checkout.root, scratch: &scratch }.back());
            news.push(
                "a pull or landing of mopup's was cut short, and its changes were taken back; run it again"
                    .into(),
            );
            news.extend(
                failed
                    .into_iter()
                    .flatten()
                    .map(|it| format!("a pull could not be taken back in {it}")),
            );
        }
        if underway.may_put_back {
            news.extend(context.or_warn(put_back(context, underway, false)).flatten());
        }
        news.extend(left_in_stash(context, underway));
        if underway.turn.is_none() {
            context.or_warn(destroy::delete(&scratch));
        }
    }
    // Its hook waits for the record to go, and then delivers this.
    news.into_iter().for_each(tell);
    let is_same = |now: &mut Underway| now.began == underway.began;
    context.or_warn(underway.slot(context).update(|now| drop(now.take_if(is_same))));
    let grown = history.grown_since(&underway.root, underway.began);
    history::settle(context, &history, &context.or_warn(grown).unwrap_or_default());
}

/// Puts back the uncommitted lines that have gone since the commit began, and tells their owners.
pub fn put_back(
    context: &Context,
    underway: &Underway,
    has_passed: bool,
) -> Result<Option<String>> {
    let (history, root) = (history::open(context), &underway.root);
    if !history.limits.is_enabled {
        return Ok(None);
    }
    history::catch_up(context, &[root.clone()].into());
    let (mut plan, mut owners) = (Plan::default(), BTreeMap::new());
    for (rewrite, whose) in
        underway.stashed(context, &history.grown_since(root, underway.began)?, has_passed)
    {
        owners.insert(rewrite.path.clone(), whose);
        plan.rewrites.push(rewrite);
    }
    let id = carry_out(context, "commit", &mut plan);
    owners.retain(|path, _| plan.rewrites.iter().any(|it| it.path == *path));
    let names = |owner: Option<&Writer>| {
        let theirs =
            owners.iter().filter(|(_, all)| owner.is_none() || all.contains(&owner.cloned()));
        list_paths(theirs.filter_map(|(path, _)| path.strip_prefix(root).ok()), 8)
    };
    let who = underway.label(context);
    for owner in owners.values().flatten().flatten().collect::<BTreeSet<_>>() {
        let party = Party::load(context, owner)?;
        let message = format!(
            "a git hook stashed your uncommitted lines in {} during {who}, and never put them back. mopup has put them back; read again before you edit.",
            names(Some(owner))
        );
        if Some(owner) != underway.writer.as_ref() {
            mail::send(context, &party.writer, message)?;
        }
    }
    let sentence = format!(
        "a git hook stashed uncommitted lines in {} during {who}, and never put them back. mopup has put them back",
        names(None)
    );
    if owners.is_empty() {
        return Ok(None);
    }
    context.log(Entry::of(Logged::PutBack, &sentence).with("undo", id).with_path("path", root));
    Ok(Some(sentence))
}

fn left_in_stash(context: &Context, underway: &Underway) -> Option<String> {
    let left = underway.new_stash()?;
    let sentence = format!(
        "a git hook left an entry in the stash during {}; `git stash show -p {left:.12}` shows it",
        underway.label(context)
    );
    context.log(Entry::fault(&sentence).with_path("path", &underway.root));
    Some(sentence)
}
