use std::sync::Barrier;

use mopup_test_support::{CHECKER, POSTER, RunExt, Session, World};
use serde_json::json;

use crate::{MINUTE, shared};

#[test]
fn a_write_is_stopped_once_for_each_write_of_the_neighbour() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    world.set_clock(MINUTE * 3);
    b.ask_write("b").silent();
    b.ask_write("a")
        .denied()
        .says(r#"session "A" wrote it "#)
        .says(" min ago")
        .says("Read the file again");
    b.write("a", "first");
    b.write("a", "second");

    a.ask_write("a").denied().says(r#"session "B""#);
    a.write("a", "third");
    b.ask_write("a").denied();
    b.ask_write("a").passes().never_says("stopped");
    assert_eq!((world.journal("denied").len(), world.journal("retried").len()), (3, 3));
    assert_eq!(
        repo.git(&["status", "--porcelain", "--ignored"]),
        " M a",
        "the board is outside the repository"
    );
}

#[test]
fn every_writing_tool_is_judged_and_reading_is_not() {
    let world = World::new();
    let (repo, ..) = shared(&world);
    let path = repo.path("a");
    let ask = |name: &str, tool, input| world.session(name, &repo).ask(&Session::call(tool, input));
    ask("C", "Edit", json!({"file_path": path, "old_string": "a", "new_string": "b"})).denied();
    ask("D", "NotebookEdit", json!({"notebook_path": path})).denied();
    ask("E", "Read", json!({"file_path": path})).silent();
    ask("F", "mcp__files__run", json!({"file_path": [1], "command": {"x": 1}})).silent();
}

#[test]
fn under_a_live_client_the_rest_of_the_turn_is_stopped_too() {
    let world = World::new();
    let (repo, ..) = shared(&world);
    let c = world.session("C", &repo).with_client();
    c.ask_write("a").denied();
    c.ask_write("a").denied();
    c.subagent("helper").end_turn();
    c.ask_write("a").denied();
    c.end_turn();
    c.ask_write("a").silent();
}

#[test]
fn a_turn_that_never_ends_holds_a_warning_for_thirty_seconds() {
    let world = World::new();
    let (repo, ..) = shared(&world);
    let c = world.session("C", &repo).with_client();
    c.ask_write("a").denied();
    world.set_clock(MINUTE / 2);
    c.ask_write("a").silent();
}

#[test]
fn a_client_that_is_named_for_another_session_is_not_this_ones() {
    let world = World::new();
    let (repo, ..) = shared(&world);
    let (outer, piped) =
        (world.session("outer", &repo).with_client(), world.session("piped", &repo));
    let payload = piped.payload("PreToolUse", piped.write_call("a")).to_string();
    outer.command(CHECKER).run_with(&payload).denied();
    outer.command(CHECKER).run_with(&payload).silent();
}

#[test]
fn of_sixteen_racers_for_a_free_file_exactly_one_passes() {
    let world = World::new();
    let repo = world.repo("app");
    for file in ["one", "two", "three"] {
        let start = Barrier::new(16);
        let race = |number| {
            let session = world.session(&format!("s{number}"), &repo);
            start.wait();
            session.send(CHECKER, "PreToolUse", session.write_call(file))
        };
        let answers: Vec<_> = std::thread::scope(|scope| {
            let racers: Vec<_> = (0..16).map(|number| scope.spawn(move || race(number))).collect();
            racers.into_iter().map(|racer| racer.join().unwrap()).collect()
        });
        let with_code = |code| answers.iter().filter(|answer| answer.code == Some(code)).count();
        assert_eq!((with_code(0), with_code(2)), (1, 15), "{answers:#?}");
    }
}

#[test]
fn a_reservation_lapses_with_its_turn_or_after_ten_minutes() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    a.ask_write("new").silent();
    b.ask_write("new").denied().says("began writing it");
    a.end_turn();
    world.session("C", &repo).ask_write("new").silent();
    world.set_clock(MINUTE * 11);
    world.session("D", &repo).ask_write("new").silent();
}

#[test]
fn a_reservation_and_its_write_earn_one_warning() {
    let world = World::new();
    let (_, a, b) = shared(&world);
    let call = a.write_call("new");
    a.ask(&call).silent();
    b.ask_write("new").denied();
    a.send(POSTER, "PostToolUse", call).silent();
    b.ask_write("new").silent();
}

#[test]
fn a_write_that_failed_claims_nothing() {
    let world = World::new();
    let (_, a, b) = shared(&world);
    a.send(POSTER, "PostToolUseFailure", a.write_call("b")).silent();
    b.ask_write("b").silent();
}

