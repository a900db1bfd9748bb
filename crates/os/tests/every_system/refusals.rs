//! What holds whatever the backend, asked of a simulated table so that a fault harms nothing.

use mopup_os::simulated::recorded_signals;
use mopup_os::{Answer, Delivery, ProcessId, Signal, System, Target};

const TABLE: &str = r#"{"self": 9, "processes": [
    {"pid": 1, "command": "job"},
    {"pid": 9, "command": "job"},
    {"pid": 20, "command": "job"},
    {"pid": 21, "command": "job", "same_user": "no"},
    {"pid": 22, "command": "job", "same_user": "unknown"},
    {"pid": 23, "command": "job", "same_namespace": "no"},
    {"pid": 24, "command": "job", "same_namespace": "unknown"}
]}"#;
const HERE: &str = "boot/simulated";

fn id(pid: u32, domain: &str) -> ProcessId {
    ProcessId { pid, start: 1000, domain: domain.to_owned() }
}

fn simulated() -> (System, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let table = folder.path().join("table.json");
    std::fs::write(&table, TABLE).unwrap();
    (System::open(Some(&table), Some("test")).unwrap(), folder)
}

#[test]
fn no_signal_goes_to_init_to_mopup_or_to_another_user_or_namespace() {
    let (system, folder) = simulated();
    let term = |id| system.signal(&Target { id, argv: vec!["job".into()] }, Signal::Term).unwrap();
    for pid in [1, 9, 21, 22, 23, 24] {
        assert_eq!(term(id(pid, HERE)), Delivery::Forbidden, "{pid}");
    }
    assert_eq!(term(id(20, "boot/container")), Delivery::Forbidden);
    assert_eq!(recorded_signals(&folder.path().join("table.json")), []);
    assert_eq!(term(id(20, HERE)), Delivery::Sent);
}

#[test]
fn a_twin_here_says_nothing_of_a_process_in_another_namespace() {
    let (system, _folder) = simulated();
    for (domain, is_alive, matches) in [
        (HERE, Answer::Yes, Answer::Yes),
        ("boot/container", Answer::Unknown, Answer::Unknown),
        ("earlier/simulated", Answer::No, Answer::Unknown),
    ] {
        assert_eq!(system.is_alive(&id(20, domain)), is_alive, "{domain}");
        assert_eq!(system.matches_status_file(&id(20, domain), "1000", None), matches, "{domain}");
    }
}
