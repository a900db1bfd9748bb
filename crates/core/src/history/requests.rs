//! Records that ask for a scan of a place, and say whose command was running there when.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use mopup_base::paths;
use mopup_base::store::{self, Slot};
use mopup_base::time::{MINUTE, Timestamp};
use mopup_history::Origin;
use serde::{Deserialize, Serialize};

use crate::ledger::Party;
use crate::protocol::Writer;
use crate::{Context, Result};

/// File times come from a clock that may lag by a tick.
pub(crate) const TICK: Duration = Duration::from_millis(10);
/// How long a command is taken to have run on if its client crashed: the client's usual limit.
const AFTER_A_CRASH: Duration = MINUTE.saturating_mul(2);

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Request {
    #[serde(with = "paths::lossless")]
    pub place: PathBuf,
    /// Who is told if something cannot be stored.
    pub asker: Option<Writer>,
    pub command: Option<Running>,
}
mopup_base::stored!(Request, in "scans", version 1);

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Running {
    pub origin: Origin,
    /// `None` while it runs. Until then it asks for no scan.
    pub ended: Option<Timestamp>,
    /// The model's turn, with which a command ends even if no hook says so. `None` for a whole
    /// program under `mopup run`.
    pub turn: Option<u64>,
    /// The [`name_key`] of each of its words.
    pub names: BTreeSet<String>,
    /// Whether what it changed goes on its writer's claim.
    pub is_claimed: bool,
}

/// The scans of one place are made one at a time, by the worker of its queue.
pub fn queue_of(place: &Path) -> String {
    store::key(&[paths::encode(place)])[..2].to_owned()
}

pub fn name_key(path: &Path) -> String {
    store::key(&[&*paths::name(path)])[..8].to_owned()
}

impl Request {
    pub fn slot<'a>(context: &'a Context, place: &Path, occasion: &str) -> Slot<'a, Self> {
        let own = store::key(&[&paths::encode(place), occasion]);
        context.store().slot(&format!("{}-{own}", queue_of(place)))
    }

    /// Those whose queue begins with `queue`.
    pub fn all<'a>(context: &'a Context, queue: &str) -> Result<Vec<(Slot<'a, Self>, Self)>> {
        let slots = context.store().slots::<Self>()?.into_iter();
        let slots = slots.filter(|slot| paths::name(&slot.path).starts_with(queue));
        Ok(slots.filter_map(|slot| slot.load_or_warn().map(|request| (slot, request))).collect())
    }

    pub fn is_due(&self) -> bool {
        self.command.as_ref().is_none_or(|command| command.ended.is_some())
    }
}

impl Running {
    /// When it ended, or `None` if it still runs. One that was never let run ended before it began.
    pub fn end(&self, context: &Context) -> Option<Timestamp> {
        let (None, Some(writer)) = (self.ended, &self.origin.writer) else { return self.ended };
        let party = Party::load(context, writer).ok()?;
        match self.turn {
            Some(turn) if turn != party.turn() => Some(Timestamp(0)),
            _ if party.standing.is_live() => None,
            Some(_) => Some(self.origin.began + AFTER_A_CRASH),
            None => Some(party.session.last_event + MINUTE),
        }
    }
}
