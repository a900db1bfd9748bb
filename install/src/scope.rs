//! Where a policy applies, and the two files that carry it there.

use std::path::{Path, PathBuf};

use mopup_core::Context;
use mopup_core::checkout::Checkout;
use mopup_core::settings::{Loaded, Policy};

/// The client reads this from the main checkout in every subfolder and linked worktree, and by
/// convention nobody commits it.
pub const LOCAL_SETTINGS: &str = ".claude/settings.local.json";

#[derive(Debug, Clone)]
pub enum Scope {
    User,
    /// The checkout that holds the repository's `.mopup.toml`.
    Repository(Checkout),
}

impl Scope {
    pub fn repository_at(folder: &Path) -> Option<Self> {
        let file = Checkout::containing(folder)?.settings_file();
        Checkout::at(file.parent()?).map(Self::Repository)
    }

    pub fn config_file(&self, context: &Context) -> PathBuf {
        match self {
            Self::User => context.dirs.config_file.clone(),
            Self::Repository(checkout) => checkout.settings_file(),
        }
    }

    pub fn settings_file(&self, context: &Context) -> PathBuf {
        match self {
            Self::User => context.dirs.claude.join("settings.json"),
            Self::Repository(checkout) => checkout.root.join(LOCAL_SETTINGS),
        }
    }

    /// The policy in this scope's own file. A variable in one shell is no ground for an edit.
    pub fn policy(&self, context: &Context) -> Option<Policy> {
        let loaded = Loaded::default().with_repository(&self.config_file(context));
        (*loaded.source("policy") != mopup_core::settings::Source::Default).then_some(loaded.policy)
    }
}
