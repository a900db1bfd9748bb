//! Teammates in tmux panes, matched to the team files. A file that is torn or unknown names none.

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use mopup_core::time::Timestamp;
use mopup_core::{Context, store};
use mopup_os::{Answer, Process, System, Table};
use serde::Deserialize;

use super::{Clients, Owners};
use crate::reap::facts::Teammate;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Team {
    lead_session_id: Option<String>,
    lead_process: Lead,
    members: Vec<Member>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Lead {
    pid: u32,
    proc_start: String,
    /// `<host>#<PID namespace>`.
    pid_space: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Member {
    agent_id: String,
    name: String,
    is_active: Option<bool>,
}

pub(super) fn find(
    context: &Context,
    table: &Table,
    clients: &Clients,
    owners: &mut Owners,
) -> HashMap<u32, Teammate> {
    let system = &context.system;
    let folders = clients
        .claude_dirs
        .iter()
        .flat_map(|dir| store::entries(&dir.join("teams")).unwrap_or_default());
    let read = |folder: &Path| {
        serde_json::from_slice::<Team>(&std::fs::read(folder.join("config.json")).ok()?).ok()
    };
    let teams: Vec<_> = folders.filter_map(|folder| Some((read(&folder)?, folder))).collect();
    let mut teammates = HashMap::new();
    for server in
        table.iter().filter(|process| !teams.is_empty() && process.name.starts_with("tmux"))
    {
        for process in table.descendants(server.pid) {
            let argv = system.argv(process.pid).unwrap_or_default();
            let Some(agent) = argv.iter().skip_while(|word| *word != "--agent-id").nth(1) else {
                continue;
            };
            for (team, folder) in &teams {
                if let Some(member) = team.members.iter().find(|member| member.agent_id == *agent) {
                    let lead = lead(system, table, team, owners);
                    let is_unwatched = is_unwatched(system, server, team.lead_process.pid);
                    teammates.insert(
                        process.pid,
                        Teammate { lead, idle_for: idle_for(folder, member), is_unwatched },
                    );
                }
            }
        }
    }
    teammates
}

fn lead(system: &System, table: &Table, team: &Team, owners: &mut Owners) -> usize {
    let Lead { pid, proc_start, pid_space } = &team.lead_process;
    let namespace =
        pid_space.as_ref().and_then(|space| space.split_once('#')).map(|(_, namespace)| namespace);
    if namespace.is_some_and(|namespace| !table.domain().ends_with(namespace)) {
        return owners.obscure(*pid);
    }
    let is_lead = |id: &_| system.matches_status_file(id, proc_start, None);
    match table.get(*pid).map(|process| (process, is_lead(&table.id(process)))) {
        Some((process, Answer::Yes)) => owners.running(process),
        Some((_, Answer::Unknown)) => owners.obscure(*pid),
        _ => owners
            .in_ledger(|client| {
                client.process.pid == *pid && is_lead(&client.process) == Answer::Yes
            })
            .unwrap_or_else(|| owners.gone(*pid, team.lead_session_id.as_ref())),
    }
}

/// The file keeps no time, but it is rewritten whenever a member starts or stops working.
fn idle_for(team: &Path, member: &Member) -> Option<Duration> {
    let inbox = team.join("inboxes").join(Path::new(&format!("{}.json", member.name)).file_name()?);
    let mail: Vec<serde_json::Value> = match store::read_bytes(&inbox).ok()? {
        Some(bytes) => serde_json::from_slice(&bytes).ok()?,
        None => Vec::new(),
    };
    let written = team.join("config.json").metadata().ok()?.modified().ok()?;
    let is_idle =
        member.is_active == Some(false) && mail.iter().all(|message| message["read"] == true);
    is_idle.then(|| Timestamp::from(written).elapsed())
}

fn is_unwatched(system: &System, server: &Process, lead: u32) -> bool {
    let is_leads_own =
        system.argv(server.pid).is_some_and(|argv| argv.contains(&format!("claude-swarm-{lead}")));
    is_leads_own
        && system
            .links(&[server.pid])
            .get(&server.pid)
            .is_some_and(|links| links.clients.is_empty() && !links.unnamed_client)
}
