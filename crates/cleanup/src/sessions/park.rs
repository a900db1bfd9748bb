//! Ends an idle session so that it can be taken up again. The reaper's judge has the last word.

use mopup_base::journal::{self, Entry, Logged};
use mopup_base::text::{shell_word, size};
use mopup_base::time::rough;
use mopup_core::agents::{Crew, Teammate};
use mopup_core::claude::status::Status;
use mopup_core::ledger::{Agent, Client};
use mopup_core::resume::Resume;
use mopup_core::{Context, Result, bail, failure};
use mopup_os::ProcessId;

use super::list::{Row, State, list};
use crate::agents::prompt::{self, Prompt};
use crate::agents::tmux::Pane;
use crate::reap::{Cancellation, Condemned, Reason, Trigger};
use crate::step::Pass;

/// A session that may be parked.
pub struct Parking<'a> {
    row: &'a Row,
    client: ProcessId,
    status: Status,
    resume: Resume,
    /// Its screen was read, and shows an empty prompt.
    has_no_draft: bool,
    tree: Condemned,
    pane: Option<Pane>,
}

/// An error says why it stays, as a clause.
pub fn prepare<'a>(context: &Context, row: &'a Row) -> Result<Parking<'a>> {
    let session = &row.party.session;
    let resume = row
        .resume
        .as_ref()
        .ok_or_else(|| failure!("only a session of Claude Code can be resumed"))?;
    if row.state != State::Idle {
        bail!(
            "{}",
            match row.state {
                State::Waiting => "it is waiting for an answer".into(),
                State::Unknown => "whether it is idle is unknown".into(),
                State::Crashed | State::Ended => "it is not running".into(),
                state => format!("it is {state}"),
            }
        );
    }
    let [client] = &session.clients[..] else { bail!("it is open in more than one client") };
    let status = session.status(context).ok_or_else(|| failure!("its status file has changed"))?;
    if let Some(why) = obstacle(context, row, client, &status)?.or(resume.obstacle()) {
        bail!("{why}");
    }
    let pane = Pane::of(context, client).ok();
    let screen = pane.as_ref().and_then(|it| it.screen().ok()).unwrap_or_default();
    let has_no_draft = match Prompt::read(&screen) {
        _ if prompt::has_stashed_draft(&screen) => bail!("it has a stashed draft"),
        Prompt::Draft(_) => bail!("there is unsent text at its prompt"),
        Prompt::Dialog => bail!("it has a menu or a question open"),
        prompt => prompt == Prompt::Empty,
    };
    let resume = resume.clone().in_mode(prompt::mode(&screen).filter(|_| has_no_draft));
    let tree =
        Condemned::judge(context, context.require_settings()?, client, Cancellation::Parked)?;
    let tree = tree.map_err(|reason| match reason {
        Reason::HasCrons => failure!("it has scheduled tasks"),
        Reason::Working => failure!("something that it started is at work"),
        reason => failure!("{reason}"),
    })?;
    Ok(Parking { row, client: client.clone(), status, resume, has_no_draft, tree, pane })
}

fn obstacle(
    context: &Context,
    row: &Row,
    client: &ProcessId,
    status: &Status,
) -> Result<Option<&'static str>> {
    let ledger = Client::load(context, client)?;
    let crew = Crew::all(context)?
        .into_iter()
        .find(|it| it.client.as_ref() == Some(client))
        .unwrap_or_default();
    let is_running = |writer| {
        Agent::load(context, writer).map_or(true, |it| it.is_some_and(|it| it.ended.is_none()))
    };
    let is_led = |it: &Teammate| {
        it.lead.as_ref() == Some(client)
            || ledger.iter().any(|lead| lead.sessions.contains(&it.flags.parent))
    };
    let has_teammates =
        Teammate::all(context)?.iter().any(|it| is_led(it) && !context.system.is_dead(&it.process));
    let obstacles = [
        (
            status.is_background() || status.entrypoint.as_deref() != Some("cli"),
            "it is a background, desktop, IDE or -p session",
        ),
        (row.party.session.lead.is_some(), "it is a teammate, which `mopup agents cancel` closes"),
        (ledger.is_none() || !status.lists_tasks(), "whether it has scheduled tasks is unknown"),
        (crew.tasks.iter().any(|it| it.ended.is_none()), "it has a background task"),
        (has_teammates || crew.agents.iter().any(is_running), "it has teammates or subagents"),
    ];
    Ok(obstacles.into_iter().find_map(|(holds, why)| holds.then_some(why)))
}

