//! Boils other machines' records down to what hooks read: shards, and the briefing's lines. No I/O.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use mopup_base::time::{MINUTE, Timestamp};
use mopup_core::briefing::{doings, shortened};
use mopup_core::remote::fold;
use mopup_core::remote::shards::{self, Overview, Shard, Sighting};

use crate::plan::Others;
use crate::presence::{Presence, presences};
use crate::record::Body;

/// These keep what a hook reads and matches small. The latest files and exclusive holds come first.
const MOST_FILES_IN_SHARDS: usize = 50_000;
const MOST_HOLDS_ON_A_PATH: usize = 64;
/// Files' expiries are rounded up to this, so that a renewed claim does not rewrite all its shards.
const EXPIRY_STEP_MS: i64 = 10 * MINUTE.as_millis() as i64;

/// By file name.
pub fn shards(others: &Others) -> BTreeMap<String, Shard> {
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
    for (file, writer) in writes.into_iter().take(MOST_FILES_IN_SHARDS) {
        let hash = shards::hash(&fold(&file.path));
        let files = &mut shards.entry(shards::name(&hash)).or_default().files;
        files.entry(hash).or_insert_with(|| writers[writer].clone());
    }
    shards
}

pub fn overview(others: &Others) -> Overview {
    let presences = presences(others);
    let line = |presence: &Presence| {
        let files: Vec<_> = presence.files.iter().map(|file| file.path.clone()).collect();
        let held = |exclusive| {
            let holds = presence.holds.iter().filter(|hold| hold.exclusive == exclusive);
            holds.map(ToString::to_string).collect::<Vec<_>>()
        };
        let doing = Some(doings(&files, &held(false), &held(true))).filter(|text| !text.is_empty());
        format!("- {}: {}", presence.who.label(), doing.unwrap_or("has written nothing yet".into()))
    };
    Overview {
        lines: shortened(presences.iter().map(line).collect()),
        expires: presences.iter().map(|presence| presence.expires).max().unwrap_or_default(),
    }
}
