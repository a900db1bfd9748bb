//! Whose unpushed commits a command would leave on no branch.

use std::collections::{BTreeMap, BTreeSet};

use mopup_git::{self as git, Checkout};
use mopup_shell::Abandonment;

use crate::Result;
use crate::claims::commits::{Commit, list};
use crate::claims::{Area, Commits};
use crate::collisions::facts::{Facts, Loss, Threat};
use crate::commands::{Command, checkout_of};
use crate::ledger::{Party, Standing};

pub fn gather(command: &Command, me: &Party, facts: &mut Facts) -> Result<()> {
    let (context, all) = (command.context, &command.asides.abandonments);
    for abandonment in all {
        let Some(checkout) = checkout_of(&abandonment.place) else { continue };
        let known = Commits::of(context, &checkout)?;
        if known.are_all_of(&me.writer) {
            continue;
        }
        let Some(tip) = git::commit_of(&checkout.root, &abandonment.tip)? else { continue };
        let mut by_owner: BTreeMap<_, Vec<Commit>> = BTreeMap::new();
        for commit in left_behind(&checkout, abandonment, &tip, all)? {
            known
                .owner(&commit)
                .into_iter()
                .for_each(|it| by_owner.entry(it).or_default().push(commit.clone()));
        }
        let mut owners =
            by_owner.keys().map(|it| Party::load(context, it)).collect::<Result<Vec<_>>>()?;
        for (owner, commits) in owners.iter().cloned().zip(by_owner.into_values()) {
            if owner.is_neighbour_of(me) && owner.standing != Standing::Ended {
                let threat = Threat::Commits { verb: abandonment.verb, owner, commits };
                facts.at(&Area::of(checkout.clone())).threats.push(threat);
            }
        }
        owners.retain(|owner| owner.is_neighbour_of(me));
        if !owners.is_empty() {
            let branch = branch_of(&checkout, abandonment).unwrap_or_else(|| "detached".into());
            facts.losses.each.push((checkout, Loss::Commits { branch, tip, owners }));
        }
    }
    Ok(())
}

fn branch_of(checkout: &Checkout, Abandonment { tip, .. }: &Abandonment) -> Option<String> {
    let rebased = || std::fs::read_to_string(checkout.git_dir.join("rebase-merge/head-name")).ok();
    let name = match tip.as_str() {
        "HEAD" | "REBASE_HEAD" => checkout.branch().ok()?.or_else(rebased)?,
        name => name.to_owned(),
    };
    Some(name.trim_end().trim_start_matches("refs/heads/").to_owned())
}

/// `all` are the command's. No branch that it moves counts as keeping a commit.
fn left_behind(
    checkout: &Checkout,
    one: &Abandonment,
    tip: &str,
    all: &[Abandonment],
) -> Result<Vec<Commit>> {
    let mut revisions = vec![tip.to_owned(), "--not".into(), "--remotes".into(), "--tags".into()];
    revisions.extend(
        all.iter().filter_map(|it| Some(format!("--exclude={}", branch_of(checkout, it)?))),
    );
    revisions.push("--branches".into());
    for (place, kept) in one.kept.iter().enumerate() {
        let (name, parents) = kept.strip_suffix("^@").map_or((&**kept, ""), |name| (name, "^@"));
        match git::commit_of(&checkout.root, name)? {
            Some(commit) => revisions.push(commit + parents),
            // It is a path, or git will refuse the command.
            None if place == 0 && one.verb == "reset" => return Ok(Vec::new()),
            None => {}
        }
    }
    let mut commits = list(checkout, &revisions)?;
    if let Some(within) =
        one.within.as_ref().map(|it| git::commit_of(&checkout.root, it)).transpose()?.flatten()
    {
        let replayed: BTreeSet<_> =
            list(checkout, &[format!("{within}..{tip}")])?.into_iter().map(|it| it.id).collect();
        commits.retain(|commit| !replayed.contains(&commit.id));
    }
    Ok(commits)
}
