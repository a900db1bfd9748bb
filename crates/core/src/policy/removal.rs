//! Under every policy, a worktree is not removed by force, nor any folder from under a live session.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use mopup_base::text::{quote_path, shell_word};
use mopup_base::{paths, store};
use mopup_git::{self as git, Checkout};
use mopup_shell::{Effect, Git, GitOp, GitPlace, How, Ignored, Reach, Write};

use crate::commands::{Command, checkout_of, target_of};
use crate::ledger::{self, Whereabouts};
use crate::protocol::{Denial, Event};
use crate::{Context, Result};

const USE_SWEEP: &str = "`mopup sweep` shows which worktrees can go without loss, and `mopup sweep --yes` removes those; \
                         `mopup worktree abandon NAME` saves a worktree's work and then removes it.";
/// How many of a folder's entries are looked at to see whether it is a folder of worktrees.
const MOST_CHILDREN: usize = 200;

fn forced(what: &str) -> Result<Option<Denial>> {
    Ok(Some(Denial { rule: "forced-removal", message: format!("stopped {what}. {USE_SWEEP}") }))
}

pub(super) fn judge_command(command: &Command) -> Result<Option<Denial>> {
    let mut judge = Judge::new(command.context, command.event);
    let each = |effect: &Effect| match effect {
        Effect::Write(write @ Write { how: How::Remove, reach: Reach::Found(_), .. }) => {
            judge.found(command, write)
        }
        effect => judge.effect(effect),
    };
    command.effects().iter().map(each).find_map(Result::transpose).transpose()
}

pub(super) fn judge_exit(context: &Context, event: &Event) -> Result<Option<Denial>> {
    let worktree = Checkout::worktree_containing(&event.cwd);
    worktree
        .map_or(Ok(None), |worktree| Judge::new(context, event).others_in(&worktree.root, |_| true))
}

/// Remembers what it has looked up, since one command can remove thousands of folders.
struct Judge<'a> {
    context: &'a Context,
    event: &'a Event,
    whereabouts: Option<Vec<Whereabouts>>,
    /// All checkouts of the repositories that have come up.
    checkouts: Vec<Checkout>,
}

impl<'a> Judge<'a> {
    fn new(context: &'a Context, event: &'a Event) -> Self {
        Self { context, event, whereabouts: None, checkouts: Vec::new() }
    }

    fn effect(&mut self, effect: &Effect) -> Result<Option<Denial>> {
        match effect {
            Effect::KillHolders { path } => forced(&format!(
                "killing whatever holds {}, which may be a session or a person's shell",
                quote_path(path)
            )),
            Effect::Git(git) => match &git.op {
                GitOp::WorktreeRemove { force: true, .. } => forced(
                    "`git worktree remove --force`, which deletes work that exists nowhere else",
                ),
                GitOp::WorktreeRemove { .. } => worktree_to_remove(git)
                    .map_or(Ok(None), |worktree| self.anyone_in(&worktree.root)),
                GitOp::WorktreeMove { from: Some(from) } => self.anyone_in(&paths::resolve(from)),
                GitOp::Clean { force: 2.., ignored, paths, .. } => {
                    judge_clean(&git.place, *ignored, &paths.specs)
                }
                _ => Ok(None),
            },
            Effect::Write(write)
                if write.how == How::Remove
                    && write.reach == Reach::Tree
                    && write.path.is_dir() =>
            {
                self.deletion(&target_of(write))
            }
            Effect::Write(write)
                if write.how == How::MoveAway
                    && write.path.is_dir()
                    && !target_of(write).is_symlink() =>
            {
                let folder = target_of(write);
                // A folder within a checkout may be renamed under a session that has only stepped into it.
                let stays = |it: Checkout| !it.root.starts_with(&folder);
                self.others_in(&folder, |place| {
                    place.is_base
                        || !Checkout::containing_resolved(&place.folder).is_some_and(stays)
                })
            }
            _ => Ok(None),
        }
    }

    /// Judges each checkout that a `find` would remove, as `rm -r` of it.
    fn found(&mut self, command: &Command, write: &Write) -> Result<Option<Denial>> {
        let start = paths::resolve(&write.path);
        let children = store::entries(&start).unwrap_or_default().into_iter().take(MOST_CHILDREN);
        let near = [&start, &self.event.cwd].into_iter().filter_map(|it| Checkout::containing(it));
        let roots: BTreeSet<_> = near
            .flat_map(|it| it.linked())
            .map(|it| it.root)
            .chain(children.filter(|it| it.join(".git").exists()))
            .collect();
        let goes = |root: &&PathBuf| {
            root.strip_prefix(&start).is_ok_and(|it| command.covers(write, &it.join(".git")))
        };
        roots.iter().filter(goes).find_map(|root| self.deletion(root).transpose()).transpose()
    }

