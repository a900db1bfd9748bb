//! Which processes are using a folder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::{Answer, Error, System, Use};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Holder {
    pub pid: u32,
    pub name: String,
    pub how: Use,
}

/// A process whose files could not be listed. It may hold any folder that it has the rights to enter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unreadable {
    pub pid: u32,
    pub name: String,
    pub same_user: Answer,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Holders {
    /// For each folder, in the order asked, each process that holds it, once. mopup itself is included.
    pub by_folder: Vec<Vec<Holder>>,
    pub unreadable: Vec<Unreadable>,
}

impl System {
    /// Finds the holders of many folders in one scan. Whatever is below a folder holds it too.
    pub fn holders(&self, folders: &[PathBuf]) -> Result<Holders, Error> {
        let backend = self.backend()?;
        let mut places: HashMap<PathBuf, Vec<usize>> = HashMap::new();
        for (index, folder) in folders.iter().enumerate() {
            places.entry(backend.comparable(&resolved(folder))).or_default().push(index);
        }
        let mut found =
            Holders { by_folder: vec![Vec::new(); folders.len()], unreadable: Vec::new() };
        for process in self.scan()?.iter() {
            let (pid, name) = (process.pid, &process.name);
            let Some(paths) = backend.open_paths(pid) else {
                if !matches!(self.process(pid), Ok(None)) {
                    let same_user = self.is_same_user(pid);
                    found.unreadable.push(Unreadable { pid, name: name.clone(), same_user });
                }
                continue;
            };
            for (how, path) in paths {
                let path = backend.comparable(&path);
                for &index in path.ancestors().filter_map(|above| places.get(above)).flatten() {
                    let holders = &mut found.by_folder[index];
                    if holders.last().is_none_or(|last| last.pid != pid) {
                        holders.push(Holder { pid, name: name.clone(), how });
                    }
                }
            }
        }
        Ok(found)
    }
}

fn resolved(folder: &Path) -> PathBuf {
    crate::path::canonicalize(folder).unwrap_or_else(|_| folder.to_owned())
}
