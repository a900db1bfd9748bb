//! Which live sessions there are, the ones that no hook has heard from included.

use std::path::{Path, PathBuf};

use mopup_base::{paths, store};

use super::{Agent, Party, Session};
use crate::claude::status::Status;
use crate::protocol::Writer;
use crate::{Context, Result};

/// Every session that has not ended. One with no client lasts as long as its claim would.
pub fn live_sessions(context: &Context) -> Result<Vec<Party>> {
    Ok(live_and_gone(context)?.0)
}

/// The same, and the other sessions on record.
pub fn live_and_gone(context: &Context) -> Result<(Vec<Party>, Vec<Session>)> {
    sessions(context, false)
}

fn sessions(context: &Context, with_parked: bool) -> Result<(Vec<Party>, Vec<Session>)> {
    let ttl = context.settings().claims.ttl;
    let (mut sessions, gone): (Vec<_>, Vec<_>) =
        Session::all(context)?.into_iter().partition(|session| {
            (with_parked && session.is_parked())
                || session.is_live(context)
                    && (!session.clients.is_empty() || session.last_event.is_within(ttl))
        });
    for path in store::entries(&context.dirs.claude.join("sessions"))? {
        let from_status = || {
            let client =
                context.system.identify(path.file_stem()?.to_str()?.parse().ok()?).ok()??;
            let status = Status::of(&context.system, &context.dirs.claude, &client)?;
            let last_event = status.status_updated_at.or(status.started_at).unwrap_or_default();
            Some(Session {
                id: status.session_id?,
                started: status.started_at.unwrap_or(last_event),
                last_event,
                cwd: status.cwd?.into(),
                claude_dir: context.dirs.claude.clone(),
                clients: vec![client],
                ..Session::default()
            })
        };
        let is_unheard =
            |new: &Session| !sessions.iter().any(|known| known.clients.contains(&new.clients[0]));
        sessions.extend(from_status().filter(is_unheard));
    }
    Ok((
        sessions
            .into_iter()
            .map(|it| Party::of(context, &Writer::main(&it.id), it, None))
            .collect(),
        gone,
    ))
}

/// A folder that a live or parked session or a running subagent is in.
pub struct Whereabouts {
    pub party: Party,
    /// Resolved.
    pub folder: PathBuf,
    /// The session's own folder, as opposed to one that a `cd` took it to.
    pub is_base: bool,
}

pub fn whereabouts(context: &Context) -> Result<Vec<Whereabouts>> {
    let at = |party: &Party, folder: &Path, is_base| Whereabouts {
        party: party.clone(),
        folder: paths::resolve(folder),
        is_base,
    };
    let (sessions, _) = sessions(context, true)?;
    let mut found = Vec::new();
    for agent in Agent::all(context)?.into_iter().filter(|agent| agent.stopped.is_none()) {
        let party = Party::load(context, &agent.writer())?;
        let is_listed = sessions.iter().any(|live| live.session.id == party.session.id);
        if party.standing.is_live() && (party.has_client() || is_listed) {
            found.push(at(&party, &agent.cwd, false));
        }
    }
    for party in &sessions {
        found.push(at(party, &party.session.cwd, false));
        let base = party.session.status(context).and_then(|status| status.cwd);
        found.extend(base.map(|base| at(party, base.as_ref(), true)));
    }
    Ok(found)
}
