//! The stash is shared by all worktrees of a repository, so its entries have owners too.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use mopup_git::git;
use mopup_shell::{Git, GitOp, StashUse};

use super::net::Net;
use super::objection::{Objection, Topic};
use crate::Result;
use crate::claims::manual::how_to_lift;
use crate::claims::{Area, Posted};
use crate::ledger::{Party, Standing};

/// The commits of the stash's entries, the newest first.
pub(crate) fn entries(root: &Path) -> Result<Vec<String>> {
    Ok(git(root)
        .args(["stash", "list", "--format=%H"])
        .text()?
        .lines()
        .map(str::to_owned)
        .collect())
}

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
        net: &mut Net,
    ) -> Result<Vec<Objection>> {
        let Some(checkout) = &area.checkout else { return Ok(Vec::new()) };
        if !matches!(git.op, GitOp::StashPush { .. } | GitOp::StashTake { .. } | GitOp::StashClear)
        {
            return Ok(Vec::new());
        }
        if !self.0.contains_key(&checkout.common_dir) {
            self.0.insert(
                checkout.common_dir.clone(),
                entries(&checkout.root)?.into_iter().map(Some).collect(),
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
        let mut objections = Vec::new();
        for commit in taken.into_iter().flatten() {
            if is_lost {
                net.add_stash(checkout, &commit);
            }
            let Some(Posted { party, .. }) =
                owner(&commit).filter(|posted| posted.party.is_neighbour_of(me))
            else {
                continue;
            };
            let is_lasting = party.standing == Standing::Active;
            let own = name(&|commit| {
                owner(commit).is_some_and(|posted| !posted.party.is_neighbour_of(me))
            });
            let instead = own.map_or_else(
                || "No entry is known to be yours.".into(),
                |own| format!("Yours is {own}: name it in the command."),
            );
            objections.push(Objection {
                rule: "stash",
                reason: format!(
                    "stopped `git stash`{}: it would take away {}, which {} made. All worktrees share one stash.",
                    if is_lasting { "" } else { " once" },
                    name(&|entry| *entry == commit).unwrap_or_default(),
                    party.label()
                ),
                advice: match is_lasting {
                    true => format!("{instead} {}", how_to_lift(party)),
                    false => format!("{instead} That session is not active; if you mean to do this, repeat the command."),
                },
                topics: if is_lasting { Vec::new() } else { vec![Topic::new("stash", &commit, [])] },
            });
        }
        Ok(objections)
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
