//! Weighs the objections to a call against what its writer has already been warned of.

use std::collections::BTreeSet;

use mopup_base::journal::Entry;
use mopup_base::store;
use mopup_base::time::Timestamp;

use super::writes;
use crate::claims::{Area, Board, Claim, File, Warning, by_area};
use crate::hook::{Denial, Reply};
use crate::ledger::Party;
use crate::remote::Seen;
use crate::{Context, Result};

const MOST_LINES: usize = 4;

/// Something to warn of once. It is warned of again when a new fact turns up.
pub(crate) struct Topic {
    pub name: String,
    pub facts: BTreeSet<String>,
}

impl Topic {
    pub fn new(kind: &str, subject: &str, facts: impl IntoIterator<Item = String>) -> Self {
        Self { name: store::key(&[kind, subject]), facts: facts.into_iter().collect() }
    }

    /// Notes the warning on the claim. False if it was there already.
    pub fn note_if_news(&self, claim: &mut Claim, me: &Party) -> bool {
        let is_news = !claim
            .warned
            .get(&self.name)
            .is_some_and(|warning| warning.facts.is_superset(&self.facts));
        if is_news {
            let warning = Warning {
                at: Timestamp::now(),
                turn: me.turn(),
                facts: self.facts.clone(),
                repeated: false,
            };
            claim.warned.insert(self.name.clone(), warning);
        }
        is_news
    }
}

pub(crate) struct Objection {
    pub rule: &'static str,
    /// What is stopped and whose work is at stake.
    pub reason: String,
    /// The way forward.
    pub advice: String,
    /// With no topic, it stops the call every time.
    pub topics: Vec<Topic>,
}

/// All that speaks against one call, by the area whose claim keeps the warnings.
pub(crate) struct Case<'a> {
    context: &'a Context,
    me: &'a Party,
    parts: Vec<Part>,
}

struct Part {
    area: Area,
    files: Vec<File>,
    objections: Vec<Objection>,
}

impl<'a> Case<'a> {
    pub fn new(context: &'a Context, me: &'a Party) -> Self {
        Self { context, me, parts: Vec::new() }
    }

    fn part(&mut self, area: &Area) -> &mut Part {
        let index =
            self.parts.iter().position(|part| part.area.checkout == area.checkout).unwrap_or_else(
                || {
                    self.parts.push(Part {
                        area: area.clone(),
                        files: Vec::new(),
                        objections: Vec::new(),
                    });
                    self.parts.len() - 1
                },
            );
        &mut self.parts[index]
    }

    pub fn add(&mut self, area: &Area, objection: Objection) {
        self.part(area).objections.push(objection);
    }

    pub fn add_writes(&mut self, files: impl IntoIterator<Item = File>) {
        for (area, files) in by_area(files) {
            self.part(&area).files.extend(files);
        }
    }

    /// Decides. In each area, the look at the neighbours' claims and the reservation are one step.
    ///
    /// A warning that cannot be written down is an error and not a denial, or the repeat would be
    /// stopped too.
    pub fn settle(self, reply: &mut Reply) -> Result<Option<Denial>> {
        let Self { context, me, parts } = self;
        if let Some(denial) = lasting(parts.iter().flat_map(|part| &part.objections)) {
            return Ok(Some(denial));
        }
        let mut stopping = Vec::new();
        for Part { area, files, mut objections } in parts {
            let (board, settings) = (Board::of(context, &area), area.settings(context));
            let remote = Seen::of(context, &area, &files);
            objections.extend(writes::object_remotely(&remote, &files));
            let lock = board.lock()?;
            let mut claim = board.claim_of(&me.writer)?;
            let keys: Vec<_> = files.iter().map(|file| file.key.as_str()).collect();
            let others =
                if keys.is_empty() { Vec::new() } else { board.concerning(&keys, &me.writer)? };
            objections.extend(writes::object(context, me, &claim, &settings, &files, &others));
            if let Some(denial) = lasting(&objections) {
                return Ok(Some(denial));
            }
            let (stops, waived): (Vec<_>, Vec<_>) =
                objections.into_iter().partition(|objection| stops(objection, &mut claim, me));
            stopping.extend(stops);
            let mut notes = (Vec::new(), None);
            if stopping.is_empty() {
                let files: Vec<_> =
                    files.into_iter().filter(|file| !file.never_collides(&settings)).collect();
                claim.reserve(&files, me);
                let repeated = waived
                    .into_iter()
                    .filter(|objection| is_first_repeat(objection, &mut claim))
                    .collect();
                notes = (repeated, writes::heads_up(me, &mut claim, &files, &others, &remote));
            }
            board.post(&lock, &mut claim)?;
            drop(lock);
            if let Some(Objection { rule, reason, .. }) = notes.0.first() {
                context.log(
                    Entry::new("retried", reason).session(&me.writer.session).with("rule", rule),
                );
            }
            notes.1.into_iter().for_each(|note| reply.tell_model(note));
        }
        Ok(denial(&stopping.iter().collect::<Vec<_>>()))
    }
}

fn lasting<'a>(objections: impl IntoIterator<Item = &'a Objection>) -> Option<Denial> {
    denial(
        &objections.into_iter().filter(|objection| objection.topics.is_empty()).collect::<Vec<_>>(),
    )
}

fn stops(objection: &Objection, claim: &mut Claim, me: &Party) -> bool {
    // Every topic is noted, so that one warning covers them all.
    let news = objection.topics.iter().filter(|topic| topic.note_if_news(claim, me)).count();
    news > 0 || objection.topics.iter().any(|topic| !claim.warned[&topic.name].was_seen(me))
}

fn is_first_repeat(objection: &Objection, claim: &mut Claim) -> bool {
    let mut is_first = false;
    for topic in &objection.topics {
        is_first |= claim
            .warned
            .get_mut(&topic.name)
            .is_some_and(|warning| !std::mem::replace(&mut warning.repeated, true));
    }
    is_first
}

fn denial(objections: &[&Objection]) -> Option<Denial> {
    let first = objections.first()?;
    let mut lines: Vec<_> = objections.iter().map(|objection| objection.reason.clone()).collect();
    lines.dedup();
    if lines.len() > MOST_LINES {
        let more = lines.split_off(MOST_LINES).len();
        lines
            .push(format!("There are {more} more of the kind; `mopup claims` lists who has what."));
    }
    lines.push(first.advice.clone());
    Some(Denial { rule: first.rule, message: lines.join("\n") })
}
