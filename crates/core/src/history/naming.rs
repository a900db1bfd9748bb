//! Whom a `--session` means.

use std::collections::{BTreeMap, BTreeSet};

use mopup_base::Problem;
use mopup_base::text::quote;

use super::places::words;
use super::requests::{Request, name_key};
use crate::claims::manual::acting_writer;
use crate::ledger::{Party, enclosing_sessions};
use crate::protocol::Writer;
use crate::resume::Resume;
use crate::{Context, Error, Result, mail};

/// The writer whose shell this command runs in.
pub fn caller(context: &Context) -> Option<Writer> {
    callers(context).into_iter().next()
}

/// The same, but several if they run the very same command at once, subagents first.
///
/// A subagent's shell has only its session's variables, so it is told by the call that the checker saw.
pub fn callers(context: &Context) -> Vec<Writer> {
    let Some(session) = enclosing_sessions(context).into_iter().next() else { return Vec::new() };
    let typed =
        Vec::from_iter(std::env::args_os().skip(1).map(|it| it.to_string_lossy().into_owned()));
    let typed: Vec<_> =
        typed.iter().flat_map(|it| words(it)).map(|it| name_key(it.as_ref())).collect();
    let own = ["mopup", "mopup.exe"].map(|name| name_key(name.as_ref()));
    let mut by_fit: BTreeMap<usize, BTreeSet<Writer>> = BTreeMap::new();
    for (_, request) in Request::all(context, "").unwrap_or_default() {
        let Some(command) = request.command else { continue };
        let writer = command.origin.writer.clone().filter(|it| it.session == session);
        if let Some(writer) = writer.filter(|_| own.iter().any(|it| command.names.contains(it)))
            && command.end(context).is_none()
        {
            let fit = typed.iter().filter(|word| command.names.contains(*word)).count();
            by_fit.entry(fit).or_default().insert(writer);
        }
    }
    by_fit
        .pop_last()
        .map_or(vec![Writer::main(&session)], |(_, all)| all.into_iter().rev().collect())
}

/// Tells `writer` that this command has acted in its name, unless that is its own session's doing.
pub fn tell_if_another(context: &Context, writer: &Writer, what: &str) -> Result<()> {
    let (caller, party) = (caller(context), Party::load(context, writer)?);
    if !party.standing.is_live() || caller.as_ref().is_some_and(|it| it.session == writer.session) {
        return Ok(());
    }
    let who = caller.map(|caller| Party::load(context, &caller)).transpose()?;
    let who = who.map_or("a person".into(), |who| who.label());
    mail::send(context, &party.writer, format!("{who} {what}."))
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
    let is_called = |id: &&&str| Resume::last_name(context, id).as_deref() == Some(session);
    let session = match sessions.contains(session) || by_ledger != session {
        true => by_ledger,
        false => match sessions.iter().filter(is_called).collect::<Vec<_>>()[..] {
            [] if session.len() >= SHORTEST_START => only_beginning(session, &sessions)?,
            // A short id such as `api` is a name in itself, and not the start of `api-docs`.
            [] => by_ledger,
            [only] => (*only).to_owned(),
            ref several => return Err(ambiguous(session, several)),
        },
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
        _ => Err(ambiguous(start, &fitting)),
    }
}

fn ambiguous(name: &str, ids: &[&&str]) -> Error {
    Problem::Ambiguous(name.to_owned(), ids.iter().map(|id| quote(id)).collect()).into()
}
