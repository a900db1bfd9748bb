//! Subagents and in-process teammates, which have no process of their own.

use std::collections::BTreeMap;

use mopup_base::time::Timestamp;
use mopup_core::Result;
use mopup_core::ledger::identity::How;
use mopup_core::ledger::{Agent, Membership};

use super::Gatherer;
use crate::agents::state::Signs;
use crate::agents::{Handle, Reason, Row, State};

impl Gatherer<'_> {
    /// After the tasks, which a teammate may be waiting on.
    pub(super) fn add_inside(&mut self) -> Result<()> {
        // `/clear` gives an agent a second record, and the later one speaks for it.
        let mut records: BTreeMap<_, Vec<Agent>> = BTreeMap::new();
        for agent in Agent::all(self.context)? {
            let home = agent.client.clone().ok_or_else(|| agent.session.clone());
            records.entry((home, agent.id.clone())).or_default().push(agent);
        }
        let mut agents = Vec::new();
        for records in records.into_values() {
            let writers: Vec<_> = records.iter().map(Agent::writer).collect();
            let latest = records.into_iter().max_by_key(|agent| (agent.last_event, agent.turn));
            agents.extend(latest.map(|agent| (agent, writers)));
        }
        // Subagents first, since a teammate may be waiting on those too.
        agents.sort_by_key(|(agent, _)| agent.membership.is_some());
        for (agent, writers) in agents {
            let parent = self.parent(&agent.session, agent.client.as_ref());
            let reason = match (&agent.ended, &agent.membership) {
                (Some(end), _) => Reason::Ended(end.how),
                _ if self.has_died(agent.client.as_ref(), &parent) => {
                    Reason::Ended(How::WithParent)
                }
                _ if agent.cancelled.is_some() => Reason::Cancelling,
                (None, Some(member)) => self.judge_inside(&agent, member).unwrap_or_else(|cause| {
                    self.context.warn(&cause);
                    Reason::Unknown(cause)
                }),
                (None, None) => Reason::Working,
            };
            let (agent_type, team) = match &agent.membership {
                Some(member) => (self.type_of(member), member.team.clone()),
                None => (Some(agent.agent_type.clone()).filter(|it| !it.is_empty()), None),
            };
            self.rows.push(Row {
                agent_type,
                team,
                model: agent.model.clone(),
                launched_by: agent.launched_by.clone(),
                started: Some(agent.started),
                last_activity: agent.stopped.max(Some(agent.last_event)),
                ended: agent.ended.as_ref().map(|end| end.at),
                ..Row::new(agent.identity(), reason, parent, Handle::Inside(writers))
            });
        }
        Ok(())
    }

    fn type_of(&self, member: &Membership) -> Option<String> {
        member.agent_type.clone().or_else(|| {
            let config = self.team(member.team.as_ref()?)?.config.as_ref().ok()?;
            config.member(&member.name)?.agent_type.clone()
        })
    }

    fn judge_inside(&self, agent: &Agent, member: &Membership) -> Result<Reason, String> {
        let is_its_work =
            |row: &Row| row.launched_by.as_ref() == Some(&agent.id) && row.state() != State::Ended;
        let mut signs = Signs {
            stopped: agent.stopped,
            has_background_work: self.rows.iter().any(is_its_work),
            ..Signs::default()
        };
        if let Some(team) = member.team.as_ref().and_then(|name| self.team(name)) {
            if team.config.as_ref()?.member(&member.name).is_none() && agent.stopped.is_some() {
                return Ok(Reason::Ended(How::Stopped));
            }
            signs.has_mail = team.has_mail_for(&member.name)?;
        }
        let idle_after = self.settings.agents.idle_after_for(self.type_of(member).as_deref());
        Ok(signs.judge(idle_after, Timestamp::now()))
    }
}
