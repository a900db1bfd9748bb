//! Whose unpushed commits a command would leave on no branch.

use std::collections::{BTreeMap, BTreeSet};

use mopup_base::time::HOUR;
use mopup_git::{self as git, Checkout};
use mopup_shell::Abandonment;

use crate::claims::commits::{Commit, list};
use crate::claims::{Area, Commits};
use crate::collisions::facts::{Facts, Loss, Threat};
use crate::collisions::pending::Pending;
use crate::commands::{Command, checkout_of};
use crate::ledger::{Party, Standing};
use crate::{Context, Result};

const MOST_BRANCHES: usize = 30;

pub fn gather(command: &Command, me: &Party, facts: &mut Facts) -> Result<()> {
    let context = command.context;
    let located =
        command.asides.abandonments.iter().filter_map(|it| Some((checkout_of(&it.place)?, it)));
    let (mut found, mut known) = (Vec::new(), BTreeMap::new());
    for (checkout, abandonment) in located {
        if !known.contains_key(&checkout.common_dir) {
            known.insert(checkout.common_dir.clone(), owners(context, &checkout, me)?);
        }
        if !known[&checkout.common_dir].are_all_of(&me.writer) {
            found.extend(
                tips(&checkout, abandonment)?
                    .into_iter()
                    .map(|tip| (checkout.clone(), Abandonment { tip, ..abandonment.clone() })),
            );
        }
    }
    let all = &Vec::from_iter(found.iter().map(|(_, abandonment)| abandonment.clone()));
    for ((checkout, _), abandonment) in found.into_iter().zip(all) {
        let known = &known[&checkout.common_dir];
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

/// With the commits of neighbours' commands that are still running.
fn owners(context: &Context, checkout: &Checkout, me: &Party) -> Result<Commits> {
    let mut known = Commits::of(context, checkout)?;
    for pending in
        context.store().all::<Pending>()?.into_iter().filter(|it| it.started.is_within(HOUR))
    {
        let Some(writer) = pending.writer.filter(|it| *it != me.writer) else { continue };
        for visited in pending.checkouts {
            let there =
                Checkout::at(&visited.root).filter(|it| it.common_dir == checkout.common_dir);
            known.assume(&writer, there.map(|it| visited.new_commits(&it)).unwrap_or_default());
        }
    }
    Ok(known)
}

/// What the tip stands for. An earlier `git checkout` may have named a file, and so left HEAD alone.
fn tips(checkout: &Checkout, Abandonment { tip, verb, .. }: &Abandonment) -> Result<Vec<String>> {
    if tip == Abandonment::ANY_BRANCH {
        let format = "--format=%(if)%(worktreepath)%(then)%(else)%(refname)%(end)";
        let branches = git::git(&checkout.root)
            .args(["for-each-ref", "--sort=-committerdate", format, "refs/heads"])
            .text()?;
        return Ok(branches.split_whitespace().take(MOST_BRANCHES).map(String::from).collect());
    }
    let is_of_head = ["reset", "commit --amend"].contains(verb);
    let is_known = |name: &str| git::commit_of(&checkout.root, name).map(|it| it.is_some());
    let is_file =
        is_of_head && tip != "HEAD" && !is_known(tip)? && !is_known(&format!("origin/{tip}"))?;
    Ok(vec![if is_file { "HEAD".into() } else { tip.clone() }])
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
        let name = if parents.is_empty() { name } else { &one.tip };
        match git::commit_of(&checkout.root, name)? {
            Some(commit) => revisions.push(commit + parents),
            // It is a path, or git will refuse the command.
            None if place == 0 && one.verb == "reset" && !one.follows_fetch => {
                return Ok(Vec::new());
            }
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
