//! Weighs the objections to a call against what its writer has already been warned of.

use std::collections::BTreeSet;

use mopup_base::store;
use mopup_base::time::Timestamp;

use crate::claims::{Claim, Warning};
use crate::ledger::Party;
use crate::protocol::Denial;

const MOST_LINES: usize = 4;

/// Something to warn of once. It is warned of again when a new fact turns up.
pub struct Topic {
    pub name: String,
    pub facts: BTreeSet<String>,
}

impl Topic {
    pub fn new(kind: &str, subject: &str, facts: impl IntoIterator<Item = String>) -> Self {
        Self { name: store::key(&[kind, subject]), facts: facts.into_iter().collect() }
    }

    /// Notes the warning on the claim. False if it was there already.
    pub fn note_if_news(&self, claim: &mut Claim, me: &Party) -> bool {
        let known = claim.warned.get(&self.name);
        let is_news = !known.is_some_and(|warning| warning.facts.is_superset(&self.facts));
        if is_news {
            let facts = self.facts.clone();
            let warning = Warning { at: Timestamp::now(), turn: me.turn(), facts, repeated: false };
            claim.warned.insert(self.name.clone(), warning);
        }
        is_news
    }
}

pub struct Objection {
    pub rule: &'static str,
    /// What is stopped and whose work is at stake.
    pub reason: String,
    /// The way forward.
    pub advice: String,
    /// With no topic, it stops the call every time.
    pub topics: Vec<Topic>,
}

pub fn stops(objection: &Objection, claim: &mut Claim, me: &Party) -> bool {
    // Every topic is noted, so that one warning covers them all.
    let news = objection.topics.iter().filter(|topic| topic.note_if_news(claim, me)).count();
    let mut warnings = objection.topics.iter().map(|topic| &claim.warned[&topic.name]);
    news > 0 || warnings.any(|warning| !me.has_seen(warning.at, warning.turn))
}

pub fn is_first_repeat(objection: &Objection, claim: &mut Claim) -> bool {
    let mut is_first = false;
    for topic in &objection.topics {
        let warning = claim.warned.get_mut(&topic.name);
        is_first |= warning.is_some_and(|warning| !std::mem::replace(&mut warning.repeated, true));
    }
    is_first
}

pub fn denial(objections: &[Objection]) -> Option<Denial> {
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
