//! What a command may do. Paths are absolute and joined as text: `..` and symlinks are left for
//! the caller to resolve.

mod git;
mod kill;
mod world;
mod write;

use std::path::PathBuf;

pub use git::*;
pub use kill::*;
use serde::{Deserialize, Serialize};
pub use world::{Entry, World};
pub use write::*;

/// Everything that can be foreseen about one command.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    /// In the order of execution. Every branch of a condition is taken to run.
    pub effects: Vec<Effect>,
    /// The command may write files that `effects` does not name: it runs a script, a build tool or
    /// an unknown program, or a target could not be resolved. Git operations do not set this.
    pub may_write_unseen: bool,
    /// Some text did not parse, or was over a limit, and was read word by word.
    pub used_fallback: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Write(Write),
    Git(Git),
    Kill(Kill),
    /// Signals whatever has this file or folder open: `fuser -k PATH`, `kill $(lsof -t PATH)`.
    KillHolders {
        path: PathBuf,
    },
    /// `claude --worktree`, started in `dir`.
    ClaudeWorktree {
        dir: PathBuf,
    },
    Launch(Launch),
}

/// A program that is put in the background or detached.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Launch {
    /// The program and its arguments, without wrappers such as `env` and `nohup`. `None` stands for
    /// an unknown word, which may become any number of arguments.
    pub argv: Vec<Option<String>>,
    pub intent: Intent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Intent {
    /// A plain `&`.
    Background,
    /// `nohup`, `setsid`, `disown` or `Start-Process`.
    Outlive,
}
