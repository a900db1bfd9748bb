//! What the shared board costs a hook, counted in system calls.
#![cfg(target_os = "linux")]

use mopup_test_support::{CHECKER, HOOKS, POSTER, RunExt, Session, World, wait_until};

use crate::{Machine, pair};

/// The calls that name a file or touch the network, while the hooks handle one Write.
fn calls(session: &Session, file: &str) -> Vec<String> {
    let call = session.write_call(file);
    let trace = |(hook, event)| {
        let mut strace = session.command("strace");
        strace.args(["-e", "trace=%file,%network,%process"]).arg(World::executable(hook));
        strace.run_with(session.payload(event, call.clone()).to_string()).ok().stderr
    };
    let traces = [(CHECKER, "PreToolUse"), (POSTER, "PostToolUse")].map(trace).concat();
    assert!(traces.contains("/board/"), "{traces}");
    traces.lines().map(str::to_owned).collect()
}

#[test]
#[ignore = "needs redis-server and strace"]
fn a_write_costs_nothing_without_a_url_and_two_reads_and_a_lock_with_one() {
    let alone = Machine::new("alone", "");
    let traced = calls(&alone.start("api"), "a");
    assert!(!traced.iter().any(|call| call.contains("remote")), "{traced:#?}");

    let (_server, desk, laptop) = pair();
    desk.start("api").write("b", "x");
    desk.mopup(&["claim", "--exclusive", "src", "db/"]).ok();
    let docs = laptop.start("docs");
    laptop.wait_to_see(&["b", "db/**", "src/**"]);
    let lock = std::fs::File::open(laptop.world.state().join("locks/remote-keeper.lock")).unwrap();
    wait_until("the keeper has its lock", || lock.try_lock().map(|()| lock.unlock()).is_err());
    let traced = calls(&docs, "one/two/three/a");
    assert_eq!(traced.iter().filter(|call| call.contains("remote")).count(), 3, "{traced:#?}");
    assert!(!traced.iter().any(|call| call.starts_with("socket(") || call.contains("clone")));
}

#[test]
fn no_hook_links_the_client() {
    let has_client = |name| {
        let bytes = std::fs::read(World::executable(name)).unwrap();
        String::from_utf8_lossy(&bytes).contains("Redis URL did not parse")
    };
    assert!(has_client("mopup"));
    assert_eq!(HOOKS.map(has_client), [false; 5]);
}
