//! Old clients, managed settings and an old git. The programs are stand-ins with recorded answers.

use mopup_test_support::{GATE, World};
use serde_json::json;

use crate::{entries, parsed, user_settings};

const MANAGED: &str = if cfg!(target_os = "macos") {
    "system/Library/Application Support/ClaudeCode"
} else {
    "system/etc/claude-code"
};

fn client(world: &World, version: &str) {
    world.stand_in("claude", &format!("echo '{version} (Claude Code)'"));
}

fn init(world: &World) -> mopup_test_support::Run {
    world.mopup(&["init", "--no-schedule"])
}

#[test]
fn init_writes_what_the_client_can_read_and_names_what_is_missing() {
    for (version, has_batch, has_args, missing) in [
        ("2.1.81", false, false, "PostToolBatch"),
        ("2.1.121", true, false, "through a shell"),
        ("2.1.139", true, true, "scheduled tasks"),
        ("2.1.294", true, true, "--strict"),
    ] {
        let world = World::new();
        client(&world, version);
        init(&world).ok().says(version).says(missing).says("claude update");
        let settings = parsed(user_settings(&world));
        assert_eq!(!entries(&settings, "PostToolBatch").is_empty(), has_batch, "{version}");
        assert_eq!(entries(&settings, "Stop")[0]["args"].is_array(), has_args, "{version}");
        world.mopup(&["doctor"]).ok().says(missing);
        world.mopup(&[]).ok().never_says("not registered");
        world.mopup(&["uninstall"]).ok();
        assert!(!user_settings(&world).exists());
    }
}

#[test]
fn doctor_faults_a_mismatch_in_either_direction_and_init_cures_it() {
    let world = World::new();
    init(&world).ok().says("no Claude Code was found, so 2.1.295 or later is assumed");
    let repo = world.repo("app");
    for (version, problem) in [("2.1.81", "ignores the whole"), ("2.1.358", "PostToolBatch")] {
        client(&world, version);
        repo.mopup(&["doctor"]).exits(1).says(problem).says("mopup init");
        init(&world).ok();
        repo.mopup(&["doctor"]).ok().says(version);
    }
}

#[test]
fn a_client_that_is_too_old_is_refused_and_a_running_one_counts() {
    let world = World::new();
    client(&world, "2.1.358");
    let session = world.session("A", &world.root).with_client();
    session.status_file(json!({"version": "2.0.77"}));
    init(&world).exits(1).says("2.0.77").says(format!("pid {}", session.client_pid()));
    world.mopup(&["policy", "--user", "one-folder"]).exits(1).says("2.0.77");
    assert!(!user_settings(&world).exists());
    session.crash();
    init(&world).ok().never_says("claude update");
}

#[test]
fn the_plugin_is_a_fault_on_a_client_that_cannot_run_it() {
    let world = World::new();
    world.write(user_settings(&world), r#"{"enabledPlugins": {"mopup@mopup": true}}"#);
    client(&world, "2.1.130");
    world.mopup(&["doctor"]).exits(1).says("plugin, which needs 2.1.139");
}

#[test]
fn managed_settings_that_turn_the_hooks_off_are_named() {
    let files = [
        format!("{MANAGED}/managed-settings.json"),
        format!("{MANAGED}/managed-settings.d/10-hooks.json"),
        "home/.claude/remote-settings.json".into(),
        "system/Library/Managed Preferences/com.anthropic.claudecode.plist".into(),
    ];
    let rules = [
        ("allowManagedHooksOnly", json!(true)),
        ("disableAllHooks", json!(true)),
        ("strictPluginOnlyCustomization", json!(["skills", "hooks"])),
        ("strictPluginOnlyCustomization", json!(true)),
    ];
    for (file, (key, value)) in files.iter().zip(rules) {
        let world = World::new();
        world.stand_in("plutil", "cat \"$6\"");
        world.write(
            file,
            format!("\u{feff}{}", json!({key: value}))
                .trim_start_matches(|it| it == '\u{feff}' && file.ends_with("plist")),
        );
        init(&world).ok().says(key).says("no session is guarded");
        world.mopup(&["doctor"]).exits(1).says(key).says(file.rsplit('/').next().unwrap());
    }
}

#[test]
fn managed_settings_that_leave_them_on_are_no_fault() {
    let world = World::new();
    init(&world).ok();
    let main = format!("{MANAGED}/managed-settings.json");
    world.write(
        &main,
        json!({"disableAllHooks": true, "strictPluginOnlyCustomization": ["skills"]}).to_string(),
    );
    world
        .write(format!("{MANAGED}/managed-settings.d/later.json"), r#"{"disableAllHooks": false}"#);
    world.mopup(&["doctor"]).ok();

    let hooks = parsed(user_settings(&world))["hooks"].clone();
    assert!(hooks.to_string().contains(GATE));
    world.write(user_settings(&world), "{}");
    world.write(&main, json!({"allowManagedHooksOnly": true, "hooks": hooks}).to_string());
    world.mopup(&["doctor"]).ok();
}

#[test]
fn codexs_requirements_are_read_from_a_file_and_from_a_device_manager() {
    for (file, text, named) in [
        (
            "etc/codex/requirements.toml",
            "allow_managed_hooks_only = true\r\n",
            "allow_managed_hooks_only",
        ),
        ("etc/codex/requirements.toml", "[features]\nhooks = false", "features.hooks"),
        (
            "Library/Managed Preferences/com.openai.codex.plist",
            r#"{"requirements_toml_base64": "YWxsb3dfbWFuYWdlZF9ob29rc19vbmx5ID0gdHJ1ZQ=="}"#,
            "allow_managed_hooks_only",
        ),
    ] {
        let world = World::new();
        world.stand_in("plutil", "cat \"$6\"");
        world.stand_in("codex", "echo codex-cli 0.130.0");
        world.write(format!("system/{file}"), text);
        world
            .mopup(&["init", "--client", "codex", "--no-schedule"])
            .ok()
            .says(named)
            .says("0.130.0");
        world.mopup(&["doctor"]).exits(1).says(named);
    }
}

#[test]
fn doctor_says_what_an_old_git_cannot_do() {
    let git = which::which("git").unwrap();
    for (version, code, text) in [
        ("2.34.1", 0, "only fast-forward"),
        ("2.25.1", 1, "too old"),
        ("2.39.5 (Apple Git-154)", 0, "No faults"),
    ] {
        let world = World::new();
        init(&world).ok();
        world.stand_in(
            "git",
            &format!(
                "[ \"$1\" != --version ] || exec echo 'git version {version}'\nexec '{}' \"$@\"",
                git.display()
            ),
        );
        world.mopup(&["doctor"]).exits(code).says(text);
    }
}
