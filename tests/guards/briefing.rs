use mopup_test_support::{POSTER, World};
use serde_json::json;

use crate::{MINUTE, shared};

#[test]
fn a_session_that_is_alone_is_told_nothing() {
    let world = World::new();
    let (repo, other) = (world.repo("app"), world.repo("other"));
    world.session("elsewhere", &other).write("a", "x");
    world.session("in-a-worktree", repo.worktree("linked", "topic")).write("a", "x");
    let a = world.session("A", &repo);
    a.start().silent();
    a.write("a", "x");
    a.send(POSTER, "SessionStart", json!({"source": "compact"})).silent();
}

#[test]
fn a_newcomer_learns_who_is_there_on_which_files_and_since_when() {
    let world = World::new();
    let (repo, ..) = shared(&world);
    world.set_clock(MINUTE * 35);
    let answer = world.session("C", repo.path("src")).start().passes();
    assert_eq!(answer.json()["hookSpecificOutput"]["hookEventName"], "SessionStart");
    answer
        .says(r#"- session "A", here since 3"#)
        .says(r#" min ago: wrote "a""#)
        .says(r#"session "B""#)
        .says("has written nothing yet");
}

#[test]
fn a_neighbour_goes_by_the_name_that_its_client_shows() {
    let world = World::new();
    let repo = world.repo("app");
    let a = world.session("6a439f0e-b98b-4249-8682-61e34cdf5d69", &repo).with_client();
    a.status_file(json!({"name": "app-\u{1b}[2Jad"}));
    a.start().silent();
    world.session("B", &repo).start().says(r#"session "app-?[2Jad" (6a439f0e)"#);
}

#[test]
fn a_subagent_hears_of_neighbours_and_siblings_but_not_of_its_parent() {
    let world = World::new();
    let (_, _, b) = shared(&world);
    b.write("b", "x");
    b.subagent("first").write("src/lib.rs", "x");
    let answer = b.subagent("second").start().passes();
    assert_eq!(answer.json()["hookSpecificOutput"]["hookEventName"], "SubagentStart");
    answer
        .says(r#"wrote "a""#)
        .says("(first)")
        .says(r#"wrote "src/lib.rs""#)
        .never_says(r#"wrote "b""#);
}

#[test]
fn an_expired_claim_is_not_mentioned() {
    let world = World::new();
    let (repo, ..) = shared(&world);
    world.set_clock(MINUTE * 241);
    world.session("C", &repo).start().silent();
}

#[test]
fn outside_any_repository_only_the_same_folder_is_mentioned() {
    let world = World::new();
    world.write("notes/keep", "");
    world.write("other/keep", "");
    world.session("A", world.root.join("notes")).write("plan.md", "x");
    world.session("B", world.root.join("other")).start().silent();
    world.session("C", world.root.join("notes")).start().says("plan.md").never_says(r#""B""#);
}

#[test]
fn a_crowd_makes_a_briefing_of_bounded_size() {
    let world = World::new();
    let repo = world.repo("app");
    (0..15).for_each(|number| _ = world.session(&format!("s{number}"), &repo).start().passes());
    world.session("last", &repo).start().says("and 3 more; see `mopup claims`");
}

#[test]
fn the_ledger_has_the_client_and_its_parent() {
    let world = World::new();
    let a = world.session("A", world.repo("app")).with_client();
    a.start().silent();
    let record = std::fs::read_dir(world.state().join("clients"))
        .unwrap()
        .flatten()
        .find(|entry| entry.path().extension().unwrap() == "json");
    let client: serde_json::Value =
        serde_json::from_slice(&std::fs::read(record.unwrap().path()).unwrap()).unwrap();
    assert_eq!((&client["version"], &client["sessions"]), (&json!(1), &json!(["A"])));
    assert_eq!(client["process"]["pid"], a.client_pid());
    assert_eq!(client["parent"]["pid"], std::process::id());
}
