//! When memory is short, heavy commands take turns, first come first served.

mod heavy;
mod queue;

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use mopup_base::text::size;
use mopup_base::time::{Timestamp, rough};
use mopup_base::{env, store};
use queue::{Queue, Stage, Ticket};

use crate::claude::settings::ClientSettings;
use crate::commands::Command;
use crate::ledger::Party;
use crate::protocol::{CLAUDE_PROJECT, Call, Denial, Hook, Tool, Writer};
use crate::{Context, Result, policy, processes};

const POLL: Duration = Duration::from_millis(100);
/// Of the hook's time, this much is left for judging the call and saving what it discards.
const FOR_THE_GUARDS: Duration = Duration::from_secs(20);

/// Waits until a heavy command may run. No lock is held meanwhile.
pub fn wait(command: &Command, me: &Party) -> Result<Option<Denial>> {
    let &Command { context, event, call, text, .. } = command;
    let settings = &context.settings().turns;
    let work = heavy::work(&command.asides.programs, &settings.commands);
    let Some(what) = work.filter(|_| call.tool_name != "Monitor") else { return Ok(None) };
    if matches!(policy::judge(context, event, call, &[], Some(command)), Ok(Some(_))) {
        return Ok(None);
    }
    let mine = Ticket {
        writer: me.writer.clone(),
        call: key(call),
        command: store::key(&[text]),
        what,
        turn: me.turn(),
        since: Timestamp::now(),
        stage: Stage::Waiting(context.system.identify(context.system.own_pid())?),
    };
    let (slot, began) = (Queue::slot(context), Instant::now());
    let is_repeat = |it: &Ticket| {
        (&it.writer, &it.command, &it.stage) == (&mine.writer, &mine.command, &Stage::Stopped)
    };
    let mut in_the_way = slot.change(|Queue { tickets }| {
        tickets.retain(|it| it.is_current(context));
        let has_waited = tickets.iter().any(|it| is_repeat(it) && me.has_seen(it.since, it.turn));
        tickets.retain(|it| !(it.is_of_call(&mine) || has_waited && is_repeat(it)));
        tickets.push(mine.clone());
        admit(context, tickets, &mine, has_waited)
    })?;
    if in_the_way.is_empty() {
        return Ok(None);
    }
    if context.settings().park.idle_after.0.is_some() {
        context.or_warn(processes::request_pass(context, None));
    }
    let longest = settings.wait.min(hook_timeout(command).saturating_sub(FOR_THE_GUARDS));
    while !in_the_way.is_empty() && began.elapsed() < longest {
        std::thread::sleep(POLL);
        in_the_way = slot.change(|queue| admit(context, &mut queue.tickets, &mine, false))?;
    }
    if in_the_way.is_empty() {
        return Ok(None);
    }
    slot.change(|queue| enter(&mut queue.tickets, &mine, Stage::Stopped))?;
    Ok(Some(denial(context, &mine, &in_the_way, began.elapsed())))
}

/// Ends the turn of a call that has run or was denied.
pub fn end(context: &Context, writer: &Writer, call: &Call) -> Result<()> {
    let (slot, Tool::Shell { .. }) = (Queue::slot(context), &call.tool) else { return Ok(()) };
    let is_over =
        |it: &Ticket| it.stage == Stage::Running && it.writer == *writer && it.call == key(call);
    match slot.load()?.is_some_and(|queue| queue.tickets.iter().any(is_over)) {
        true => slot.change(|queue| queue.tickets.retain(|it| !is_over(it))),
        false => Ok(()),
    }
}

fn key(call: &Call) -> String {
    store::key(&[&call.id])
}

impl Ticket {
    fn is_of_call(&self, other: &Self) -> bool {
        (&self.writer, &self.call, &self.command) == (&other.writer, &other.call, &other.command)
    }
}

/// Lets `mine` run, or returns the tickets that it waits for.
fn admit(context: &Context, tickets: &mut [Ticket], mine: &Ticket, is_forced: bool) -> Vec<Ticket> {
    let place = tickets.iter().position(|it| it.is_of_call(mine)).unwrap_or(tickets.len());
    let is_before = |(its_place, it): &(usize, &Ticket)| {
        it.writer != mine.writer
            && (it.stage == Stage::Running || *its_place < place)
            && it.takes_a_place(context)
    };
    let before: Vec<_> =
        tickets.iter().enumerate().filter(is_before).map(|(_, it)| it.clone()).collect();
    let writers = before.iter().map(|it| &it.writer).collect::<BTreeSet<_>>().len();
    let is_full = (1..=writers).contains(&context.settings().turns.max)
        || (writers > 0 && context.short_memory().is_some());
    if is_full && !is_forced {
        return before;
    }
    enter(tickets, mine, Stage::Running);
    Vec::new()
}

fn enter(tickets: &mut [Ticket], mine: &Ticket, stage: Stage) {
    if let Some(ticket) = tickets.iter_mut().find(|it| it.is_of_call(mine)) {
        (ticket.stage, ticket.since) = (stage, Timestamp::now());
    }
}

/// After this the client ends the hook and runs the call. The entries of mopup 0.1.0 and those for other clients give 40 s.
fn hook_timeout(&Command { context, event, .. }: &Command) -> Duration {
    let project = env::path(CLAUDE_PROJECT).unwrap_or_else(|| event.cwd.clone());
    let registered = || {
        ClientSettings::load(&context.dirs.claude, Some(&project))
            .timeout("PreToolUse", Hook::CollisionChecker.executable())
    };
    Duration::from_secs(if context.product.is_claude() { registered().unwrap_or(600) } else { 40 })
}

fn denial(context: &Context, mine: &Ticket, in_the_way: &[Ticket], waited: Duration) -> Denial {
    let why = match context.short_memory() {
        Some((memory, _)) => format!("only {} of memory is available", size(memory.available)),
        None => format!("turns.max is {}", context.settings().turns.max),
    };
    let each = in_the_way.iter().take(5).map(|it| {
        let who =
            Party::load(context, &it.writer).map_or_else(|_| "a session".into(), |it| it.label());
        let doing =
            if it.stage == Stage::Running { "has been running" } else { "has been waiting to run" };
        format!("{who} {doing} `{}` for {}", it.what, rough(it.since.elapsed()))
    });
    let message = format!(
        "stopped `{}` once, after it waited {} for its turn: {why}, and {}.\nDo something else first if you can. If you repeat the command, it runs at once.",
        mine.what,
        rough(waited),
        Vec::from_iter(each).join("; ")
    );
    Denial { rule: "turn", message }
}
