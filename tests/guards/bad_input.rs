use std::io::Write;
use std::process::Stdio;

use mopup_test_support::{CHECKER, GATE, HOOKS, POSTER, Run, RunExt, Session, World, wait_until};
use serde_json::json;

use crate::shared;

#[track_caller]
fn refused(run: Run, cause: &str) {
    let run = run.exits(1).says(cause);
    assert!(run.stdout.is_empty() && run.stderr.lines().count() == 1, "{run:#?}");
}

#[test]
fn what_is_not_an_event_gets_one_line_and_exit_1() {
    let world = World::new();
    let deep = "[".repeat(100_000);
    let cases: [(&[u8], &str); 11] = [
        (b"", "empty"),
        (b" \n", "empty"),
        (b"{\"session_id\": \"A", "cut off"),
        (b"{\"ignored\": \"\xff\"}", "not UTF-8"),
        (b"hello", "not JSON"),
        (b"[1]", "not a JSON object"),
        (b"\"text\\n\\u001b\"", "not a JSON object"),
        (b"{}", "hook_event_name is missing"),
        (b"{\"hook_event_name\": 7}", "hook_event_name is not a string"),
        (b"{\"hook_event_name\": \"Stop\", \"session_id\": [1]}", "session_id is not a string"),
        (deep.as_bytes(), "cut off"),
    ];
    for hook in HOOKS {
        cases.iter().for_each(|(input, cause)| refused(world.command(hook).run_with(input), cause));
        refused(world.command(hook).arg("--what").run(), "unexpected argument");
    }
    assert_eq!(world.journal("bad-input").len(), HOOKS.len() * (cases.len() + 1));
}

#[test]
fn a_wrongly_typed_field_is_named() {
    let world = World::new();
    let a = world.session("A", &world.root);
    for hook in [GATE, CHECKER] {
        let send = |tool, input| a.send(hook, "PreToolUse", Session::call(tool, input));
        refused(send("Write", json!({"file_path": 3})), "file_path is not a string");
        refused(send("Edit", json!({})), "file_path is missing");
        refused(send("Edit", json!({"file_path": "a\0b"})), "NUL");
        refused(send("Bash", json!({"command": ["ls"]})), "command is not a string");
        refused(send("Write", json!("text")), "tool_input is not an object");
        refused(
            world.session(&"x".repeat(2_000), &world.root).send(
                hook,
                "PreToolUse",
                a.write_call("a"),
            ),
            "at most 1024 bytes",
        );
    }
}

#[test]
fn unknown_events_and_fields_are_ignored() {
    let world = World::new();
    let (_, _, b) = shared(&world);
    for hook in HOOKS {
        world
            .hook(hook, &json!({"hook_event_name": "SomethingNew", "name": 1, "tool_input": 2}))
            .silent();
    }
    let mut call = b.write_call("a");
    call["future"] = json!({"deep": [{"file_path": 1}]});
    b.ask(&call).denied();
}

#[test]
fn every_recorded_payload_is_understood() {
    let world = World::new();
    let repo = world.repo("app");
    let mut events = 0;
    for entry in
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/claude-code"))
            .unwrap()
            .flatten()
    {
        let text = std::fs::read_to_string(entry.path())
            .unwrap()
            .replace("/home/dev", &world.root.to_str().unwrap().replace('\\', "/"));
        if text.contains("hook_event_name") && !text.contains("\"WorktreeRemove\"") {
            events += 1;
            for hook in HOOKS {
                let answer = world.command(hook).current_dir(&repo.root).run_with(&text);
                let is_fine = matches!(answer.code, Some(0 | 2))
                    && !answer.stdout.contains("could not do")
                    && !answer.stdout.contains("\"allow\"");
                assert!(is_fine, "{hook} on {:?}: {answer:#?}", entry.file_name());
            }
        }
    }
    assert!(events > 70, "{events}");
}

#[test]
fn a_bom_and_half_a_surrogate_pair_do_not_blind_the_guard() {
    let world = World::new();
    let (_, _, b) = shared(&world);
    let payload =
        b.payload("PreToolUse", Session::bash_call("echo HALF; git reset --hard")).to_string();
    world
        .command(CHECKER)
        .run_with(format!("\u{feff}{}\r\n", payload.replace("HALF", "\\ud83d")))
        .denied();
}

#[test]
fn a_hook_answers_while_its_stdin_is_still_open() {
    let world = World::new();
    let (_, _, b) = shared(&world);
    let mut hook = world
        .command(CHECKER)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut stdin = hook.stdin.take().unwrap();
    stdin.write_all(b.payload("PreToolUse", b.write_call("a")).to_string().as_bytes()).unwrap();
    wait_until("the hook has answered", || hook.try_wait().unwrap().is_some());
    assert_eq!(hook.wait().unwrap().code(), Some(2));
}

#[cfg(target_os = "linux")]
#[test]
fn a_50_mb_write_is_judged_in_little_memory() {
    let world = World::new();
    let (_, _, b) = shared(&world);
    let payload = b
        .payload("PreToolUse", b.write_call("a"))
        .to_string()
        .replace("\"x\"", &format!("\"{}\"", "é text \\n".repeat(5_000_000)));
    world
        .command("sh")
        .args(["-c", "ulimit -d 20000 && exec mopup-collision-checker"])
        .run_with(payload)
        .denied();
}

#[test]
fn input_past_the_limit_is_refused() {
    let world = World::new();
    refused(
        world.command(GATE).run_with(format!("{{\"content\": \"{}", "x".repeat(129 << 20))),
        "limit of 128 MiB",
    );
}

#[test]
fn a_session_id_is_never_a_file_name() {
    let world = World::new();
    let repo = world.repo("app");
    let target = world.root.join("escaped");
    for id in ["../../../escaped", target.to_str().unwrap(), "a\0b", "CON", "\u{1b}]0;title\u{7}\n"]
    {
        let session = world.session(id, &repo);
        session.subagent(id).send(POSTER, "PostToolUse", session.write_call("a")).silent();
    }
    let denial = world.session("B", &repo).ask_write("a").denied();
    assert!(!denial.stderr.contains(['\u{1b}', '\0']));
    assert!(
        !std::fs::read_dir(&world.root)
            .unwrap()
            .flatten()
            .any(|entry| entry.file_name().to_string_lossy().contains("escaped"))
    );
}

#[test]
fn a_session_whose_folder_is_gone_is_still_guarded() {
    let world = World::new();
    let (repo, _, b) = shared(&world);
    let lost = b.in_folder(world.root.join("deleted"));
    lost.start().passes();
    lost.ask_write(repo.path("a")).denied();
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs util-linux's script, for a terminal"]
fn on_a_terminal_a_hook_says_how_to_use_it() {
    let world = World::new();
    for hook in HOOKS {
        world
            .command("script")
            .args(["-qec", hook, "/dev/null"])
            .run()
            .exits(1)
            .says(format!("Usage: {hook} [--client codex|gemini] < event.json"));
    }
}
