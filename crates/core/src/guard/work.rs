//! Whose uncommitted work a changed file is.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use mopup_base::paths;
use mopup_git as git;
use mopup_git::git;

use crate::Result;
use crate::claims::{Area, File, Mark, Posted};
use crate::ledger::Standing;

/// One writer's stake in one changed file.
pub(crate) struct Stake<'a> {
    pub posted: &'a Posted,
    pub file: File,
    /// For [`crate::claims::Warning::facts`].
    pub fact: String,
    pub is_exclusive: bool,
    /// The writer is known to have written it, and is active.
    pub is_firm: bool,
    /// Something has changed the file since the writer did.
    pub is_overlaid: bool,
}

/// The stakes that `claims` have in `changed`, which are uncommitted files of `area`.
pub(crate) fn stakes<'a>(
    area: &Area,
    claims: &'a [Posted],
    changed: &[PathBuf],
) -> Result<Vec<Stake<'a>>> {
    let files: Vec<_> = changed.iter().map(|path| area.file(path.clone())).collect();
    let mut history = History { root: area.root(), committed_since: BTreeMap::new() };
    let mut stakes = Vec::new();
    for posted in claims {
        let exclusive = posted
            .claim
            .live_holds()
            .filter(|hold| hold.exclusive && posted.party.standing.is_live());
        let holds: Vec<_> = exclusive.map(|hold| (hold.since, hold.matcher())).collect();
        for file in &files {
            let stake = |stamp, is_exclusive, is_firm, is_overlaid| Stake {
                posted,
                file: file.clone(),
                fact: posted.claim.fact(stamp),
                is_exclusive,
                is_firm,
                is_overlaid,
            };
            if let Some((since, _)) = holds.iter().find(|(_, covers)| covers(&file.key)) {
                stakes.push(stake(since.0, true, true, false));
            } else if let Some(mark) = posted.claim.mark(&file.key) {
                let is_overlaid = file.changed().is_some_and(|changed| changed > mark.at);
                // What is uncommitted now is someone else's if the writer's version went into a commit.
                if !(is_overlaid && history.has_taken(mark, &file.relative)?) {
                    stakes.push(stake(
                        mark.stamp,
                        false,
                        !mark.inferred && posted.party.standing == Standing::Active,
                        is_overlaid,
                    ));
                }
            }
        }
    }
    Ok(stakes)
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
            let question = match mark.base {
                Some(base) => git(self.root).args([
                    "diff-tree",
                    "-r",
                    "-z",
                    "--name-only",
                    "--end-of-options",
                    base,
                    "HEAD",
                ]),
                None => git(self.root).args(["ls-tree", "-r", "-z", "--name-only", "HEAD"]),
            };
            // With no HEAD, or a base that is gone, nothing is known to be committed.
            let names = git::records(&question.output()?.stdout).map(paths::from_bytes).collect();
            self.committed_since.insert(base.clone(), names);
        }
        Ok(self.committed_since[&base].contains(file))
    }
}
