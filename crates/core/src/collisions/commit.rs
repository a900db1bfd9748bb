//! The guard as git's pre-commit hook meets it: no tool call, only an index about to be committed.

use std::path::PathBuf;

use mopup_base::env;
use mopup_base::journal::{Entry, Logged};
use mopup_git::{self as git, Checkout};

use super::{gather, record};
use crate::claims::manual;
use crate::ledger::Party;
use crate::protocol::{Denial, Reply};
use crate::{Context, Result, history};

/// Judges the commit of what is staged in `checkout`, by the session or person that runs this.
pub fn before_commit(context: &Context, checkout: &Checkout) -> Result<Option<Denial>> {
    // It has picked the caller's own lines.
    if env::text(history::OWN_COMMIT).is_some() {
        return Ok(None);
    }
    let me = Party::load(context, &manual::acting_writer(context, None)?)?;
    let facts = gather::commit(context, &me, checkout, || staged(checkout))?;
    let denial = record::verdict(context, &me, &facts.places, &mut Reply::default())?;
    if let Some(Denial { rule, message }) = &denial {
        let entry = Entry::of(Logged::Denied, message).session(&me.writer.session);
        context.log(entry.with("hook", "pre-commit").with("rule", rule));
    }
    Ok(denial)
}

fn staged(checkout: &Checkout) -> Result<Vec<PathBuf>> {
    let mut diff =
        git::git(&checkout.root).args(["diff", "--cached", "--name-only", "--no-renames", "-z"]);
    // `git commit -a` and `git commit FILE` build an index of their own.
    if let Some(index) = env::path("GIT_INDEX_FILE") {
        diff = diff.env("GIT_INDEX_FILE", index);
    }
    git::listed_paths(diff)
}
