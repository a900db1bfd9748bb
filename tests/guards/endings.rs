use std::fs;
use std::path::Path;

use mopup_test_support::{POSTER, World};
use serde_json::json;

use crate::{MINUTE, shared};

#[test]
fn an_ended_sessions_claims_stop_counting_and_its_leftovers_are_named_once() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    a.write("b", "committed");
    repo.git(&["commit", "-qm", "b", "--", "b"]);
    repo.mopup(&["claim", "--exclusive", "--session", "A", "src"]).ok();
    a.end("prompt_input_exit").passes();
    b.ask_write("a").silent();
    b.ask_write("src/lib.rs").silent();
    b.end("other").passes();
    world
        .session("C", &repo)
        .start()
        .says(r#"session "A" ended, and left: "a""#)
        .never_says(r#""b""#);
    world.session("D", &repo).start().never_says(r#""A""#);
}

#[test]
fn after_a_crash_an_uncommitted_file_stops_a_write_once() {
    let world = World::new();
    let repo = world.repo("app");
    let (a, b) = (world.session("A", &repo).with_client(), world.session("B", &repo));
    a.write("b", "committed");
    repo.commit_all("b");
    a.write("a", "half");
    a.ask_write("src/lib.rs").silent();
    repo.write("src/lib.rs", "cut sh");
    a.crash();
    let elsewhere = world.session("elsewhere", repo.worktree("tree", "tree"));
    elsewhere.write("a", "mends nothing here");
    elsewhere.end("other").passes();

    b.start().says(r#"session "A" crashed"#).says(r#""a""#);
    b.write("b", "first");
    b.write("b", "second");
    let explained = |file| repo.mopup(&["explain", "--json", file]).ok().json()["effect"].clone();
    assert_eq!([explained("a"), explained("src/lib.rs")], ["stopped-once"; 2]);
    repo.mopup(&["explain", "a"]).ok().says("crashed").says("is stopped once");
    b.ask_write("a").denied().says("half-edited");
    b.write("a", "mended");
    b.ask_write("src/lib.rs").denied().says("half-edited");
    b.end("other").passes();
    assert_eq!(explained("a"), "passes");
    world.session("C", &repo).ask_write("a").silent();
}

#[test]
fn a_write_since_the_crash_clears_the_file_though_the_crashed_writers_lines_stay() {
    let world = World::new();
    let repo = world.repo("app");
    let (a, b) = (world.session("A", &repo).with_client(), world.session("B", &repo));
    a.write("a", "half\n");
    a.crash();
    b.ask_write("a").denied().says("half-edited");
    b.write("a", "half\nand the rest\n");
    b.end("other").passes();
    world.session("C", &repo).ask_write("a").silent();
}

#[test]
fn a_clean_exit_is_no_crash() {
    let world = World::new();
    let repo = world.repo("app");
    let a = world.session("A", &repo).with_client();
    a.write("a", "x");
    a.end("other").passes();
    a.crash();
    world.session("B", &repo).ask_write("a").silent();
}

#[test]
fn compaction_and_resume_keep_a_claim() {
    let world = World::new();
    let repo = world.repo("app");
    let a = world.session("A", &repo).with_client();
    a.write("a", "x");
    a.send(POSTER, "SessionStart", json!({"source": "compact"})).silent();
    world.session("B", &repo).ask_write("a").denied();

    a.end("other").passes();
    a.crash();
    let resumed = world.session("A", &repo).with_client();
    resumed.send(POSTER, "SessionStart", json!({"source": "resume"})).passes();
    world
        .session("C", &repo)
        .ask_write("a")
        .denied()
        .says(r#"session "A" wrote it"#)
        .never_says("crashed");
}

#[test]
fn a_session_open_in_two_clients_lasts_until_both_have_left() {
    let world = World::new();
    let repo = world.repo("app");
    let (first, second) =
        (world.session("A", &repo).with_client(), world.session("A", &repo).with_client());
    first.write("a", "x");
    second.start().passes();
    first.end("other").passes();
    world.session("B", &repo).ask_write("a").denied();
    second.end("other").passes();
    world.session("C", &repo).ask_write("a").silent();
}

#[test]
fn clear_ends_the_sessions_claim_but_not_that_of_a_subagent_still_at_work() {
    let world = World::new();
    let repo = world.repo("app");
    let a = world.session("A", &repo).with_client();
    a.write("a", "x");
    a.subagent("background").write("b", "x");
    a.end("clear").passes();
    let b = world.session("B", &repo);
    b.ask_write("a").silent();
    b.ask_write("b").denied();
}

fn records(folder: &Path) -> usize {
    let count =
        |entry: fs::DirEntry| if entry.path().is_dir() { records(&entry.path()) } else { 1 };
    fs::read_dir(folder).into_iter().flatten().flatten().map(count).sum()
}

#[test]
fn a_pass_removes_expired_records_and_keeps_the_rest() {
    let world = World::new();
    world.config("");
    let (repo, a, _) = shared(&world);
    a.subagent("helper").write("b", "x");
    a.ask_bash("./never-finishes").silent();
    repo.mopup(&["claim", "--exclusive", "--ttl", "30d", "--session", "person", "src"]).ok();
    let counts =
        || ["board", "sessions", "agents", "calls"].map(|area| records(&world.state().join(area)));

    world.mopup(&["reap", "--scheduled"]).ok();
    assert_eq!(counts(), [4, 2, 1, 1]);
    world.set_clock(MINUTE * 60 * 24 * 2);
    world.mopup(&["reap", "--scheduled"]).ok();
    assert_eq!(counts(), [3, 2, 1, 0], "what was written still waits for a briefing");
    world.set_clock(MINUTE * 60 * 24 * 9);
    world.mopup(&["reap", "--scheduled"]).ok();
    assert_eq!(counts(), [1, 0, 0, 0]);
    world.session("C", &repo).ask_write("src/lib.rs").denied();
}

#[test]
fn a_pass_drops_an_ended_sessions_claim_once_its_work_is_committed() {
    let world = World::new();
    let repo = world.repo("app");
    let [done, left, live] = ["done", "left", "live"].map(|id| world.session(id, &repo));
    done.write("a", "committed");
    live.write("b", "committed");
    repo.commit_all("both");
    left.write("new", "uncommitted");
    [done, left].iter().for_each(|it| _ = it.end("other").passes());
    world.wait_for_workers();
    world.config("");
    world.mopup(&["reap", "--scheduled"]).ok();
    let folder = fs::read_dir(world.state().join("board")).unwrap().next().unwrap().unwrap().path();
    let read = |file: fs::DirEntry| {
        fs::read_to_string(file.path()).unwrap().parse::<serde_json::Value>().unwrap()
    };
    let writers =
        fs::read_dir(folder).unwrap().flatten().map(|it| read(it)["writer"]["session"].to_string());
    let mut writers = Vec::from_iter(writers);
    writers.sort();
    assert_eq!(writers, [r#""left""#, r#""live""#]);
}
