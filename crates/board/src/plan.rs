//! Decides which of this machine's records belong on the server. No I/O.

use std::collections::{BTreeMap, BTreeSet};

use mopup_core::claims::Hold;
use mopup_core::remote::{Held, fold_hold};

use crate::local::Own;
use crate::record::{Body, Field, Id, Kind, Record};

/// Other machines' records, less the holds that have been lifted.
pub struct Others<'a> {
    pub records: Vec<&'a Record>,
    /// For each lifted hold, the machine on which that was done.
    lifted: BTreeMap<Id, &'a str>,
}

impl<'a> Others<'a> {
    pub fn new(theirs: impl Iterator<Item = &'a Record>, own_lifts: &'a [Record]) -> Self {
        let mut records: Vec<_> = theirs.collect();
        let lift = |record: &'a Record| match &record.body {
            Body::Lift { machine, target } => Some((*target, machine.as_str())),
            _ => None,
        };
        let lifted: BTreeMap<_, _> =
            records.iter().copied().chain(own_lifts).filter_map(lift).collect();
        records.retain(|record| record.held().is_none() || !lifted.contains_key(&record.id));
        Self { records, lifted }
    }

    /// An exclusive claim that overlaps `hold`.
    pub fn rival(&self, hold: &Hold) -> Option<&'a Held> {
        let hold = fold_hold(hold);
        let mut holds = self.records.iter().filter_map(|record| record.held());
        holds.find(|theirs| theirs.hold.exclusive && fold_hold(&theirs.hold).overlaps(&hold))
    }
}

/// Why a hold of this machine counts here only.
pub enum Withheld<'a> {
    Rival(&'a Held),
    LiftedOn(&'a str),
}

#[derive(Default)]
pub struct Plan<'a> {
    pub add: Vec<&'a Record>,
    /// Fields of claims that have ended.
    pub withdraw: Vec<&'a str>,
    /// Fields that an addition replaces.
    pub replace: Vec<&'a str>,
    pub withheld: Vec<(&'a Own, Withheld<'a>)>,
}

/// `posted` has, for each room, the fields that this clone has there.
pub fn plan<'a>(own: &'a [Own], posted: &[Vec<(&'a str, Field)>], others: &Others<'a>) -> Plan<'a> {
    let mut plan = Plan::default();
    let (mut wanted, mut added) = (BTreeSet::new(), BTreeSet::new());
    for own @ Own { record, .. } in own {
        let revision = record.revision();
        let has = |room: &Vec<(&str, Field)>, revision: Option<u64>| {
            room.iter().any(|(_, field)| {
                field.id == record.id && revision.is_none_or(|revision| revision == field.revision)
            })
        };
        // An exclusive claim that the server has accepted has won already.
        let is_contender =
            record.id.kind == Kind::Exclusive && !posted.iter().all(|room| has(room, None));
        let lifted = record.held().and(others.lifted.get(&record.id).copied());
        let rival = || others.rival(&record.held().filter(|_| is_contender)?.hold);
        if let Some(why) = lifted.map(Withheld::LiftedOn).or_else(|| rival().map(Withheld::Rival)) {
            plan.withheld.push((own, why));
            continue;
        }
        wanted.insert(record.id);
        if !posted.iter().all(|room| has(room, Some(revision))) {
            added.insert(record.id);
            plan.add.push(record);
        }
    }
    for (text, field) in posted.iter().flatten() {
        if !wanted.contains(&field.id) {
            plan.withdraw.push(text);
        } else if added.contains(&field.id) {
            plan.replace.push(text);
        }
    }
    plan
}
