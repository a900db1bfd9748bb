//! Whether the service manager or Task Scheduler runs a process.

use crate::Service;

const MANAGERS: [&str; 3] = ["services.exe", "svchost.exe", "taskeng.exe"];
/// The system starts these for a person, and what they start is the person's.
const DESKTOP: [&str; 4] = ["explorer.exe", "sihost.exe", "WindowsTerminal.exe", "OpenConsole.exe"];

/// `ancestors` are program names, nearest first. Logon session 0 is kept for services.
pub(super) fn service<'a>(session: u32, ancestors: impl IntoIterator<Item = &'a str>) -> Service {
    if session == 0 {
        return Service::Yes("session 0".to_owned());
    }
    let is_among =
        |names: &[&str], name: &str| names.iter().any(|it| it.eq_ignore_ascii_case(name));
    ancestors
        .into_iter()
        .take_while(|name| !is_among(&DESKTOP, name))
        .find(|name| is_among(&MANAGERS, name))
        .map_or(Service::No, |name| Service::Yes(name.to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scheduled_task_is_a_service_and_a_terminal_is_not() {
        assert_eq!(service(1, ["cmd.exe", "svchost.exe"]), Service::Yes("svchost.exe".into()));
        assert_eq!(service(0, []), Service::Yes("session 0".into()));
        assert_eq!(service(1, ["pwsh.exe", "windowsterminal.exe", "svchost.exe"]), Service::No);
        assert_eq!(service(1, []), Service::No);
    }
}
