//! The `worktrees` policy: the main checkout does not change while it is on the default branch.

use std::path::{Path, PathBuf};

use mopup_base::paths;
use mopup_base::text::{quote, quote_path, shell_word};
use mopup_git::{self as git, Checkout};
use mopup_shell::{Git, GitOp, How, StashUse, Step};

use super::HOW_TO_LIFT;
use crate::claims::{Area, File};
use crate::commands::{Command, target_of};
use crate::config::Policy;
use crate::protocol::{Denial, Event};
use crate::{Context, Result, worktrees};

/// Of a command's writes, for whether they go into a folder that was a worktree.
const MOST_CHECKED: usize = 20;

/// A main checkout that the policy protects at this moment.
struct Protected {
    main: Checkout,
    branch: String,
}

impl Protected {
    /// A submodule is part of the checkout that holds it.
    fn around(context: &Context, checkout: &Checkout) -> Result<Option<Self>> {
        if context.settings_in(checkout).policy != Policy::Worktrees {
            return Ok(None);
        }
        let main = checkout.outermost();
        if main.main().as_ref() != Some(&main) {
            return Ok(None);
        }
        let head = main.head()?;
        let (Some(branch), Some(_)) = (head.branch, head.commit) else { return Ok(None) };
        Ok((main.default_branch()?.as_ref() == Some(&branch)).then_some(Self { main, branch }))
    }

    /// Merging is how work reaches the default branch, and a conflict has to be resolved there.
    fn is_merging(&self) -> bool {
        ["MERGE_HEAD", "SQUASH_MSG"].iter().any(|name| self.main.git_dir.join(name).exists())
    }

    fn denial(&self, what: &str, instead: &str) -> Denial {
        let message = format!(
            "stopped {what}: {} is the main checkout, on its default branch {}, and the policy is worktrees. {instead} {HOW_TO_LIFT}",
            quote_path(&self.main.root),
            quote(&self.branch),
        );
        Denial { rule: "worktrees", message }
    }

    /// The caller's own worktree of this repository, if it is in one.
    fn worktree_at(&self, cwd: Option<&Path>) -> Option<Checkout> {
        let own = Checkout::containing(cwd?)?.outermost();
        (own.common_dir == self.main.common_dir && own != self.main).then_some(own)
    }
}

fn get_a_worktree(context: &Context) -> &'static str {
    match context.product.is_claude() {
        true => {
            "Get a worktree with the EnterWorktree tool or `mopup worktree new NAME`, and work there."
        }
        false => "Get a worktree with `mopup worktree new NAME`, and work there.",
    }
}

pub fn judge_files(context: &Context, event: &Event, files: &[File]) -> Result<Option<Denial>> {
    files.iter().find_map(|file| judge(context, file, Some(&event.cwd)).transpose()).transpose()
}

pub fn judge(context: &Context, file: &File, cwd: Option<&Path>) -> Result<Option<Denial>> {
    let Some(checkout) = &file.area.checkout else { return Ok(None) };
    let Some(protected) = Protected::around(context, checkout)? else { return Ok(None) };
    if let Some(denial) = in_lost_worktree(&protected, file) {
        return Ok(Some(denial));
    }
    // A checkout that git refuses to read is guarded all the same.
    let is_ignored =
        || git::ignored(&checkout.root, &[&file.relative]).is_ok_and(|it| !it.is_empty());
    if file.is_in_git_dir() || protected.is_merging() || is_ignored() {
        return Ok(None);
    }
    let path = file.path();
    let relative = path.strip_prefix(&protected.main.root).unwrap_or(&path);
    let instead = match protected.worktree_at(cwd) {
        Some(own) => {
            format!("Write to {} in your worktree instead.", quote_path(own.root.join(relative)))
        }
        None => get_a_worktree(context).to_owned(),
    };
    Ok(Some(protected.denial(&format!("this write to {}", quote_path(relative)), &instead)))
}

/// Work in a folder that is no worktree any more would never be committed.
fn in_lost_worktree(protected: &Protected, file: &File) -> Option<Denial> {
    let (main, path) = (&protected.main, file.path());
    let records = git::worktree_records(&main.common_dir).unwrap_or_default();
    let registered: Vec<_> = records.iter().filter_map(|record| git::folder_of(record)).collect();
    let was_worktree = |folder: &&Path| {
        let is_usual = folder.parent() == Some(&main.root.join(worktrees::USUAL_PLACE));
        folder.is_dir()
            && (is_usual || registered.iter().any(|it| it == folder) || git::is_cut_off(folder))
    };
    let folder = path.ancestors().skip(1).take_while(|it| *it != main.root).find(was_worktree)?;
    let cause = format!(
        "{} has lost its .git, or that leads nowhere, so it is part of the main checkout now. Run `git -C {} worktree repair {}`, or make a new worktree with `mopup worktree new NAME`.",
        quote_path(folder),
        shell_word(&main.root),
        shell_word(folder)
    );
    let is_repair = path == folder.join(".git");
    (!is_repair)
        .then(|| protected.denial(&format!("this write to {}", quote_path(&file.relative)), &cause))
}

