//! What a command may destroy that is no plain effect: commits, tmux panes, and what cannot be told.

use std::path::PathBuf;

use crate::{GitPlace, Write};

/// A destructive step whose place or operands are not wholly known.
#[derive(Clone, Debug, PartialEq)]
pub enum Doubt {
    /// git discards work in a checkout whose path begins so. With no beginning, wherever the command starts.
    Checkout(String),
    /// Files or folders go whose paths begin and end so. With no beginning, any in the checkout around the folder.
    Files { start: String, end: String, folder: Option<PathBuf> },
    /// Some of the files that this reaches go.
    Among(Write),
}

/// A branch is moved or deleted, and may leave commits behind. All are revisions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Abandonment {
    pub place: GitPlace,
    pub verb: &'static str,
    /// What was reached from here may go.
    pub tip: String,
    /// What is reached from these stays.
    pub kept: Vec<String>,
    /// Only what is reached from here too can go.
    pub within: Option<String>,
    /// So a revision that does not exist now may by then.
    pub follows_fetch: bool,
}

impl Abandonment {
    /// The tip of a branch whose name is not known.
    pub const ANY_BRANCH: &str = "*";
}

/// A tmux command that ends panes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PaneKill {
    /// The variables and options that pick the server.
    pub variables: Vec<(&'static str, String)>,
    pub server: Vec<String>,
    /// Each has tmux print process ids: those that go, and those of them that stay after all.
    pub ended: Vec<String>,
    pub spared: Option<Vec<String>>,
}
