//! Whom a `--session` means.

use std::collections::BTreeSet;

use mopup_base::Problem;
use mopup_base::text::quote;

use crate::claims::manual::acting_writer;
use crate::ledger::enclosing_sessions;
use crate::protocol::Writer;
use crate::{Context, Result};

/// The session whose shell this command runs in.
pub fn caller(context: &Context) -> Option<Writer> {
    enclosing_sessions(context).first().map(|session| Writer::main(session))
}

/// `name` is a session's id, the start of that or its name, and then perhaps `/` and a subagent's
/// id. The ledger forgets a session long before the history does, so those `known` there count too.
pub fn writer_named<'a>(
    context: &Context,
    name: &str,
    known: impl Iterator<Item = &'a Writer>,
) -> Result<Writer> {
    let known: BTreeSet<_> = known.collect();
    let sessions: BTreeSet<_> = known.iter().map(|writer| writer.session.as_str()).collect();
    let (session, agent) = match name.rsplit_once('/') {
        Some((session, agent)) if !sessions.contains(name) => (session, Some(agent)),
        _ => (name, None),
    };
    let by_ledger = acting_writer(context, Some(session))?.session;
    // A short id such as `api` is a name in itself, and not the start of `api-docs`.
    let session = match by_ledger == session && session.len() >= SHORTEST_START {
        true => only_beginning(session, &sessions)?,
        false => by_ledger,
    };
    let own = known.iter().filter(|writer| writer.session == session);
    let agents = own.filter_map(|writer| writer.agent.as_deref()).collect();
    Ok(Writer { agent: agent.map(|agent| only_beginning(agent, &agents)).transpose()?, session })
}

const SHORTEST_START: usize = 8;

/// With none, `start` itself.
fn only_beginning(start: &str, ids: &BTreeSet<&str>) -> Result<String> {
    let fitting: Vec<_> =
        ids.iter().filter(|id| !start.is_empty() && id.starts_with(start)).collect();
    match fitting[..] {
        [only] => Ok((*only).to_owned()),
        _ if fitting.is_empty() || ids.contains(start) => Ok(start.to_owned()),
        _ => {
            Err(Problem::Ambiguous(start.to_owned(), fitting.iter().map(|id| quote(id)).collect())
                .into())
        }
    }
}
