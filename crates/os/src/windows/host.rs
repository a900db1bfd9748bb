//! What a console's host, `conhost.exe` or `OpenConsole.exe`, says about its window.
//!
//! A console ends with its host. One that a terminal draws has a host started with `--headless`,
//! which is that terminal's child. Any other host has a window of its own, or has handed it over.

use crate::Process;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Window {
    Open,
    /// Some terminals start the host through a helper that exits, so this proves nothing.
    TerminalGone,
    HostGone,
}

/// `host` and `parent` are whatever has those pids now.
pub(super) fn window(host: Option<&Process>, argv: &[String], parent: Option<&Process>) -> Window {
    let is_host =
        |it: &&Process| ["conhost.exe", "openconsole.exe"].contains(&&*it.name.to_lowercase());
    let Some(host) = host else { return Window::HostGone };
    let is_headless = is_host(&host) && argv.iter().any(|word| word == "--headless");
    match is_headless && parent.is_none_or(|parent| parent.start > host.start) {
        true => Window::TerminalGone,
        false => Window::Open,
    }
}

#[test]
fn only_a_missing_host_proves_that_the_window_is_gone() {
    let process = |name: &str, start| Process {
        pid: 8,
        ppid: 4,
        start,
        name: name.into(),
        state: crate::RunState::Sleeping,
        group: 0,
        session: 0,
        age: Default::default(),
        cpu: Default::default(),
    };
    let (host, terminal) = (process("OpenConsole.exe", 20), process("WindowsTerminal.exe", 10));
    let (headless, stranger) = (["--headless".to_owned()], process("notepad.exe", 30));
    for (host, argv, parent, expected) in [
        (Some(&host), &headless[..], Some(&terminal), Window::Open),
        (Some(&host), &[], None, Window::Open),
        (Some(&stranger), &headless, None, Window::Open),
        (Some(&host), &headless, None, Window::TerminalGone),
        (Some(&host), &headless, Some(&stranger), Window::TerminalGone),
        (None, &[], None, Window::HostGone),
    ] {
        assert_eq!(window(host, argv, parent), expected);
    }
}
