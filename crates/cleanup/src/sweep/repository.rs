//! A repository as the sweep sees it: its branches, and what counts as its default branch.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use mopup_base::program::Program;
use mopup_base::{Problem, paths};
use mopup_core::worktrees::Registration;
use mopup_core::{Context, Error, Result};
use mopup_git::{Checkout, in_repository, worktree_records};

use super::Folder;

#[derive(Clone, Debug)]
pub struct Repository {
    pub common_dir: PathBuf,
    pub(crate) main: Option<Checkout>,
    /// A clone that was registered as disposable.
    pub is_clone: bool,
    pub default: Option<String>,
    /// The tips of the default branch, local and upstream. A clone's own goes with it, and is left out.
    pub(crate) targets: Vec<String>,
    /// The tip of the default branch on its remote.
    pub(crate) upstream: Option<String>,
    pub(crate) branches: BTreeMap<String, String>,
    pub(crate) remote_tips: BTreeSet<String>,
    /// By branch: the remote branch of the same name that it tracks, if that still exists.
    pub(crate) living_upstreams: BTreeMap<String, String>,
}

impl Repository {
    pub fn containing(context: &Context, path: &Path) -> Result<Self> {
        let is_bare = |path: &&Path| path.join("HEAD").is_file() && path.join("objects").is_dir();
        let resolved = paths::resolve(path);
        let common_dir = match Checkout::containing(path) {
            _ if is_bare(&resolved.as_path()) => Some(resolved),
            Some(checkout) => Some(checkout.common_dir),
            None => resolved.ancestors().find(is_bare).map(Path::to_owned),
        };
        let outside = || Error::from(Problem::NoRepository(path.to_owned()));
        Self::open(context, &common_dir.ok_or_else(outside)?)
    }

    pub fn open(context: &Context, common_dir: &Path) -> Result<Self> {
        let main = main_checkout(common_dir);
        let registration =
            main.as_ref().map(|main| Registration::load(context, main)).transpose()?;
        let mut repository = Self {
            common_dir: common_dir.to_owned(),
            is_clone: registration.flatten().is_some_and(|record| record.is_clone),
            main,
            default: Checkout::of_git_dir(common_dir, common_dir).default_branch()?,
            targets: Vec::new(),
            upstream: None,
            branches: BTreeMap::new(),
            remote_tips: BTreeSet::new(),
            living_upstreams: BTreeMap::new(),
        };
        repository.read_refs()?;
        Ok(repository)
    }

    fn read_refs(&mut self) -> Result<()> {
        let format = "--format=%(objectname) %(refname) %(upstream)";
        let listing =
            self.git().args(["for-each-ref", format, "refs/heads", "refs/remotes"]).text()?;
        let (mut remote, mut upstreams) = (BTreeMap::new(), Vec::new());
        for line in listing.lines() {
            let [tip, name, upstream] = line.split(' ').collect::<Vec<_>>()[..] else { continue };
            let Some(branch) = name.strip_prefix("refs/heads/") else {
                remote.insert(name, tip);
                continue;
            };
            self.branches.insert(branch.to_owned(), tip.to_owned());
            let tracked = upstream.strip_prefix("refs/remotes/");
            let namesake = tracked.filter(|it| it.split_once('/').is_some_and(|it| it.1 == branch));
            self.living_upstreams.extend(namesake.map(|it| (branch.to_owned(), it.to_owned())));
            if self.default.as_deref() == Some(branch) {
                upstreams.push(upstream.to_owned());
            }
        }
        self.living_upstreams.retain(|_, it| remote.contains_key(&*format!("refs/remotes/{it}")));
        self.remote_tips = remote.values().map(|tip| (*tip).to_owned()).collect();
        let Some(default) = &self.default else { return Ok(()) };
        upstreams
            .extend(["origin", "upstream"].map(|name| format!("refs/remotes/{name}/{default}")));
        let upstream_tips =
            || upstreams.iter().filter_map(|name| remote.get(name.as_str()).copied());
        self.upstream = upstream_tips().next().map(str::to_owned);
        let local = self.branches.get(default).filter(|_| !self.is_clone).map(String::as_str);
        let targets: BTreeSet<_> = upstream_tips().chain(local).collect();
        self.targets = targets.into_iter().map(str::to_owned).collect();
        Ok(())
    }

    pub(crate) fn git(&self) -> Program {
        in_repository(&self.common_dir)
    }

    /// The main checkout, or the git folder if there is none.
    pub fn root(&self) -> &Path {
        self.main.as_ref().map_or(&self.common_dir, |main| &main.root)
    }

    /// How messages call the default branch.
    pub fn default_name(&self) -> String {
        mopup_base::text::cut(self.default.as_deref().unwrap_or("the default branch"), 60)
    }