#[test]
fn where_the_gate_denies_the_warning_is_kept_for_later() {
    let world = World::new();
    let (repo, _, b) = shared(&world);
    repo.policy("worktrees");
    b.ask_write("a").denied().says("main checkout");
    b.ask_write("b").denied().says("main checkout");
    repo.policy("either");
    b.ask_write("a").denied().says(r#"session "A""#);
    world.session("C", &repo).ask_write("b").silent();
}

#[test]
fn a_claim_lasts_four_hours_from_its_last_write() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    world.set_clock(MINUTE * 200);
    a.write("b", "x");
    world.set_clock(MINUTE * 400);
    b.ask_write("a").denied();
    world.set_clock(MINUTE * 445);
    world.session("C", &repo).ask_write("a").silent();
    a.write("src/lib.rs", "x");
    b.ask_write("b").silent();
}

#[test]
fn siblings_are_neighbours_and_family_is_not() {
    let world = World::new();
    let lead = world.session("lead", world.repo("app")).with_client();
    let (first, second) = (lead.subagent("first"), lead.subagent("second"));
    lead.write("a", "x");
    first.write("a", "x\ny\n");
    lead.write("a", "x\ny\nz\n");
    lead.renamed("after-clear").write("a", "y\nz\n");
    second.ask_write("a").denied().says("(first)");
}

#[test]
fn a_finished_subagents_files_pass_to_its_session() {
    let world = World::new();
    let (_, a, b) = shared(&world);
    a.subagent("first").write("b", "x");
    a.subagent("first").end("").passes();
    a.subagent("second").ask_write("b").silent();
    a.subagent("second").end_turn();
    b.ask_write("b").denied().says(r#": session "A" wrote"#);
}

#[cfg(unix)]
#[test]
fn one_file_is_one_file_however_it_is_spelt() {
    use std::os::unix::fs::symlink;
    let world = World::new();
    let (repo, a, _) = shared(&world);
    a.write("later/new", "x");
    repo.commit_all("later");
    a.write("a", "more work");
    a.bash("rm later/new");
    mopup_test_support::files::remove_dir_all(repo.path("later")).unwrap();
    symlink(&repo.root, world.root.join("alias")).unwrap();
    symlink(repo.path("src"), world.root.join("deep")).unwrap();
    symlink("a", repo.path("link")).unwrap();
    symlink("later/new", repo.path("dangling")).unwrap();
    symlink("loop", repo.path("loop")).unwrap();
    for spelling in [
        "alias/a",
        "app/link",
        "app/src/../a",
        "deep/../a",
        "app/./a",
        "app/absent/../a",
        "app/dangling",
        "alias/later/new",
    ] {
        world.session(spelling, &world.root).ask_write(spelling).denied();
    }
    world.session("looping", &repo).ask_write("loop").silent();
}

#[test]
fn letter_case_counts_only_where_the_file_system_tells_it_apart() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    a.write("Notes.md", "x");
    let expected = if repo.path("NOTES.MD").exists() { 2 } else { 0 };
    b.ask_write("NOTES.MD").exits(expected);
}

#[cfg(target_os = "linux")]
#[test]
fn where_the_probe_finds_case_ignored_names_are_folded() {
    let world = World::new();
    let repo = world.repo("app");
    std::os::unix::fs::symlink(".git", repo.path(".GIT")).unwrap();
    world.session("A", &repo).write("Src/Notes.md", "x");
    world.session("B", &repo).ask_write("SRC/notes.MD").denied();
    world.session("A", &repo).write("Other", "x");
    repo.mopup(&["release", "--session", "A", "other"]).ok();
    world.session("C", &repo).start().says("Src/Notes.md").never_says("Other");
}

#[test]
fn files_outside_any_repository_collide_too() {
    let world = World::new();
    let (_, a, b) = shared(&world);
    let notes = world.home.join(if cfg!(windows) { "notes '1'.md" } else { "notes \"1\".md" });
    a.write(&notes, "x");
    b.ask_write(&notes).denied();

    // With no history, git is asked about a file, but not out here.
    world.config(crate::NO_HISTORY);
    a.write("../other", "x");
    assert_eq!(b.ask_write("../other").denied().for_user(), "");
}

#[test]
fn another_worktree_gets_one_heads_up_and_no_denial() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    let linked = repo.worktree("app/.claude/worktrees/x", "x");
    let c = world.session("C", &linked);
    c.ask_write("b").silent();
    c.ask_write("a").passes().says(r#"session "A" has also changed "a""#).says("merge conflict");
    c.ask_write("a").silent();
    a.end("other").passes();
    c.end_turn();
    world.session("D", &linked).ask_write("a").silent();
}

#[test]
fn ignored_globs_never_collide() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    ["deep/Cargo.lock", "gen/x/y", "src/gen/z"].iter().for_each(|file| a.write(file, "x"));
    repo.write(".mopup.toml", "[claims]\nignore = [\"*.lock\", \"/gen/\"]\n");
    b.ask_write("deep/Cargo.lock").silent();
    b.ask_write("gen/x/y").silent();
    b.ask_write("src/gen/z").denied();
}

#[test]
fn a_second_write_is_news_though_the_first_was_never_reported() {
    let world = World::new();
    let (_, a, b) = shared(&world);
    a.ask_write("new").silent();
    b.ask_write("new").denied();
    a.write("new", "x");
    b.ask_write("new").denied();
}
