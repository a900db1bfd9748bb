//! `init --client`, and `uninstall` and `doctor` after it.

use std::fs;
use std::path::PathBuf;

use mopup_test_support::{CHECKER, GATE, HOOKS, POSTER, Run, RunExt, World, files};
use serde_json::Value;

const CLIENTS: [(&str, &str, &str); 2] = [
    ("codex", ".codex/hooks.json", "PreToolUse"),
    ("gemini", ".gemini/settings.json", "BeforeTool"),
];

fn init(world: &World, client: &str, more: &[&str]) -> Run {
    world.command("mopup").args(["init", "--no-schedule", "--client", client]).args(more).run()
}

fn read(path: &PathBuf) -> String {
    fs::read_to_string(path).unwrap()
}

#[test]
fn init_registers_the_five_hooks_once_and_uninstall_leaves_nothing() {
    for (client, file, _) in CLIENTS {
        let world = World::new();
        let path = world.home.join(file);
        init(&world, client, &["--dry-run"]).ok().says("Would create");
        assert!(!path.exists());
        init(&world, client, &[]).ok().says(file);
        let text = read(&path);
        assert!(
            HOOKS.iter().all(|hook| text.contains(&format!("{hook} --client {client}"))),
            "{text}"
        );
        init(&world, client, &[]).ok().never_says("Changed");
        assert!(!world.home.join(".claude").exists());
        world.mopup(&["uninstall"]).ok();
        assert!(!path.parent().unwrap().exists());
    }
}

#[test]
fn the_users_own_settings_come_back_byte_for_byte() {
    let own = r#"{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "x; mopup-claim-poster --client codex || exit 1"}]}]}}"#;
    for (client, file, text) in [
        ("codex", CLIENTS[0].1, own),
        ("gemini", CLIENTS[1].1, own),
        ("gemini", CLIENTS[1].1, "// mine\n{\n\t\"a\": \"http://x\" // why, and /* how */\n}\n"),
        ("gemini", CLIENTS[1].1, "{ /* nothing yet */ }"),
        ("gemini", CLIENTS[1].1, "{\"hooks\": { // none\n}}"),
    ] {
        let world = World::new();
        let path = world.write(world.home.join(file), text);
        init(&world, client, &[]).ok().says("backup");
        assert!(read(&path).contains(CHECKER));
        world.mopup(&["uninstall"]).ok();
        assert_eq!(read(&path), text);
    }
}

#[test]
fn a_comment_added_since_survives_even_if_the_record_is_lost() {
    let world = World::new();
    let path = world.write(world.home.join(CLIENTS[1].1), "{\n  \"a\": 1\n}\n");
    init(&world, "gemini", &[]).ok();
    fs::write(&path, read(&path).replacen("1,", "1, // one, not two", 1)).unwrap();
    files::remove_file(world.state().join("install.json")).unwrap();
    world.mopup(&["uninstall"]).ok();
    assert_eq!(
        read(&path).split_whitespace().collect::<Vec<_>>().join(" "),
        "{ \"a\": 1 // one, not two }"
    );
}

#[test]
fn a_broken_file_is_left_alone() {
    for (client, file, _) in CLIENTS {
        let world = World::new();
        let path = world.write(world.home.join(file), "{\"a\": 1,\n}");
        init(&world, client, &[]).exits(1).says("line 2");
        assert_eq!(read(&path), "{\"a\": 1,\n}");
    }
}

#[test]
fn their_own_variables_move_the_files_and_project_is_refused() {
    let world = World::new();
    world.set_env("CODEX_HOME", world.root.join("c"));
    world.set_env("GEMINI_CLI_HOME", world.root.join("g"));
    for (client, file) in [("codex", "c/hooks.json"), ("gemini", "g/.gemini/settings.json")] {
        init(&world, client, &["--project"]).exits(2).says("leave out --project");
        init(&world, client, &[]).ok();
        assert!(world.root.join(file).exists());
    }
}

