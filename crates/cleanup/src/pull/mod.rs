//! Brings the branch up to date under everyone's uncommitted lines, with no stash.

mod rebase;

use std::collections::{BTreeMap, BTreeSet};
use std::io::IsTerminal;
use std::path::PathBuf;

use mopup_base::journal::{Entry, Logged};
use mopup_base::text::{count, list_paths, quote, shell_word};
use mopup_core::claims::{Area, ClaimFolder};
use mopup_core::protocol::Writer;
use mopup_core::{Context, Result, bail, failure, history, mail};
use mopup_git::{self as git, Checkout, Head};

use crate::git_words::SUBMODULE;
use crate::turn::{Forward, Turn};

const MOST_TRIES: usize = 5;

#[derive(Default)]
pub struct Outcome {
    pub upstream: String,
    /// How many commits came in, and how many local ones were put on top of them.
    pub incoming: usize,
    pub rebased: usize,
    pub has_merged: bool,
    pub has_submodules: bool,
    pub commit: Option<String>,
    /// All are relative to the root.
    pub files: Vec<PathBuf>,
    /// Those with uncommitted lines, which stay.
    pub merged: Vec<PathBuf>,
    /// Each with its writers. `None` stands for a person, or nobody. With any, nothing was changed.
    pub conflicts: BTreeMap<PathBuf, BTreeSet<Option<Writer>>>,
    /// It is the local commits that conflict, and not uncommitted lines.
    pub is_in_commits: bool,
    /// Those of the conflicts that git ignores, and a plain pull would overwrite.
    pub ignored: BTreeSet<PathBuf>,
}

pub fn run(context: &Context, checkout: &Checkout) -> Result<Outcome> {
    let upstream = fetch(context, checkout)?;
    let mut turn = Turn::take(context, checkout)?;
    for _ in 0..MOST_TRIES {
        if let Some(outcome) = attempt(&mut turn, &upstream)? {
            return Ok(outcome);
        }
    }
    bail!("the branch kept moving, so nothing was changed; try again")
}

struct Upstream {
    branch: String,
    /// Its full name, and the one to show.
    name: String,
    short: String,
}

fn fetch(context: &Context, checkout: &Checkout) -> Result<Upstream> {
    let branch = checkout.branch()?;
    let branch = branch.ok_or_else(|| failure!("HEAD is on no branch; switch to one first"))?;
    let format = "--format=%(upstream)%00%(upstream:short)%00%(upstream:remotename)";
    let ask =
        git::git(&checkout.root).args(["for-each-ref", format, &format!("refs/heads/{branch}")]);
    let answer = ask.text()?;
    let [name, short, remote] =
        answer.split('\0').filter(|it| !it.is_empty()).collect::<Vec<_>>()[..]
    else {
        bail!(
            "the branch {} has no upstream; `git branch --set-upstream-to {}` names one, and `git push -u` makes one",
            quote(&branch),
            shell_word(format!("origin/{branch}"))
        );
    };
    let fetch = git::git(&checkout.root).args(["fetch", "--quiet", "--", remote]);
    let fetch = match std::io::stdin().is_terminal() {
        true => fetch.without_env(&["GIT_TERMINAL_PROMPT"]),
        false => fetch,
    };
    // Of two fetches at once, one cannot lock the remote's refs.
    let lock = Turn::lock(
        context,
        &format!("fetch-{}", mopup_core::worktrees::key(&checkout.common_dir)),
    )?;
    if remote != "." && !fetch.attend()? {
        let in_sandbox = history::caller(context).map(|_| {
            ". In Claude Code's Bash sandbox, have the user add the remote's host to sandbox.network.allowedDomains in settings.json, or \"mopup *\" to sandbox.excludedCommands"
        });
        bail!(
            "git could not fetch from {}, so nothing was changed{}",
            quote(remote),
            in_sandbox.unwrap_or_default()
        );
    }
    drop(lock);
    Ok(Upstream { branch, name: name.into(), short: short.into() })
}