pub fn judge_command(command: &Command) -> Result<Option<Denial>> {
    let Command { context, event, .. } = command;
    let mut merged_into = Vec::new();
    for (checkout, git) in command.git_operations() {
        let Some(protected) = Protected::around(context, &checkout)? else { continue };
        if matches!(git.op, GitOp::Merge { step: Step::Start, ff_only: false, .. }) {
            merged_into.push(checkout.root.clone());
        }
        let is_merging = protected.is_merging() || merged_into.contains(&checkout.root);
        if let Some(what) = forbidden(git, &protected.branch, is_merging) {
            let instead = match protected.worktree_at(Some(&event.cwd)) {
                Some(own) => format!("Run it in your worktree, {}.", quote_path(&own.root)),
                None => format!(
                    "{} Fetching, fast-forwarding and merging are allowed here.",
                    get_a_worktree(context)
                ),
            };
            return Ok(Some(protected.denial(what, &instead)));
        }
    }
    for call in command.own_calls().filter(|call| call.verb == "commit" && call.acts()) {
        let Some(checkout) = Checkout::containing_resolved(&call.folder) else { continue };
        if let Some(protected) = Protected::around(context, &checkout)? {
            return Ok(Some(protected.denial("`mopup commit`", get_a_worktree(context))));
        }
    }
    for write in command.writes().filter(|write| write.how != How::Remove).take(MOST_CHECKED) {
        let file = File::at(&target_of(write));
        let protected = file
            .area
            .checkout
            .as_ref()
            .map(|it| Protected::around(context, it))
            .transpose()?
            .flatten();
        if let Some(denial) = protected.and_then(|protected| in_lost_worktree(&protected, &file)) {
            return Ok(Some(denial));
        }
    }
    let new_worktrees: Vec<_> = command.gits().filter_map(new_worktree).collect();
    let is_ruled = |area: &Area| {
        let is_protected = |checkout| {
            Protected::around(context, checkout).is_ok_and(|protected| protected.is_some())
        };
        area.checkout.as_ref().is_some_and(is_protected)
            && !merged_into.iter().any(|root| root == area.root())
    };
    let files = command.written_files(is_ruled)?.into_iter().map(|written| written.file);
    let files: Vec<_> = files.filter(|file| !lies_in_new_worktree(file, &new_worktrees)).collect();
    judge_files(context, event, &files)
}

fn new_worktree(git: &Git) -> Option<PathBuf> {
    let GitOp::WorktreeAdd { path } = &git.op else { return None };
    path.as_deref().map(paths::resolve)
}

/// A command may make a worktree inside the main checkout and go on to write in it.
fn lies_in_new_worktree(file: &File, added: &[PathBuf]) -> bool {
    let usual_place = file.area.root().join(worktrees::USUAL_PLACE);
    let path = file.path();
    let is_yet_to_come = |folder: &Path| folder.parent() == Some(&usual_place) && !folder.exists();
    added.iter().any(|folder| path.starts_with(folder))
        || path.ancestors().skip(1).any(is_yet_to_come)
}

/// What to call the operation if it is not allowed on the default branch.
fn forbidden(git: &Git, branch: &str, is_merging: bool) -> Option<&'static str> {
    let unless_merging = |what| (!is_merging).then_some(what);
    let is_path = |word: &str| matches!(git::commit_of(&git.place.dir, word), Ok(None));
    match &git.op {
        GitOp::Commit { .. } => unless_merging("this commit"),
        GitOp::Reset { target, ambiguous, paths, .. } => {
            let is_no_move = |word: &str| word == "HEAD" || (*ambiguous && is_path(word));
            match !paths.is_absent() || target.as_deref().is_none_or(is_no_move) {
                true => unless_merging("this reset"),
                false => Some("this reset"),
            }
        }
        GitOp::Checkout(checkout) => {
            let target = checkout.target.as_deref();
            let stays = target.is_none_or(|target| target == branch || target == "HEAD");
            let takes_paths = || {
                !checkout.paths.is_absent() || (checkout.ambiguous && target.is_some_and(is_path))
            };
            match checkout.new_branch.is_some() || checkout.detach {
                false if stays && checkout.paths.is_absent() && !checkout.force => None,
                false if stays || takes_paths() => unless_merging("this checkout"),
                _ => Some("this branch switch"),
            }
        }
        GitOp::Restore { worktree: true, .. }
        | GitOp::Rm { .. }
        | GitOp::Mv
        | GitOp::Apply { worktree: true }
        | GitOp::CheckoutIndex { .. } => unless_merging("this change to its files"),
        GitOp::Clean { ignored, .. } => {
            (*ignored != mopup_shell::Ignored::Only).then_some("this clean")
        }
        GitOp::StashPush { .. } => Some("this stash"),
        GitOp::StashTake { how, .. } => {
            (*how != StashUse::Drop).then_some("this change to its files")
        }
        GitOp::Rebase { step: Step::Start }
        | GitOp::Pull { rebase: Some(true), ff_only: false, .. } => Some("this rebase"),
        GitOp::Replay { step: Step::Start, .. } => Some("this commit"),
        GitOp::ReadTree { update: true, .. } => Some("this reset"),
        GitOp::UpdateRef { name } => (name == "HEAD"
            || name.strip_prefix("refs/heads/") == Some(branch))
        .then_some("this reset"),
        GitOp::PointHead => Some("this branch switch"),
        GitOp::Bisect { subcommand } => (subcommand == "start").then_some("this bisect"),
        _ => None,
    }
}
