//! Git operations that change files, the index, HEAD, the stash or the set of worktrees.
//!
//! Reads, `--help` and dry runs (`clean -n`, `add -n`, `commit --dry-run`) yield nothing. A
//! revision or name that could not be resolved is [`UNRESOLVED`].

use std::path::PathBuf;

/// Stands for a revision, branch or stash entry that is not known. No ref can have this name.
pub const UNRESOLVED: &str = "?";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Git {
    pub place: GitPlace,
    pub op: GitOp,
}

/// Where git runs, after `cd`, `-C`, global options and `GIT_*` variables.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GitPlace {
    /// Pathspecs are relative to this folder.
    pub dir: PathBuf,
    pub git_dir: Option<PathBuf>,
    pub work_tree: Option<PathBuf>,
    /// `GIT_INDEX_FILE` is set, so the checkout's own index is not used.
    pub private_index: bool,
}

/// Pathspecs as git receives them: the shell's globs are expanded, git's magic is kept.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pathspecs {
    pub specs: Vec<String>,
    /// There are others that are not known, or the user picks among them (`--patch`, which also
    /// empties `specs`). Empty `specs` then does not mean "no pathspec".
    pub unresolved: bool,
}

impl Pathspecs {
    /// No pathspec was given.
    pub fn is_absent(&self) -> bool {
        self.specs.is_empty() && !self.unresolved
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GitOp {
    /// With `ambiguous`, `target` is a revision if git knows one by that name, else a first path.
    Reset {
        mode: ResetMode,
        target: Option<String>,
        ambiguous: bool,
        paths: Pathspecs,
    },
    /// `checkout` and `switch`.
    Checkout(Checkout),
    Restore {
        staged: bool,
        worktree: bool,
        source: Option<String>,
        paths: Pathspecs,
    },
    /// `force` counts the `-f`s: 2 also removes nested repositories. With 0, git refuses unless
    /// `clean.requireForce` is off.
    Clean {
        force: u8,
        folders: bool,
        ignored: Ignored,
        excludes: Vec<String>,
        paths: Pathspecs,
    },
    /// `stash`, `stash push` and `stash save`. `all` takes ignored files too.
    StashPush {
        untracked: bool,
        all: bool,
        staged: bool,
        paths: Pathspecs,
    },
    /// `entry` is as written (`stash@{1}`, `1`); `None` is the newest.
    StashTake {
        how: StashUse,
        entry: Option<String>,
    },
    StashClear,
    Add {
        all: bool,
        update: bool,
        paths: Pathspecs,
    },
    /// Without `cached`, plain paths are reported as writes as well.
    Rm {
        cached: bool,
        force: bool,
        recursive: bool,
        paths: Pathspecs,
    },
    /// The moves are reported as writes as well.
    Mv,
    /// With paths or `only`, what else is staged stays out, unless `include` is set.
    Commit {
        all: bool,
        include: bool,
        only: bool,
        paths: Pathspecs,
    },
    Rebase {
        step: Step,
    },
    /// `rebase` and `autostash` are `None` where the repository's configuration decides.
    Pull {
        rebase: Option<bool>,
        autostash: Option<bool>,
        ff_only: bool,
    },
    Merge {
        step: Step,
        ff_only: bool,
        autostash: Option<bool>,
    },
    /// `cherry-pick`, `revert` and `am`.
    Replay {
        kind: Replay,
        step: Step,
    },
    /// Applies patches: with `worktree` to the files, and else to the index alone.
    Apply {
        worktree: bool,
    },
    /// A `bisect` subcommand that may check out another commit.
    Bisect {
        subcommand: String,
    },
    /// Replaces the index; with `update`, the files too; with `reset`, whatever they hold.
    ReadTree {
        update: bool,
        reset: bool,
        target: Option<String>,
    },
    CheckoutIndex {
        force: bool,
        all: bool,
        paths: Pathspecs,
    },
    /// `update-ref`, of `HEAD` or of any other ref.
    UpdateRef {
        name: String,
    },
    /// `symbolic-ref HEAD TARGET`.
    PointHead,
    /// A path of `None` could not be resolved.
    WorktreeAdd {
        path: Option<PathBuf>,
    },
    /// Git also takes the last components of a worktree's path, so `written` keeps the operand.
    WorktreeRemove {
        path: Option<PathBuf>,
        written: Option<String>,
        force: bool,
    },
    WorktreeMove {
        from: Option<PathBuf>,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Checkout {
    /// `-f` or `--discard-changes`.
    pub force: bool,
    pub detach: bool,
    /// `-b`, `-B`, `-c`, `-C` or `--orphan`; `target` is then the start point.
    pub new_branch: Option<String>,
    /// The branch to switch to (`-` is the previous one), or with paths, where they come from.
    pub target: Option<String>,
    /// `target` is a revision if git knows one by that name, else a first path.
    pub ambiguous: bool,
    pub paths: Pathspecs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResetMode {
    Soft,
    Mixed,
    Hard,
    Merge,
    Keep,
}

/// What `git clean` does with ignored files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ignored {
    Kept,
    /// `-x`
    Too,
    /// `-X`
    Only,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StashUse {
    Pop,
    Apply,
    Drop,
    /// Makes a branch, switches to it and pops.
    Branch,
}

/// Where in a merge, rebase or replay the command stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Start,
    Continue,
    Skip,
    Abort,
    Quit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Replay {
    CherryPick,
    Revert,
    Am,
}
