//! The writers on other machines, put together from their records.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use mopup_base::time::Timestamp;
use mopup_core::claims::Hold;
use mopup_core::remote::Who;

use crate::plan::Others;
use crate::record::{Body, Written};

/// One writer on another machine.
#[derive(Clone, Debug)]
pub struct Presence {
    pub who: Who,
    pub since: Timestamp,
    pub expires: Timestamp,
    /// The latest first.
    pub files: Vec<Written>,
    pub holds: Vec<Hold>,
}

/// Those with exclusive claims come first, and then the latest.
pub(crate) fn presences(others: &Others) -> Vec<Presence> {
    let mut by_writer = BTreeMap::new();
    for record in &others.records {
        let (who, since, files) = match &record.body {
            Body::Work { who, since, files } => (who, *since, files.as_slice()),
            Body::Hold(held) => (&held.who, held.hold.since, [].as_slice()),
            Body::Lift { .. } => continue,
        };
        let presence = by_writer.entry((record.id.machine, who)).or_insert_with(|| Presence {
            who: who.clone(),
            since,
            expires: record.expires,
            files: Vec::new(),
            holds: Vec::new(),
        });
        presence.since = presence.since.min(since);
        presence.expires = presence.expires.max(record.expires);
        presence.holds.extend(record.held().map(|held| held.hold.clone()));
        let has_others = !presence.files.is_empty();
        presence.files.extend_from_slice(files);
        if has_others {
            let mut seen = BTreeSet::new();
            presence.files.sort_by_key(|file| Reverse(file.at));
            presence.files.retain(|file| seen.insert(file.path.clone()));
        }
    }
    let mut presences: Vec<_> = by_writer.into_values().collect();
    presences.sort_by_key(|presence| {
        Reverse((presence.holds.iter().any(|hold| hold.exclusive), presence.expires))
    });
    presences
}
