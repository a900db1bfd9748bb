//! The bytes of every version, by id.
//!
//! A hook writes a version as a plain file. A pass later moves those into git packs, each in a
//! folder of its own, where similar versions take little room.

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};

use git2::{ObjectType, Odb, Oid, Repository};
use mopup_base::store::{self, Store};
use mopup_base::text::quote_path;
use mopup_base::{Error, IoResultExt, Result, failure, paths};

use crate::content::id_of;

pub struct Objects<'a> {
    store: Store<'a>,
    packs: RefCell<Option<Odb<'static>>>,
}

fn failed(error: git2::Error) -> Error {
    failure!("a pack of the history failed: {}", mopup_base::text::clean(error.message()))
}

impl<'a> Objects<'a> {
    pub fn new(store: Store<'a>) -> Self {
        Self { store, packs: RefCell::default() }
    }

    pub fn loose(&self) -> PathBuf {
        self.store.path("history/loose")
    }

    pub fn packs(&self) -> PathBuf {
        self.store.path("history/packs")
    }

    /// It writes even what a pack has, since a pass may be about to drop that.
    pub fn put(&self, id: &str, bytes: &[u8]) -> Result<()> {
        let path = self.loose().join(id);
        let renew = |file: fs::File| file.set_modified(std::time::SystemTime::now());
        let is_whole = paths::regular_file(&path).is_some_and(|it| it.len() == bytes.len() as u64);
        if is_whole && fs::File::options().write(true).open(&path).and_then(renew).is_ok() {
            return Ok(());
        }
        store::write_bytes(&path, bytes)
    }

    /// `None` if it is not stored, or is damaged. Damage is told of.
    pub fn get(&self, id: &str) -> Option<Vec<u8>> {
        let oid: Oid = id.parse().ok()?;
        let path = self.loose().join(id);
        match self.store.or_warn(store::read_bytes(&path)).flatten() {
            Some(bytes) if id_of(&bytes) == id => return Some(bytes),
            Some(_) => {
                self.store.warn(format!("the stored version {} was corrupt", quote_path(&path)));
                // The next hook that sees these bytes stores them again.
                self.store.or_warn(self.store.remove(&path));
            }
            None => {}
        }
        let read = |packs: &Odb| packs.read(oid).map(|object| object.data().to_vec());
        if let Some(Ok(bytes)) = self.packs.borrow().as_ref().map(read) {
            return Some(bytes);
        }
        // A pass may have packed it, or replaced its pack, since the packs were opened.
        let packs = self.store.or_warn(store::folders(&self.packs()).and_then(|all| open(&all)))?;
        match read(self.packs.borrow_mut().insert(packs)) {
            Err(error) if error.code() == git2::ErrorCode::NotFound => None,
            read => self.store.or_warn(read.map_err(failed)),
        }
    }

    /// Windows lets no pack be removed while it is open.
    pub fn close_packs(&self) {
        self.packs.take();
    }

    /// Writes a new pack, safe from a power cut. Each version comes with the name of its file, which
    /// helps to find those that are alike.
    pub fn pack(&self, versions: &[(&str, Vec<u8>)]) -> Result<()> {
        let write = |folder: &Path| {
            let memory = Odb::new()?;
            memory.add_new_mempack_backend(1)?;
            let ids = versions.iter().map(|(_, bytes)| memory.write(ObjectType::Blob, bytes));
            let ids = ids.collect::<Result<Vec<_>, _>>()?;
            let repository = Repository::from_odb(memory)?;
            let mut builder = repository.packbuilder()?;
            for (id, (name, _)) in ids.into_iter().zip(versions) {
                builder.insert_object(id, Some(name))?;
            }
            builder.write(folder, 0o600)
        };
        let name =
            store::key(&[format!("{:?} {}", std::time::SystemTime::now(), std::process::id())]);
        let folder = self.packs().join(name).join("pack");
        mopup_os::fs::create_private_dir(&folder).cannot("create", &folder)?;
        write(&folder).map_err(failed)?;
        for path in store::entries(&folder)? {
            let file = fs::File::options().write(true).open(&path);
            file.and_then(|file| file.sync_all()).cannot("write", &path)?;
        }
        Ok(())
    }
}

/// The ids in the pack whose folder this is.
pub fn ids_in(pack: &Path) -> Result<Vec<String>> {
    let mut ids = Vec::new();
    let note = |id: &Oid| {
        ids.push(id.to_string());
        true
    };
    open(&[pack.to_owned()])?.foreach(note).map_err(failed)?;
    Ok(ids)
}

fn open(packs: &[PathBuf]) -> Result<Odb<'static>> {
    let all = Odb::new().map_err(failed)?;
    for pack in packs {
        all.add_disk_alternate(&pack.to_string_lossy()).map_err(failed)?;
    }
    Ok(all)
}
