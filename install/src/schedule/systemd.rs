//! systemd user units.

use super::{Job, Mode};

const HEADER: &str =
    "# Written by `mopup init`, which overwrites it. `mopup uninstall` removes it.";

pub fn unit_names(mode: Mode) -> &'static [&'static str] {
    match mode {
        Mode::Timer => &["mopup-reap.timer", "mopup-reap.service"],
        Mode::Watch => &["mopup-watch.service"],
    }
}

/// The unit that is enabled and started.
pub fn main_unit(mode: Mode) -> &'static str {
    unit_names(mode)[0]
}

fn target(mode: Mode) -> &'static str {
    match mode {
        Mode::Timer => "timers.target",
        Mode::Watch => "default.target",
    }
}

/// What `systemctl enable` makes.
pub fn enabling_link(mode: Mode) -> String {
    format!("{}.wants/{}", target(mode), main_unit(mode))
}

/// In the order of [`unit_names`].
pub fn units(job: &Job) -> Vec<String> {
    let mut run = String::new();
    for (name, value) in &job.variables {
        run += &format!("Environment={}\n", quote(&format!("{name}={value}")));
    }
    run += &format!("ExecStart={} {}", program(&job.program), job.mode.arguments().join(" "));
    let unit = format!("{HEADER}\n[Unit]\nDescription={}\n", Job::DESCRIPTION);
    let seconds = job.every.as_secs();
    let install = format!("[Install]\nWantedBy={}\n", target(job.mode));
    match job.mode {
        Mode::Timer => vec![
            format!(
                "{unit}\n[Timer]\nOnActiveSec={seconds}\nOnUnitActiveSec={seconds}\n\n{install}"
            ),
            // Or else systemd would end the watcher that a pass detaches.
            format!(
                "{unit}\n[Service]\nType=oneshot\nKillMode=process\nTimeoutStartSec=600\n{run}\n"
            ),
        ],
        Mode::Watch => vec![format!(
            "{unit}\n[Service]\nRestart=on-failure\nRestartSec=60\n{run}\n\n{install}"
        )],
    }
}

/// systemd rejects some characters in an executable's path and takes them in an argument.
fn program(path: &str) -> String {
    if !path.contains(['"', '\'', '\\', '$', '*', '?', '[']) {
        return quote(path);
    }
    format!(r#"/bin/sh -c 'exec "$$0" "$$@"' {}"#, quote(&path.replace('$', "$$")))
}

fn quote(word: &str) -> String {
    format!("\"{}\"", word.replace('\\', r"\\").replace('"', "\\\"").replace('%', "%%"))
}
