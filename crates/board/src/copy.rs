//! This machine's copy of what the others have in one repository, and the files that hooks read.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use mopup_core::claims::briefing::{doings, shortened};
use mopup_core::remote::briefing::Overview;
use mopup_core::remote::shards::{self, Index, Shard, Sighting};
use mopup_core::remote::{self, fold};
use mopup_core::time::{MINUTE, Timestamp};
use mopup_core::{Context, Result, store};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::plan::Others;
use crate::record::{Body, Field, Id, Kind, Record, Skew};
use crate::server::{Server, Trouble};
use crate::view::{Presence, presences};

/// Writers' files beyond this are not fetched. Holds are small, and always are.
const MOST_WORK_BYTES: usize = 16 << 20;
const FETCH_AT_ONCE: usize = 50;
/// These keep what a hook reads and matches small. The latest files and exclusive holds come first.
const MOST_FILES: usize = 50_000;
const MOST_HOLDS_ON_A_PATH: usize = 64;
/// Files' expiries are rounded up to this, so that a renewed claim does not rewrite all its shards.
const EXPIRY_STEP_MS: i64 = 10 * MINUTE.as_millis() as i64;

#[derive(Serialize, Deserialize)]
struct Entry {
    id: Id,
    revision: u64,
    skew: Skew,
    bytes: usize,
    /// `None` if it was not acceptable. It is kept so that it is not fetched again.
    record: Option<Record>,
}

pub struct Copy {
    repository: String,
    entries: BTreeMap<Id, Entry>,
    unsaved: Vec<Id>,
    rendered: Option<Rendered>,
}

/// The holds and revisions that the shards on disk were made from, and those shards.
type Rendered = (Vec<(Id, u64)>, BTreeMap<String, Shard>);

impl Copy {
    pub fn load(context: &Context, repository: &str) -> Result<Self> {
        let stored = context.store().read_all::<Entry>(&records_folder(context, repository))?;
        let entries = stored.into_iter().map(|entry| (entry.id, entry)).collect();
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
        self.unsaved.extend(
            self.entries.extract_if(.., |id, _| !listed.contains_key(id)).map(|(id, _)| id),
        );
        let is_known = |field: &Field| {
            let known = self.entries.get(&field.id);
            known.is_some_and(|known| {
                known.revision == field.version && !skew.has_jumped(known.skew)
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
                // It was replaced a moment ago. The version before stands until the next exchange.
                let Some(raw) = raw else { continue };
                let record = Record::decode(field, &raw, skew);
                let size = record.as_ref().map_or(0, |_| raw.len());
                let entry =
                    Entry { id: field.id, revision: field.version, skew, bytes: size, record };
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
        let basis: Vec<_> = others
            .records
            .iter()
            .map(|record| (record.id, self.entries[&record.id].revision))
            .collect();
        let (old_basis, old_shards) =
            self.rendered.as_ref().map(|(one, other)| (one, other)).unzip();
        if old_basis != Some(&basis) || !self.unsaved.is_empty() {
            let shards = self.render(context, &others, old_shards)?;
            self.rendered = Some((basis, shards));
        }
        for id in std::mem::take(&mut self.unsaved) {
            let path = records.join(format!("{}.json", store::key(&[format!("{id:?}")])));
            match self.entries.get(&id) {
                Some(entry) => store.write(&path, entry)?,
                None => store.remove(&path)?,
            }
        }
        Ok(())
    }

    fn render(
        &self,
        context: &Context,
        others: &Others,
        old: Option<&BTreeMap<String, Shard>>,
    ) -> Result<BTreeMap<String, Shard>> {
        let (store, folder) = (context.store(), remote::folder(context, &self.repository));
        let (shards, shards_folder) = (shard(others), shards::folder(&folder));
        for (name, shard) in &shards {
            match old {
                Some(old) if old.get(name) == Some(shard) => {}
                Some(_) => store.write(&shards_folder.join(name), shard)?,
                None => write_if_changed(context, &shards_folder.join(name), shard)?,
            }
        }
        for path in store::entries(&shards_folder)? {
            if !path.file_name().is_some_and(|name| shards.contains_key(&*name.to_string_lossy())) {
                store.remove(&path)?;
            }
        }
        let overview = overview(&presences(others));
        write_if_changed(context, &Overview::path(context, &self.repository), &overview)?;
        write_if_changed(context, &Index::path(&folder), &Index::of(shards.values()))?;
        Ok(shards)
    }
}

fn records_folder(context: &Context, repository: &str) -> PathBuf {
    remote::folder(context, repository).join("records")
}

fn write_if_changed<T>(context: &Context, path: &Path, record: &T) -> Result<()>
where
    T: PartialEq + Serialize + DeserializeOwned,
{
    match context.store().read::<T>(path) {
        Ok(Some(stored)) if stored == *record => Ok(()),
        _ => context.store().write(path, record),
    }
}

fn shard(others: &Others) -> BTreeMap<String, Shard> {
    let (mut shards, mut writes) = (BTreeMap::<_, Shard>::new(), Vec::new());
    let mut writers = Vec::new();
    for record in &others.records {
        match &record.body {
            Body::Hold(held) => {
                let hash = shards::hash(&fold(&held.hold.path));
                let holds =
                    shards.entry(shards::name(&hash)).or_default().holds.entry(hash).or_default();
                if holds.len() < MOST_HOLDS_ON_A_PATH {
                    holds.push(held.clone());
                }
            }
            Body::Work { who, files, .. } => {
                let expires = Timestamp((record.expires.0 / EXPIRY_STEP_MS + 1) * EXPIRY_STEP_MS);
                writes.extend(files.iter().map(|file| (file, writers.len())));
                writers.push(Sighting { who: who.label(), expires });
            }
            Body::Lift { .. } => {}
        }
    }
    writes.sort_by_key(|(file, _)| Reverse(file.at));
    for (file, writer) in writes.into_iter().take(MOST_FILES) {
        let hash = shards::hash(&fold(&file.path));
        let files = &mut shards.entry(shards::name(&hash)).or_default().files;
        files.entry(hash).or_insert_with(|| writers[writer].clone());
    }
    shards
}

fn overview(presences: &[Presence]) -> Overview {
    let line = |presence: &Presence| {
        let files: Vec<_> = presence.files.iter().map(|file| file.path.clone()).collect();
        let held = |exclusive| {
            let holds = presence.holds.iter().filter(|hold| hold.exclusive == exclusive);
            holds.map(ToString::to_string).collect::<Vec<_>>()
        };
        let doing = Some(doings(&files, &held(false), &held(true))).filter(|text| !text.is_empty());
        format!(
            "- {}: {}",
            presence.who.label(),
            doing.as_deref().unwrap_or("has written nothing yet")
        )
    };
    Overview {
        lines: shortened(presences.iter().map(line).collect()),
        expires: presences.iter().map(|presence| presence.expires).max().unwrap_or_default(),
    }
}
