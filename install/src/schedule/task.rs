//! A Windows Task Scheduler entry. A task cannot set variables, so it runs a batch file that does.

use std::path::Path;

use super::{Job, Mode, escape_xml};

pub fn name(mode: Mode) -> &'static str {
    match mode {
        Mode::Timer => "mopup-reap",
        Mode::Watch => "mopup-watch",
    }
}

pub fn script_name(mode: Mode) -> String {
    format!("{}.cmd", name(mode))
}

pub fn definition_name(mode: Mode) -> String {
    format!("{}.xml", name(mode))
}

/// Between double quotes, which no Windows path contains, only `%` means anything to cmd.
pub fn script(job: &Job) -> String {
    let literal = |text: &str| text.replace('%', "%%");
    let mut script =
        "@echo off\r\nchcp 65001 >nul\r\nsetlocal DisableDelayedExpansion\r\n".to_owned();
    for (name, value) in &job.variables {
        script += &format!("set \"{name}={}\"\r\n", literal(value));
    }
    script + &format!("\"{}\" {}\r\n", literal(&job.program), job.mode.arguments().join(" "))
}

/// The task as `schtasks /XML` reads it, in UTF-16. `conhost --headless` keeps a window from opening.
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
      <Command>%SystemRoot%\System32\conhost.exe</Command>
      <Arguments>--headless cmd.exe /d /c .\{script}</Arguments>
      <WorkingDirectory>{folder}</WorkingDirectory>
    </Exec>
  </Actions>
</Task>
"#,
        description = Job::DESCRIPTION,
        script = script_name(job.mode),
        folder = escape_xml(&folder.to_string_lossy()),
    );
    format!("\u{feff}{xml}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}
