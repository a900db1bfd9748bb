//! Notes launches and endings as the hooks hear of them.

use mopup_base::time::Timestamp;
use mopup_os::Answer;

use super::{Alarm, Crew, Task, Teammate};
use crate::ledger::identity::How;
use crate::ledger::{Agent, Membership, Party};
use crate::protocol::{BackgroundTask, Call, Denial, Event, Kind, Reply, Tool, Writer};
use crate::{Context, Result, ledger, processes};

/// Ends a cancelled agent at its next call, and returns whether it did.
pub fn stop_if_cancelled(me: &Party, reply: &mut Reply) -> bool {
    let Some(agent) = me.agent.as_ref().filter(|agent| agent.cancelled.is_some()) else {
        return false;
    };
    let message = format!(
        "{} was cancelled, so this call was not run and the agent ends here. What it has \
         written stays. If its task is still wanted, start a new agent for it.",
        agent.identity()
    );
    reply.deny_and_end_agent(Denial { rule: "cancelled", message });
    true
}

/// Called by the poster and the cleaner, for each of their events.
pub fn on_event(context: &Context, event: &Event, me: &Party) -> Result<()> {
    let client = || ledger::calling_client(context, &event.writer.session);
    let crew = || Crew::of(&event.writer.session, client());
    let is_main = event.writer.agent.is_none();
    let is_pane_teammate = is_main && me.session.lead.is_some();
    if is_pane_teammate
        && !matches!(event.kind, Kind::PostToolUse(..) | Kind::PostToolBatch)
        && let Some(process) = client()
    {
        let teammate = Teammate::note(context, event, &process)?;
        if let Some(teammate) = teammate.filter(|_| event.kind == Kind::TeammateIdle) {
            let lead = teammate.lead.as_ref();
            let has_lead = lead.is_some_and(|lead| context.system.is_alive(lead) == Answer::Yes);
            return ask_for_reading(context, teammate.flags.agent_type.as_deref(), has_lead);
        }
    }
    match &event.kind {
        Kind::SubagentStart => crew().add_agent(context, &event.writer),
        Kind::PostToolUse(call, outcome) if !outcome.failed => {
            after_call(context, event, call, &crew)
        }
        Kind::Stop { .. } if is_main => {
            // A payload without the list says nothing of what is running.
            let listed = event.fields.get::<Vec<BackgroundTask>>("background_tasks");
            listed.map_or(Ok(()), |listed| crew().settle(context, &listed))
        }
        Kind::TeammateIdle | Kind::SubagentStop => {
            let member = me.agent.as_ref().and_then(|agent| agent.membership.as_ref());
            // A teammate may have had nothing left to wait for but this subagent.
            let is_awaited = me.session.lead.is_some()
                || me.agent.as_ref().is_some_and(|agent| agent.launched_by.is_some());
            match member {
                Some(member) => ask_for_reading(context, member.agent_type.as_deref(), true),
                None if is_awaited => ask_for_reading(context, None, true),
                None => Ok(()),
            }
        }
        _ => Ok(()),
    }
}

/// Starts a pass, unless one will come anyway before this agent's time is up.
fn ask_for_reading(context: &Context, agent_type: Option<&str>, has_lead: bool) -> Result<()> {
    let due = Timestamp::now() + context.settings().agents.idle_after_for(agent_type);
    if has_lead && Alarm::rings_by(context, due) {
        return Ok(());
    }
    processes::request_pass(context, None)
}

fn after_call(
    context: &Context,
    event: &Event,
    call: &Call,
    crew: &dyn Fn() -> Crew,
) -> Result<()> {
    match &call.tool {
        Tool::Agent { .. } => after_launch(context, event, &crew()),

        _ if call.tool_name == "TaskStop" => {
            let named = ["task_id", "shell_id"].into_iter().filter_map(|name| event.input(name));
            let names: Vec<String> = named.chain(event.response("task_id")).collect();
            crew().stop(context, &names)
        }
        _ => Task::launched_by(context, event, call)
            .map_or(Ok(()), |task| crew().add_task(context, task)),
    }
}

/// Only the parent's side of a launch tells who the parent is. A pane teammate enters itself.
fn after_launch(context: &Context, event: &Event, crew: &Crew) -> Result<()> {
    let is_elsewhere =
        event.response::<String>("tmux_pane_id").is_some_and(|pane| pane != "in-process");
    let Some(id) = event.response::<String>("agentId").filter(|_| !is_elsewhere) else {
        return Ok(());
    };
    let status = event.response::<String>("status").unwrap_or_default();
    let agent_type = event.input::<String>("subagent_type");
    let name = event.response::<String>("name").filter(|_| status == "teammate_spawned");
    let writer = Writer { session: event.writer.session.clone(), agent: Some(id) };
    Agent::enter(context, &writer, crew.client.as_ref(), |agent| {
        agent.launched_by.clone_from(&event.writer.agent);
        agent.model = event.response("resolvedModel").or(agent.model.take());
        if agent.agent_type.is_empty() {
            agent.agent_type = name.clone().or(agent_type.clone()).unwrap_or_default();
            agent.cwd.clone_from(&event.cwd);
        }
        match name {
            Some(name) => {
                agent.join(Membership { name, team: event.response("team_name"), agent_type })
            }
            None if status == "completed" => agent.end(How::Finished),
            None => {}
        }
    })?;
    crew.add_agent(context, &writer)
}
