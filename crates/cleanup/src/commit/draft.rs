//! The index of one commit, which nobody else sees.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use mopup_base::paths;
use mopup_base::program::Program;
use mopup_base::text::list_paths;
use mopup_core::history::Underway;
use mopup_core::{IoResultExt, Result, history};
use mopup_git::{self as git, Difference, Side, differences, nul_separated};
use mopup_history::{Content, follow_within};

use super::shares::{Share, Shares, Whose};
use crate::destroy::copy_index;
use crate::turn::Turn;

pub struct Draft<'a> {
    pub turn: &'a Turn<'a>,
    /// The tree of the commit that it follows.
    pub base: String,
    /// Its objects then stay out of the repository.
    pub is_rehearsal: bool,
}

impl Draft<'_> {
    pub fn git(&self) -> Program {
        let turn = self.turn;
        let git = turn.git().env("GIT_INDEX_FILE", Underway::own_index(turn.checkout));
        if !self.is_rehearsal {
            return git;
        }
        let real = turn.checkout.common_dir.join("objects");
        git.env("GIT_OBJECT_DIRECTORY", turn.scratch.join("objects")).env(
            "GIT_ALTERNATE_OBJECT_DIRECTORIES",
            git::c_quoted(real.as_os_str().as_encoded_bytes()),
        )
    }

    pub fn tree(&self) -> Result<String> {
        self.git().arg("write-tree").text()
    }

    /// It begins as a copy of the shared index, so that a hook's git need not read every file.
    pub fn fill(&self, shares: &Shares) -> Result<()> {
        let objects = self.turn.scratch.join("objects");
        mopup_os::fs::create_private_dir(&objects).cannot("create", &objects)?;
        copy_index(self.turn.checkout, &Underway::own_index(self.turn.checkout))?;
        self.git()
            .args(["-c", "core.splitIndex=false", "read-tree", "--reset", &self.base])
            .succeed()?;
        let (mut entries, mut whole) = (Vec::new(), Vec::new());
        for (file, share) in &shares.own {
            match share {
                Share::Whole => whole.push(file.components().collect::<PathBuf>()),
                Share::All(own) => {
                    entries.push((file.as_path(), self.store_with(self.git(), file, own)?))
                }
                Share::Part { own, .. } => entries.push((file.as_path(), self.store(file, own)?)),
            }
        }
        entries.sort_by_key(|(_, side)| !side.is_absent());
        if self.turn.is_set("core.fileMode") == Some(false) {
            entries.iter_mut().try_for_each(|(file, side)| self.keep_mode(file, side))?;
        }
        git::stage(self.git(), entries.iter().map(|(file, side)| (*file, side)))?;
        let add = ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"];
        self.git().args(add).stdin(nul_separated(whole)).succeed()?;
        self.git().args(["update-index", "-q", "--refresh"]).output().map(drop)
    }

    /// Where files have no mode of their own, git goes by what is committed.
    fn keep_mode(&self, file: &Path, side: &mut Side) -> Result<()> {
        if side.is_regular() {
            let entry =
                self.git().args(["ls-files", "--stage", "--"]).arg(git::literal(file)).text()?;
            side.mode = if entry.starts_with("100755") { "100755" } else { "100644" }.into();
        }
        Ok(())
    }

    /// For content that is put together here. It has LF where the file on disk may have CRLF, which
    /// git's check of line ends would refuse.
    pub fn store(&self, file: &Path, content: &Content) -> Result<Side> {
        self.store_with(self.git().args(["-c", "core.safecrlf=false"]), file, content)
    }

    /// Through the user's filters.
    fn store_with(&self, git: Program, file: &Path, content: &Content) -> Result<Side> {
        let Some(mode) = content.git_mode() else {
            return Ok(Side { mode: "000000".into(), id: "0".repeat(self.base.len()) });
        };
        let store = git.args(["hash-object", "-w", "--stdin"]);
        let store = match content.is_link() {
            true => store.arg("--no-filters"),
            false => store.arg("--path").arg(paths::decode(&paths::encode_with_slashes(file))),
        };
        Ok(Side { mode: mode.into(), id: store.stdin(content.bytes.clone()).text()? })
    }

    /// A hook that formats a file and then stages it has staged everyone's lines. This takes out
    /// those that were not `planned`, and keeps what the hook made of the rest.
    pub fn drop_others(&self, planned: &str, shares: &Shares, whose: &Whose) -> Result<()> {
        let (root, mut entries) = (&self.turn.checkout.root, Vec::new());
        let unlike_disk = differences(self.git(), &["diff"])?;
        for Difference { path, old, new, .. } in
            differences(self.git(), &["diff-index", "--cached", planned])?
        {
            let side = match shares.own.get(&path) {
                _ if !shares.left.contains(&path) => new.clone(),
                // The hook set the others' lines aside while it worked.
                Some(_) if unlike_disk.iter().any(|it| it.path == path) => new.clone(),
                Some(Share::Part { own, of }) => {
                    let now = Content::at(&root.join(&path), u64::MAX)?;
                    let [before, after] = [of, &now].map(|it| match own.bytes.contains(&b'\r') {
                        true => it.clone(),
                        false => Content { mode: it.mode, bytes: it.bytes.replace("\r\n", "\n") },
                    });
                    self.store(&path, &follow_within(own, &before, &after))?
                }
                _ => old.clone(),
            };
            let side = if self.has_others(&path, &side, whose)? { old } else { side };
            entries.extend((side != new).then_some((path, side)));
        }
        if !entries.is_empty() {
            let files = list_paths(entries.iter().map(|(file, _)| file), 8);
            self.turn.context.warn(format!(
                "a git hook staged others' work in {files}; that is left out of the commit"
            ));
        }
        git::stage(self.git(), entries.iter().map(|(file, side)| (file.as_path(), side)))
    }

    /// A neighbour may have written the file while the hook ran.
    fn has_others(&self, file: &Path, side: &Side, whose: &Whose) -> Result<bool> {
        let (path, history) =
            (self.turn.checkout.root.join(file), history::open(self.turn.context));
        if !side.is_regular() || !history.knows(&path) {
            return Ok(false);
        }
        let name = paths::decode(&format!("--path={}", paths::encode_with_slashes(file)));
        let bytes = self.git().args(["cat-file", "--filters"]).arg(name).arg(&side.id).stdout()?;
        let mut deeds = Vec::new();
        history.owners(&[path], |_, owners| {
            deeds.extend(owners.iter().flat_map(|it| it.deeds_in(&bytes)))
        });
        Ok(deeds.iter().any(|it| !it.is_inferred && !whose.includes(it.writer.as_ref())))
    }
}
