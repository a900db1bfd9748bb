//! The one way to cancel an agent, for commands and automatic passes alike.

use std::time::{Duration, Instant};

use mopup_base::journal::{self, Entry, Logged};
use mopup_base::time::Timestamp;
use mopup_core::agents::Teammate;
use mopup_core::config::Settings;
use mopup_core::ledger::identity::How;
use mopup_core::ledger::{Agent, Client};
use mopup_core::protocol::Writer;
use mopup_core::{Context, Error, Result, failure, mail};
use mopup_os::ProcessId;
use serde::Serialize;

use super::prompt::Prompt;
use super::tmux::{EXIT, Keys, Pane};
use super::{Handle, Life, Reason, Row, State, gather};
use crate::reap::{self, Cancellation, Trigger};

const ECHO_PATIENCE: Duration = Duration::from_secs(5);
const EXIT_PATIENCE: Duration = Duration::from_secs(10);
/// SessionEnd hooks can hold a client for up to a minute.
const HOOK_PATIENCE: Duration = Duration::from_secs(65);
const POLL: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Debug)]
pub struct Order {
    pub trigger: Trigger,
    /// It was picked for being idle, and stays if it no longer is.
    pub only_if_idle: bool,
    /// Signal a teammate that does not exit when asked.
    pub force: bool,
}

impl Order {
    fn cancellation(self) -> Cancellation {
        match self {
            Self { only_if_idle: true, .. } => Cancellation::AsIdle,
            Self { force: true, .. } => Cancellation::Forced,
            _ => Cancellation::ByName,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "outcome", content = "cause", rename_all = "kebab-case")]
pub enum Outcome {
    /// It left after `exit`.
    Exited,
    /// It took TERM, or KILL.
    Terminated,
    /// It has no process, and its calls are denied from now on.
    Marked,
    /// There was nothing to do.
    Skipped(String),
    /// It still runs.
    Failed(String),
}

impl Outcome {
    pub fn is_done(&self) -> bool {
        matches!(self, Self::Exited | Self::Terminated | Self::Marked)
    }

