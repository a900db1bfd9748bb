//! This machine's copy of what the others have in one repository, in memory and on disk.

use std::collections::BTreeMap;
use std::path::PathBuf;

use mopup_base::paths;
use mopup_base::store::{self, Slot};
use mopup_base::time::Timestamp;
use mopup_core::remote::shards::{self, Index, Overview, Shard};
use mopup_core::{Context, Result, remote};
use serde::{Deserialize, Serialize};

use crate::plan::Others;
use crate::record::{Field, Id, Kind, Record, Skew};
use crate::render;
use crate::server::{Server, Trouble};

/// Writers' files beyond this are not fetched. Holds are small, and always are.
const MOST_WORK_BYTES: usize = 16 << 20;
const FETCH_AT_ONCE: usize = 50;

#[derive(Serialize, Deserialize)]
struct Entry {
    id: Id,
    revision: u64,
    skew: Skew,
    bytes: usize,
    /// `None` if it was not acceptable. It is kept so that it is not fetched again.
    record: Option<Record>,
}
mopup_base::stored!(Entry, in remote::REMOTE, version 1);

pub struct LocalCopy {
    repository: String,
    entries: BTreeMap<Id, Entry>,
    unsaved: Vec<Id>,
    rendered: Option<Rendered>,
}

/// The holds and revisions that the shards on disk were made from, and those shards.
type Rendered = (Vec<(Id, u64)>, BTreeMap<String, Shard>);

impl LocalCopy {
    pub fn load(context: &Context, repository: &str) -> Result<Self> {
        let stored = context.store().slots_in::<Entry>(&records_folder(context, repository))?;
        let entries = stored.iter().filter_map(Slot::load_or_warn).map(|it| (it.id, it)).collect();
        Ok(Self { repository: repository.into(), entries, unsaved: Vec::new(), rendered: None })
    }

    pub fn others<'a>(&'a self, own_lifts: &'a [Record]) -> Others<'a> {
        let now = Timestamp::now();
        let records = self.entries.values().filter_map(|entry| entry.record.as_ref());
        Others::new(records.filter(|record| record.expires > now), own_lifts)
    }

    /// How many records were not acceptable.
    pub fn ignored(&self) -> usize {
        self.entries.values().filter(|entry| entry.record.is_none()).count()
    }

    /// Makes the copy match `listed`: for each of other machines' records, its room and its field.
    pub fn fetch(
        &mut self,
        server: &mut Server,
        listed: &BTreeMap<Id, (&str, &str, Field)>,
        skew: Skew,
    ) -> Result<(), Trouble> {
        let gone = self.entries.extract_if(.., |id, _| !listed.contains_key(id));
        self.unsaved.extend(gone.map(|(id, _)| id));
        let is_known = |field: &Field| {
            let known = self.entries.get(&field.id);
            known.is_some_and(|known| {
                known.revision == field.revision && !skew.has_jumped(known.skew)
            })
        };
        let mut news: Vec<_> = listed.values().filter(|(_, _, field)| !is_known(field)).collect();
        news.sort_by_key(|(room, _, field)| (field.id.kind, *room));
        let mut bytes: usize = self.entries.values().map(|entry| entry.bytes).sum();
        let groups =
            news.chunk_by(|one, other| (one.0, one.2.id.kind) == (other.0, other.2.id.kind));
        for batch in groups.flat_map(|group| group.chunks(FETCH_AT_ONCE)) {
            let (room, _, Field { id: Id { kind, .. }, .. }) = *batch[0];
            // Over the limit, everything counts as too large, and so is ignored.
            let is_over = kind == Kind::Work && bytes > MOST_WORK_BYTES;
            let texts: Vec<_> = batch.iter().map(|(_, text, _)| *text).collect();
            let fetched =
                server.fetch(room, &texts, if is_over { 0 } else { kind.largest_bytes() })?;
            for ((_, _, field), raw) in batch.iter().zip(fetched) {
                // It was replaced a moment ago. The revision before stands until the next exchange.
                let Some(raw) = raw else { continue };
                let record = Record::decode(field, &raw, skew);
                let size = record.as_ref().map_or(0, |_| raw.len());
                let entry =
                    Entry { id: field.id, revision: field.revision, skew, bytes: size, record };
                bytes =
                    bytes + size - self.entries.insert(field.id, entry).map_or(0, |old| old.bytes);
                self.unsaved.push(field.id);
            }
        }
        Ok(())
    }

    /// Writes down what has changed.
    pub fn save(&mut self, context: &Context, own_lifts: &[Record]) -> Result<()> {
        let (store, records) = (context.store(), records_folder(context, &self.repository));
        let others = self.others(own_lifts);
        let revised = |record: &&Record| (record.id, self.entries[&record.id].revision);
        let (basis, old) = (others.records.iter().map(revised).collect(), self.rendered.as_ref());
        if old.is_none_or(|old| old.0 != basis) || !self.unsaved.is_empty() {
            let shards = self.write_for_hooks(context, &others, old.map(|old| &old.1))?;
            self.rendered = Some((basis, shards));
        }
        for id in std::mem::take(&mut self.unsaved) {
            let path = records.join(format!("{}.json", store::key(&[format!("{id:?}")])));
            match self.entries.get(&id) {
                Some(entry) => store.slot_at(path).save(entry)?,
                None => store.remove(&path)?,
            }
        }
        Ok(())
    }

    fn write_for_hooks(
        &self,
        context: &Context,
        others: &Others,
        old: Option<&BTreeMap<String, Shard>>,
    ) -> Result<BTreeMap<String, Shard>> {
        let (store, folder) = (context.store(), remote::folder(context, &self.repository));
        let (shards, shards_folder) = (render::shards(others), shards::folder(&folder));
        for (name, shard) in &shards {
            match old {
                Some(old) if old.get(name) == Some(shard) => {}
                Some(_) => store.slot_at(shards_folder.join(name)).save(shard)?,
                None => store.slot_at(shards_folder.join(name)).save_if_changed(shard)?,
            }
        }
        for path in store::entries(&shards_folder)? {
            if !shards.contains_key(&*paths::name(&path)) {
                store.remove(&path)?;
            }
        }
        let overview = render::overview(others);
        store.slot_at(Overview::path(context, &self.repository)).save_if_changed(&overview)?;
        store.slot_at(Index::path(&folder)).save_if_changed(&Index::of(shards.values()))?;
        Ok(shards)
    }
}

fn records_folder(context: &Context, repository: &str) -> PathBuf {
    remote::folder(context, repository).join("records")
}
