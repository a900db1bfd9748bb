//! Commits one writer's lines, and leaves everyone's files and staging as they are.
//!
//! It takes the steps of `git commit` one by one, since it must look at what the hooks staged, and
//! move the branch only if nobody else has.

mod shares;

mod draft;

use std::path::PathBuf;

use bstr::ByteSlice;
use draft::Draft;
use mopup_base::journal::{Entry, Logged};
use mopup_base::store;
use mopup_base::text::{count, cut, list_paths};
use mopup_core::claims::Commits;
use mopup_core::{Context, Result, bail, history};
use mopup_git::{self as git, Checkout, Difference, Head, Side, differences};
use mopup_history::Content;
pub use shares::{Shares, Whose};

use crate::turn::Turn;

/// How often it begins again because a plain `git commit` landed first.
const MOST_TRIES: usize = 5;

pub struct Request<'a> {
    /// The first of these that has uncommitted work counts.
    pub candidates: Vec<Whose>,
    /// Resolved files and folders. With none, the whole checkout.
    pub within: &'a [PathBuf],
    /// `None` for a dry run.
    pub message: Option<&'a str>,
}

pub struct Outcome {
    pub whose: Whose,
    pub shares: Shares,
    pub branch: Option<String>,
    /// `None` in a dry run, if there was nothing to commit, and if some lines are tangled.
    pub commit: Option<String>,
    pub files: Vec<PathBuf>,
    /// Only in a dry run.
    pub patch: Vec<u8>,
}

pub fn run(context: &Context, checkout: &Checkout, request: &Request) -> Result<Outcome> {
    let mut turn = Turn::take(context, checkout)?;
    let has_hooks = request.message.is_some() && turn.expect_commit_hooks()?;
    for _ in 0..MOST_TRIES {
        if let Some(outcome) = attempt(&turn, request, has_hooks)? {
            return Ok(outcome);
        }
    }
    bail!("the branch kept moving, so nothing was committed; try again")
}

/// `None` if HEAD has moved meanwhile.
fn attempt(turn: &Turn, request: &Request, has_hooks: bool) -> Result<Option<Outcome>> {
    let head = turn.checkout.head()?;
    let (mut whose, mut shares) = (Whose(Vec::new()), Shares::default());
    for candidate in &request.candidates {
        if shares.own.is_empty() && shares.tangled.is_empty() {
            (whose, shares) = (candidate.clone(), shares::find(turn, candidate, request.within)?);
        }
    }
    let (branch, files, patch) = (head.branch.clone(), Vec::new(), Vec::new());
    let mut outcome = Outcome { whose, shares, branch, commit: None, files, patch };
    if !outcome.shares.tangled.is_empty() {
        return Ok(Some(outcome));
    }
    let base = turn.tree_of(head.commit.as_deref())?;
    let draft = Draft { turn, base, is_rehearsal: request.message.is_none() };
    draft.fill(&outcome.shares)?;
    let planned = draft.tree()?;
    let files_of = |tree: &str| -> Result<Vec<_>> {
        let changes = differences(draft.git(), &["diff-tree", "-r", &draft.base, tree])?;
        Ok(changes.into_iter().map(|change| change.path).collect())
    };
    let Some(message) = request.message.filter(|_| planned != draft.base) else {
        outcome.patch =
            draft.git().args(["diff-tree", "-p", "--binary", &draft.base, &planned]).stdout()?;
        outcome.files = files_of(&planned)?;
        return Ok(Some(outcome));
    };

    let message = through_hooks(&draft, &outcome.shares, message, has_hooks)?;
    if has_hooks {
        turn.put_back()?;
        draft.drop_others(&planned, &outcome.shares, &outcome.whose)?;
    }
    let tree = draft.tree()?;
    if tree == draft.base {
        bail!("the git hooks took back every change, so nothing was committed");
    }
    let subject = cut(&message.lines().next().unwrap_or_default().to_str_lossy(), 200);
    let commit = write_commit(turn, &head, &tree, message)?;
    let resolve = |change: &Difference, merged: Option<Side>| match merged {
        // What is staged there is only an earlier state of the committer's work.
        _ if outcome.shares.unshared.contains(&change.path) => Ok(change.new.clone()),
        Some(merged) => Ok(merged),
        None => restage(&draft, &outcome.whose, change),
    };
    if !turn.advance(&head, &commit, &format!("commit: {subject}"), &resolve)? {
        if turn.checkout.head()?.branch != head.branch {
            bail!("the checkout has gone over to another branch, so nothing was committed");
        }
        return Ok(None);
    }
    outcome.files = files_of(&tree)?;
    let by_hooks = outcome.files.iter().filter(|file| !outcome.shares.own.contains_key(*file));
    outcome.shares.inferred.extend(by_hooks.map(|file| (file.clone(), Vec::new())));
    if let Some(writer) = outcome.whose.0.first() {
        turn.context.or_warn(Commits::note(
            turn.context,
            turn.checkout,
            writer,
            std::slice::from_ref(&commit),
            &subject,
        ));
    }
    let sentence = format!("committed {} as {commit:.12}", count(outcome.files.len(), "file"));
    let entry = Entry::of(Logged::Committed, sentence).with_path("path", &turn.checkout.root);
    turn.context.log(entry.by(outcome.whose.0.first().map(|writer| &writer.session)));
    if has_hooks {
        turn.context.or_warn(turn.run_hook(turn.git(), "post-commit", &[]));
    }
    Ok(Some(Outcome { commit: Some(commit), ..outcome }))
}

