//! Tells what launchd runs on purpose from what it has merely adopted. Both have parent 1.

use std::collections::HashMap;

use super::decode::Row;
use crate::Service;

/// The running jobs in the output of `launchctl list`, by pid. `None` if it is not that table.
pub(super) fn jobs(listing: &str) -> Option<HashMap<u32, String>> {
    let mut lines = listing.lines();
    lines.next().filter(|heading| heading.starts_with("PID"))?;
    let job = |line: &str| {
        let (pid, rest) = line.split_once('\t')?;
        Some((pid.parse().ok()?, rest.split_once('\t')?.1.to_owned()))
    };
    Some(lines.filter_map(job).collect())
}

/// `lineage` is the process and then its ancestors, short of launchd. `label` names a pid's job.
///
/// A job takes in its descendants and its process group. An application is a job too, but only its
/// own process is: whatever a person starts in Terminal is no service.
pub(super) fn service(lineage: &[Row], label: impl Fn(u32) -> Option<String>) -> Service {
    let Some(top) = lineage.last() else { return Service::Unknown };
    if top.name == "cron" && top.users == [0; 3] {
        return Service::Yes("com.vix.cron".into());
    }
    let job = [top.pid, top.group].into_iter().find_map(|pid| Some((pid, label(pid)?)));
    match job {
        Some((pid, name)) if pid == lineage[0].pid || !is_application(&name) => Service::Yes(name),
        _ => Service::No,
    }
}

/// launchd also gives a job its label in this variable, which shows jobs of domains that
/// `launchctl list` leaves out. Other processes have `0` there, or their application's label.
pub(super) fn label_in(environment: &[u8]) -> Option<String> {
    let mut entries = environment.split(|&byte| byte == 0);
    let label =
        String::from_utf8_lossy(entries.find_map(|it| it.strip_prefix(b"XPC_SERVICE_NAME="))?);
    (label.contains('.') && !is_application(&label)).then(|| label.into_owned())
}

fn is_application(label: &str) -> bool {
    label.starts_with("application.")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_is_a_service_and_an_orphan_is_not() {
        let listing = "PID\tStatus\tLabel\n-\t0\tcom.example.idle\n50\t0\tcom.example.agent\n\
                       60\t-9\tapplication.com.apple.Terminal.1.2\n";
        let jobs = jobs(listing).unwrap();
        let agent = Service::Yes("com.example.agent".into());
        for (lineage, expected) in [
            (&[(50, 50)][..], agent.clone()),
            (&[(52, 52), (50, 50)], agent.clone()),
            (&[(53, 50)], agent),
            (&[(60, 60)], Service::Yes("application.com.apple.Terminal.1.2".into())),
            (&[(62, 62), (61, 61), (60, 60)], Service::No),
            (&[(70, 70)], Service::No),
        ] {
            let row = |&(pid, group): &(u32, u32)| Row { pid, group, ..Row::default() };
            let rows: Vec<Row> = lineage.iter().map(row).collect();
            assert_eq!(service(&rows, |pid| jobs.get(&pid).cloned()), expected, "{lineage:?}");
        }
    }

    #[test]
    fn a_complaint_is_not_an_empty_list() {
        assert_eq!((jobs(""), jobs("Could not connect")), (None, None));
    }

    #[test]
    fn only_a_real_label_in_the_environment_counts() {
        assert_eq!(label_in(b"A=1\0XPC_SERVICE_NAME=com.example.x\0").unwrap(), "com.example.x");
        assert_eq!(label_in(b"XPC_SERVICE_NAME=0\0"), None);
        assert_eq!(label_in(b"XPC_SERVICE_NAME=application.com.example.Editor.1.2\0"), None);
    }
}
