//! Settings of the two guards.

use std::str::FromStr;
use std::time::Duration;

use mopup_base::pattern::Pattern;
use mopup_base::text::quote;
use mopup_base::time::HOUR;
use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr};

use super::{Raw, Value};

section!(Claims, "claims.", at claims, {
    /// How long a claim lasts after the last write.
    ttl: Duration = 4 * HOUR,
    /// Globs for files that never collide, such as "*.lock" or "docs/generated/**".
    ignore: Vec<Pattern> = Vec::new(),
});

section!(Gate, "gate.", at gate, {
    /// Folders for disposable checkouts, where "one-folder" still allows `git worktree add`.
    exempt: Vec<String> = Vec::new(),
});

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Policy {
    OneFolder,
    Worktrees,
    Either,
}

impl Policy {
    pub const ALL: [Self; 3] = [Self::OneFolder, Self::Worktrees, Self::Either];

    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl FromStr for Policy {
    type Err = String;
    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.trim().to_lowercase().replace(['_', ' '], "-");
        let found = Self::ALL.into_iter().find(|policy| policy.name() == name);
        found.ok_or_else(|| {
            format!("{} is not a policy; use one-folder, worktrees or either", quote(text))
        })
    }
}

impl Value for Policy {
    fn parse(raw: &Raw) -> Result<Self, String> {
        raw.scalar()?.parse()
    }

    fn show(&self) -> String {
        quote(self.name())
    }
}

impl Value for Pattern {
    fn parse(raw: &Raw) -> Result<Self, String> {
        Self::like_gitignore(raw.scalar()?)
    }

    fn show(&self) -> String {
        self.text().to_owned().show()
    }
}