#[test]
fn a_hook_under_an_awkward_path_runs_and_a_missing_one_stops_calls_only_when_strict() {
    for ((client, file, event), (flag, code)) in
        CLIENTS.into_iter().zip([("--strict", 2), ("--no-strict", 1)])
    {
        let world = World::new();
        let folder = world.root.join("it's $a; b");
        fs::create_dir(&folder).unwrap();
        for name in HOOKS.into_iter().chain(["mopup"]) {
            let (from, to) = (World::executable(name), folder.join(name));
            fs::hard_link(&from, &to)
                .or_else(|_| world.command("cp").args([from, to]).status().map(drop))
                .unwrap();
        }
        world
            .command(folder.join("mopup"))
            .args(["init", "--no-schedule", flag, "--client", client])
            .run()
            .ok();
        let path = world.home.join(file);
        let settings: Value = serde_json::from_str(&read(&path)).unwrap();
        let entry = &settings["hooks"][event][1]["hooks"][0];
        assert_eq!(entry["timeout"], if client == "gemini" { 40_000 } else { 40 });
        let run = || {
            world
                .command("sh")
                .args(["-c", entry["command"].as_str().unwrap()])
                .run_with(r#"{"hook_event_name": "x"}"#)
        };
        run().silent();
        files::remove_file(folder.join(CHECKER)).unwrap();
        run().exits(code).says(CHECKER);
        // Any later init points every client at the executables that it runs from.
        init(&world, "claude", &[]).ok();
        assert!(
            !read(&path).contains("$a")
                && read(&path).contains(&format!("{client} || exit {code}"))
        );
    }
}

#[test]
fn a_policy_given_for_another_client_reaches_claude_codes_settings_only() {
    let world = World::new();
    init(&world, "claude", &[]).ok();
    init(&world, "codex", &["--policy", "one-folder"]).ok();
    assert!(read(&world.home.join(".claude/settings.json")).contains("WorktreeCreate"));
    assert!(!read(&world.home.join(CLIENTS[0].1)).contains("orktreeCreate"));
}

#[test]
fn init_tells_what_keeps_the_hooks_from_running() {
    let world = World::new();
    init(&world, "codex", &[]).ok().says("Codex skips 9 hooks");
    world.write(world.home.join(".codex/config.toml"), "[features]\nhooks = false\n");
    init(&world, "codex", &[]).ok().says("features.hooks = false");
    world.write(world.home.join(CLIENTS[1].1), r#"{"hooksConfig": {"enabled": false}}"#);
    init(&world, "gemini", &[]).ok().says("hooksConfig.enabled = false");
}

#[test]
fn doctor_knows_each_client_and_does_not_ask_for_claude_code() {
    let world = World::new();
    init(&world, "gemini", &[]).ok();
    world.mopup(&["doctor"]).ok().says("registered with Gemini CLI").never_says("Codex");
    let path = world.home.join(CLIENTS[1].1);
    let good = read(&path);
    let mut disabled: Value = serde_json::from_str(&good).unwrap();
    let command = disabled["hooks"]["BeforeTool"][0]["hooks"][0]["command"].clone();
    disabled["hooksConfig"] = serde_json::json!({"disabled": [command]});
    for (text, code) in [
        (good.replace("AfterTool", "Notification"), "partly-registered"),
        (good.replace(World::executables().to_str().unwrap(), "/gone"), "hook-missing"),
        (disabled.to_string(), "client-hooks-off"),
        (good.replacen('{', "", 1), "client-unreadable"),
    ] {
        fs::write(&path, text).unwrap();
        assert_eq!(world.mopup(&["doctor", "--json"]).exits(1).json()["faults"][0]["code"], code);
    }
    fs::write(&path, good).unwrap();
    init(&world, "codex", &[]).ok();
    world.mopup(&["doctor"]).exits(1).says("Codex skips 9 hooks");
    world.mopup(&["status"]).says("Codex skips 9 hooks");
}

#[test]
fn doctor_runs_each_clients_guards_and_asks_their_version() {
    let version = env!("CARGO_PKG_VERSION");
    for (client, file, _) in CLIENTS {
        let world = World::new();
        init(&world, client, &[]).ok();
        let path = world.home.join(file);
        let sound = read(&path);
        let faults = || {
            let report = world.mopup(&["doctor", "--json"]).json();
            let faults = report["faults"].as_array().unwrap().iter();
            Vec::from_iter(faults.filter(|fault| fault["code"] != "untrusted").cloned())
        };
        for (hook, version, rest, code) in [
            (GATE, "0.0.1", r#"exec mopup-worktree-gate "$@""#, "other-version"),
            (GATE, version, "exit 0", "guard-failed"),
            (POSTER, version, "exit 0", "guard-failed"),
            (CHECKER, version, "exit 0", "guard-failed"),
        ] {
            let fake = world.root.join("old").join(hook);
            let tell = format!(r#"[ "$1" = --version ] && echo {hook} {version} && exit"#);
            crate::write_script(&world, &fake, &format!("#!/bin/sh\n{tell}\n{rest}\n"));
            let (real, fake) = (World::executable(hook), fake.to_str().unwrap());
            fs::write(&path, sound.replace(real.to_str().unwrap(), fake)).unwrap();
            let found = faults();
            assert_eq!(found.len(), 1, "{client}, {hook}: {found:?}");
            assert_eq!((&found[0]["code"], &found[0]["path"]), (&code.into(), &fake.into()));
            assert!(found[0].to_string().contains(&format!("mopup init --client {client}")));
        }
        fs::write(&path, sound).unwrap();
        assert_eq!(faults(), [] as [Value; 0]);
        world.mopup(&["doctor"]).says(format!("{client}: a collision and a forbidden worktree"));
    }
}
