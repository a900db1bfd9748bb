//! A Windows Task Scheduler entry. A task cannot set variables, and a console program would open a
//! window. So it runs the reaper's launcher, which has no console, with a file that holds them.

use std::path::Path;

use mopup_core::background::Task;
use mopup_core::protocol::Hook;

use super::{Job, Mode, escape_xml};

pub fn name(mode: Mode) -> &'static str {
    match mode {
        Mode::Timer => "mopup-reap",
        Mode::Watch => "mopup-watch",
    }
}

pub fn job_name(mode: Mode) -> String {
    format!("{}.json", name(mode))
}

/// What the task of mopup 0.1.0 runs.
pub fn script_name(mode: Mode) -> String {
    format!("{}.cmd", name(mode))
}

pub fn definition_name(mode: Mode) -> String {
    format!("{}.xml", name(mode))
}

pub fn job(job: &Job) -> Vec<u8> {
    let variables = job.variables.iter().map(|(name, value)| ((*name).to_owned(), value.clone()));
    Task::new(job.mode.arguments().map(String::from).into(), variables.collect()).to_bytes()
}

/// The task as `schtasks /XML` reads it, in UTF-16.
pub fn definition(job: &Job, folder: &Path) -> Vec<u8> {
    let (trigger, limit) = match job.mode {
        Mode::Timer => {
            let minutes = job.every.as_secs() / 60;
            let trigger = format!(
                "<TimeTrigger><Repetition><Interval>PT{minutes}M</Interval></Repetition>\
                 <StartBoundary>2020-01-01T00:00:00</StartBoundary></TimeTrigger>"
            );
            (trigger, "PT10M")
        }
        Mode::Watch => {
            let account = escape_xml(&job.account);
            (format!("<LogonTrigger><UserId>{account}</UserId></LogonTrigger>"), "PT0S")
        }
    };
    let xml = format!(
        r#"<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo><Description>{description}</Description></RegistrationInfo>
  <Triggers>{trigger}</Triggers>
  <Principals>
    <Principal id="Author"><LogonType>InteractiveToken</LogonType></Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>{limit}</ExecutionTimeLimit>
  </Settings>
  <Actions Context="Author">
    <Exec>
      <Command>"{launcher}"</Command>
      <Arguments>--task {file}</Arguments>
      <WorkingDirectory>{folder}</WorkingDirectory>
    </Exec>
  </Actions>
</Task>
"#,
        description = Job::DESCRIPTION,
        launcher = escape_xml(&crate::claude::command(
            Hook::ReaperLauncher,
            Path::new(&job.program).parent().unwrap_or(folder)
        )),
        file = job_name(job.mode),
        folder = escape_xml(&folder.to_string_lossy()),
    );
    format!("\u{feff}{xml}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}