/// `None` if HEAD has moved meanwhile.
fn attempt(turn: &mut Turn, upstream: &Upstream) -> Result<Option<Outcome>> {
    let (context, checkout) = (turn.context, turn.checkout);
    let (root, head) = (&checkout.root, checkout.head()?);
    let Some(old) =
        head.commit.as_deref().filter(|_| head.branch.as_ref() == Some(&upstream.branch))
    else {
        bail!("the checkout has gone over to another branch, so nothing was changed");
    };
    let theirs = git::commit_of(root, &upstream.name)?;
    let theirs =
        theirs.ok_or_else(|| failure!("the upstream {} is gone", quote(&upstream.short)))?;
    let number = |from: &str, to: &str| {
        let counted = turn.git().args(["rev-list", "--count", &format!("{from}..{to}")]).text();
        counted.map(|text| text.parse::<usize>().unwrap_or_default())
    };
    // Commits that the upstream once had, and has dropped, are not brought back.
    let fork =
        turn.git().args(["merge-base", "--fork-point", &upstream.name, old]).output()?.answer();
    let fork = fork.unwrap_or_else(|| theirs.clone());
    let (incoming, upstream) = (number(old, &theirs)?, upstream.short.clone());
    let mut outcome =
        Outcome { upstream, incoming, commit: Some(old.into()), ..Outcome::default() };
    if incoming == 0 {
        return Ok(Some(outcome));
    }
    if !turn.git().args(["merge-base", old, &theirs]).yes_or_no()? {
        bail!(
            "this branch and {} have no commit in common, so nothing was changed",
            quote(&outcome.upstream)
        );
    }
    let is_behind = number(&theirs, old)? == 0;
    // A rebase would drop a local merge, and with it how its conflicts were resolved.
    let merges =
        turn.git().args(["rev-list", "-1", "--merges", &format!("{theirs}..{old}")]).text()?;
    outcome.has_merged = !merges.is_empty();
    let message = format!("Merge {}", outcome.upstream);
    let combined = match (is_behind, outcome.has_merged) {
        (true, _) => Ok(theirs.clone()),
        (_, true) => {
            rebase::run(turn, old, &["merge", "--quiet", "--no-ff", "-m", &message, &theirs])?
        }
        _ => rebase::run(turn, old, &["rebase", "--quiet", "--onto", &theirs, &fork])?,
    };
    let new = match combined {
        Ok(new) => new,
        Err(files) => {
            return Ok(Some(Outcome {
                conflicts: writers(turn, files, true)?,
                is_in_commits: true,
                ..outcome
            }));
        }
    };
    outcome.rebased = if outcome.has_merged { 0 } else { number(&theirs, &new)? };

    let (changes, merged) = match turn.forward(&head, &new, "pull", "pull: by mopup")? {
        Forward::Done { changes, merged } => (changes, merged),
        Forward::Conflicts(files) => {
            let (ignored, conflicts) = (git::ignored(root, &files)?, writers(turn, files, false)?);
            return Ok(Some(Outcome { ignored, conflicts, ..outcome }));
        }
        Forward::Overtaken => return Ok(None),
    };
    (outcome.commit, outcome.merged) = (Some(new), merged);
    outcome.has_submodules = changes.iter().any(|change| change.new.mode == SUBMODULE);
    outcome.files = changes.into_iter().map(|change| change.path).collect();
    context.or_warn(tell(turn, &head, &outcome));
    if is_behind {
        context.or_warn(turn.run_hook(turn.git(), "post-merge", &["0".as_ref()]));
    }
    Ok(Some(outcome))
}

/// Who has uncommitted work in each file or, with `ever`, has written it at all.
fn writers(
    turn: &Turn,
    files: Vec<PathBuf>,
    ever: bool,
) -> Result<BTreeMap<PathBuf, BTreeSet<Option<Writer>>>> {
    let (history, area) = (history::open(turn.context), Area::of(turn.checkout.clone()));
    let claims = ClaimFolder::of(turn.context, &area).claims_here()?;
    let of_file = |file: PathBuf| {
        let (key, mut found) = (area.key(&file), None);
        history.owners(&[area.root().join(&file)], |_, owners| {
            found = owners
                .ok()
                .filter(|it| !ever && it.watched_since().is_some())
                .map(|it| it.writers());
        });
        let claimants = claims.iter().filter(|it| it.claim.files.get(&key).is_some());
        let claimants = claimants.map(|it| Some(it.claim.writer.clone())).collect();
        (file, found.filter(|it| !it.is_empty()).unwrap_or(claimants))
    };
    Ok(files.into_iter().map(of_file).collect())
}

/// Tells the writers whose files have changed, and that HEAD's move is no surprise.
fn tell(turn: &Turn, old: &Head, outcome: &Outcome) -> Result<()> {
    let (context, area, new) =
        (turn.context, Area::of(turn.checkout.clone()), turn.checkout.head()?);
    let caller = history::caller(context);
    let sentence =
        format!("pulled {} from {}", count(outcome.incoming, "commit"), quote(&outcome.upstream));
    let entry = Entry::of(Logged::Pulled, sentence).with_path("path", area.root());
    context.log(entry.with("from", &old.commit).by(caller.as_ref().map(|it| &it.session)));
    for posted in ClaimFolder::of(context, &area).claims_here()? {
        if posted.claim.head.as_ref().is_some_and(|head| head.branch == old.branch) {
            posted.amend(context, |claim| claim.head = Some(new.clone()))?;
        }
        let is_theirs = |file: &&PathBuf| posted.touches(&area.key(file)).next().is_some();
        let theirs: Vec<_> = outcome.files.iter().filter(is_theirs).collect();
        if !theirs.is_empty()
            && posted.party.standing.is_live()
            && caller.as_ref() != Some(&posted.party.writer)
        {
            let message = format!(
                "a pull from {} changed {}. Your uncommitted lines are still there; read again before you edit.",
                quote(&outcome.upstream),
                list_paths(theirs, 8)
            );
            mail::send(context, &posted.party.writer, message)?;
        }
    }
    Ok(())
}