    /// Every linked worktree that git has a record of, and the clone itself if it is registered.
    pub(crate) fn folders(&self, context: &Context) -> Result<Vec<Folder>> {
        let mut git_dirs = worktree_records(&self.common_dir)?;
        git_dirs.extend(self.is_clone.then(|| self.common_dir.clone()));
        let open = |git_dir: &PathBuf| context.or_warn(Folder::open(context, self, git_dir));
        let mut folders: Vec<_> = git_dirs.iter().filter_map(open).collect();
        folders.sort_by(|one, other| one.root.cmp(&other.root));
        let mut uses: BTreeMap<String, usize> = BTreeMap::new();
        folders.iter().for_each(|folder| *uses.entry(folder.name.clone()).or_default() += 1);
        for folder in folders.iter_mut().filter(|folder| uses[&folder.name] > 1) {
            folder.name = folder.root.to_string_lossy().into_owned();
        }
        Ok(folders)
    }

    /// The folder that has `branch` checked out, whether or not it is still there.
    pub(crate) fn checked_out_at(&self, branch: &str) -> Result<Option<PathBuf>> {
        let name = format!("refs/heads/{branch}");
        let ask = ["for-each-ref", "--format=%(refname) %(worktreepath)", &name];
        let listing = self.git().args(ask).stdout()?;
        let place = listing.strip_prefix(format!("{name} ").as_bytes()).unwrap_or_default();
        let place = paths::from_bytes(place.strip_suffix(b"\n").unwrap_or(place));
        if place.as_os_str().is_empty() {
            return Ok(None);
        }
        // Asked from its git folder, git gives that for a main checkout that lies elsewhere.
        let place = paths::resolve(&place);
        let own_main = self.main.as_ref().filter(|main| !main.is_linked());
        Ok(match place == self.common_dir {
            true => own_main.map(|main| main.root.clone()),
            false => Some(place),
        })
    }

    /// The git folder of the checkout that is rebasing `branch`, and so has a detached HEAD for now.
    pub(crate) fn being_rebased(&self, branch: &str) -> Result<Option<PathBuf>> {
        let is_at_it = |git_dir: &PathBuf| {
            let name = |kind| std::fs::read_to_string(git_dir.join(kind).join("head-name")).ok();
            let name = name("rebase-merge").or_else(|| name("rebase-apply"));
            name.is_some_and(|name| name.trim_end().strip_prefix("refs/heads/") == Some(branch))
        };
        let linked = worktree_records(&self.common_dir)?;
        Ok(linked.into_iter().chain([self.common_dir.clone()]).find(is_at_it))
    }

    /// The URL or path that it was cloned from.
    pub(crate) fn origin(&self) -> Result<Option<PathBuf>> {
        let ask = ["config", "-z", "--get-regexp", r"^remote\..*\.url$"];
        let listing = self.git().args(ask).accepting(&[0, 1])?.stdout;
        let remotes = mopup_git::records(&listing).filter_map(|pair| pair.split_once_str("\n"));
        let first = remotes.min_by_key(|(key, _)| *key != b"remote.origin.url");
        Ok(first.map(|(_, url)| paths::from_bytes(url.strip_prefix(b"file://").unwrap_or(url))))
    }

    /// Its origin, if that is a folder on this machine. The folder may be gone.
    pub(crate) fn local_origin(&self) -> Result<Option<PathBuf>> {
        let is_local = |origin: &PathBuf| origin.is_absolute() || origin.starts_with("..");
        Ok(self.origin()?.filter(is_local).map(|origin| paths::resolve(&self.root().join(origin))))
    }

    /// The git folders of the registered clones of this repository or of its origin.
    pub fn clones(&self, context: &Context) -> Result<Vec<PathBuf>> {
        let mut records = Registration::all(context)?;
        records.retain(|record| {
            record.is_clone && record.is_current() && record.git_dir != self.common_dir
        });
        let is_ours = |git_dir: &PathBuf| {
            let origin = Self::open(context, git_dir).ok()?.origin().ok()??;
            let is_here = [self.root(), &self.common_dir].contains(&&*paths::resolve(&origin));
            Some(is_here || self.origin().ok()?? == origin)
        };
        let git_dirs = records.into_iter().map(|record| record.git_dir);
        Ok(git_dirs.filter(|git_dir| is_ours(git_dir) == Some(true)).collect())
    }
}

fn main_checkout(common_dir: &Path) -> Option<Checkout> {
    // Seen from a linked worktree, which need not exist, `main` looks where the repository says.
    let beside = common_dir.parent().and_then(Checkout::at);
    let beside = beside.filter(|checkout| checkout.git_dir == common_dir);
    beside.unwrap_or_else(|| Checkout::of_git_dir(&common_dir.join("worktrees"), common_dir)).main()
}
