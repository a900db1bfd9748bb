//! What reaches a claim once a command has run.

use mopup_test_support::{POSTER, Session, World};
use serde_json::json;

use crate::{always_denied, permitted, shared};

#[test]
fn a_script_that_the_checker_never_saw_is_taken_to_have_run_for_its_stated_duration() {
    for duration_ms in [1_900, 60_000] {
        let world = World::new();
        let (repo, a, b) = shared(&world);
        let mut call = Session::bash_call("python3 tool.py");
        call["duration_ms"] = duration_ms.into();
        repo.write("made", "x");
        a.send(POSTER, "PostToolUse", call).passes();
        world.wait_for_workers();
        assert_eq!(crate::is_inferred(&repo, "A", "made"), Some(true));
        b.ask_write("made").silent();
    }
}

#[test]
fn a_switch_and_a_stash_that_the_checker_never_saw_are_the_callers_own() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    repo.git(&["switch", "-qc", "mine"]);
    a.send(POSTER, "PostToolUse", Session::bash_call("git switch -c mine")).passes();
    permitted(&a, "git commit -am x");
    repo.git(&["stash", "-q"]);
    a.send(POSTER, "PostToolUse", Session::bash_call("git stash")).passes();
    always_denied(&b, "git stash pop").says(r#"session "A""#);
    b.write("b", "x");
    permitted(&b, "git stash && git stash pop");
}

#[test]
fn a_persons_edit_is_not_blamed_on_a_command_whose_writes_are_all_known() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    let call = Session::bash_call("echo x > new");
    a.ask(&call).silent();
    repo.write("b", "a person's");
    a.send(POSTER, "PostToolUse", call).silent();
    world.wait_for_workers();
    b.ask_write("b").silent();
}

#[test]
fn a_reported_change_is_no_surprise_if_it_was_foreseen_or_lies_outside_any_checkout() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    b.ask_write("a").denied();
    let mut call = Session::bash_call("echo x >> a; python3 tool.py");
    b.ask(&call).silent();
    let changed = [repo.write("a", "both"), world.write("outside", "x")];
    call["tool_response"] = json!({"bashEditDiff": {"changedFiles": changed}});
    b.send(POSTER, "PostToolUse", call).silent();
    a.ask_write("../outside").passes().never_says("outside");
}

#[test]
fn every_checkout_that_a_command_writes_in_is_compared() {
    let world = World::new();
    let (_, second) = (world.repo("first"), world.repo("second"));
    let script = "echo x > first/a; echo x > second/a; sh script.sh";
    world.write("script.sh", "echo x > second/made");
    world.session("A", &world.root).bash(script);
    world.wait_for_workers();
    assert_eq!(crate::is_inferred(&second, "A", "made"), Some(true));
}

#[test]
fn a_switch_by_a_script_is_the_callers_own_in_every_checkout_that_its_command_writes_in() {
    let world = World::new();
    let repos = [world.repo("first"), world.repo("second")];
    let a = world.session("A", &world.root);
    let writes = "echo x >> first/a; echo x >> second/a";
    a.bash(writes);
    world.write("script.sh", "git -C first switch -qc new; git -C second switch -qc new");
    a.bash(&format!("{writes}; sh script.sh"));
    repos.iter().for_each(|repo| _ = permitted(&a.in_folder(repo), "git commit -am x"));
}

#[test]
fn a_failed_command_that_the_checker_never_saw_claims_what_changed_in_its_stated_duration() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    let mut call = Session::bash_call("echo x > new; false");
    call["duration_ms"] = 60_000.into();
    repo.write("new", "x");
    // The change must be more than a tick old.
    std::thread::sleep(std::time::Duration::from_millis(30));
    a.send(POSTER, "PostToolUseFailure", call).passes();
    b.ask_write("new").denied().says("wrote it");
}
