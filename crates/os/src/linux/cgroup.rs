//! Which systemd unit a process belongs to.

use crate::Service;

/// Reads the text of `/proc/PID/cgroup`. The innermost unit decides: a terminal's scope lies inside
/// `user@1000.service`, but is no service.
pub(super) fn service(groups: &str) -> Service {
    let paths = groups.lines().filter_map(|line| {
        let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
        matches!(controllers, "" | "name=systemd").then_some(path)
    });
    paths
        .filter_map(|path| {
            path.rsplit('/').find(|part| part.ends_with(".service") || part.ends_with(".scope"))
        })
        .find(|unit| unit.ends_with(".service") && !is_launched_application(unit))
        .map_or(Service::No, |unit| Service::Yes(unit.to_owned()))
}

/// Some desktops wrap whatever a person starts from a menu in `app-NAME@RANDOM.service`.
fn is_launched_application(unit: &str) -> bool {
    let instance =
        unit.strip_prefix("app-").and_then(|rest| rest.strip_suffix(".service")?.rsplit_once('@'));
    instance.is_some_and(|(_, random)| {
        random.len() == 32 && random.bytes().all(|byte| byte.is_ascii_hexdigit())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_innermost_unit_decides() {
        let user = "0::/user.slice/user-1000.slice/user@1000.service";
        for (groups, unit) in [
            (format!("{user}/app.slice/chroma.service"), Some("chroma.service")),
            (
                format!("{user}/app.slice/app-sync@autostart.service"),
                Some("app-sync@autostart.service"),
            ),
            (format!("{user}/app.slice/vte-spawn-1.scope"), None),
            (format!("{user}/app.slice/app-konsole@{}.service", "0f".repeat(16)), None),
            (
                "1:name=systemd:/system.slice/cron.service/child\n0::/".to_owned(),
                Some("cron.service"),
            ),
            ("4:memory:/x.service\n0::/".to_owned(), None),
        ] {
            assert_eq!(
                service(&groups),
                unit.map_or(Service::No, |unit| Service::Yes(unit.into())),
                "{groups}"
            );
        }
    }
}