impl Parking<'_> {
    pub fn memory_bytes(&self) -> u64 {
        self.tree.memory_bytes()
    }

    pub fn way_back(&self, context: &Context) -> String {
        self.resume.command(context)
    }

    /// What a resume does not bring back.
    pub fn losses(&self) -> Vec<&'static str> {
        let losses = [
            (!self.has_no_draft, "any unsent text at its prompt"),
            (true, "whatever it and its servers hold only in memory"),
            (!self.has_no_draft, "a change of mode since its last turn"),
        ];
        losses.into_iter().filter_map(|(holds, what)| holds.then_some(what)).collect()
    }

    /// Hold [`crate::pass::lock`] from before it was prepared.
    pub fn carry_out(&self, context: &Context, trigger: Trigger) -> Result<()> {
        let (settings, session) = (context.require_settings()?, &self.row.party.session);
        // The way back is written before anything is ended.
        self.resume.save(context)?;
        journal::append(context.store(), &self.entry(context, Logged::Ending, trigger))?;
        let pane = self.pane.as_ref().filter(|pane| pane.hold_open(true).is_ok());
        let ended =
            session.set_parked(context, true).and_then(|()| match self.is_still_idle(context) {
                true => self.tree.end(context, settings),
                false => Err(failure!("it came back into use")),
            });
        let is_gone = context.system.is_dead(&self.client);
        if let Some(pane) = pane {
            let line = format!("mopup resume {}", shell_word(&session.id));
            if is_gone && !line.contains(char::is_control) {
                context.or_warn(pane.leave_typed(&self.resume.folder, &line));
            }
            context.or_warn(pane.hold_open(false));
        }
        match is_gone || ended.is_ok() {
            true => context.log(
                self.entry(context, Logged::Parked, trigger)
                    .with("freed_bytes", self.memory_bytes())
                    .with("processes", self.tree.processes()),
            ),
            false => session.set_parked(context, false)?,
        }
        ended
    }

    fn is_still_idle(&self, context: &Context) -> bool {
        let (now, then) = (self.row.party.session.status(context), &self.status);
        then.status.as_deref() == Some("idle")
            && now.is_some_and(|now| {
                (&now.status, now.status_updated_at) == (&then.status, then.status_updated_at)
            })
    }

    fn entry(&self, context: &Context, kind: Logged, trigger: Trigger) -> Entry {
        let (idle, resume) = (self.row.idle.unwrap_or_default(), self.resume.command(context));
        let sentence = format!(
            "{}, idle for {} in {}; resume with: {resume}",
            self.row.party.label(),
            rough(idle),
            size(self.memory_bytes())
        );
        let entry = Entry::of(kind, sentence)
            .session(&self.row.party.session.id)
            .with("name", &self.row.name);
        entry
            .with("pid", self.client.pid)
            .with("trigger", trigger)
            .with("idle_ms", idle.as_secs() * 1000)
            .with("resume", resume)
    }
}

/// With `park.idle_after` set, parks those that have been idle longest, until memory is no longer short.
pub(crate) fn automatic(pass: &Pass) -> Result<()> {
    let context = pass.context;
    let Some(least) = context.settings().park.idle_after.0 else { return Ok(()) };
    let Some((_, mut shortfall)) = context.short_memory() else { return Ok(()) };
    let settings = context.require_settings()?;
    let mut rows = list(context, |state| state == State::Idle, |_| false)?;
    rows.retain(|it| {
        it.idle > Some(least)
            && !it.party.session.clients.iter().any(|it| pass.launched_by.contains(it))
    });
    let ready = rows.iter().rev().filter_map(|row| prepare(context, row).ok());
    for parking in ready
        .filter(|it| !it.pane.as_ref().is_some_and(|pane| pane.is_watched))
        .take(settings.reap.max_trees)
    {
        if settings.dry_run {
            pass.report(parking.entry(context, Logged::WouldPark, Trigger::Automatic));
        } else {
            parking.carry_out(context, Trigger::Automatic)?;
            let line = format!(
                "parked {}, since memory was short; `mopup sessions` shows how to resume it",
                parking.row.party.label()
            );
            pass.say(line);
        }
        shortfall = shortfall.saturating_sub(parking.memory_bytes());
        if shortfall == 0 {
            break;
        }
    }
    Ok(())
}