    /// Judges `rm -r folder`.
    fn deletion(&mut self, folder: &Path) -> Result<Option<Denial>> {
        if folder.is_symlink() {
            return Ok(None);
        }
        let around = Checkout::containing_resolved(folder);
        let children = store::entries(folder).unwrap_or_default();
        let children = children.iter().take(MOST_CHILDREN).filter(|child| !child.is_symlink());
        if let Some(cut_off) = children
            .clone()
            .map(PathBuf::as_path)
            .chain([folder])
            .find(|it| git::is_cut_off(it) && is_of_a_moved_repository(it))
        {
            let name = quote_path(cut_off);
            return forced(&format!(
                "deleting the worktree {name}, whose repository has been moved; `git worktree repair {}` there mends that",
                shell_word(cut_off)
            ));
        }
        let children = children.filter_map(|child| Checkout::at(child));
        for near in children.chain(around.clone()).chain(Checkout::containing(&self.event.cwd)) {
            if !self.checkouts.contains(&near) {
                self.checkouts.extend(near.linked());
                self.checkouts.push(near);
            }
        }
        let mut inside =
            self.checkouts.iter().filter(|checkout| checkout.root.starts_with(folder)).peekable();
        let is_part_of_a_checkout = around.is_some() && inside.peek().is_none();
        // A scratch repository may go whole, together with its worktrees.
        if let Some(worktree) =
            inside.find(|checkout| checkout.is_linked() && !checkout.common_dir.starts_with(folder))
        {
            let name = quote_path(&worktree.root);
            return forced(&format!(
                "deleting the worktree {name}, which may hold work that exists nowhere else"
            ));
        }
        // A neighbour that has only stepped into `target` must not keep it from being removed.
        self.others_in(folder, |place| place.is_base || !is_part_of_a_checkout)
    }

    fn anyone_in(&mut self, folder: &Path) -> Result<Option<Denial>> {
        if !paths::resolve(&self.event.cwd).starts_with(folder) {
            return self.others_in(folder, |_| true);
        }
        let why = "you are in it, and a session whose folder is gone is left unguarded. Leave it first, in a call of its own";
        Ok(Some(occupied(folder, why)))
    }

    fn others_in(
        &mut self,
        folder: &Path,
        counts: impl Fn(&Whereabouts) -> bool,
    ) -> Result<Option<Denial>> {
        let everyone = match &mut self.whereabouts {
            Some(known) => known,
            unknown => unknown.insert(ledger::whereabouts(self.context)?),
        };
        let mut inside = everyone.iter().filter(|place| {
            place.folder.starts_with(folder) && place.party.writer != self.event.writer
        });
        let Some(who) = inside.find(|place| counts(place)).map(|place| place.party.label()) else {
            return Ok(None);
        };
        let why = format!("{who} is working in it. Leave it in place until that session has ended");
        Ok(Some(occupied(folder, &why)))
    }
}

/// A folder that has lost its repository for good is only a folder.
fn is_of_a_moved_repository(folder: &Path) -> bool {
    let outer = folder
        .parent()
        .and_then(Checkout::containing_resolved)
        .or_else(|| Checkout::containing(Path::new(".")));
    outer.is_some_and(|it| it.common_dir.join("worktrees").join(&*paths::name(folder)).is_dir())
}

fn occupied(folder: &Path, why: &str) -> Denial {
    let message = format!("stopped the removal of {}: {why}. {USE_SWEEP}", quote_path(folder));
    Denial { rule: "occupied", message }
}

/// With two `-f`s, `git clean` also deletes the worktrees that are nested in a checkout.
fn judge_clean(place: &GitPlace, ignored: Ignored, pathspecs: &[String]) -> Result<Option<Denial>> {
    let Some(checkout) = checkout_of(place) else { return Ok(None) };
    let pathspecs = pathspecs.iter().map(String::as_str).chain(pathspecs.is_empty().then_some("."));
    let folders: Vec<_> = pathspecs.map(|spec| paths::resolve(&place.dir.join(spec))).collect();
    for worktree in checkout.linked() {
        let Ok(relative) = worktree.root.strip_prefix(&checkout.root) else { continue };
        if worktree == checkout || !folders.iter().any(|folder| worktree.root.starts_with(folder)) {
            continue;
        }
        let is_ignored = !git::ignored(&checkout.root, &[relative])?.is_empty();
        if ignored == Ignored::Too || is_ignored == (ignored == Ignored::Only) {
            return forced(&format!(
                "`git clean -ff`, which deletes the worktree {}",
                quote_path(&worktree.root)
            ));
        }
    }
    Ok(None)
}

/// The worktree that a `git worktree remove` names, by its path or by the last parts of its path.
pub(crate) fn worktree_to_remove(git: &Git) -> Option<Checkout> {
    let GitOp::WorktreeRemove { path, written, .. } = &git.op else { return None };
    let by_ending = || {
        let mut matching = checkout_of(&git.place)?.linked();
        matching.retain(|worktree| {
            written.as_ref().is_some_and(|written| worktree.root.ends_with(written))
        });
        matching.pop().filter(|_| matching.is_empty())
    };
    by_ending()
        .or_else(|| Checkout::at(&paths::resolve(path.as_ref()?)).filter(Checkout::is_linked))
}
