use std::io::Read;
use std::net::TcpStream;
use std::time::Duration;

use mopup_os::{Answer, Delivery, Input, Links, Service, Signal, System, Terminal};

use crate::child::{AWKWARD, BALLAST_BYTES, Child, wait_for};

fn links(child: &Child) -> Links {
    child.system.links(&[child.pid]).remove(&child.pid).unwrap()
}

#[test]
fn a_scan_and_a_single_look_agree_on_a_process() {
    let child = Child::start("idle");
    let (system, id) = (&child.system, child.target().id);
    let table = system.scan().unwrap();
    let scanned = table.find(&id).unwrap();
    assert_eq!(table.parent(child.pid).unwrap().pid, std::process::id());
    assert_eq!(scanned.name, system.process(child.pid).unwrap().unwrap().name);
    assert!(scanned.name.starts_with("every_system") && scanned.age < Duration::from_secs(600));
    assert_eq!(system.is_same_user(child.pid), Answer::Yes);
    assert_eq!(system.service(child.pid), Service::No);
    assert_ne!(system.terminal(child.pid), Terminal::Unknown);
}

#[test]
fn its_command_line_folder_and_environment_are_read() {
    let child = Child::start("idle");
    let (system, pid) = (&child.system, child.pid);
    assert_eq!(system.argv(pid).unwrap()[1..], ["--exact", "child::act", AWKWARD]);
    assert_eq!(system.cwd(pid).unwrap(), child.root.join("my work"));
    let [its, ours] = [system.executable(pid).unwrap(), std::env::current_exe().unwrap()];
    assert_eq!(its.canonicalize().unwrap(), ours.canonicalize().unwrap());
    assert_eq!(
        system.env(pid, &["ROLE", "ABSENT"]).unwrap(),
        [("ROLE".into(), "idle".into())].into()
    );
}

#[test]
fn its_memory_and_cpu_time_are_counted() {
    let (large, busy) = (Child::start("grow"), Child::start("spin"));
    let bytes = large.system.memory_bytes(large.pid).unwrap();
    assert!((BALLAST_BYTES..BALLAST_BYTES * 8).contains(&(bytes as usize)), "{bytes}");
    assert!(large.system.bytes_written(large.pid).is_some());
    let cpu = || busy.system.process(busy.pid).unwrap().unwrap().cpu;
    let before = cpu();
    wait_for("CPU time", || (cpu() > before).then_some(()));
}

#[test]
fn only_the_very_process_that_was_judged_is_ended() {
    let child = Child::start("idle");
    let (system, target) = (&child.system, child.target());
    let (mut earlier, mut other_command) = (target.clone(), target.clone());
    earlier.id.start -= 1;
    other_command.argv.pop();
    let elsewhere = System::open(None, Some("another scope")).unwrap();
    assert_eq!(system.signal(&earlier, Signal::Kill).unwrap(), Delivery::Gone);
    assert_eq!(system.signal(&other_command, Signal::Kill).unwrap(), Delivery::Changed);
    assert_eq!(elsewhere.signal(&target, Signal::Kill).unwrap(), Delivery::OutOfScope);
    assert_eq!(
        (system.is_alive(&target.id), system.is_alive(&earlier.id)),
        (Answer::Yes, Answer::No)
    );

    assert_eq!(system.signal(&target, Signal::Term).unwrap(), Delivery::Sent);
    // It has not been waited for, so its pid is still taken.
    wait_for("its end", || (system.is_alive(&target.id) == Answer::No).then_some(()));
    wait_for("a scan without it", || {
        system.scan().unwrap().find(&target.id).is_none().then_some(())
    });
    assert_eq!(system.signal(&target, Signal::Kill).unwrap(), Delivery::Gone);
}

#[test]
fn a_port_and_its_caller_are_named() {
    let mut child = Child::start("serve");
    drop(child.started.stdin.take());
    wait_for("no client", || links(&child).clients.is_empty().then_some(()));
    assert_eq!(links(&child).ports, [child.port()]);
    let call = TcpStream::connect(("127.0.0.1", child.port())).unwrap();
    call.ttl().unwrap();
    wait_for("the caller", || links(&child).clients.contains(&std::process::id()).then_some(()));
}

#[test]
fn input_is_open_until_its_writer_closes_it() {
    for role in ["idle", "read"] {
        let mut child = Child::start(role);
        let (before, own) = (links(&child), std::process::id());
        assert_eq!(before.stdin, Input::Open, "{role}");
        assert!(
            before.clients.contains(&own) && before.readers.contains(&own),
            "{role}: {before:?}"
        );
        drop(child.started.stdin.take());
        wait_for("closed input", || (links(&child).stdin == Input::Closed).then_some(()));
    }
}

#[test]
fn a_detached_program_holds_none_of_its_starters_pipes() {
    let mut child = Child::start("detach");
    // This would wait for as long as anybody held the other end.
    child.started.stdout.take().unwrap().read_to_end(&mut Vec::new()).unwrap();
    child.started.stderr.take().unwrap().read_to_end(&mut Vec::new()).unwrap();
    assert!(child.started.wait().unwrap().success());
    assert_eq!(child.target().argv[3], AWKWARD);
    assert_eq!(child.system.cwd(child.pid).unwrap(), child.root.join("data"));
    let table = child.system.scan().unwrap();
    assert!(table.ancestors(child.pid).all(|above| above.pid != std::process::id()));
}

#[test]
fn a_program_that_cannot_be_detached_is_an_error() {
    let missing = tempfile::tempdir().unwrap().path().join("missing");
    assert!(mopup_os::spawn_detached(std::process::Command::new(missing)).is_err());
}
