//! What keeps a merged, clean worktree all the same: its branch has a lasting role, or the repository
//! still points into it.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use mopup_base::text::{quote, quote_path};
use mopup_base::{paths, store, walk};
use mopup_core::{Context, Result};
use serde_json::Value;

use super::{Folder, Repository};

#[rustfmt::skip]
const LASTING: &[&str] = &[
    "dev", "develop", "development", "gh-pages", "integration", "main", "master", "next", "prod", "production", "release",
    "stable", "staging", "trunk",
];
/// In the main checkout. They name programs to run.
const SETTINGS: &[&str] =
    &[".claude/settings.json", ".claude/settings.local.json", ".mcp.json", ".envrc"];
/// Links and editable installs lie no deeper in these.
const INSTALLS: &[(&str, usize)] = &[("node_modules", 2), (".venv", 4), ("venv", 4)];
const LARGEST_BYTES: u64 = 1 << 20;

/// What may name a worktree. It is read once for all of them.
#[derive(Default)]
pub struct Pointers {
    /// Each with the file that it is in.
    texts: Vec<(PathBuf, Vec<u8>)>,
    /// Each link, and where it leads.
    links: Vec<(PathBuf, PathBuf)>,
    home: PathBuf,
}

impl Pointers {
    pub fn of(context: &Context, repository: &Repository) -> Result<Self> {
        let (root, mut pointers) = (
            repository.root(),
            Self { home: paths::resolve(&context.dirs.home), ..Self::default() },
        );
        let config =
            repository.git().args(["config", "--local", "--includes", "--list"]).stdout()?;
        pointers.texts.push((repository.common_dir.join("config"), config));
        let hooks =
            repository.git().args(["config", "--type=path", "core.hooksPath"]).output()?.answer();
        let hooks = hooks.map_or(repository.common_dir.join("hooks"), |hooks| root.join(hooks));
        // A hook manager keeps its own scripts one folder below the user's.
        let above = hooks.parent().filter(|_| hooks.ends_with("_"));
        for folder in [&*hooks].into_iter().chain(above) {
            let hooks = store::entries(folder).unwrap_or_default().into_iter();
            hooks
                .filter(|it| !paths::has_ending(it, "sample"))
                .for_each(|it| pointers.add(it, true));
        }
        pointers.add(repository.common_dir.join("objects/info/alternates"), true);
        SETTINGS.iter().for_each(|name| pointers.add(root.join(name), true));
        pointers.add_installs(root);
        let tracked =
            mopup_git::git(root).args(["ls-files", "-s", "-z"]).stdout().unwrap_or_default();
        let links = mopup_git::records(&tracked)
            .filter_map(|it| it.strip_prefix(b"120000 ")?.split_once_str("\t"));
        links.for_each(|(_, link)| pointers.add(root.join(paths::from_bytes(link)), false));
        Ok(pointers)
    }

    /// Each link, and where it leads.
    pub fn links(&self) -> impl Iterator<Item = &(PathBuf, PathBuf)> {
        self.links.iter()
    }

    /// Adds the links at the top of a checkout, and what is installed there.
    pub fn add_installs(&mut self, root: &Path) {
        store::entries(root).unwrap_or_default().into_iter().for_each(|it| self.add(it, false));
        for (folder, depth) in INSTALLS {
            for entry in walk::tree(&root.join(folder)).max_depth(*depth).into_iter().flatten() {
                let is_read = paths::has_ending(entry.path(), "pth")
                    || paths::name(entry.path()).starts_with("__editable__");
                if is_read || entry.path_is_symlink() {
                    self.add(entry.into_path(), is_read);
                }
            }
        }
    }

    fn add(&mut self, path: PathBuf, is_read: bool) {
        if let Ok(target) = path.read_link() {
            self.links
                .push((path.clone(), paths::resolve_parent(&path.with_file_name("").join(target))));
        }
        let is_small =
            is_read && path.metadata().is_ok_and(|it| it.is_file() && it.len() <= LARGEST_BYTES);
        let Some(mut text) = is_small.then(|| std::fs::read(&path).ok()).flatten() else { return };
        // A permission that was once given for a path does not need that path.
        if let Ok(Value::Object(mut settings)) = serde_json::from_slice(&text) {
            settings.remove("permissions");
            text = Value::Object(settings).to_string().replace("\\\\", "/").into_bytes();
        }
        self.texts.push((path, text));
    }

    /// The file that points into `folder`, other than its own.
    pub fn pointing_into(&self, root: &Path, folder: &Path) -> Option<&Path> {
        let shared = root.ancestors().enumerate().find(|(_, above)| folder.starts_with(above));
        let relative = shared.and_then(|(up, above)| {
            Some("../".repeat(up) + &paths::encode_with_slashes(folder.strip_prefix(above).ok()?))
        });
        let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"._-+".contains(byte);
        let names = |text: &[u8], name: &str, needs_slash: bool| {
            text.find_iter(name).any(|at| {
                let (before, after) = (text[..at].last(), text.get(at + name.len()));
                !before.is_some_and(is_part)
                    && if needs_slash { after == Some(&b'/') } else { !after.is_some_and(is_part) }
            })
        };
        let absolute = paths::encode_with_slashes(folder);
        let in_home = folder.strip_prefix(&self.home).ok().map(paths::encode_with_slashes);
        let homes = ["~", "$HOME", "${HOME}", "$HOME\"", "${HOME}\""];
        let is_named = |text: &[u8]| {
            names(text, &absolute, false)
                || in_home
                    .iter()
                    .any(|it| homes.iter().any(|home| names(text, &format!("{home}/{it}"), false)))
                || relative.as_ref().is_some_and(|it| names(text, it, !it.contains('/')))
        };
        let texts = self.texts.iter().filter(|(_, text)| is_named(text)).map(|(file, _)| file);
        let links = self
            .links
            .iter()
            .filter(|(_, target)| target.starts_with(folder))
            .map(|(link, _)| link);
        texts.chain(links).map(PathBuf::as_path).find(|file| !file.starts_with(folder))
    }
}

/// Why `folder` is still needed, if it is.
pub fn reason(
    repository: &Repository,
    pointers: &Pointers,
    folder: &Folder,
) -> Result<Option<String>> {
    if folder.is_clone() {
        return Ok(None);
    }
    if let Some(file) = pointers.pointing_into(repository.root(), &folder.root) {
        let file = file.strip_prefix(repository.root()).unwrap_or(file);
        return Ok(Some(format!("{} points into it", quote_path(file))));
    }
    let Some(branch) = &folder.head.branch else { return Ok(None) };
    if LASTING.contains(&branch.as_str()) {
        return Ok(Some(format!("{} is the name of a lasting branch", quote(branch))));
    }
    let Some(upstream) = repository.living_upstreams.get(branch) else { return Ok(None) };
    // A task's branch begins here and gets commits here. This one came from the remote, or only follows it.
    let log = repository
        .git()
        .args(["reflog", "show", "--format=%gs", &format!("refs/heads/{branch}"), "--"])
        .text()?;
    let is_from_remote =
        log.lines().next_back().is_some_and(|first| first.ends_with(upstream.as_str()));
    let is_lasting = is_from_remote
        || branch.starts_with("release")
        || !log.lines().any(|it| it.starts_with("commit"));
    Ok(is_lasting.then(|| format!("its branch follows {}, which still exists", quote(upstream))))
}
