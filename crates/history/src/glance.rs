//! A quick look at the size and times of every file in a checkout, which spares most scans a whole
//! `git status`.
//!
//! A glance is taken before git is asked, so what changes in between differs at the next one.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use mopup_base::time::{MINUTE, Timestamp};
use mopup_base::walk::Deadline;
use mopup_base::{paths, store};
use mopup_git::{Checkout, Contents, is_cache};
use serde::{Deserialize, Serialize};

use crate::content::{file_or_link, mode_of};
use crate::history::Limits;
use crate::record::{is_settled, settled_stamp};

/// A glance does not see git's settings outside the repository, such as the user's own ignore
/// rules. So git is asked about everything again after this long.
pub(crate) const LIFE: Duration = MINUTE.saturating_mul(10);
/// A checkout with more files and folders is left to git, to bound the record.
const MOST_ENTRIES: usize = 500_000;
/// In any folder, these change what git says of other files.
const RULE_FILES: [&str; 3] = [".gitignore", ".gitattributes", ".gitmodules"];

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Glance {
    /// When git was last asked about everything.
    asked: Timestamp,
    /// A digest of HEAD, the index and the settings.
    ground: String,
    /// A digest of the rule files, and of which folders there are.
    shape: String,
    /// `name/stamp/` for each file and link, by encoded folder. Caches and other repositories are left out.
    folders: BTreeMap<String, String>,
    /// The stamps of the files that have a history and lie in none of those folders, by encoded path.
    apart: BTreeMap<String, Option<String>>,
    pub outline: Outline,
    /// How many more bytes of uncommitted files the store takes from this checkout.
    pub room: u64,
    /// How many files the scan has noted. Another number means that its record was lost.
    pub notes: usize,
    #[serde(skip)]
    skipped: Vec<PathBuf>,
}
mopup_base::stored!(Glance, in "glances", version 1);

/// What only a whole `git status` tells. The paths are encoded, and relative to the root.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Outline {
    pub submodules: Vec<String>,
    pub nested: Vec<String>,
    /// The folders whose ignored files are too many to be work.
    pub data: Vec<String>,
}

/// Differs once git may judge any file differently, or the limits have changed.
pub(crate) fn ground(checkout: &Checkout, limits: &Limits) -> String {
    let own = ["index", "config.worktree"].map(|name| checkout.git_dir.join(name));
    let common =
        ["config", "info/exclude", "info/attributes"].map(|it| checkout.common_dir.join(it));
    let stamps =
        own.iter().chain(&common).map(|path| fs::metadata(path).map_or(0, |it| stamp(&it)));
    let numbers = stamps.chain([limits.max_size, limits.max_file]).map(|it| it.to_string());
    let globs =
        [limits.exclude, limits.caches].map(|all| Vec::from_iter(all.iter().map(|it| it.text())));
    let head = checkout.head().ok().and_then(|head| head.commit);
    store::key(&Vec::from_iter(numbers.chain(head).chain(globs.map(|all| all.join("\n")))))
}

impl Glance {
    pub fn stands_on(&self, ground: &str) -> bool {
        self.ground == ground && self.asked.is_within(LIFE)
    }

    /// `None` if the checkout is too large or slow. It goes into every folder that `last` went into, and into
    /// a new one unless that looks like a cache or a repository.
    pub fn take(
        root: &Path,
        ground: String,
        last: &Self,
        limits: &Limits,
        until: Deadline,
    ) -> Option<Self> {
        let mut glance = Self { asked: Timestamp::now(), ground, ..Self::default() };
        let (mut left, mut shape) = (vec![PathBuf::new()], BTreeSet::new());
        let mut count = 0;
        while let Some(folder) = left.pop() {
            until.left(root).ok()?;
            let (key, path) = (paths::encode(&folder), root.join(&folder));
            let known = last.folders.get(&key);
            if known.is_none()
                && !key.is_empty()
                && (is_cache(root, &folder, true, limits.caches) || path.join(".git").exists())
            {
                shape.insert(format!("{key}//skipped"));
                glance.skipped.push(folder);
                continue;
            }
            let mut files = String::with_capacity(known.map_or(0, String::len));
            for entry in fs::read_dir(path).into_iter().flatten().flatten() {
                count += 1;
                let (name, kind) = (entry.file_name(), entry.file_type().ok()?);
                if name == ".git" {
                    shape.insert(format!("{key}//repository"));
                } else if kind.is_dir() {
                    left.push(folder.join(name));
                } else if let (true, Ok(found)) =
                    (kind.is_file() || kind.is_symlink(), entry.metadata())
                {
                    let begins = files.len();
                    _ = write!(files, "{}/{:x}/", paths::encode(name.as_ref()), stamp(&found));
                    if RULE_FILES.iter().any(|it| name == *it) {
                        shape.insert(format!("{key}//{}", &files[begins..]));
                    }
                }
            }
            if count > MOST_ENTRIES {
                return None;
            }
            glance.folders.insert(key, files);
        }
        glance.shape = store::key(&Vec::from_iter(shape.iter().chain(glance.folders.keys())));
        Some(glance)
    }

