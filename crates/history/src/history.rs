//! The store, and what it may hold.

use std::path::Path;

use mopup_base::pattern::Pattern;
use mopup_base::store::Store;
use mopup_base::{Result, failure, paths};

use crate::content::{Content, Version};
use crate::objects::Objects;

/// The largest file that is stored if git ignores it.
pub(crate) const LARGEST_IGNORED_BYTES: u64 = 1_000_000;

#[derive(Clone, Copy)]
pub struct Limits<'a> {
    /// False: nothing new is stored.
    pub is_enabled: bool,
    pub max_size: u64,
    pub max_file: u64,
    pub exclude: &'a [Pattern],
    /// What `~` stands for in those.
    pub home: &'a Path,
    /// More globs for ignored files that can be rebuilt.
    pub caches: &'a [Pattern],
}

pub struct History<'a> {
    pub(crate) store: Store<'a>,
    pub(crate) objects: Objects<'a>,
    pub limits: Limits<'a>,
}

impl<'a> History<'a> {
    pub fn new(store: Store<'a>, limits: Limits<'a>) -> Self {
        Self { store, objects: Objects::new(store), limits }
    }

    /// `root` is that of the file's checkout, or empty.
    pub fn may_store(&self, root: &Path, path: &Path) -> bool {
        let excludes = |glob: &Pattern| {
            let fits = |name: &Path| {
                glob.matches(paths::encode_with_slashes(name).trim_start_matches('/'))
            };
            match glob.text().split('/').next() {
                Some("~") => path
                    .strip_prefix(paths::resolve(self.limits.home))
                    .is_ok_and(|it| fits(&Path::new("~").join(it))),
                // It may begin at the root of the checkout, as in `.gitignore`, or be a full path.
                Some("") if fits(path) => true,
                _ => fits(path.strip_prefix(root).unwrap_or(path)),
            }
        };
        self.limits.is_enabled
            && !path.starts_with(self.store.path(""))
            && !paths::name(path).starts_with(".mopup-writing-")
            && !self.limits.exclude.iter().any(excludes)
    }

    pub fn largest(&self, is_ignored: bool) -> u64 {
        self.limits.max_file.min(if is_ignored { LARGEST_IGNORED_BYTES } else { u64::MAX })
    }

    /// Stores content that no change need name. It lasts while upkeep is told of it.
    pub fn put(&self, content: &Content) -> Result<Option<Version>> {
        let version = content.version();
        version.iter().try_for_each(|version| self.objects.put(&version.id, &content.bytes))?;
        Ok(version)
    }

    pub fn get(&self, version: Option<&Version>) -> Result<Content> {
        let Some(version) = version else { return Ok(Content::default()) };
        match self.objects.get(&version.id) {
            Some(bytes) => Ok(Content { mode: Some(version.mode), bytes }),
            None if version.was_read() => Err(failure!("that version is no longer stored")),
            None => Err(failure!("that version was not stored: it was too large, or out of reach")),
        }
    }
}
