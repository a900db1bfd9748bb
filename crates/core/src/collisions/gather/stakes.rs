//! Whose uncommitted work a changed file is.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use mopup_base::paths;
use mopup_git::{self as git, git};

use crate::claims::{Area, Mark, Posted};
use crate::collisions::facts::Stake;
use crate::ledger::Party;
use crate::{Context, Result};

/// The neighbours' stakes in `changed`, which are uncommitted files of `area`, and the keys of those
/// files that are the caller's own work.
pub fn stakes(
    context: &Context,
    me: &Party,
    area: &Area,
    claims: &[Posted],
    changed: &[PathBuf],
) -> Result<(Vec<Stake>, BTreeSet<String>)> {
    let files: Vec<_> = changed.iter().map(|path| area.file(path.clone())).collect();
    let mut history = History { root: area.root(), committed_since: BTreeMap::new() };
    let (settings, mut theirs, mut mine) = (area.settings(context), Vec::new(), BTreeSet::new());
    for posted in claims {
        let (is_theirs, is_teammates) =
            (posted.party.is_neighbour_of(me), me.leads(context, &posted.party));
        for file in &files {
            let hold = posted.exclusive_on(&file.key);
            let counts = |_: &Mark| hold.is_none() && !file.never_collides(&settings);
            let mark = posted.claim.mark(&file.key).filter(counts);
            let Some(stamp) = hold.map(|hold| hold.since.0).or(mark.map(|mark| mark.stamp)) else {
                continue;
            };
            let overlaid = mark.filter(|mark| file.changed() > Some(mark.at));
            // What is uncommitted now is someone else's if the writer's version went into a commit.
            if let Some(mark) = overlaid
                && history.has_taken(mark, &file.relative)?
            {
                continue;
            }
            if !is_theirs {
                mine.insert(file.key.clone());
                continue;
            }
            theirs.push(Stake {
                owner: posted.party.clone(),
                file: file.relative.clone(),
                subject: format!("{}{}", posted.claim.writer.key(), file.key),
                fact: posted.claim.fact(stamp),
                is_exclusive: hold.is_some(),
                is_inferred: mark.is_some_and(|mark| mark.inferred),
                is_overlaid: overlaid.is_some(),
                is_shared: false,
                is_teammates,
            });
        }
    }
    theirs.iter_mut().for_each(|stake| stake.is_shared = mine.contains(&area.key(&stake.file)));
    Ok((theirs, mine))
}

struct History<'a> {
    root: &'a Path,
    /// By [`Mark::base`].
    committed_since: BTreeMap<Option<String>, BTreeSet<PathBuf>>,
}

impl History<'_> {
    /// Whether a commit has changed the file since `mark` was made.
    fn has_taken(&mut self, mark: Mark, file: &Path) -> Result<bool> {
        let base = mark.base.map(str::to_owned);
        if !self.committed_since.contains_key(&base) {
            let list = git(self.root).arg(if base.is_some() { "diff-tree" } else { "ls-tree" });
            let list = list.args(["-r", "-z", "--name-only", "--end-of-options"]);
            let question = list.args(mark.base).arg("HEAD");
            // With no HEAD, or a base that is gone, nothing is known to be committed.
            let names = git::records(&question.output()?.stdout).map(paths::from_bytes).collect();
            self.committed_since.insert(base.clone(), names);
        }
        Ok(self.committed_since[&base].contains(file))
    }
}
