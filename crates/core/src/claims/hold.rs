//! A path or glob that was claimed on purpose, with `mopup claim`.

use std::fmt;

use mopup_base::pattern::Pattern;
use mopup_base::time::Timestamp;
use serde::{Deserialize, Serialize};

pub(super) const GLOB_CHARACTERS: [char; 4] = ['*', '?', '[', '{'];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hold {
    /// The key of a file or folder. Empty for the whole checkout.
    pub path: String,
    /// Matched against what lies below `path`. A folder has `**`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub glob: Option<String>,
    pub exclusive: bool,
    pub since: Timestamp,
    pub expires: Timestamp,
}

/// What is left of `key` below `folder`.
fn below<'a>(folder: &str, key: &'a str) -> Option<&'a str> {
    let rest = key.strip_prefix(folder)?;
    if folder.is_empty() || folder.ends_with('/') || rest.is_empty() {
        Some(rest)
    } else {
        rest.strip_prefix('/')
    }
}

impl Hold {
    /// A test for the keys that it covers.
    pub fn matcher(&self) -> impl Fn(&str) -> bool {
        let pattern = self.pattern();
        move |key| self.covers(pattern.as_ref(), key)
    }

    pub(super) fn pattern(&self) -> Option<Pattern> {
        Pattern::anchored(self.glob.as_deref()?).ok()
    }

    /// `pattern` is its own. A name such as `[id].tsx` also stands for itself.
    pub(super) fn covers(&self, pattern: Option<&Pattern>, key: &str) -> bool {
        match (below(&self.path, key), &self.glob) {
            (None, _) => false,
            (Some(_), None) => true,
            (Some(rest), Some(glob)) => {
                below(glob, rest).is_some() || pattern.is_some_and(|pattern| pattern.matches(rest))
            }
        }
    }

    /// Whether some path could lie under both. Between two globs it errs towards yes.
    pub fn overlaps(&self, other: &Self) -> bool {
        let names = |one: &Self, other: &Self| other.matcher()(&one.to_string());
        names(self, other) || names(other, self) || can_meet(&self.parts(), &other.parts())
    }

    fn parts(&self) -> Vec<Part<'_>> {
        let names = self.path.split('/').filter(|name| !name.is_empty()).map(Part::Name);
        let globs = self.glob.iter().flat_map(|glob| glob.split('/')).map(|part| match part {
            "**" => Part::AnyFolders,
            _ if part.contains(GLOB_CHARACTERS) => Part::Glob(part),
            _ => Part::Name(part),
        });
        names.chain(globs).collect()
    }
}

impl fmt::Display for Hold {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.glob {
            None => out.write_str(&self.path),
            Some(glob) if self.path.is_empty() => out.write_str(glob),
            Some(glob) => write!(out, "{}/{glob}", self.path.trim_end_matches('/')),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Part<'a> {
    Name(&'a str),
    Glob(&'a str),
    AnyFolders,
}

impl Part<'_> {
    fn can_equal(self, other: Self) -> bool {
        fn ends(glob: &str) -> (&str, &str) {
            (
                glob.split(GLOB_CHARACTERS).next().unwrap_or(""),
                glob.rsplit(['*', '?', ']', '}']).next().unwrap_or(""),
            )
        }
        match (self, other) {
            (Self::AnyFolders, _) | (_, Self::AnyFolders) => true,
            (Self::Name(one), Self::Name(other)) => one == other,
            (Self::Name(name), Self::Glob(glob)) | (Self::Glob(glob), Self::Name(name)) => {
                name == glob
                    || Pattern::anchored(glob).map_or(true, |pattern| pattern.matches(name))
            }
            (Self::Glob(one), Self::Glob(other)) => {
                let ((start, end), (other_start, other_end)) = (ends(one), ends(other));
                (start.starts_with(other_start) || other_start.starts_with(start))
                    && (end.ends_with(other_end) || other_end.ends_with(end))
            }
        }
    }
}

/// `meets[i][j]` says whether `one[i..]` and `other[j..]` can spell the same path.
fn can_meet(one: &[Part], other: &[Part]) -> bool {
    let mut meets = vec![vec![false; other.len() + 1]; one.len() + 1];
    for i in (0..=one.len()).rev() {
        for j in (0..=other.len()).rev() {
            meets[i][j] = match (one.get(i), other.get(j)) {
                (None, None) => true,
                (Some(Part::AnyFolders), next) => {
                    meets[i + 1][j] || (next.is_some() && meets[i][j + 1])
                }
                (next, Some(Part::AnyFolders)) => {
                    meets[i][j + 1] || (next.is_some() && meets[i + 1][j])
                }
                (Some(part), Some(other)) => meets[i + 1][j + 1] && part.can_equal(*other),
                _ => false,
            };
        }
    }
    meets[0][0]
}
