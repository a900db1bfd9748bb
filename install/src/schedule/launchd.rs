//! A macOS LaunchAgent.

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
        Mode::Timer => {
            format!("<key>StartInterval</key><integer>{}</integer>", job.every.as_secs())
        }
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
