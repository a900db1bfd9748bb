//! The stash is shared by all worktrees of a repository, so its entries have owners too.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::PathBuf;

use mopup_git::stash_entries;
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
        let stack = match self.0.entry(checkout.common_dir.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                new.insert(stash_entries(&checkout.root)?.into_iter().map(Some).collect())
            }
        };
        let before = stack.clone();
        let (taken, is_lost) = match &git.op {
            GitOp::StashClear => (std::mem::take(stack), true),
            GitOp::StashTake { how, entry } if *how != StashUse::Apply => {
                let index =
                    entry.as_deref().map_or(Some(0), index_of).filter(|index| *index < stack.len());
                (Vec::from_iter(index.map(|index| stack.remove(index))), *how == StashUse::Drop)
            }
            GitOp::StashPush { .. } if has_changes => {
                stack.insert(0, None);
                (Vec::new(), false)
            }
            _ => (Vec::new(), false),
        };
        let owner = |commit: &String| {
            claims.iter().find(|it| !it.claim.has_expired() && it.claim.stashes.contains(commit))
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
    let entry = entry.trim_start_matches("refs/");
    let number = entry.strip_prefix("stash@{").and_then(|rest| rest.strip_suffix('}'));
    if entry == "stash" { Some(0) } else { number.unwrap_or(entry).parse().ok() }
}
