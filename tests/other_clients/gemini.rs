//! Gemini CLI's recorded payloads.

use mopup_test_support::{CHECKER, CLEANER, POSTER, Run, World, files};
use serde_json::json;

use crate::stand_in::StandIn;

#[track_caller]
fn denied(run: Run) -> Run {
    let reason = &run.json()["reason"];
    let reason_text = reason.as_str().unwrap_or_else(|| panic!("{run:#?}")).to_owned();
    assert_eq!(run.json(), json!({"decision": "deny", "reason": reason}));
    Run { stdout: reason_text, ..run.ok() }
}

#[test]
fn a_write_is_stopped_until_the_model_has_seen_why() {
    let world = World::new();
    let repo = world.repo("app");
    world.session("api", &repo).write("new", "theirs");
    let gemini = StandIn::start(&repo, "gemini", "one");
    let write = gemini.recorded("before-tool-write-file");
    denied(gemini.send(CHECKER, &write)).says("api");
    denied(gemini.send(CHECKER, &write));
    gemini.send(POSTER, &gemini.recorded("before-tool-selection")).silent();
    gemini.send(CHECKER, &write).silent();
}

#[test]
fn each_tool_is_judged_on_the_file_that_it_will_really_change() {
    let world = World::new();
    let repo = world.repo("app");
    let api = world.session("api", &repo);
    ["a", "b", "sub/c", "sub/d"].into_iter().for_each(|file| api.write(file, "theirs"));
    let gemini = StandIn::start(&repo, "gemini", "one");
    for (payload, file) in [
        (gemini.recorded("before-tool-replace"), "\"a\""),
        (gemini.with_input("before-tool-replace", "file_path", "@b"), "\"b\""),
        (gemini.recorded("before-tool-replace-searched"), "sub/c"),
        (gemini.with_input("before-tool-shell-in-folder", "command", "echo x >d"), "sub/d"),
    ] {
        denied(gemini.send(CHECKER, &payload)).says(file);
    }
    gemini.send(CHECKER, &gemini.with_input("before-tool-write-file", "file_path", "c")).silent();
    gemini.send(CHECKER, &gemini.recorded("before-tool-invoke-agent")).silent();
}

#[test]
fn what_it_wrote_is_claimed_and_what_failed_is_not() {
    let world = World::new();
    let repo = world.repo("app");
    let gemini = StandIn::start(&repo, "gemini", "one");
    for name in ["write-file", "replace-searched", "write-file-failed", "shell", "shell-background"]
    {
        gemini.send(POSTER, &gemini.recorded(&format!("after-tool-{name}"))).silent();
    }
    let command = "false && echo x >never";
    gemini.send(CHECKER, &gemini.with_input("before-tool-shell", "command", command)).silent();
    gemini.send(POSTER, &gemini.with_input("after-tool-shell-failed", "command", command)).silent();
    gemini.send(POSTER, &gemini.recorded("after-agent")).silent();
    let claims = repo.mopup(&["claims", "--json"]).ok();
    claims.says("\"new\"").says("sub/c").never_says("a/b").never_says("never");
    world.session("api", &repo).ask_write("new").denied().says("Gemini CLI session \"one\"");
    gemini.send(CLEANER, &gemini.recorded("session-end")).silent();
    world.session("api", &repo).ask_write("sub/c").passes();
}

#[test]
fn a_note_that_it_would_drop_before_a_call_comes_after_it() {
    let world = World::new();
    let repo = world.repo("app");
    world.session("api", repo.worktree("other", "other")).write("new", "theirs");
    let gemini = StandIn::start(&repo, "gemini", "one");
    gemini.send(CHECKER, &gemini.recorded("before-tool-write-file")).silent();
    let after = gemini.send(POSTER, &gemini.recorded("after-tool-write-file")).passes();
    assert!(after.for_model().contains("merge conflict"), "{after:#?}");
    assert_eq!(after.json()["hookSpecificOutput"]["hookEventName"], "AfterTool");
}

#[test]
fn a_fault_is_told_and_stops_nothing_and_never_passes_for_a_choice_of_tools() {
    let world = World::new();
    let gemini = StandIn::start(&world.repo("app"), "gemini", "one");
    world.wait_for_workers();
    files::remove_dir_all(world.state()).unwrap();
    world.write(world.state(), "not a folder");
    let answer = gemini.send(CHECKER, &gemini.recorded("before-tool-write-file")).ok();
    answer.says("could not do its job").never_says("decision");
    gemini.send(POSTER, &gemini.recorded("before-tool-selection")).silent();
}

#[test]
fn its_commands_are_known_by_their_ancestry_and_clear_changes_the_session() {
    let world = World::new();
    let gemini = StandIn::start(&world.repo("app"), "gemini", "one");
    gemini.shell("mopup claim a").ok().says("Gemini CLI session \"one\"");
    gemini.send(CLEANER, &gemini.recorded("session-end-clear")).silent();
    gemini.session("two").shell("mopup claim a").ok().says("\"two\"");
}

#[test]
fn what_its_script_overwrote_can_be_undone() {
    let world = World::new();
    let repo = world.repo("app");
    let gemini = StandIn::start(&repo, "gemini", "one");
    repo.write("sub/c", "a person's\n");
    let side = |name| gemini.with_input(name, "command", "python3 tool.py");
    gemini.send(CHECKER, &side("before-tool-shell")).silent();
    repo.write("sub/c", "other\n");
    gemini.send(POSTER, &side("after-tool-shell")).silent();
    repo.mopup(&["undo", "--session", "one", "--yes"]).ok();
    assert_eq!(repo.read("sub/c"), "a person's\n");
}
