//! The ledger's record of a client: the agent program's process.

use std::path::PathBuf;

use mopup_base::store::Slot;
use mopup_base::time::Timestamp;
use mopup_base::{paths, store};
use mopup_os::ProcessId;
use serde::{Deserialize, Serialize};

use super::{Ending, Session};
use crate::protocol::{Event, Kind, Product};
use crate::{Context, Result};

const MOST_SESSIONS: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Client {
    pub process: ProcessId,
    #[serde(default, skip_serializing_if = "Product::is_claude")]
    pub product: Product,
    /// Its parent, as seen alive when the client was entered.
    pub parent: Option<ProcessId>,
    pub first_seen: Timestamp,
    #[serde(with = "paths::lossless")]
    pub claude_dir: PathBuf,
    /// The session ids that it has run under, the current one last.
    pub sessions: Vec<String>,
    /// Whether its last Stop listed scheduled tasks.
    pub has_crons: bool,
    /// Its last SessionEnd, unless the process went on after that.
    pub exited: Option<Ending>,
}
listed!(Client, in "clients", version 1);

impl Client {
    pub fn key(process: &ProcessId) -> String {
        store::key(&[process.pid.to_string(), process.start.to_string(), process.domain.clone()])
    }

    pub fn slot<'a>(context: &'a Context, process: &ProcessId) -> Slot<'a, Self> {
        context.store().slot(&Self::key(process))
    }

    pub fn load(context: &Context, process: &ProcessId) -> Result<Option<Self>> {
        Self::slot(context, process).load_strictly()
    }

    pub(super) fn note(
        context: &Context,
        event: &Event,
        process: &ProcessId,
        session: &Session,
    ) -> Result<()> {
        let slot = Self::slot(context, process);
        let is_news = matches!(
            event.kind,
            Kind::SessionStart { .. } | Kind::SessionEnd { .. } | Kind::Stop { .. }
        );
        if !is_news && slot.exists() {
            return Ok(());
        }
        slot.update(|record| {
            let client: &mut Self = record.get_or_insert_with(|| Self::enter(context, process));
            // A program that has hooks may also be under `mopup run`, and knows itself better.
            if context.product != Product::Run {
                client.product = context.product;
            }
            client.sessions.retain(|id| *id != session.id);
            client.sessions.push(session.id.clone());
            client.sessions.drain(..client.sessions.len().saturating_sub(MOST_SESSIONS));
            match &event.kind {
                Kind::SessionStart { .. } => client.exited = None,
                Kind::Stop { has_crons, .. } => client.has_crons = *has_crons,
                Kind::SessionEnd { reason } => {
                    let ending = Ending { at: Timestamp::now(), reason: reason.clone() };
                    client.exited = Some(ending).filter(|ending| !ending.client_goes_on());
                }
                _ => {}
            }
        })
    }

    fn enter(context: &Context, process: &ProcessId) -> Self {
        let parent =
            || context.system.identify(context.system.process(process.pid).ok()??.ppid).ok()?;
        Self {
            process: process.clone(),
            product: context.product,
            parent: parent().filter(|parent| parent.start <= process.start),
            first_seen: Timestamp::now(),
            claude_dir: context.dirs.claude.clone(),
            sessions: Vec::new(),
            has_crons: false,
            exited: None,
        }
    }
}