    pub fn describe(&self, row: &Row) -> String {
        let who = &row.identity;
        match self {
            Self::Exited => format!("closed {who}"),
            Self::Terminated => format!("ended {who} by signal"),
            Self::Marked => format!("cancelled {who}, which ends at its next tool call"),
            Self::Skipped(cause) => format!("skipped {who}: {cause}"),
            Self::Failed(cause) => format!("{who} still runs: {cause}"),
        }
    }
}

/// Looks at `chosen` once more, and cancels it. Hold [`crate::pass::lock`], so that no two type at once.
pub fn cancel(context: &Context, settings: &Settings, chosen: &Row, order: Order) -> Outcome {
    let outcome = try_cancel(context, settings, chosen, order)
        .unwrap_or_else(|error| Outcome::Failed(error.to_string()));
    if let Outcome::Failed(_) = outcome {
        context.log(entry(Logged::CancelFailed, outcome.describe(chosen), chosen, order.trigger));
    } else if outcome.is_done() {
        let sentence = explained(&outcome.describe(chosen), chosen);
        let entry = entry(Logged::Cancelled, sentence, chosen, order.trigger);
        context.log(entry.with("by_signal", outcome == Outcome::Terminated));
        context.or_warn(tell_parent(context, chosen));
    }
    outcome
}

fn try_cancel(
    context: &Context,
    settings: &Settings,
    chosen: &Row,
    order: Order,
) -> Result<Outcome> {
    context.require_settings()?;
    let is_same = |row: &Row| {
        row.identity == chosen.identity && (row.process.is_none() || row.process == chosen.process)
    };
    let fresh = gather::gather(context, settings, Some(&chosen.identity.id))?.agents;
    let fresh = fresh.into_iter().filter(is_same).min_by_key(|row| row.state() == State::Ended);
    let row = match (&fresh, &chosen.handle) {
        (Some(row), _) => row,
        (None, Handle::None) => chosen,
        (None, _) => return Ok(Outcome::Skipped(Reason::Ended(How::Gone).to_string())),
    };
    let is_spared =
        order.only_if_idle && (row.state() != State::Idle || row.parent.life != chosen.parent.life);
    if is_spared || row.state() == State::Ended || row.reason == Reason::Cancelling {
        return Ok(Outcome::Skipped(row.reason.to_string()));
    }
    // Force overrides a doubt only for an agent that its own hooks have vouched for.
    let is_vouched_for = match &row.handle {
        Handle::Pane(teammate) => teammate.session.is_some() && row.process.is_some(),
        Handle::Inside(_) => true,
        Handle::Task(_) | Handle::None => false,
    };
    if row.state() == State::Unknown && !(order.force && is_vouched_for) {
        return Ok(Outcome::Failed(format!("{}; its parent can use TaskStop", row.reason)));
    }
    if let Some(held) = row.held.filter(|_| order.cancellation() != Cancellation::Forced) {
        return Ok(Outcome::Failed(format!("{held}; --force overrides that")));
    }
    match (&row.handle, &row.process) {
        (Handle::Inside(writers), _) => mark(context, writers, order),
        (Handle::Pane(teammate), _) => close(context, settings, row, teammate, order),
        (Handle::Task(crew), Some(shell)) => {
            reap::cancel(context, settings, shell, order.cancellation())?;
            crew.end_tasks(context, How::Cancelled, |task| task.id == row.identity.id)?;
            Ok(Outcome::Terminated)
        }
        _ => Err(failure!("it has no process")),
    }
}

fn mark(context: &Context, writers: &[Writer], order: Order) -> Result<Outcome> {
    let mut latest = None;
    for writer in writers {
        let agent = Agent::load(context, writer)?;
        latest = latest.max(agent.map(|agent| ((agent.last_event, agent.turn), writer)));
    }
    let mut outcome = Outcome::Skipped(Reason::Working.to_string());
    for writer in latest.map(|(_, writer)| writer).into_iter().chain(writers) {
        Agent::change(context, writer, |agent| {
            // Under the record's lock, no call can begin between this look and the mark.
            if !order.only_if_idle || agent.stopped.is_some() || outcome.is_done() {
                outcome = Outcome::Marked;
                agent.cancelled.get_or_insert_with(Timestamp::now);
                if agent.stopped.is_some() {
                    agent.end(How::Cancelled);
                }
            }
        })?;
        if !outcome.is_done() {
            break;
        }
    }
    Ok(outcome)
}

/// Why a teammate is still there after it was to be asked to exit.
enum Refusal {
    /// A person's text or the teammate's own work would be lost.
    InUse(&'static str),
    Stuck(String),
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Stuck(error.to_string())
    }
}

fn close(
    context: &Context,
    settings: &Settings,
    row: &Row,
    teammate: &Teammate,
    order: Order,
) -> Result<Outcome> {
    let process = &teammate.process;
    // The way back is written before anything is closed.
    let sentence = explained(&format!("closing {}", row.identity), row);
    journal::append(context.store(), &entry(Logged::Cancelling, sentence, row, order.trigger))?;
    let pane = Pane::of(context, process);
    let asked = match &pane {
        Ok(pane) => ask_to_exit(context, pane, process),
        Err(error) => Err(Refusal::Stuck(error.to_string())),
    };
    let is_forced = |refusal: &Refusal| match refusal {
        Refusal::InUse(_) => order.cancellation() == Cancellation::Forced,
        Refusal::Stuck(_) => order.force || (row.parent.life == Life::Dead && pane.is_ok()),
    };
    let outcome = match asked {
        _ if context.system.is_dead(process) => Outcome::Exited,
        Ok(()) => Outcome::Exited,
        Err(refusal) if is_forced(&refusal) => {
            if order.only_if_idle && !is_still_idle(context, settings, row)? {
                return Ok(Outcome::Skipped("it came back into use".to_owned()));
            }
            reap::cancel(context, settings, process, order.cancellation())?;
            Outcome::Terminated
        }
        Err(Refusal::InUse(cause)) if order.only_if_idle => {
            return Ok(Outcome::Skipped(cause.to_owned()));
        }
        Err(Refusal::InUse(cause)) => return Ok(needs_force(cause)),
        Err(Refusal::Stuck(cause)) => return Ok(needs_force(&cause)),
    };
    teammate.end(context, How::Cancelled)?;
    // tmux may take a moment to notice, and fails once the pane or its server has gone.
    let began = Instant::now();
    while let Ok(pane) = &pane
        && pane.close_if_dead().is_ok()
        && pane.has_lost_its_process(context)
        && began.elapsed() < Duration::from_secs(1)
    {
        std::thread::sleep(POLL);
    }
    Ok(outcome)
}

fn needs_force(cause: &str) -> Outcome {
    Outcome::Failed(format!("{cause}; --force ends it by signal"))
}

fn is_still_idle(context: &Context, settings: &Settings, row: &Row) -> Result<bool> {
    let fresh = gather::gather(context, settings, Some(&row.identity.id))?;
    let is_it = |now: &Row| now.process == row.process && now.parent.life == row.parent.life;
    Ok(fresh.live().any(|now| is_it(now) && now.state() == State::Idle))
}

/// Enter is pressed only when the prompt is seen to hold `exit` and nothing else.
fn ask_to_exit(context: &Context, pane: &Pane, process: &ProcessId) -> Result<(), Refusal> {
    let prompt = pane.prompt()?;
    if let Some(obstacle) = pane.obstacle(context, &prompt) {
        return Err(Refusal::InUse(obstacle));
    }
    match prompt {
        Prompt::Empty => pane.press(context, Keys::Exit)?,
        Prompt::Draft(_) => {}
        _ => return Err(Refusal::Stuck("its pane shows no prompt to type at".to_owned())),
    }
    let began = Instant::now();
    loop {
        match pane.prompt()? {
            Prompt::Draft(text) if text == EXIT => break,
            Prompt::Draft(text) if !EXIT.starts_with(&text) => {
                return Err(Refusal::InUse("other text appeared at its prompt"));
            }
            Prompt::Dialog => return Err(Refusal::InUse("a question opened in its pane")),
            _ if began.elapsed() > ECHO_PATIENCE => {
                return Err(Refusal::Stuck("it does not react to keys".to_owned()));
            }
            _ => std::thread::sleep(POLL),
        }
    }
    pane.press(context, Keys::Enter)?;

    let began = Instant::now();
    while !context.system.is_dead(process) {
        if pane.prompt().is_ok_and(|prompt| prompt == Prompt::Dialog) {
            pane.press(context, Keys::Escape)?;
            return Err(Refusal::InUse("it asks before it stops the work that it has running"));
        }
        let client = Client::load(context, process).ok().flatten();
        let is_leaving = client.is_some_and(|client| client.exited.is_some());
        if began.elapsed() > if is_leaving { HOOK_PATIENCE } else { EXIT_PATIENCE } {
            return Err(Refusal::Stuck("it did not exit when asked".to_owned()));
        }
        std::thread::sleep(POLL * 2);
    }
    Ok(())
}

/// The client goes on listing a teammate that was closed from outside, and delivering mail to it.
fn tell_parent(context: &Context, row: &Row) -> Result<()> {
    if row.parent.life != Life::Alive {
        return Ok(());
    }
    let who = &row.identity;
    let news = match (&row.reason, who.kind.is_teammate()) {
        (Reason::Idle { .. }, _) => format!("{who} was closed because {}.", row.reason),
        (_, true) => format!("{who} was closed from outside this session."),
        (_, false) => format!("{who} was cancelled from outside this session."),
    };
    let advice = match who.kind.is_teammate() {
        true => {
            " It will not act on messages. Take it off the team with TaskStop, and start a new teammate if you need one."
        }
        false => " Do not start it again unless the user asks.",
    };
    mail::send(context, &Writer::main(&row.parent.session), news + advice)
}

/// `what`, with its reason and the way back.
pub(super) fn explained(what: &str, row: &Row) -> String {
    let mut sentence = what.to_owned();
    if row.state() == State::Idle {
        sentence += &format!(": {}", row.reason);
        if row.parent.life == Life::Dead {
            sentence += ", and its lead is dead";
        }
    }
    sentence.extend(row.resume.iter().map(|resume| format!("; resume with: {resume}")));
    sentence
}

pub(super) fn entry(kind: Logged, sentence: String, row: &Row, trigger: Trigger) -> Entry {
    row.identity
        .entry_of(kind, sentence)
        .with("code", row.reason.code())
        .with("trigger", trigger)
        .with("pid", row.pid())
        .with("memory_bytes", row.memory_bytes)
        .with("idle_ms", row.idle_for().map(|idle| idle.as_secs() * 1000))
        .with("resume", &row.resume)
}
