//! Writes through MCP tools, which only the checker hears of.

use mopup_test_support::{CHECKER, POSTER, Run, Session, World};
use serde_json::{Value, json};

use crate::shared;

fn ask(session: &Session, tool: &str, input: Value) -> Run {
    let answer = session.send(CHECKER, "PreToolUse", Session::call(tool, input));
    session.end_turn();
    answer
}

#[test]
fn a_write_gets_the_verdict_of_a_write_and_a_read_passes() {
    let world = World::new();
    let (repo, _a, b) = shared(&world);
    let (a, free) = (repo.path("a"), repo.path("b"));
    for (tool, input) in [
        ("mcp__fs__write_file", json!({"path": a, "content": "x\n"})),
        (
            "mcp__fs__edit_file",
            json!({"path": a, "edits": [{"oldText": "work of A", "newText": "x"}]}),
        ),
        ("mcp__fs__move_file", json!({"source": a, "destination": repo.path("c")})),
        ("mcp__fs__delete_directory", json!({"path": repo.root})),
        ("mcp__ide__save", json!({"filePath": a})),
        ("mcp__ide__deleteFile", json!({"file_path": "a"})),
    ] {
        ask(&world.session(tool, &repo), tool, input).denied().says(r#"session "A""#);
    }
    ask(&b, "mcp__ide__get_editor_diagnostics", json!({"path": a})).silent();
    ask(&b, "mcp__fs__edit_file", json!({"path": a, "dryRun": true})).silent();
    ask(&b, "mcp__fs__read_file", json!({"path": a})).silent();
    ask(&b, "mcp__fs__write_file", json!({"path": free, "content": "x\n"})).passes();
    ask(&b, "mcp__forge__create_or_update_file", json!({"owner": "o", "repo": "r", "path": "a"}))
        .silent();

    repo.policy("worktrees");
    ask(&b, "mcp__fs__write_file", json!({"path": free, "content": "x\n"})).denied();
}

#[test]
fn what_it_wrote_is_its_callers() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    let call =
        Session::call("mcp__fs__write_file", json!({"path": repo.path("b"), "content": "of B\n"}));
    b.send(CHECKER, "PreToolUse", call).passes();
    repo.write("b", "of B\n");
    b.end_turn();
    a.ask_write("b").denied().says(r#"session "B""#);
}

#[test]
fn a_write_whose_end_is_reported_is_claimed_before_the_turn_ends() {
    let world = World::new();
    let (repo, _, b) = shared(&world);
    let call =
        Session::call("mcp__fs__write_file", json!({"path": repo.path("b"), "content": "of B\n"}));
    b.send(CHECKER, "PreToolUse", call.clone()).passes();
    repo.write("b", "of B\n");
    b.send(POSTER, "PostToolUse", call).passes();
    assert_eq!(crate::is_inferred(&repo, "B", "b"), Some(false));
}
