//! Where a policy applies, and the two files that carry it there.

use std::path::{Path, PathBuf};

use mopup_base::env;
use mopup_core::Context;
use mopup_core::claude::settings::LOCAL_SETTINGS;
use mopup_core::config::{Loaded, Policy};
use mopup_core::protocol::Product;
use mopup_git::Checkout;

#[derive(Debug, Clone)]
pub enum Scope {
    User,
    /// The checkout that holds the repository's `.mopup.toml`.
    Repository(Checkout),
}

impl Scope {
    pub fn repository_at(folder: &Path) -> Option<Self> {
        let file = Checkout::containing(folder)?.config_file();
        Checkout::at(file.parent()?).map(Self::Repository)
    }

    /// mopup's own file.
    pub(crate) fn config_file(&self, context: &Context) -> PathBuf {
        match self {
            Self::User => context.dirs.config_file.clone(),
            Self::Repository(checkout) => checkout.config_file(),
        }
    }

    /// Claude Code's file.
    pub fn settings_file(&self, context: &Context) -> PathBuf {
        match self {
            Self::User => context.dirs.claude.join("settings.json"),
            Self::Repository(checkout) => checkout.root.join(LOCAL_SETTINGS),
        }
    }

    /// Where `product`'s hooks are registered. Only Claude Code has a file for a repository.
    pub fn settings_file_for(&self, context: &Context, product: Product) -> PathBuf {
        let home = &context.dirs.home;
        match product {
            Product::Codex => {
                env::path("CODEX_HOME").unwrap_or(home.join(".codex")).join("hooks.json")
            }
            Product::Gemini => {
                env::path("GEMINI_CLI_HOME").unwrap_or(home.clone()).join(".gemini/settings.json")
            }
            Product::Claude | Product::Run => self.settings_file(context),
        }
    }

    /// The policy in this scope's own file. A variable in one shell is no ground for an edit.
    pub fn policy(&self, context: &Context) -> Option<Policy> {
        let loaded = Loaded::default().with_repository(&self.config_file(context));
        (*loaded.source("policy") != mopup_core::config::Source::Default).then_some(loaded.policy)
    }
}
