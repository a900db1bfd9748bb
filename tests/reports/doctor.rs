//! `mopup doctor` on the client's settings, on mopup's own hooks and on the machine.
#![allow(clippy::disallowed_methods)]

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use mopup_test_support::{CHECKER, GATE, HOOKS, POSTER, Repo, World, files};
use serde_json::{Value, json};

use crate::{faults, hook_settings, install, script};

const NONE: [&str; 0] = [];

fn installed(world: &World) -> Repo<'_> {
    install(world);
    let repo = world.repo("my app");
    assert_eq!(faults(&repo), NONE);
    repo
}

fn user_settings(world: &World) -> PathBuf {
    world.home.join(".claude/settings.json")
}

fn edit_user_settings(world: &World, edit: impl FnOnce(&mut Value)) {
    let mut settings = serde_json::from_slice(&fs::read(user_settings(world)).unwrap()).unwrap();
    edit(&mut settings);
    fs::write(user_settings(world), settings.to_string()).unwrap();
}

#[test]
fn a_sound_installation_has_no_faults_and_its_board_stays_clean() {
    let world = World::new();
    let repo = world.repo("app");
    repo.mopup(&["doctor"]).exits(1).says("not registered").says("mopup init");
    install(&world);
    world.set_env("MOPUP_CLAIMS_IGNORE", "*");
    repo.mopup(&["doctor"]).ok().says("were denied in a scratch repository").says("No faults.");
    assert_eq!(world.mopup(&["claims", "--json"]).json()["claims"], json!([]));
    assert!(world.journal("denied").is_empty());
    assert_eq!(fs::read_dir(world.root.join("tmp")).unwrap().count(), 0);
}

#[test]
fn a_hooks_file_is_found_through_interpreters_and_variables_and_never_run() {
    let world = World::new();
    let repo = installed(&world);
    let ran = world.root.join("ran");
    let body = format!("#!/bin/sh\ntouch {}\n", ran.display());
    for name in ["good.sh", "bin/python3", "bin/node", "bin/uv"] {
        script(&repo, name, &body);
    }
    let path = std::env::join_paths([repo.path("bin"), "/usr/bin".into(), "/bin".into()]).unwrap();
    let inherited = std::env::var_os("PATH").unwrap();
    world.set_env("PATH", [path, inherited].join(":".as_ref()));
    script(&repo, "empty.sh", "");
    repo.write("plain.py", "pass");
    repo.write("empty.py", "");
    world.write("home/empty.js", "");
    for (command, expected) in [
        ("\"$CLAUDE_PROJECT_DIR\"/good.sh --flag missing.sh", None),
        ("\"$CLAUDE_PROJECT_DIR/empty.sh\"", Some("hook-empty")),
        ("\"${CLAUDE_PROJECT_DIR:-.}/gone.sh\" || true", Some("hook-missing")),
        ("./plain.py", Some("hook-not-executable")),
        ("python3 plain.py", None),
        ("python3 -u \"$CLAUDE_PROJECT_DIR/empty.py\"", Some("hook-empty")),
        ("A=1 /usr/bin/env python3 gone.py", Some("hook-missing")),
        ("python3 -m tool gone.py", None),
        ("uv run --quiet gone.py", Some("hook-missing")),
        ("node ~/empty.js", Some("hook-empty")),
        ("node $HOME/empty.js 2>&1", Some("hook-empty")),
        ("sh -e empty.sh", Some("hook-empty")),
        ("sh -c './good.sh && ./empty.sh'", Some("hook-empty")),
        ("cd bin && ./node ../empty.sh; echo done", Some("hook-empty")),
        ("no-such-program-anywhere", Some("hook-missing")),
        ("[ -f gone.sh ] && ./gone.sh", None),
        ("command -v absent >/dev/null && absent", None),
        ("\"$UNKNOWN/gone.sh\"", None),
        ("file=$(echo gone thing); echo \"$file\"", None),
        ("echo 'a && b' >> notes.txt", None),
    ] {
        repo.write(".claude/settings.json", hook_settings(command).to_string());
        assert_eq!(faults(&repo), Vec::from_iter(expected), "{command}");
    }
    let exec_form = json!({"type": "command", "command": "python3", "args": ["${CLAUDE_PROJECT_DIR}/empty.py"]});
    repo.write(
        ".claude/settings.json",
        json!({"hooks": {"Stop": [{"hooks": [exec_form]}]}}).to_string(),
    );
    repo.write(".claude/settings.local.json", hook_settings("./plain.py").to_string());
    edit_user_settings(&world, |settings| {
        settings["hooks"]["Notification"] = hook_settings("~/gone")["hooks"]["PreToolUse"].clone()
    });
    assert_eq!(
        faults(&world.folder("my app/src")),
        ["hook-missing", "hook-empty", "hook-not-executable"]
    );
    repo.mopup(&["doctor"]).says("chmod +x '").says("3 faults found");
    assert!(!ran.exists());
}

