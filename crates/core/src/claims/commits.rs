//! Whose each commit is.

use std::collections::BTreeSet;

use mopup_base::store::{self, Slot};
use mopup_git::{Checkout, git};
use serde::{Deserialize, Serialize};

use super::Area;
use crate::protocol::Writer;
use crate::{Context, Result};

const MOST_KEPT: usize = 2_000;
const MOST_LISTED: &str = "--max-count=500";

/// Those that writers have made in one repository, oldest first.
#[derive(Default, Serialize, Deserialize)]
pub struct Commits {
    made: Vec<Made>,
}
mopup_base::stored!(Commits, in "commits", version 1);

#[derive(Serialize, Deserialize)]
struct Made {
    id: String,
    likeness: String,
    writer: Writer,
}

#[derive(Clone)]
pub struct Commit {
    pub id: String,
    pub subject: String,
    /// A hash of its author, date and subject, which a rebase keeps.
    likeness: String,
}

/// `revisions` are as for `git log`.
pub fn list(checkout: &Checkout, revisions: &[String]) -> Result<Vec<Commit>> {
    let log = git(&checkout.root).args([
        "log",
        "--no-show-signature",
        "--format=%H %at %ae %s",
        MOST_LISTED,
    ]);
    let commit = |line: &str| {
        let (id, rest) = line.split_once(' ')?;
        let subject = rest.splitn(3, ' ').nth(2).unwrap_or_default().to_owned();
        Some(Commit { id: id.to_owned(), subject, likeness: store::key(&[rest]) })
    };
    Ok(log.args(revisions).arg("--").text()?.lines().filter_map(commit).collect())
}

impl Commits {
    fn slot<'a>(context: &'a Context, checkout: &Checkout) -> Slot<'a, Self> {
        context.store().slot(&Area::of(checkout.clone()).repository_key())
    }

    pub(crate) fn of(context: &Context, checkout: &Checkout) -> Result<Self> {
        Ok(Self::slot(context, checkout).load()?.unwrap_or_default())
    }

    pub(crate) fn are_all_of(&self, writer: &Writer) -> bool {
        self.made.iter().all(|made| made.writer == *writer)
    }

    pub(crate) fn owner(&self, commit: &Commit) -> Option<&Writer> {
        let alike = self.made.iter().filter(|made| made.likeness == commit.likeness);
        let mut alike: BTreeSet<_> = alike.map(|made| &made.writer).collect();
        let exact = self.made.iter().rfind(|made| made.id == commit.id).map(|made| &made.writer);
        exact.or_else(|| alike.pop_first().filter(|_| alike.is_empty()))
    }

    /// Takes those of `ids` that have no owner for `writer`'s, without storing that.
    pub(crate) fn assume(&mut self, writer: &Writer, ids: Vec<String>) {
        let new = ids.into_iter().filter(|id| self.made.iter().all(|it| it.id != *id));
        let new: Vec<_> =
            new.map(|id| Made { id, likeness: String::new(), writer: writer.clone() }).collect();
        self.made.extend(new);
    }

    /// Notes the commits that were made while `command` ran. A neighbour may have made some of them,
    /// so one that has an owner changes hands only if the command has its subject.
    pub fn note(
        context: &Context,
        checkout: &Checkout,
        writer: &Writer,
        ids: &[String],
        command: &str,
    ) -> Result<()> {
        let mut new = list(checkout, &[&["--no-walk".to_owned()], ids].concat())?;
        let is_named =
            |commit: &Commit| !commit.subject.is_empty() && command.contains(&commit.subject);
        if new.iter().filter(|it| is_named(it)).count() >= command.matches("commit").count().max(1)
        {
            new.retain(is_named);
        }
        Self::slot(context, checkout).change(|Self { made }| {
            new.retain(|commit| is_named(commit) || made.iter().all(|it| it.id != commit.id));
            made.extend(new.into_iter().map(|Commit { id, likeness, .. }| Made {
                id,
                likeness,
                writer: writer.clone(),
            }));
            made.drain(..made.len().saturating_sub(MOST_KEPT));
        })
    }
}
