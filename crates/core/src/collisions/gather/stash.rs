//! The stash is shared by all worktrees of a repository, so its entries have owners too.

use std::collections::BTreeMap;
use std::path::PathBuf;

use mopup_shell::{Git, GitOp, StashUse};

use crate::Result;
use crate::claims::{Area, Posted};
use crate::collisions::facts::{Facts, Loss, Threat};
use crate::ledger::Party;

/// The stash of each repository as one command would leave it. `None` is an entry that the command itself makes.
#[derive(Default)]
pub struct Stash(BTreeMap<PathBuf, Vec<Option<String>>>);

impl Stash {
    /// Follows one operation. A push that finds nothing to stash makes no entry, and the pop after
    /// it then takes somebody else's.
    pub(crate) fn follow(
        &mut self,
        me: &Party,
        area: &Area,
        claims: &[Posted],
        git: &Git,
        has_changes: bool,
        facts: &mut Facts,
    ) -> Result<()> {
        let Some(checkout) = &area.checkout else { return Ok(()) };
        if !matches!(git.op, GitOp::StashPush { .. } | GitOp::StashTake { .. } | GitOp::StashClear)
        {
            return Ok(());
        }
        if !self.0.contains_key(&checkout.common_dir) {
            self.0.insert(
                checkout.common_dir.clone(),
                mopup_git::stash_entries(&checkout.root)?.into_iter().map(Some).collect(),
            );
        }
        let stack = self.0.entry(checkout.common_dir.clone()).or_default();
        let before = stack.clone();
        let (taken, is_lost) = match &git.op {
            GitOp::StashClear => (std::mem::take(stack), true),
            GitOp::StashTake { how, entry } if *how != StashUse::Apply => {
                let index =
                    entry.as_deref().map_or(Some(0), index_of).filter(|index| *index < stack.len());
                (
                    index.map(|index| stack.remove(index)).into_iter().collect(),
                    *how == StashUse::Drop,
                )
            }
            GitOp::StashPush { .. } if has_changes => {
                stack.insert(0, None);
                (Vec::new(), false)
            }
            _ => (Vec::new(), false),
        };
        let owner = |commit: &String| {
            claims
                .iter()
                .find(|posted| !posted.claim.has_expired() && posted.claim.stashes.contains(commit))
        };
        let name = |is_it: &dyn Fn(&String) -> bool| {
            before.iter().flatten().position(is_it).map(|index| format!("stash@{{{index}}}"))
        };

        for commit in taken.into_iter().flatten() {
            if is_lost {
                facts.losses.each.push((checkout.clone(), Loss::Stash(commit.clone())));
            }
            let Some(Posted { party, .. }) =
                owner(&commit).filter(|posted| posted.party.is_neighbour_of(me))
            else {
                continue;
            };

            let own = name(&|commit| {
                owner(commit).is_some_and(|posted| !posted.party.is_neighbour_of(me))
            });
            let name = name(&|entry| *entry == commit).unwrap_or_default();
            facts.at(area).threats.push(Threat::Stash { owner: party.clone(), commit, name, own });
        }
        Ok(())
    }
}

/// Reads `2`, `stash@{2}` and `refs/stash@{2}`.
fn index_of(entry: &str) -> Option<usize> {
    match entry.trim_start_matches("refs/") {
        "stash" => Some(0),
        entry => entry
            .strip_prefix("stash@{")
            .and_then(|rest| rest.strip_suffix('}'))
            .unwrap_or(entry)
            .parse()
            .ok(),
    }
}