    /// The files that differ from `last`, with `touched`, relative to the root. `None` if others may
    /// have to be judged anew as well.
    pub fn changes_since(
        &self,
        last: &Self,
        root: &Path,
        touched: &BTreeSet<PathBuf>,
    ) -> Option<BTreeSet<PathBuf>> {
        let is_as_it_was = |(path, stamp): (&String, &Option<String>)| {
            let found = file_or_link(&paths::decode(path)).ok().flatten();
            stamp.is_some() && settled_stamp(found.as_ref()) == *stamp
        };
        if !last.stands_on(&self.ground)
            || self.shape != last.shape
            || !last.apart.iter().all(is_as_it_was)
        {
            return None;
        }
        let mut changed: BTreeSet<_> = touched
            .iter()
            .map(|path| self.covered(root, path).map(Path::to_owned))
            .collect::<Option<_>>()?;
        for (folder, now) in &self.folders {
            let before = last.folders.get(folder)?;
            if now != before {
                let [now, before] = [now, before].map(|files| pairs(files));
                let names = now.symmetric_difference(&before).map(|(name, _)| paths::decode(name));
                changed.extend(names.map(|name| paths::decode(folder).join(name)));
            }
        }
        Some(changed)
    }

    /// `path` relative to the root, if its folder was looked through.
    fn covered<'p>(&self, root: &Path, path: &'p Path) -> Option<&'p Path> {
        let relative = path.strip_prefix(root).ok()?;
        self.folders.contains_key(&paths::encode(relative.parent()?)).then_some(relative)
    }

    /// Takes over what the last whole scan found out.
    pub fn carry_on(&mut self, last: Self) {
        (self.asked, self.apart, self.outline) = (last.asked, last.apart, last.outline);
    }

    /// Puts right its guesses at which folders matter, by what git has said. The next glance then
    /// has another shape.
    pub fn correct(&mut self, contents: &Contents) {
        let others = contents.caches.iter().chain(&contents.nested).chain(&contents.submodules);
        let others: BTreeSet<_> = others.map(PathBuf::as_path).collect();
        let matters = |folder: &Path| !folder.ancestors().any(|it| others.contains(it));
        self.folders.extend(self.skipped.iter().map(|it| (paths::encode(it), String::new())));
        self.folders.retain(|folder, _| matters(&paths::decode(folder)));
    }

    /// Keeps an eye on those of these files, by encoded path, that it would not otherwise see.
    pub fn watch<'a>(
        &mut self,
        root: &Path,
        stamps: impl Iterator<Item = (&'a String, &'a Option<String>)>,
    ) {
        let apart = stamps.filter(|(path, _)| self.covered(root, &paths::decode(path)).is_none());
        self.apart = apart.map(|(path, stamp)| (path.clone(), stamp.clone())).collect();
    }
}

fn pairs(files: &str) -> BTreeSet<(&str, &str)> {
    let mut parts = files.split('/');
    std::iter::from_fn(|| parts.next().zip(parts.next())).collect()
}

/// A file that could change again and keep its times gets a stamp that it never has again.
fn stamp(found: &Metadata) -> u64 {
    let nanos = |time: SystemTime| {
        time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_nanos() as u64
    };
    let changed =
        if is_settled(found) { mopup_os::fs::changed_at(found) } else { SystemTime::now() };
    let (modified, inode) = (found.modified().map_or(0, nanos), mopup_os::fs::inode(found));
    let parts = [modified, nanos(changed), found.len(), mode_of(found).into(), inode];
    store::digest(parts.map(u64::to_le_bytes).as_flattened())
}
