//! Looks up files that are about to be written.

use std::collections::BTreeMap;
use std::path::PathBuf;

use mopup_base::store;
use mopup_base::time::Timestamp;

use super::shards::{self, Index, Shard};
use super::{Held, fold, fold_hold};
use crate::claims::{Area, File};
use crate::{Context, Result};

/// What other machines have on some files, by [`File::key`].
#[derive(Debug, Default)]
pub(crate) struct Seen {
    exclusive: BTreeMap<String, Held>,
    /// Who has written or claimed it, and which of the two.
    shared: BTreeMap<String, (String, &'static str)>,
}

impl Seen {
    /// It also starts the keeper, which keeps the copy fresh.
    pub fn of(context: &Context, area: &Area, files: &[File]) -> Self {
        if area.checkout.is_none() || files.is_empty() {
            return Self::default();
        }
        super::wake(context);
        Self::as_it_is(context, area, files)
    }

    /// A copy that cannot be read is told of, and stops nothing.
    pub fn as_it_is(context: &Context, area: &Area, files: &[File]) -> Self {
        let read = super::is_on(context).then(|| context.or_warn(Self::read(context, area, files)));
        read.flatten().unwrap_or_default()
    }

    /// The exclusive claim that covers `file`.
    pub fn exclusive(&self, file: &File) -> Option<&Held> {
        self.exclusive.get(&file.key)
    }

    /// Who else works on `file`, and "changed" or "claimed".
    pub fn sharer(&self, file: &File) -> Option<(&str, &'static str)> {
        self.shared.get(&file.key).map(|(who, verb)| (who.as_str(), *verb))
    }

    fn read(context: &Context, area: &Area, files: &[File]) -> Result<Self> {
        let (folder, mut seen) = (super::folder(context, &area.repository_key()), Self::default());
        let Some(index) = context.store().slot_at::<Index>(Index::path(&folder)).load()? else {
            return Ok(seen);
        };
        let keys: Vec<_> = files.iter().map(|file| (&file.key, fold(&file.key))).collect();
        // By shard, then by hash: the files that lie at or below the path which has that hash.
        let mut wanted: BTreeMap<String, BTreeMap<String, Vec<_>>> = BTreeMap::new();
        for file @ (_, folded) in &keys {
            let folders = folded.match_indices('/').map(|(end, _)| &folded[..end]).chain([""]);
            let held = folders.map(shards::hash).filter(|hash| index.may_hold(hash));
            for hash in held.chain([shards::hash(folded)]) {
                wanted.entry(shards::name(&hash)).or_default().entry(hash).or_default().push(file);
            }
        }
        let now = Timestamp::now();
        for (name, hashes) in wanted {
            let shard = read_shard(context, shards::folder(&folder).join(name), hashes.keys())?;
            for (hash, files) in hashes {
                if let Some(written) = shard.files.get(&hash).filter(|last| last.expires > now) {
                    for (key, _) in files.iter().filter(|(_, path)| shards::hash(path) == hash) {
                        seen.shared.insert((*key).clone(), (written.who.clone(), "changed"));
                    }
                }
                let holds = shard.holds.get(&hash).into_iter().flatten();
                for held in holds.filter(|held| held.hold.expires > now) {
                    let hold = fold_hold(&held.hold);
                    let covers = hold.matcher();
                    for (key, _) in files.iter().filter(|(_, path)| covers(path)) {
                        seen.note((*key).clone(), held);
                    }
                }
            }
        }
        Ok(seen)
    }

    fn note(&mut self, key: String, held: &Held) {
        if held.hold.exclusive {
            self.exclusive.entry(key).or_insert_with(|| held.clone());
        } else {
            self.shared.entry(key).or_insert_with(|| (held.who.label(), "claimed"));
        }
    }
}

/// Parses the shard only if one of `hashes` is among its bytes.
fn read_shard<'a>(
    context: &Context,
    path: PathBuf,
    mut hashes: impl Iterator<Item = &'a String>,
) -> Result<Shard> {
    let Some(bytes) = store::read_bytes(&path)? else { return Ok(Shard::default()) };
    let is_there = |hash: &String| memchr::memmem::find(&bytes, hash.as_bytes()).is_some();
    if store::looks_whole::<Shard>(&bytes) && !hashes.any(is_there) {
        return Ok(Shard::default());
    }
    Ok(context.store().slot_at(path).load_from(&bytes)?.unwrap_or_default())
}
