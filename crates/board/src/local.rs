//! What this machine has to say: its live claims, and the lifts that people have made here.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use mopup_base::paths;
use mopup_base::store::Slot;
use mopup_base::time::Timestamp;
use mopup_core::claims::{self, Area, Hold, Posted};
use mopup_core::ledger::Standing;
use mopup_core::protocol::Writer;
use mopup_core::remote::{self, Held, REMOTE, Who};
use mopup_core::{Context, Result};
use mopup_git::Checkout;
use serde::{Deserialize, Serialize};

use crate::record::{self, Body, Id, Kind, Record, Written, hash};

pub struct Machine {
    /// Drawn once for each state folder, since host names repeat and change.
    pub id: u64,
    pub name: String,
}

#[derive(Serialize, Deserialize)]
struct Drawn {
    id: u64,
}
mopup_base::stored!(Drawn, in REMOTE, version 1);

impl Machine {
    pub fn load(context: &Context) -> Result<Self> {
        let slot = context.store().slot("machine");
        let draw = || Drawn { id: RandomState::new().hash_one(Timestamp::now()) };
        let id = match slot.load()? {
            Some(Drawn { id }) => id,
            None => slot.update(|drawn| drawn.get_or_insert_with(draw).id)?,
        };
        Ok(Self { id, name: Self::name(context) })
    }

    pub fn name(context: &Context) -> String {
        match context.settings().board.machine.as_str() {
            "" => gethostname::gethostname().to_string_lossy().into_owned(),
            name => name.to_owned(),
        }
    }

    pub fn id_in(&self, repository: &str, kind: Kind, subject: u64) -> Id {
        Id { kind, machine: self.id, clone: hash(&[repository]), subject }
    }
}

/// A record of this machine, with the writer that it speaks for.
pub struct Own {
    pub record: Record,
    pub writer: Option<Writer>,
}

/// One repository in which somebody has, or lately had, a claim.
#[derive(Default)]
pub struct Local {
    pub root: PathBuf,
    pub records: Vec<Own>,
    pub has_active_session: bool,
}

/// By repository key.
pub fn gather(context: &Context, machine: &Machine) -> Result<BTreeMap<String, Local>> {
    let (mut keys, mut locals) = (BTreeMap::new(), BTreeMap::<_, Local>::new());
    for posted in claims::all(context)?.iter().filter(|posted| posted.claim.root.is_absolute()) {
        let root = &posted.claim.root;
        let find = || Checkout::at(root).map(|checkout| Area::of(checkout).repository_key());
        let Some(key) = keys.entry(root.clone()).or_insert_with(find) else { continue };
        let local = locals.entry(key.clone()).or_default();
        if local.root.as_os_str().is_empty() || root < &local.root {
            local.root.clone_from(root);
        }
        if posted.party.standing.is_live() {
            local.has_active_session |= posted.party.standing == Standing::Active;
            let own = |record| Own { record, writer: Some(posted.party.writer.clone()) };
            local.records.extend(records(machine, key, posted).into_iter().map(own));
        }
    }
    Ok(locals)
}

fn records(machine: &Machine, repository: &str, posted: &Posted) -> Vec<Record> {
    let Posted { claim, party, .. } = posted;
    let mut who = Who {
        machine: machine.name.clone(),
        session: party.handle(),
        agent: party.writer.agent.clone(),
        name: party.name.clone(),
    };
    record::tidy(&mut who);
    let id = |kind, detail: &str| {
        let subject = hash(&[&claim.writer.key(), &paths::encode(&claim.root), detail]);
        machine.id_in(repository, kind, subject)
    };
    let kind = |hold: &Hold| if hold.exclusive { Kind::Exclusive } else { Kind::Hold };
    let of_hold = |hold: &Hold| Record {
        id: id(kind(hold), &format!("{} {hold}", hold.since.0)),
        expires: hold.expires,
        body: Body::Hold(Held { who: who.clone(), hold: hold.clone() }),
    };
    let mut records: Vec<_> =
        claim.live_holds().filter(|hold| record::fits(hold)).map(of_hold).collect();
    // Somebody who only ran `mopup claim` is present through their holds alone.
    let is_present = !claim.files.is_empty()
        || (party.session.started != Timestamp::default() && party.writer == claim.writer);
    if is_present && !claim.has_expired() {
        let written = |(path, mark): (PathBuf, claims::Mark)| Written {
            path: paths::encode_with_slashes(&path),
            at: mark.at,
        };
        let files = record::fitting(claim.files.latest_first().into_iter().map(written));
        let body = Body::Work { who, since: claim.since, files };
        records.push(Record { id: id(Kind::Work, ""), expires: claim.expires, body });
    }
    records
}

#[derive(Default, Serialize, Deserialize)]
struct Lifts {
    records: Vec<Record>,
}
mopup_base::stored!(Lifts, in REMOTE, version 1);

fn lifts_slot<'a>(context: &'a Context, repository: &str) -> Slot<'a, Lifts> {
    context.store().slot_at(remote::folder(context, repository).join("lifts.json"))
}

/// The lifts that still matter.
pub fn lifts(context: &Context, repository: &str) -> Result<Vec<Record>> {
    let lifts = lifts_slot(context, repository).load()?;
    let records = lifts.unwrap_or_default().records.into_iter();
    Ok(records.filter(|record| record.expires > Timestamp::now()).collect())
}

/// A lift lasts as long as the hold would have, so that the holder's machine cannot bring it back.
pub fn add_lift(context: &Context, repository: &str, hold: &Record) -> Result<()> {
    let machine = Machine::load(context)?;
    let lift = Record {
        id: machine.id_in(repository, Kind::Lift, hold.id.subject ^ hold.id.machine),
        expires: hold.expires,
        body: Body::Lift { machine: machine.name.clone(), target: hold.id },
    };
    lifts_slot(context, repository).change(|Lifts { records }| {
        records.retain(|record| record.id != lift.id && record.expires > Timestamp::now());
        records.push(lift);
    })
}
