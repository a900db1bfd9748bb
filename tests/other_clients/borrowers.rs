//! Cursor and Copilot CLI, which run the hooks that they find in Claude Code's settings. These
//! payloads follow their documents; neither program was run.

use mopup_test_support::{CHECKER, HOOKS, RunExt, World};
use serde_json::{Value, json};

/// Each would be denied or refused if Claude Code sent it.
fn calls() -> Vec<(&'static str, Value)> {
    vec![
        ("Write", json!({"file_path": "a", "content": "x"})),
        ("Write", json!({"path": "a", "file_text": "x"})),
        ("Edit", json!({"path": "a", "old_str": "a", "new_str": "b"})),
        ("Edit", json!("*** Begin Patch\n*** Delete File: a\n*** End Patch")),
        ("Bash", json!({"command": "git reset --hard"})),
        ("Agent", json!(null)),
    ]
}

#[test]
fn no_hook_stops_cursor_or_copilot() {
    let world = World::new();
    let repo = world.repo("app");
    repo.mopup(&["claim", "--exclusive", "--session", "api", "a"]).ok();
    repo.write("a", "theirs");
    let root = &repo.root;
    let cursor = |event| json!({"hook_event_name": event, "conversation_id": "c", "generation_id": "g", "cursor_version": "3.0.0", "workspace_roots": [root], "cwd": ""});
    let copilot = json!({"hook_event_name": "PreToolUse", "session_id": "c", "timestamp": "2026-01-01T00:00:00Z", "cwd": root});
    for (tool, input) in calls() {
        let claude = json!({"hook_event_name": "PreToolUse", "session_id": tool, "cwd": root, "tool_name": tool, "tool_input": input});
        assert_ne!(world.hook(CHECKER, &claude).code, Some(0), "{claude}");
        for mut payload in [cursor("preToolUse"), cursor("PreToolUse"), copilot.clone()] {
            (payload["tool_name"], payload["tool_input"]) = (json!(tool), input.clone());
            HOOKS.into_iter().for_each(|hook| _ = world.hook(hook, &payload).silent());
        }
    }
    let camel_case = json!({"sessionId": "c", "timestamp": 1, "cwd": root, "toolName": "bash", "toolArgs": "{}"});
    let start = json!({"hook_event_name": "SessionStart", "session_id": "c", "timestamp": "2026-01-01T00:00:00Z", "cwd": root, "source": "new"});
    for payload in
        [camel_case, start, cursor("sessionStart"), cursor("stop"), cursor("subagentStop")]
    {
        HOOKS.into_iter().for_each(|hook| {
            _ = world.command(hook).run_with(format!("\u{feff}{payload}")).silent()
        });
    }
}

#[test]
fn input_that_cannot_be_read_is_told_of_and_does_not_stop_copilot() {
    let world = World::new();
    world.command(CHECKER).env("COPILOT_CLI", "1").run_with("{").ok().says("cut off");
    assert_eq!(world.journal("bad-input").len(), 1);
}

#[test]
fn claude_code_is_still_guarded_should_it_send_a_timestamp() {
    let world = World::new();
    let repo = world.repo("app");
    world.session("api", &repo).write("a", "theirs");
    let docs = world.session("docs", &repo).with_client();
    let mut call = docs.write_call("a");
    call["timestamp"] = "2026-01-01T00:00:00Z".into();
    docs.ask(&call).denied();
}
