//! Reads the machine into a [`Roster`].

mod inside;
mod panes;
mod tasks;

use mopup_core::agents::Crew;
use mopup_core::config::Settings;
use mopup_core::ledger::Session;
use mopup_core::ledger::identity::{AgentKind, How, Identity};
use mopup_core::{Context, Result};
use mopup_os::{Process, ProcessId, Table};

use super::team::Team;
use super::{Handle, Life, Parent, Reason, Roster, Row};
use crate::reap::{self, LeadId, Leads};

struct Gatherer<'a> {
    context: &'a Context,
    settings: &'a Settings,
    table: &'a Table,
    teams: &'a [Team],
    leads: Leads<'a>,
    rows: Vec<Row>,
}

/// With `only`, the panes of other teammates are not looked at, and they are left out.
pub(super) fn gather(context: &Context, settings: &Settings, only: Option<&str>) -> Result<Roster> {
    // Read before the scan, so that no task is on record whose shell was yet to be born.
    let crews = Crew::all(context)?;
    let table = context.system.scan()?;
    let leads = Leads::read(context, &table)?;
    let teams = leads.claude_dirs().iter().filter_map(|dir| context.or_warn(Team::all_in(dir)));
    let teams: Vec<Team> = teams.flatten().collect();
    let mut gatherer =
        Gatherer { context, settings, table: &table, teams: &teams, leads, rows: Vec::new() };
    gatherer.add_tasks(&crews);
    gatherer.add_inside()?;
    gatherer.add_panes(only)?;
    if only.is_none() {
        gatherer.add_other_members();
    }
    let mut agents = gatherer.rows;
    agents.sort_by_cached_key(|row| (row.parent.session.clone(), row.started));
    let unreadable_teams = teams.into_iter().filter_map(|team| team.config.err()).collect();
    Ok(Roster { agents, unreadable_teams })
}

impl<'a> Gatherer<'a> {
    fn team(&self, name: &str) -> Option<&'a Team> {
        self.teams.iter().find(|team| team.name == name)
    }

    fn lead(&mut self, lead_id: &LeadId, session: &str) -> Parent {
        let lead = self.leads.find(lead_id, session);
        Parent {
            session: lead.session_id.unwrap_or_else(|| session.to_owned()),
            name: lead.name,
            pid: Some(lead.pid),
            life: match lead.life {
                reap::Life::Alive | reap::Life::Succeeded(_) => Life::Alive,
                reap::Life::JustEnded => Life::JustEnded,
                reap::Life::Dead => Life::Dead,
                reap::Life::Unknown => Life::Unknown,
            },
        }
    }

    /// A session without a client lasts until its SessionEnd.
    fn parent(&mut self, session: &str, client: Option<&ProcessId>) -> Parent {
        if let Some(client) = client {
            return self.lead(&LeadId::Recorded(client.clone()), session);
        }
        let life = match self.context.or_warn(Session::load(self.context, session)).flatten() {
            None => Life::Unknown,
            Some(known) if known.lost_its_client(self.context) => Life::Dead,
            Some(Session { ended: Some(ending), .. }) if !ending.client_goes_on() => Life::Dead,
            Some(_) => Life::Alive,
        };
        Parent { session: session.to_owned(), name: None, pid: None, life }
    }

    fn has_died(&self, client: Option<&ProcessId>, parent: &Parent) -> bool {
        client.map_or(parent.life == Life::Dead, |client| self.context.system.is_dead(client))
    }

    fn add_process(&self, row: &mut Row, process: &Process) {
        let subtree = self.table.subtree(process.pid).into_iter();
        let sizes = subtree.filter_map(|member| self.context.system.memory_bytes(member.pid));
        row.memory_bytes = sizes.reduce(u64::saturating_add);
        row.process = Some(self.table.id(process));
        let held = reap::reason_to_keep(self.context, self.settings, self.table, process);
        row.held =
            self.context.or_warn(held).unwrap_or(Some("the marks of `mopup keep` cannot be read"));
    }

    /// Members that only a team file knows of: they are from before the install, or long gone.
    fn add_other_members(&mut self) {
        for team in self.teams {
            let Ok(config) = &team.config else { continue };
            for member in config.members.iter().filter(|member| member.tmux_pane_id != "leader") {
                let is_it = |row: &Row| {
                    row.team.as_ref() == Some(&team.name) && row.identity.name == member.name
                };
                if self.rows.iter().any(is_it) {
                    continue;
                }
                let parent = self.lead(&config.lead(), &config.lead_session_id);
                let is_inside = member.tmux_pane_id == "in-process";
                let reason = match parent.life {
                    Life::Unknown => Reason::Unknown("its lead is out of sight".to_owned()),
                    Life::Alive if is_inside => {
                        Reason::Unknown("it has not been heard from since the install".to_owned())
                    }
                    _ if is_inside => Reason::Ended(How::WithParent),
                    _ => Reason::Ended(How::Gone),
                };
                let identity = Identity {
                    id: member.agent_id.clone(),
                    name: member.name.clone(),
                    kind: if is_inside {
                        AgentKind::InProcessTeammate
                    } else {
                        AgentKind::PaneTeammate
                    },
                    parent: config.lead_session_id.clone(),
                };
                self.rows.push(Row {
                    agent_type: member.agent_type.clone(),
                    model: member.model.clone(),
                    team: Some(team.name.clone()),
                    started: member.joined_at,
                    ..Row::new(identity, reason, parent, Handle::None)
                });
            }
        }
    }
}
