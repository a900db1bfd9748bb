//! The agents' step in an automatic pass: note endings, close what is due, and tell the leads.

use std::collections::BTreeMap;
use std::time::Duration;

use mopup_base::journal::{Entry, Logged};
use mopup_base::text::{count, quote};
use mopup_base::time::{Timestamp, rough};
use mopup_core::agents::Alarm;
use mopup_core::ledger::Agent;
use mopup_core::processes::Notice;
use mopup_core::protocol::Writer;
use mopup_core::{Context, Result, mail};
use serde_json::json;

use super::cancel::{entry, explained};
use super::{Handle, Life, Order, Outcome, Reason, Roster, Row, State, cancel};
use crate::reap::{HEIR_WAIT, Trigger};
use crate::step::Pass;

/// How long a team file may lag behind a teammate's hooks.
const SETTLING: Duration = Duration::from_secs(3);
const MOST_NAMES: usize = 20;

pub fn run(pass: &Pass) -> Result<()> {
    let context = pass.context;
    Alarm::clear(context)?;
    let settings = context.require_settings()?;
    let roster = Roster::take(context, settings)?;
    context.or_warn(log_estates(context, &roster));
    roster.agents.iter().for_each(|row| _ = context.or_warn(note_ending(context, row)));

    let mut staying: BTreeMap<&str, Vec<&Row>> = BTreeMap::new();
    for (row, stays) in roster.idle(settings.agents.keep_recent) {
        let is_due =
            stays.is_none() && (row.parent.life == Life::Dead || settings.agents.auto_close);
        let needs_its_lead = match is_due {
            true if settings.dry_run => {
                let sentence = explained(&row.identity.to_string(), row);
                pass.report(entry(Logged::WouldCancel, sentence, row, Trigger::Automatic));
                false
            }
            true => {
                let order = Order { trigger: Trigger::Automatic, only_if_idle: true, force: false };
                let outcome = cancel(context, settings, row, order);
                pass.say(outcome.describe(row));
                if let Some(bytes) = row.memory_bytes.filter(|_| outcome.is_done()) {
                    let name = format!("teammate {}", row.identity.name);
                    context.or_warn(Notice::update(context, |it| it.add_freed(&name, 1, bytes)));
                }
                matches!(outcome, Outcome::Failed(_))
            }
            false => stays.is_none() && !settings.dry_run,
        };
        if needs_its_lead && row.parent.life == Life::Alive {
            staying.entry(&row.parent.session).or_default().push(row);
        }
    }
    for (lead, idle) in staying {
        context.or_warn(tell_of_idle(context, lead, &idle));
    }

    if let Some(due) = roster.live().filter_map(next_look).min()
        && !Alarm::rings_by(context, due)
    {
        pass.again_at(due);
        Alarm::set(context, due)?;
    }
    Ok(())
}

/// When time alone will change the verdict. Whatever else changes it fires a hook.
fn next_look(row: &Row) -> Option<Timestamp> {
    let stopped = match &row.handle {
        Handle::Pane(teammate) => teammate.stopped,
        _ => None,
    };
    match row.reason {
        Reason::JustFinished { due, .. } => Some(due),
        Reason::Idle { .. } if row.parent.life == Life::JustEnded => {
            Some(Timestamp::now() + HEIR_WAIT)
        }
        _ => stopped.filter(|at| at.is_within(SETTLING)).map(|at| at + SETTLING),
    }
}

/// Journals, once for each dead client, what it still had on its books.
fn log_estates(context: &Context, roster: &Roster) -> Result<()> {
    let mut estates: BTreeMap<_, Vec<&Row>> = BTreeMap::new();
    let is_open = |row: &&Row| row.ended.is_none() && !matches!(row.handle, Handle::None);
    for row in roster.agents.iter().filter(is_open) {
        if matches!(row.parent.life, Life::Dead | Life::JustEnded) {
            estates.entry((&row.parent.session, row.parent.pid)).or_default().push(row);
        }
    }
    for ((session, pid), rows) in estates {
        if !mail::note_if_news(context, session, &format!("the agents left by {pid:?}"))? {
            continue;
        }
        let running = rows.iter().filter(|row| row.state() != State::Ended).count();
        let owned = count(rows.len(), "agent");
        let sentence =
            format!("session {} is gone and left {owned}, {running} still running", quote(session));
        let describe = |row: &&Row| {
            let (id, kind) = (&row.identity.id, row.identity.kind);
            json!({"id": id, "kind": kind, "state": row.state(), "pid": row.pid()})
        };
        let agents: Vec<_> = rows.iter().map(describe).collect();
        let entry = Entry::of(Logged::AgentsLeft, sentence).session(session);
        context.log(entry.with("pid", pid).with("agents", agents));
    }
    Ok(())
}

/// Writes down an ending that no hook told of.
fn note_ending(context: &Context, row: &Row) -> Result<()> {
    let (Reason::Ended(how), None) = (&row.reason, row.ended) else { return Ok(()) };
    match &row.handle {
        Handle::Inside(writers) => writers.iter().try_for_each(|writer| {
            let end = |agent: &mut Agent| {
                // It may have been resumed since the roster was taken.
                if Some(agent.last_event) <= row.last_activity {
                    agent.end(*how);
                }
            };
            Agent::change(context, writer, end)
        }),
        Handle::Pane(teammate) => teammate.end(context, *how),
        Handle::Task(crew) => crew.end_tasks(context, *how, |task| task.id == row.identity.id),
        Handle::None => Ok(()),
    }
}

/// Once for each time that a teammate falls idle.
fn tell_of_idle(context: &Context, lead: &str, idle: &[&Row]) -> Result<()> {
    let mut names = Vec::new();
    for row in idle {
        let spell = format!("{} idle after {:?}", row.identity.id, row.last_activity);
        if mail::note_if_news(context, lead, &spell)? && names.len() < MOST_NAMES {
            let waited = rough(row.idle_for().unwrap_or_default());
            names.push(format!("{} ({waited})", quote(&row.identity.name)));
        }
    }
    if names.is_empty() {
        return Ok(());
    }
    let message = format!(
        "idle teammates: {}. Close those that you no longer need with TaskStop.",
        names.join(", ")
    );
    mail::send(context, &Writer::main(lead), message)
}
