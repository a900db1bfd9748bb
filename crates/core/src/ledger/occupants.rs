//! Which live sessions there are, the ones that no hook has heard from included.

use std::path::Path;

use super::{Agent, Party, Session, Writer};
use crate::claude::status::Status;
use crate::{Context, Result, paths, store};

/// Every session that has not ended. One with no client lasts as long as its claim would.
pub fn live_sessions(context: &Context) -> Result<Vec<Party>> {
    let ttl = context.settings().claims.ttl;
    let mut sessions = Session::all(context)?;
    sessions.retain(|session| {
        session.is_live(context)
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
    Ok(sessions
        .into_iter()
        .map(|session| Party::of(context, &Writer::main(&session.id.clone()), session, None))
        .collect())
}

/// The live sessions and running subagents that work in `folder`, which must be resolved.
pub fn occupants(context: &Context, folder: &Path) -> Result<Vec<Party>> {
    let is_inside = |cwd: &Path| paths::resolve(cwd).starts_with(folder);
    let sessions = live_sessions(context)?;
    let mut found = Vec::new();
    for agent in Agent::all(context)?
        .into_iter()
        .filter(|agent| agent.stopped.is_none() && is_inside(&agent.cwd))
    {
        let party =
            Party::load(context, &Writer { session: agent.session, agent: Some(agent.id) })?;
        let is_listed = sessions.iter().any(|live| live.session.id == party.session.id);
        found.extend(
            (party.standing.is_live() && (party.has_client() || is_listed)).then_some(party),
        );
    }
    // A Bash `cd` moves the folder that hooks are told of, but not the one that the session started in.
    let is_home = |party: &Party| {
        party
            .session
            .status(context)
            .and_then(|status| status.cwd)
            .is_some_and(|cwd| is_inside(cwd.as_ref()))
    };
    found.extend(
        sessions.into_iter().filter(|party| is_inside(&party.session.cwd) || is_home(party)),
    );
    Ok(found)
}
