//! Whether a team's lead is gone, by the same rules as for any other owner of processes.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use mopup_core::{Context, Result};
use mopup_os::{Answer, ProcessId, Table};

use super::facts::{Life, Owner};
use super::gather::{Clients, Owners};

/// Who is said to lead a team.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum LeadId {
    /// In a team file's words. `pid_space` is `<host>#<PID namespace>`.
    Written {
        pid: u32,
        proc_start: String,
        pid_space: Option<String>,
    },
    Recorded(ProcessId),
}

#[derive(Clone, Debug)]
pub struct Lead {
    pub pid: u32,
    pub life: Life,
    pub name: Option<String>,
    pub session_id: Option<String>,
}

pub struct Leads<'a> {
    context: &'a Context,
    table: &'a Table,
    clients: Clients,
    known: HashMap<(LeadId, String), Lead>,
}

impl<'a> Leads<'a> {
    pub fn read(context: &'a Context, table: &'a Table) -> Result<Self> {
        let clients = Clients::read(context, table, &[])?;
        Ok(Self { context, table, clients, known: HashMap::new() })
    }

    pub fn claude_dirs(&self) -> &BTreeSet<PathBuf> {
        &self.clients.claude_dirs
    }

    pub fn has_crons(&self, client: u32) -> bool {
        self.clients.sessions.get(&client).is_some_and(|session| session.has_crons)
    }

    /// The lead that once ran `session`, or else the live client that took over from it.
    pub fn find(&mut self, lead_id: &LeadId, session: &str) -> Lead {
        let key = (lead_id.clone(), session.to_owned());
        if !self.known.contains_key(&key) {
            self.known.insert(key.clone(), self.judge(lead_id, &key.1));
        }
        self.known[&key].clone()
    }

    fn judge(&self, lead_id: &LeadId, session: &String) -> Lead {
        let mut owners = Owners::new(self.context, self.table, &self.clients);
        let index = self.locate(lead_id, session, &mut owners);
        let lead = owners.finish().0.swap_remove(index);
        let pid = match lead.life {
            Life::Alive => Some(lead.pid),
            Life::Succeeded(heir) => Some(heir),
            Life::Dead | Life::JustEnded | Life::Unknown => self.resumed(&lead, session),
        };
        let Owner { life, name, session_id, .. } = lead;
        let Some(pid) = pid else { return Lead { pid: lead.pid, life, name, session_id } };
        let live = self.clients.sessions.get(&pid);
        Lead {
            pid,
            life: Life::Alive,
            name: live.and_then(|live| live.status.as_ref()?.name.clone()),
            session_id: live.and_then(|live| live.id.clone()).or(session_id),
        }
    }

    /// A live client that has run one of the dead lead's sessions.
    fn resumed(&self, lead: &Owner, session: &String) -> Option<u32> {
        let sessions_of = |is_it: &dyn Fn(&ProcessId) -> bool| -> Vec<&String> {
            let records = self.clients.ledger.iter().filter(|client| is_it(&client.process));
            records.flat_map(|client| &client.sessions).collect()
        };
        let mut leads = sessions_of(&|id| lead.id.as_ref() == Some(id));
        leads.push(session);
        let heir = self.clients.sessions.iter().find(|(pid, live)| {
            let earlier = sessions_of(&|id| id.pid == **pid && self.table.find(id).is_some());
            earlier.into_iter().chain(&live.id).any(|id| leads.contains(&id))
        });
        heir.map(|(pid, _)| *pid)
    }

    fn locate(&self, lead_id: &LeadId, session: &String, owners: &mut Owners) -> usize {
        let (system, table) = (&self.context.system, self.table);
        let (pid, is_out_of_sight) = match lead_id {
            LeadId::Recorded(id) => (id.pid, system.is_alive(id) == Answer::Unknown),
            LeadId::Written { pid, pid_space, .. } => {
                let space = pid_space.as_ref().and_then(|space| space.split_once('#'));
                (*pid, space.is_some_and(|(_, namespace)| !table.domain().ends_with(namespace)))
            }
        };
        let is_lead = |id: &ProcessId| match lead_id {
            LeadId::Recorded(lead) => Answer::from(lead == id),
            LeadId::Written { proc_start, .. } => system.began_at(id, proc_start),
        };
        match table.get(pid).map(|process| (process, is_lead(&table.id(process)))) {
            _ if is_out_of_sight => owners.obscure(pid),
            Some((process, Answer::Yes)) => owners.running(process),
            Some((_, Answer::Unknown)) => owners.obscure(pid),
            _ => owners
                .in_ledger(|client| {
                    client.process.pid == pid && is_lead(&client.process) == Answer::Yes
                })
                .unwrap_or_else(|| owners.gone(pid, Some(session))),
        }
    }
}
