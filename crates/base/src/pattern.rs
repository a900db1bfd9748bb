//! Globs that are matched against a checkout's paths and never expanded.

use globset::{GlobBuilder, GlobSet};

use crate::text::quote;

/// `*` stays within one name, and `**` crosses folders. What matches a folder matches all below it.
#[derive(Clone, Debug)]
pub struct Pattern {
    text: String,
    globs: GlobSet,
}

impl Pattern {
    /// A glob that is matched from the root of the checkout.
    pub fn anchored(text: &str) -> Result<Self, String> {
        Self::new(text, text)
    }

    /// As in `.gitignore`: with no slash but at its end, it matches at any depth.
    pub fn like_gitignore(text: &str) -> Result<Self, String> {
        match text.trim_end_matches('/') {
            glob if glob.contains('/') => {
                Self::new(text, glob.trim_start_matches("./").trim_start_matches('/'))
            }
            name => Self::new(text, &format!("**/{name}")),
        }
    }

    fn new(text: &str, glob: &str) -> Result<Self, String> {
        let glob = GlobBuilder::new(glob).literal_separator(true).backslash_escape(true).build();
        match glob.and_then(|glob| GlobSet::new([glob])) {
            Ok(globs) => Ok(Self { text: text.to_owned(), globs }),
            Err(error) => Err(format!("{} is not a glob: {}", quote(text), error.kind())),
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// `path` has `/` between its parts.
    pub fn matches(&self, path: &str) -> bool {
        let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        folders.chain([path]).any(|candidate| self.globs.is_match(candidate))
    }
}