#[test]
fn settings_that_turn_hooks_off_are_faults() {
    let world = World::new();
    let repo = installed(&world);
    let entry = r#"{"type": "command", "command": "true"}"#;
    for (text, code, words) in [
        ("{\n  \"a\": 1,\n}".to_owned(), "bad-settings", "line 3 column 1"),
        ("[]".into(), "bad-settings", "not a JSON object"),
        (
            format!(r#"{{"hooks": {{"PreToolUse": [{entry}]}}}}"#),
            "malformed-hook",
            "ignore the whole file",
        ),
        (format!(r#"{{"hooks": {{"Stop": [{entry}]}}}}"#), "malformed-hook", "hooks.Stop[0]"),
        (
            r#"{"hooks": {"Stop": [{"hooks": [{"type": "command"}]}]}}"#.into(),
            "malformed-hook",
            "no \"command\"",
        ),
        (r#"{"hooks": {"preToolUse": []}}"#.into(), "malformed-hook", "spelt PreToolUse"),
        (r#"{"disableAllHooks": true}"#.into(), "hooks-disabled", "disableAllHooks"),
    ] {
        repo.write(".claude/settings.json", &text);
        assert_eq!(faults(&repo), [code], "{text}");
        repo.mopup(&["doctor"]).says(words);
    }
    repo.write(".claude/settings.local.json", "\u{feff}{\"disableAllHooks\": false}");
    assert_eq!(faults(&repo), NONE);
}

#[test]
fn our_hooks_must_be_registered_once_and_for_every_tool() {
    let world = World::new();
    let repo = installed(&world);
    let copy = repo.write(".claude/settings.json", fs::read(user_settings(&world)).unwrap());
    assert_eq!(faults(&repo), ["registered-twice"]);
    fs::write(&copy, r#"{"enabledPlugins": {"mopup@mopup": true}}"#).unwrap();
    repo.mopup(&["doctor"]).exits(1).says("and by the plugin");
    files::remove_file(copy).unwrap();
    edit_user_settings(&world, |settings| {
        settings["hooks"]["PreToolUse"][0]["matcher"] = "Bash".into()
    });
    assert_eq!(faults(&repo), ["partly-registered"]);
    install(&world);
    assert_eq!(faults(&repo), NONE);
}

#[test]
fn a_projects_own_plugins_do_not_hide_the_users() {
    let world = World::new();
    let repo = installed(&world);
    edit_user_settings(&world, |settings| {
        settings["enabledPlugins"] = json!({"mopup@company": true})
    });
    repo.write(".claude/settings.json", r#"{"enabledPlugins": {"other@market": true}}"#);
    repo.mopup(&["doctor"]).exits(1).says("and by the plugin");
    repo.write(".claude/settings.json", r#"{"enabledPlugins": {"mopup@company": false}}"#);
    assert_eq!(faults(&repo), NONE);
}

#[test]
fn the_main_checkouts_local_settings_count_in_a_worktree() {
    let world = World::new();
    let repo = installed(&world);
    repo.git(&["worktree", "add", "-q", "../tree"]);
    repo.write(".claude/settings.local.json", r#"{"enabledPlugins": {"mopup@mopup": true}}"#);
    world.folder("tree").mopup(&["doctor"]).exits(1).says("and by the plugin");
}

#[test]
fn a_guard_that_does_not_deny_or_is_of_another_version_is_a_fault() {
    let world = World::new();
    let repo = installed(&world);
    let sound = fs::read_to_string(user_settings(&world)).unwrap();
    let version = env!("CARGO_PKG_VERSION");
    for (hook, version, rest, code) in [
        (CHECKER, version, "exit 0", "guard-failed"),
        (CHECKER, version, "exit 2", "guard-failed"),
        (POSTER, version, "exit 0", "guard-failed"),
        (GATE, version, "exit 0", "guard-failed"),
        (GATE, "0.0.1", "exec mopup-worktree-gate", "other-version"),
    ] {
        let body =
            format!("#!/bin/sh\n[ \"$1\" = --version ] && echo {hook} {version} && exit\n{rest}\n");
        script(&world.folder("old"), hook, &body);
        let (real, fake) = (World::executable(hook), world.root.join("old").join(hook));
        fs::write(
            user_settings(&world),
            sound.replace(real.to_str().unwrap(), fake.to_str().unwrap()),
        )
        .unwrap();
        assert_eq!(faults(&repo), [code], "{hook}: {rest}");
        repo.mopup(&["doctor"]).says(fake.to_str().unwrap());
    }
}

#[test]
fn a_projects_program_is_not_run_for_bearing_one_of_our_names() {
    let world = World::new();
    let repo = installed(&world);
    let settings = fs::read_to_string(user_settings(&world)).unwrap();
    files::remove_file(user_settings(&world)).unwrap();
    repo.write(
        ".claude/settings.json",
        settings.replace(World::executables().to_str().unwrap(), "./bin"),
    );
    let ran = world.root.join("ran");
    for hook in HOOKS {
        script(&repo, &format!("bin/{hook}"), &format!("#!/bin/sh\ntouch {}\n", ran.display()));
    }
    repo.mopup(&["doctor"]).says("was not run").never_says("were denied");
    assert!(!ran.exists());
}

#[test]
fn a_live_session_from_which_no_hook_was_heard_is_a_fault() {
    let world = World::new();
    let repo = installed(&world);
    let session = world.session("api", &repo).with_client();
    let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_millis() as u64;
    session.status_file(json!({"name": "quiet", "startedAt": now + 600_000}));
    world.set_clock(Duration::from_secs(600));
    assert_eq!(faults(&repo), NONE, "it has only just started");
    world.set_clock(Duration::from_secs(1200));
    assert_eq!(faults(&repo), ["unheard-session"]);
    session.start().ok();
    assert_eq!(faults(&repo), NONE);
}

#[test]
fn sessions_that_cannot_be_listed_are_not_said_to_be_heard() {
    let world = World::new();
    let repo = installed(&world);
    repo.mopup(&["doctor"]).says("heard from every live session");
    let folder = user_settings(&world).with_file_name("sessions");
    std::os::unix::fs::symlink(&folder, &folder).unwrap();
    repo.mopup(&["doctor"]).says("the live sessions are unknown").never_says("heard from every");
}

#[test]
fn a_scheduler_that_does_not_run_the_pass_is_a_fault() {
    let world = World::new();
    let repo = world.repo("app");
    script(&world.folder("home"), "scheduler/systemctl", include_str!("../install/fake-scheduler"));
    world.set_env("MOPUP_SCHEDULER", world.home.join("scheduler/systemctl"));
    world.mopup(&["init"]).ok();
    repo.mopup(&["doctor"]).ok().says("the timer is running");
    files::remove_file(world.home.join("scheduler/timer")).unwrap();
    assert_eq!(faults(&repo), ["scheduler"]);
    world.mopup(&["init"]).ok();
    assert_eq!(faults(&repo), NONE);
}

#[test]
fn a_bad_config_an_unwritable_state_folder_and_no_git_are_faults() {
    let world = World::new();
    let repo = installed(&world);
    world.config("[reap]\nidle_after = 3\n");
    repo.write(".mopup.toml", "polcy = \"either\"\n");
    assert_eq!(faults(&repo), ["bad-config", "bad-config"]);
    repo.mopup(&["doctor"]).says("line 2: reap.idle_after").says("did you mean policy");
    world.config("");
    repo.write(".mopup.toml", "");
    world.set_env("PATH", World::executables());
    assert_eq!(faults(&repo), ["no-git"]);
    files::remove_dir_all(world.state()).unwrap();
    fs::write(world.state(), "").unwrap();
    assert!(faults(&repo).contains(&"state-unwritable".into()));
}
