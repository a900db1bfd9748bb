//! Codex's recorded payloads.

use mopup_test_support::{CHECKER, CLEANER, GATE, POSTER, Run, RunExt, World};
use serde_json::{Value, json};

use crate::stand_in::StandIn;

const BEFORE_PATCH: &str = "pre-tool-use-apply-patch";
const AFTER_PATCH: &str = "post-tool-use-apply-patch";

/// Codex ignores an answer that has any other field.
#[track_caller]
fn denied(run: Run) -> Run {
    let reason = &run.json()["hookSpecificOutput"]["permissionDecisionReason"];
    let reason_text = reason.as_str().unwrap_or_else(|| panic!("{run:#?}")).to_owned();
    let denial = json!({"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason});
    assert_eq!(run.json(), json!({"hookSpecificOutput": denial}));
    Run { stdout: reason_text, ..run.ok() }
}

fn patch(codex: &StandIn, body: &str) -> Value {
    codex.with_input(BEFORE_PATCH, "command", &format!("*** Begin Patch\n{body}\n*** End Patch\n"))
}

#[test]
fn every_file_of_a_patch_is_guarded_once() {
    for file in ["new", "a", "sub/a2", "b"] {
        let world = World::new();
        let repo = world.repo("app");
        world.session("api", &repo).write(file, "theirs");
        let codex = StandIn::start(&repo, "codex", "one");
        denied(codex.send(CHECKER, &codex.recorded(BEFORE_PATCH))).says(file).says("api");
        codex.send(CHECKER, &codex.recorded(BEFORE_PATCH)).silent();
    }
}

#[test]
fn every_file_of_a_patch_is_claimed_until_the_session_ends() {
    let world = World::new();
    let repo = world.repo("app");
    let codex = StandIn::start(&repo, "codex", "one");
    codex.send(POSTER, &codex.recorded(AFTER_PATCH)).silent();
    codex.send(POSTER, &codex.recorded("stop")).silent();
    for file in ["new", "a", "sub/a2", "b"] {
        world.session("api", &repo).ask_write(file).denied().says("Codex session \"one\"");
    }
    codex.send(CLEANER, &codex.recorded("session-end")).silent();
    world.session("docs", &repo).ask_write("a").passes();
}

#[test]
fn text_that_looks_like_a_header_is_no_file() {
    let world = World::new();
    let repo = world.repo("app");
    world.session("api", &repo).write("b", "theirs");
    let codex = StandIn::start(&repo, "codex", "one");
    let body = "*** Update File: a\n@@\n *** Delete File: b\n+*** Add File: b\n-*** Update File: b";
    codex.send(CHECKER, &patch(&codex, body)).silent();
    denied(codex.send(CHECKER, &patch(&codex, "  *** Delete File: b \r")));
}

#[test]
fn a_patch_is_judged_where_it_is_applied() {
    let world = World::new();
    let repo = world.repo("app");
    world.session("api", &repo).write("sub/viash", "theirs");
    let codex = StandIn::start(&repo, "codex", "one");
    let mut payload = codex.recorded("pre-tool-use-apply-patch-from-shell");
    payload["tool_target_is_remote"] = true.into();
    codex.send(CHECKER, &payload).silent();
    payload["tool_target_is_remote"] = false.into();
    denied(codex.send(CHECKER, &payload)).says("sub/viash");
}

#[test]
fn commands_and_policies_get_the_verdicts_that_claude_code_gets() {
    let world = World::new();
    let repo = world.repo("app");
    world.session("api", &repo).write("a", "theirs");
    let codex = StandIn::start(&repo, "codex", "one");
    let bash = |command| codex.with_input("pre-tool-use-bash", "command", command);
    denied(codex.send(CHECKER, &bash("git reset --hard"))).says("would discard uncommitted work");
    repo.policy("one-folder");
    denied(codex.send(GATE, &bash("git worktree add ../x")));
    codex.send(POSTER, &codex.recorded("session-start")).passes().says("api");
    repo.policy("worktrees");
    denied(codex.send(GATE, &codex.recorded(BEFORE_PATCH)))
        .says("mopup worktree new")
        .never_says("EnterWorktree");
    codex.send(CHECKER, &codex.recorded("pre-tool-use-spawn-agent")).silent();
}

#[test]
fn two_sessions_of_one_server_are_neighbours_and_a_subagent_is_not() {
    let world = World::new();
    let repo = world.repo("app");
    let one = StandIn::start(&repo, "codex", "one");
    let two = one.session("two");
    one.send(POSTER, &one.recorded(AFTER_PATCH)).silent();
    one.send(POSTER, &one.recorded("subagent-start")).passes();
    let edit =
        |codex: &StandIn| codex.with_input("pre-tool-use-bash-in-subagent", "command", "echo x >a");
    one.send(CHECKER, &edit(&one)).silent();
    one.send(CLEANER, &one.recorded("subagent-stop")).silent();
    denied(two.send(CHECKER, &edit(&two))).says("\"one\"");
}

#[test]
fn a_command_claims_for_the_session_that_runs_it() {
    let world = World::new();
    let repo = world.repo("app");
    let one = StandIn::start(&repo, "codex", "one");
    one.session("two");
    one.shell("CLAUDE_CODE_SESSION_ID=outer CODEX_SESSION_ID=one mopup claim a")
        .ok()
        .says("Codex session \"one\"");
}

#[test]
fn only_a_hook_that_codex_started_has_a_client() {
    let world = World::new();
    let repo = world.repo("app");
    let codex = StandIn::start(&repo, "codex", "one");
    let mut by_hand = codex.recorded("session-start");
    by_hand["session_id"] = "by-hand".into();
    world.command(POSTER).args(["--client", "codex"]).run_with(by_hand.to_string()).passes();
    assert_eq!(std::fs::read_dir(world.state().join("clients")).unwrap().count(), 1);
}

#[test]
fn bad_input_is_named() {
    let world = World::new();
    let codex = StandIn::start(&world.repo("app"), "codex", "one");
    let mut payload = codex.recorded(BEFORE_PATCH);
    payload["tool_input"] = json!({});
    codex.send(CHECKER, &payload).exits(1).says("the field command is missing");
    world.command(CHECKER).args(["--client", "vim"]).run().exits(1).says("\"vim\"");
}

#[test]
fn a_patch_that_moves_and_deletes_files_can_be_undone() {
    let world = World::new();
    let repo = world.repo("app");
    repo.write("b", "a person's\n");
    let codex = StandIn::start(&repo, "codex", "one");
    codex.send(CHECKER, &codex.recorded(BEFORE_PATCH)).silent();
    codex.shell("echo x > new; mkdir sub; mv a sub/a2; rm b").ok();
    codex.send(POSTER, &codex.recorded(AFTER_PATCH)).silent();
    codex.crash();
    repo.mopup(&["undo", "--session", "one", "--yes"]).ok();
    assert_eq!(
        (repo.git(&["status", "--short"]), repo.read("b")),
        (" M b".into(), "a person's\n".into())
    );
}