/// Runs the hooks that come before a commit, and returns the message as they leave it.
fn through_hooks(
    draft: &Draft,
    shares: &Shares,
    message: &str,
    has_hooks: bool,
) -> Result<Vec<u8>> {
    let (turn, file) = (draft.turn, draft.turn.scratch.join("COMMIT_EDITMSG"));
    let tidy = |text: Vec<u8>| turn.git().arg("stripspace").stdin(text).stdout();
    store::write_bytes(&file, &tidy(message.into())?)?;
    let hooks = [
        ("pre-commit", &[][..]),
        ("prepare-commit-msg", &[file.as_os_str(), "message".as_ref()]),
        ("commit-msg", &[file.as_os_str()]),
    ];
    for (name, args) in hooks.into_iter().filter(|_| has_hooks) {
        if !turn.run_hook(draft.git(), name, args)? {
            let shared: Vec<_> = shares.files().filter(|it| shares.left.contains(*it)).collect();
            let hint = (!shared.is_empty() && name == "pre-commit").then(|| {
                format!(". If it could not keep a formatter's changes to {}, where others have lines, run that formatter yourself first", list_paths(shared, 8))
            });
            bail!(
                "the {name} hook failed, so nothing was committed. Put right what it says, and commit again{}",
                hint.unwrap_or_default()
            );
        }
    }
    let message = tidy(store::read_bytes(&file)?.unwrap_or_default())?;
    if message.is_empty() {
        bail!("the message is empty, so nothing was committed");
    }
    Ok(message)
}

fn write_commit(turn: &Turn, head: &Head, tree: &str, message: Vec<u8>) -> Result<String> {
    let parent = head.commit.iter().flat_map(|parent| ["-p", parent]);
    let sign = turn.is_set("commit.gpgSign").filter(|is_on| *is_on).map(|_| "-S");
    turn.git().args(["commit-tree", tree]).args(parent).args(sign).stdin(message).text()
}

/// For a file whose staged lines touch the committed ones: the commit, with the others' staged lines.
fn restage(draft: &Draft, whose: &Whose, change: &Difference) -> Result<Side> {
    let (root, mut bytes) = (&draft.turn.checkout.root, None);
    let staged = git::file_at(draft.turn.git(), git::STAGED, &change.path)
        .filter(|_| change.new.is_regular());
    history::open(draft.turn.context).owners(&[root.join(&change.path)], |_, owners| {
        let both = owners.ok().zip(staged.as_ref());
        bytes =
            both.and_then(|(owners, staged)| owners.staged_with(&|by| whose.includes(by), staged));
    });
    let mode = u32::from_str_radix(&change.new.mode, 8).ok();
    bytes
        .map_or(Ok(change.new.clone()), |bytes| draft.store(&change.path, &Content { mode, bytes }))
}
