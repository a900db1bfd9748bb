//! Gives each file one name in claims, however its path was spelt.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mopup_base::time::Timestamp;
use mopup_base::{paths, store};
use mopup_git::Checkout;

use crate::Context;
use crate::config::Loaded;
use crate::protocol::{Call, Tool};

const OUTSIDE: &str = "outside";

/// A checkout, or everything that lies outside any repository.
#[derive(Clone, Debug)]
pub struct Area {
    pub checkout: Option<Checkout>,
    ignores_case: bool,
}

impl Area {
    pub fn of(checkout: Checkout) -> Self {
        Self {
            ignores_case: paths::ignores_case(&checkout.root.join(".git")),
            checkout: Some(checkout),
        }
    }

    pub(crate) fn outside() -> Self {
        Self { checkout: None, ignores_case: false }
    }

    /// `path` must be resolved.
    pub fn containing(path: &Path) -> Self {
        match Checkout::containing_resolved(path) {
            Some(checkout) => Self::of(checkout),
            None => Self { checkout: None, ignores_case: paths::ignores_case(path) },
        }
    }

    /// Empty outside any repository, where files go by their absolute paths.
    pub fn root(&self) -> &Path {
        self.checkout.as_ref().map_or(Path::new(""), |checkout| &checkout.root)
    }

    pub fn settings(&self, context: &Context) -> Arc<Loaded> {
        match &self.checkout {
            Some(checkout) => context.settings_in(checkout),
            None => Arc::new(context.settings().clone()),
        }
    }

    /// The name that claims use for a path inside this area.
    pub fn key(&self, relative: &Path) -> String {
        let spelt = paths::encode_with_slashes(relative);
        if self.ignores_case { spelt.to_lowercase() } else { spelt }
    }

    pub fn file(&self, relative: PathBuf) -> File {
        File { key: self.key(&relative), relative, area: self.clone() }
    }

    pub(crate) fn changed(&self, relative: &Path) -> Option<Timestamp> {
        mopup_history::changed_at(&self.root().join(relative))
    }

    pub fn repository_key(&self) -> String {
        self.checkout.as_ref().map_or(OUTSIDE.into(), |it| store::key(&[self.key(&it.common_dir)]))
    }

    pub(crate) fn checkout_key(&self) -> String {
        self.checkout.as_ref().map_or(OUTSIDE.into(), |it| store::key(&[self.key(&it.git_dir)]))
    }
}

#[derive(Clone, Debug)]
pub struct File {
    pub area: Area,
    /// Relative to the area's root.
    pub relative: PathBuf,
    pub key: String,
}

impl File {
    /// The file that a write to `path` reaches.
    pub fn reached_by(path: &Path) -> Self {
        Self::at(&paths::resolve(path))
    }

    /// The files that a call of an editing tool reaches.
    pub fn written_by(call: &Call) -> Vec<Self> {
        match &call.tool {
            Tool::Write { paths } => paths.iter().map(|path| Self::reached_by(path)).collect(),
            _ => Vec::new(),
        }
    }

    /// `path` must be resolved.
    pub fn at(path: &Path) -> Self {
        let area = Area::containing(path);
        area.file(path.strip_prefix(area.root()).unwrap_or(path).to_owned())
    }

    pub fn path(&self) -> PathBuf {
        self.area.root().join(&self.relative)
    }

    /// Whether it is one of git's own files.
    pub(crate) fn is_in_git_dir(&self) -> bool {
        let path = self.path();
        self.area.checkout.as_ref().is_some_and(|checkout| {
            path.starts_with(&checkout.common_dir) || self.relative == Path::new(".git")
        })
    }

    /// Whether `claims.ignore` lists it.
    pub fn never_collides(&self, settings: &Loaded) -> bool {
        never_collides(&self.relative, settings)
    }

    /// When it last changed. For a file that is gone, when its nearest folder did.
    pub fn changed(&self) -> Option<Timestamp> {
        self.area.changed(&self.relative)
    }
}

pub(crate) fn never_collides(relative: &Path, settings: &Loaded) -> bool {
    let ignore = &settings.claims.ignore;
    ignore.iter().any(|pattern| pattern.matches(&paths::encode_with_slashes(relative)))
}

/// `files` in groups that share an area, without repeats.
pub(crate) fn by_area(files: impl IntoIterator<Item = File>) -> Vec<(Area, Vec<File>)> {
    let mut groups: Vec<(Area, Vec<File>)> = Vec::new();
    for file in files {
        match groups.iter_mut().find(|(area, _)| area.checkout == file.area.checkout) {
            Some((_, files)) => files.push(file),
            None => groups.push((file.area.clone(), vec![file])),
        }
    }
    for (_, files) in &mut groups {
        files.sort_by(|one, other| one.key.cmp(&other.key));
        files.dedup_by(|one, other| one.key == other.key);
    }
    groups
}
