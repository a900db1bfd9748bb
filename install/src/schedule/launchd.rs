//! A macOS LaunchAgent.

use std::time::Duration;

use super::{Job, Mode, escape_xml};

pub fn label(mode: Mode) -> &'static str {
    match mode {
        Mode::Timer => "mopup.reap",
        Mode::Watch => "mopup.watch",
    }
}

pub fn file_name(mode: Mode) -> String {
    format!("{}.plist", label(mode))
}

pub fn plist(job: &Job) -> String {
    let label = label(job.mode);
    let mut arguments = String::new();
    for argument in [job.program.as_str()].into_iter().chain(job.mode.arguments()) {
        arguments += &format!("    <string>{}</string>\n", escape_xml(argument));
    }
    let mut variables = String::new();
    for (name, value) in &job.variables {
        variables += &format!("    <key>{name}</key><string>{}</string>\n", escape_xml(value));
    }
    let when = match job.mode {
        Mode::Timer => calendar(job.every),
        Mode::Watch => "<key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>\n  \
                        <key>RunAtLoad</key><true/>\n  \
                        <key>ThrottleInterval</key><integer>60</integer>"
            .to_owned(),
    };
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>{label}</string>
  <key>ProgramArguments</key>
  <array>
{arguments}  </array>
  <key>EnvironmentVariables</key>
  <dict>
{variables}  </dict>
  {when}
</dict>
</plist>
"#
    )
}

/// Times that are at most `every` apart. launchd makes up for one of these on waking, and drops a
/// `StartInterval` that falls in sleep.
fn calendar(every: Duration) -> String {
    let field = |name: &str, value: u64| format!("<key>{name}</key><integer>{value}</integer>");
    let minutes = every.as_secs() / 60;
    let (name, values, step, rest) = match minutes {
        0..60 => ("Minute", 0..60, minutes, String::new()),
        60..1440 => ("Hour", 0..24, minutes / 60, field("Minute", 0)),
        _ => ("Day", 1..32, minutes / 1440, field("Hour", 12) + &field("Minute", 0)),
    };
    let time = |value| format!("    <dict>{}{rest}</dict>\n", field(name, value));
    let times: String = values.step_by(step.max(1) as usize).map(time).collect();
    format!("<key>StartCalendarInterval</key>\n  <array>\n{times}  </array>")
}
