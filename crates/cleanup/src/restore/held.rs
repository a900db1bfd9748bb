//! Reads the files of a rescue: from the history's store, or from the tree that version 1 made.

use std::collections::BTreeMap;
use std::path::PathBuf;

use bstr::ByteSlice;
use mopup_base::paths;
use mopup_core::rescue::{FILES, KeptFile, Rescue, STAGED, SavedFiles, path_in_checkout};
use mopup_core::{Context, Result, history};
use mopup_git::{self as git, Side};

use crate::git_words::SUBMODULE;
use crate::sweep::Repository;

pub type Tree = BTreeMap<PathBuf, Side>;

#[derive(Default)]
pub struct Held {
    pub files: Tree,
    pub staged: Tree,
    /// By the id in either tree.
    pub contents: BTreeMap<String, Vec<u8>>,
    pub permissions: BTreeMap<PathBuf, u32>,
    /// The files whose version cannot be read.
    pub refused: Vec<(PathBuf, String)>,
}

impl Held {
    pub fn read(
        context: &Context,
        repository: &Repository,
        rescue: &Rescue,
        saved: &SavedFiles,
    ) -> Result<Self> {
        let mut held = Self::default();
        for (path, entry) in list(repository, saved.has_tree.then(|| rescue.git_ref()).as_ref())? {
            let (folder, name) = path.split_once_str("/").unwrap_or_default();
            let mut trees = [(FILES, &mut held.files), (STAGED, &mut held.staged)].into_iter();
            let tree = trees.find(|(known, _)| known.as_bytes() == folder);
            tree.map(|(_, tree)| tree.insert(path_in_checkout(name), entry));
        }
        let entries = held.files.values().chain(held.staged.values());
        held.contents = git::blobs(
            repository.git(),
            entries.filter(|it| it.mode != SUBMODULE).map(|it| &it.id),
        )?;
        held.permissions
            .extend(saved.permissions.iter().map(|(path, bits)| (path.0.clone(), *bits)));

        let history = history::open(context);
        for KeptFile { path, version, staged_as } in &rescue.files {
            let content = match history.get(Some(version)) {
                Ok(content) => content,
                Err(error) => {
                    held.refused.push((path.clone(), error.to_string()));
                    continue;
                }
            };
            let id = staged_as.as_ref().unwrap_or(&version.id).clone();
            if staged_as.is_some() {
                held.staged.insert(
                    path.clone(),
                    Side { mode: format!("{:o}", version.mode), id: id.clone() },
                );
            } else {
                let mode = content.git_mode().unwrap_or_default().to_owned();
                held.files.insert(path.clone(), Side { mode, id: id.clone() });
                held.permissions.insert(path.clone(), version.mode & 0o777);
            }
            held.contents.insert(id, content.bytes);
        }
        Ok(held)
    }
}

pub fn list(repository: &Repository, commit: Option<&String>) -> Result<Vec<(Vec<u8>, Side)>> {
    let Some(commit) = commit else { return Ok(Vec::new()) };
    let listing = repository.git().args(["ls-tree", "-r", "-z", "--full-tree", commit]).stdout()?;
    Ok(git::records(&listing).filter_map(|record| parse(record, 2)).collect())
}

/// Reads `MODE … OBJECT …<tab>PATH`.
pub fn parse(record: &[u8], object_field: usize) -> Option<(Vec<u8>, Side)> {
    let (fields, path) = record.split_once_str("\t")?;
    let fields: Vec<_> = fields.to_str().ok()?.split(' ').map(str::to_owned).collect();
    Some((path.to_vec(), Side { mode: fields[0].clone(), id: fields.get(object_field)?.clone() }))
}

pub fn tree_of(entries: impl IntoIterator<Item = (Vec<u8>, Side)>) -> Tree {
    entries.into_iter().map(|(path, entry)| (paths::from_bytes(&path), entry)).collect()
}
