//! Teammates that are clients of their own.
//!
//! A command line alone makes no teammate: the process must have entered itself in the ledger, or
//! sit in the pane that its team file names.

use mopup_base::text::shell_word;
use mopup_base::time::Timestamp;
use mopup_core::Result;
use mopup_core::agents::{Flags, Teammate};
use mopup_core::ledger::identity::How;
use mopup_core::ledger::{Session, is_tool_shell};
use mopup_core::resume::Resume;
use mopup_os::{Answer, Process};

use super::Gatherer;
use crate::agents::state::Signs;
use crate::agents::team::Team;
use crate::agents::tmux::Pane;
use crate::agents::{Handle, Life, Parent, Reason, Row};

impl Gatherer<'_> {
    pub(super) fn add_panes(&mut self, only: Option<&str>) -> Result<()> {
        let mut teammates = Teammate::all(self.context)?;
        teammates.extend(self.unrecorded(&teammates));
        for teammate in teammates {
            if only.is_none_or(|id| id == teammate.flags.id) {
                let row = self.pane_row(teammate);
                self.rows.push(row);
            }
        }
        Ok(())
    }

    /// Those from before the install.
    fn unrecorded(&self, recorded: &[Teammate]) -> Vec<Teammate> {
        let (system, table) = (&self.context.system, self.table);
        let teammate = |process: &Process| {
            let argv = system.argv(process.pid).filter(|argv| is_run_directly(argv))?;
            let flags = Flags::read(&argv)?;
            self.team(&flags.team).filter(|team| !team.is_foreign_to(system, process.pid))?;
            let is_known = recorded.iter().any(|known| {
                known.flags.id == flags.id && system.is_alive(&known.process) == Answer::Yes
            });
            let is_fork = system.argv(process.ppid).as_ref() == Some(&argv);
            let mut below = table.children(process.pid).filter_map(|child| system.argv(child.pid));
            let is_launcher =
                below.any(|its| its != argv && Flags::read(&its).as_ref() == Some(&flags));
            let started = Timestamp::now() - process.age;
            (!is_known && !is_fork && !is_launcher)
                .then(|| Teammate::new(table.id(process), flags, started))
        };
        if self.teams.is_empty() { Vec::new() } else { table.iter().filter_map(teammate).collect() }
    }

    fn pane_row(&mut self, teammate: Teammate) -> Row {
        let (context, flags) = (self.context, &teammate.flags);
        let team = self.team(&flags.team);
        let config = team.and_then(|team| team.config.as_ref().ok());
        let member = config.and_then(|config| config.member(&flags.name));
        let parent = match (config, &teammate.lead) {
            (Some(config), _) => self.lead(&config.lead(), &config.lead_session_id),
            (None, Some(lead)) => self.parent(&flags.parent, Some(lead)),
            (None, None) => {
                Parent { session: flags.parent.clone(), name: None, pid: None, life: Life::Unknown }
            }
        };
        let session = teammate.session.as_ref().and_then(|id| Session::load(context, id).ok()?);
        let how = teammate.ended.as_ref().map_or(How::Gone, |end| end.how);
        let handle = Handle::Pane(Box::new(teammate.clone()));
        let mut row = Row {
            agent_type: flags.agent_type.clone().or_else(|| member?.agent_type.clone()),
            model: flags.model.clone().or_else(|| member?.model.clone()),
            team: Some(flags.team.clone()),
            started: Some(teammate.started),
            last_activity: teammate.stopped.max(session.as_ref().map(|known| known.last_event)),
            resume: self.resume(&teammate, session.as_ref()),
            ..Row::new(flags.identity(), Reason::Ended(how), parent, handle)
        };
        let Some(process) = self.table.find(&teammate.process) else {
            row.ended = teammate.ended.as_ref().map(|end| end.at);
            if row.ended.is_none() && !context.system.is_dead(&teammate.process) {
                row.reason = Reason::Unknown("its process cannot be seen".to_owned());
            }
            return row;
        };
        self.add_process(&mut row, process);
        let pane = Pane::of(context, &teammate.process).map_err(|error| error.to_string());
        if let Ok(pane) = &pane {
            (row.pane, row.socket) = (Some(pane.id.clone()), Some(pane.socket.clone()));
        }
        let idle_after = self.settings.agents.idle_after_for(row.agent_type.as_deref());
        let signs = self.signs(&teammate, team, row.last_activity, pane);
        row.reason =
            signs.map_or_else(Reason::Unknown, |signs| signs.judge(idle_after, Timestamp::now()));
        row
    }

    /// The error says what cannot be told.
    fn signs(
        &self,
        teammate: &Teammate,
        team: Option<&Team>,
        last_activity: Option<Timestamp>,
        pane: Result<Pane, String>,
    ) -> Result<Signs, String> {
        let (context, pid) = (self.context, teammate.process.pid);
        let mut signs = match team {
            Some(team) => listed(teammate, team, last_activity, pane.as_ref().ok())
                .inspect_err(|problem| context.warn(problem))?,
            // The team has ended, so no mail can wake it.
            None => Signs {
                stopped: teammate.stopped.filter(|stopped| Some(*stopped) >= last_activity),
                ..Signs::default()
            },
        };
        let pane = pane?;
        let runs_a_command = |child: &Process| {
            context.system.argv(child.pid).is_some_and(|argv| is_tool_shell(&argv))
        };
        signs.has_background_work =
            teammate.has_agents || self.table.children(pid).any(runs_a_command);
        signs.has_crons = self.leads.has_crons(pid);
        if signs.stopped.is_some() {
            signs.person = match pane.prompt().map_err(|error| error.to_string())? {
                _ if pane.is_watched => Some("a person has its pane open"),
                prompt => pane.obstacle(context, &prompt),
            };
        }
        Ok(signs)
    }

    fn resume(&self, teammate: &Teammate, session: Option<&Session>) -> Option<String> {
        if let Some(session) = session {
            return Some(Resume::of(self.context, session).command(self.context));
        }
        // With no session id, the client offers a list of the folder's conversations.
        let folder = self.context.system.cwd(self.table.find(&teammate.process)?.pid)?;
        Some(format!("cd {} && claude --resume --permission-mode default", shell_word(&folder)))
    }
}

/// What the team's files say of it.
fn listed(
    teammate: &Teammate,
    team: &Team,
    last_activity: Option<Timestamp>,
    pane: Option<&Pane>,
) -> Result<Signs, String> {
    let name = &teammate.flags.name;
    let doubt = |doubt: &str| format!("{} {doubt}", teammate.flags.identity());
    let member = team.config.as_ref()?.member(name);
    let member = member.ok_or_else(|| doubt("is not listed in its team file"))?;
    if teammate.session.is_none() && pane.is_some_and(|pane| pane.id != member.tmux_pane_id) {
        return Err(doubt("is not in the pane that its team file names"));
    }
    let since = teammate.stopped.and(last_activity).unwrap_or(team.written);
    Ok(Signs {
        stopped: (member.is_active == Some(false)).then_some(since),
        has_mail: team.has_mail_for(name)?,
        ..Signs::default()
    })
}

/// A lead puts the flags right after the program, or after an interpreter and its script. Further
/// on, they belong to a command that this process only passes on.
fn is_run_directly(argv: &[String]) -> bool {
    let before = argv.iter().take_while(|word| *word != "--agent-id");
    before.filter(|word| !word.starts_with('-')).count() <= 2
}
