//! Background commands, each matched to the shell that runs it.

use mopup_base::paths;
use mopup_base::time::Timestamp;
use mopup_core::agents::{Crew, Task};
use mopup_core::ledger::identity::How;
use mopup_core::ledger::{Tags, is_tool_shell};
use mopup_os::{Answer, Process};

use super::Gatherer;
use crate::agents::{Handle, Reason, Row};

struct Shell<'a> {
    process: &'a Process,
    script: String,
    client: Option<u32>,
    /// The task whose output file it holds open, and when that was last written. A monitor has none.
    output: Option<(String, Option<Timestamp>)>,
}

impl<'a> Gatherer<'a> {
    pub(super) fn add_tasks(&mut self, crews: &[Crew]) {
        let has_running =
            crews.iter().flat_map(|crew| &crew.tasks).any(|task| task.ended.is_none());
        let shells = if has_running { self.shells() } else { Vec::new() };
        for crew in crews {
            let empty = Crew { tasks: Vec::new(), agents: Vec::new(), ..crew.clone() };
            for task in &crew.tasks {
                let client = crew.client.as_ref();
                let parent = self.parent(&task.launched_by.session, client);
                let its: Vec<&Shell> =
                    shells.iter().filter(|shell| shell.task(crew) == Some(&task.id)).collect();
                let is_out_of_sight = client
                    .is_none_or(|client| self.context.system.is_alive(client) == Answer::Unknown);
                let unknown = |cause: &str| Reason::Unknown(cause.to_owned());
                let reason = match (&task.ended, its.len()) {
                    (Some(end), _) => Reason::Ended(end.how),
                    (None, 1) => Reason::Working,
                    (None, 2..) => unknown("several processes could be it"),
                    _ if self.has_died(client, &parent) => Reason::Ended(How::WithParent),
                    _ if is_out_of_sight => unknown("its process cannot be seen"),
                    _ if shells.iter().any(|shell| shell.may_be(crew, task)) => {
                        unknown("its process cannot be told from others")
                    }
                    _ => Reason::Ended(How::Finished),
                };
                let alone = Crew { tasks: vec![task.clone()], ..empty.clone() };
                let mut row = Row {
                    launched_by: task.launched_by.agent.clone(),
                    started: Some(task.started),
                    last_activity: Some(task.started),
                    ended: task.ended.as_ref().map(|end| end.at),
                    ..Row::new(task.identity(), reason, parent, Handle::Task(alone))
                };
                if let ([shell], Reason::Working) = (its.as_slice(), &row.reason) {
                    self.add_process(&mut row, shell.process);
                    let written = shell.output.as_ref().and_then(|(_, written)| *written);
                    row.last_activity = row.last_activity.max(written);
                }
                self.rows.push(row);
            }
        }
    }

    /// The shells that clients started for tool calls, without the subshells that those forked.
    fn shells(&self) -> Vec<Shell<'a>> {
        let system = &self.context.system;
        let script =
            |process: &Process| system.argv(process.pid).filter(|argv| is_tool_shell(argv))?.pop();
        let shell = |process: &'a Process| {
            let own = script(process)?;
            if self.table.parent(process.pid).and_then(script).as_ref() == Some(&own) {
                return None;
            }
            let files = system.open_files(process.pid).unwrap_or_default();
            let output = files.iter().find_map(|file| {
                let id = file.file_name()?.to_str()?.strip_suffix(".output")?.to_owned();
                Some((id, paths::modified(file).map(Timestamp::of_file)))
            });
            let client = Tags::read(system, process.pid).and_then(|tags| tags.client);
            Some(Shell { process, script: own, client: client.or(Some(process.ppid)), output })
        };
        let leaders =
            self.table.iter().filter(|process| [0, process.pid].contains(&process.session));
        leaders.filter_map(shell).collect()
    }
}

impl Shell<'_> {
    /// The id of the task that it runs. Without an output file, that is the first task launched
    /// after its birth whose command it holds.
    fn task<'c>(&self, crew: &'c Crew) -> Option<&'c String> {
        let is_it = |task: &&Task| match &self.output {
            Some((id, _)) => *id == task.id && crew.client.is_some(),
            None => self.could_run(crew, task) && task.command.is_in(&self.script),
        };
        crew.tasks.iter().find(is_it).map(|task| &task.id)
    }

    fn could_run(&self, crew: &Crew, task: &Task) -> bool {
        crew.client.as_ref().is_some_and(|client| {
            self.client == Some(client.pid) && client.start <= self.process.start
        }) && task.born_by.is_some_and(|latest| self.process.start <= latest)
    }

    /// Whether nothing says what it runs, so that `task` cannot be taken for finished.
    fn may_be(&self, crew: &Crew, task: &Task) -> bool {
        self.output.is_none() && self.could_run(crew, task) && self.task(crew).is_none()
    }
}
