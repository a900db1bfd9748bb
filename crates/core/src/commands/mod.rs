//! Reads a tool call's command against the real file system.

mod own;
mod written;

use std::fs;
use std::path::Path;

use mopup_base::{env, paths};
use mopup_git::{Checkout, git};
use mopup_shell::{
    Asides, Dialect, Doubt, Effect, Entry, Git, GitOp, GitPlace, Kill, Reading, Victims, World,
    Write,
};

use crate::Context;
use crate::protocol::{CLAUDE_PROJECT, Call, Event, Tool};

pub(crate) use written::{Written, target_of};

/// Each of these starts git or reads the whole process table.
const MOST_COSTLY_EFFECTS: usize = 64;
const MOST_OTHER_EFFECTS: usize = 5_000;

/// Whether text that could not be followed to its end seems to discard or remove anything.
fn seems_destructive(command: &str) -> bool {
    command.split([';', '&', '|', '(', ')', '{', '`', '\n', '\'', '"']).any(|part| {
        let skipped = ["then", "else", "do", "sudo", "xargs", "command"];
        let words: Vec<_> = part.split_whitespace().skip_while(|it| skipped.contains(it)).collect();
        let has = |any: &[&str]| words.iter().any(|word| any.contains(word));
        match words.first().copied().unwrap_or_default() {
            "git" => {
                has(&["checkout", "clean", "reset", "restore", "rm", "stash", "switch"])
                    && !has(&["list", "show", "log", "diff"])
            }
            "find" => has(&["-delete", "rm"]),
            first => ["mv", "rm", "shred", "unlink"].contains(&first),
        }
    })
}

/// A shell call, with what it would do.
pub struct Command<'a> {
    pub text: &'a str,
    pub reading: Reading,
    pub(crate) asides: Asides,
    pub(crate) context: &'a Context,
    pub(crate) event: &'a Event,
    pub(crate) call: &'a Call,
    machine: Machine<'a>,
}

impl<'a> Command<'a> {
    /// `None` if the call runs no command.
    pub fn of(context: &'a Context, event: &'a Event, call: &'a Call) -> Option<Self> {
        let Tool::Shell { command } = &call.tool else { return None };
        let dialect =
            if call.tool_name == "PowerShell" { Dialect::PowerShell } else { Dialect::Bash };
        let machine = Machine { cwd: &event.cwd, context, variables: &[] };
        let (mut reading, mut asides) = mopup_shell::examine(command, dialect, &machine);
        asides.is_cut_short |= bound(&mut reading);
        let may_write = reading.may_write_unseen || !reading.effects.is_empty();
        if asides.is_cut_short && may_write && seems_destructive(command) {
            asides.doubts.push(Doubt::Checkout(String::new()));
        }
        Some(Self { text: command, reading, asides, context, event, call, machine })
    }

    pub(crate) fn effects(&self) -> &[Effect] {
        &self.reading.effects
    }

    /// Whether it is sure to change nothing.
    pub(crate) fn only_reads(&self) -> bool {
        self.effects().is_empty()
            && !self.reading.may_write_unseen
            && !self.changes_modes()
            && !self.asides.has_risks()
    }

    /// No guard minds that, so it is no effect, but the history does.
    pub(crate) fn changes_modes(&self) -> bool {
        self.text.contains("chmod ")
    }

    /// Its git operations, each with the checkout that it acts on. A folder that is not there yet
    /// is not known to belong to any.
    pub(crate) fn git_operations(&self) -> impl Iterator<Item = (Checkout, &Git)> {
        self.gits().flat_map(|git| checkouts_changed_by(git).into_iter().map(move |it| (it, git)))
    }

    pub(crate) fn gits(&self) -> impl Iterator<Item = &Git> {
        self.effects()
            .iter()
            .filter_map(|it| if let Effect::Git(git) = it { Some(git) } else { None })
    }

    pub(crate) fn covers(&self, write: &Write, below: &Path) -> bool {
        write.covers(below, &self.machine)
    }

    pub(crate) fn writes(&self) -> impl Iterator<Item = &Write> {
        self.effects()
            .iter()
            .filter_map(|it| if let Effect::Write(it) = it { Some(it) } else { None })
    }
}

/// The one that it runs in, and any other whose branch, HEAD or index it changes.
fn checkouts_changed_by(Git { place, op }: &Git) -> Vec<Checkout> {
    let here = checkout_of(place);
    let of_git_dir = place.git_dir.as_ref().map(|it| paths::resolve(it)).and_then(|git_dir| {
        let root = mopup_git::folder_of(&git_dir).or(git_dir.parent().map(Path::to_owned))?;
        Checkout::at(&root).filter(|checkout| checkout.git_dir == git_dir)
    });
    let name = match op {
        GitOp::UpdateRef { name } => Some(name.as_str()),
        GitOp::Checkout(checkout) => checkout.new_branch.as_deref(),
        _ => None,
    };
    let has_it = |name: &str, checkout: &Checkout| match name.strip_suffix("/HEAD") {
        Some("main-worktree") => !checkout.is_linked(),
        Some(record) => checkout.git_dir == checkout.common_dir.join(record),
        None => checkout.is_on(name.strip_prefix("refs/heads/").unwrap_or(name)),
    };
    let holder = name.zip(of_git_dir.as_ref().or(here.as_ref())).and_then(|(name, any)| {
        any.main().into_iter().chain(any.linked()).find(|checkout| has_it(name, checkout))
    });
    let mut all: Vec<Checkout> = Vec::new();
    for checkout in [here, of_git_dir, holder].into_iter().flatten() {
        all.extend((!all.contains(&checkout)).then_some(checkout));
    }
    all
}

pub(crate) fn checkout_of(place: &GitPlace) -> Option<Checkout> {
    let folder = place.work_tree.as_ref().unwrap_or(&place.dir);
    folder.is_dir().then(|| Checkout::containing(folder))?
}

/// Keeps the time for an answer bounded, however long the command is. Returns whether it left anything out.
fn bound(reading: &mut Reading) -> bool {
    let (mut costly, mut others) = (Vec::new(), 0);
    let mut is_over = false;
    reading.effects.retain(|effect| {
        let is_kept = match effect {
            Effect::Git(_)
            | Effect::Kill(Kill {
                victims: Victims::Matching(_) | Victims::Ports { .. }, ..
            }) => {
                if is_harmless_repeat(effect, &costly) {
                    return false;
                }
                costly.push(effect.clone());
                costly.len() <= MOST_COSTLY_EFFECTS
            }
            _ => {
                others += 1;
                others <= MOST_OTHER_EFFECTS
            }
        };
        costly.truncate(MOST_COSTLY_EFFECTS);
        is_over |= !is_kept;
        is_kept
    });
    reading.may_write_unseen |= is_over;
    is_over
}

/// A repeat does no new harm, but for the stash, where it takes the next entry, and after a
/// `git add`, which brings new files within its reach.
fn is_harmless_repeat(effect: &Effect, earlier: &[Effect]) -> bool {
    let is_add = |effect: &Effect| matches!(effect, Effect::Git(Git { op: GitOp::Add { .. }, .. }));
    match effect {
        Effect::Git(Git { op: GitOp::StashPush { .. } | GitOp::StashTake { .. }, .. }) => false,
        Effect::Git(_) if !is_add(effect) => {
            earlier.iter().rev().take_while(|other| !is_add(other)).any(|other| other == effect)
        }
        _ => earlier.contains(effect),
    }
}

pub(crate) struct Machine<'a> {
    pub cwd: &'a Path,
    pub context: &'a Context,
    /// What the shell is known to be given.
    pub variables: &'a [(&'a str, Option<String>)],
}

impl World for Machine<'_> {
    fn cwd(&self) -> Option<&Path> {
        Some(self.cwd)
    }

    fn home(&self) -> Option<&Path> {
        Some(&self.context.dirs.home)
    }

    fn is_windows(&self) -> bool {
        paths::IS_WINDOWS
    }

    /// Only what a hook and the tool's shell are sure to have in common.
    fn variable(&self, name: &str) -> Option<String> {
        let given = self.variables.iter().find(|(known, _)| *known == name);
        if let Some((_, value)) = given {
            return value.clone();
        }
        ["USER", "LOGNAME", "USERNAME", "USERPROFILE"].contains(&name).then(|| env::text(name))?
    }

    /// The client sets the project's folder for its hooks, and not for its shell.
    fn is_unset(&self, name: &str) -> bool {
        let is_name = name.starts_with(|first: char| first.is_ascii_alphabetic());
        is_name && (name == CLAUDE_PROJECT || env::text(name).is_none())
    }

    fn is_macos(&self) -> bool {
        self.context.system.is_macos()
    }

    fn cannot_enter(&self, path: &Path) -> bool {
        !path.is_dir()
    }

    fn entry(&self, path: &Path) -> Option<Entry> {
        let found = path.symlink_metadata().ok()?;
        Some(match found.is_dir() {
            true => Entry::Folder,
            false if found.is_symlink() && path.is_dir() => Entry::LinkToFolder,
            false => Entry::File,
        })
    }

    fn list(&self, folder: &Path, limit: usize) -> Vec<String> {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok()).take(limit).collect()
    }

    fn git_alias(&self, place: &GitPlace, name: &str) -> Option<String> {
        git(&place.dir).args(["config", "--get", &format!("alias.{name}")]).text().ok()
    }
}
