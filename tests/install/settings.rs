//! What happens to the user's `settings.json`.

use std::fs;

use mopup_test_support::{CHECKER, CLEANER, GATE, POSTER, RunExt, World, files};
use serde_json::{Value, json};

use crate::{USER_SETTINGS, entries, parsed, rewrite, text, user_settings};

const EXAMPLE: &str = include_str!("../../settings.example.json");
const UNUSUAL: &str = "\u{feff}{\r\n\t\"zeta\": 1.50,\r\n\t\"hooks\": {\r\n\t\t\"Stop\": [\r\n\t\t\t\
    {\"hooks\": [{\"type\": \"command\", \"command\": \"say \\u00e9\"}]}\r\n\t\t]\r\n\t},\r\n\r\n\t\"alpha\" : [1,2]\r\n}";

fn foreign(command: &str) -> Value {
    json!({"type": "command", "command": command})
}

#[test]
fn the_example_is_what_init_writes_but_for_the_paths() {
    let world = World::new();
    world.mopup(&["init"]).ok();
    let folder = json!(World::executables().join("")).to_string();
    let bare =
        text(user_settings(&world)).replace(folder.trim_matches('"'), "").replace(".exe\"", "\"");
    assert_ne!(bare, text(user_settings(&world)));
    let (comment, entries): (Vec<_>, Vec<_>) =
        EXAMPLE.lines().partition(|it| it.contains("$comment"));
    assert_eq!(bare.trim_end(), entries.join("\n"));
    assert!(comment[0].contains("2.1.139"));
}

#[test]
fn a_file_that_nobody_else_changed_comes_back_byte_for_byte() {
    let originals = [
        UNUSUAL,
        "",
        "{}",
        "{ }\n",
        r#"{"hooks":{"Stop":[ ]},"worktree":{"bgIsolation":"worktree"}}"#,
    ];
    for original in originals {
        let world = World::new();
        let path = world.write(USER_SETTINGS, original);
        for command in [
            &["init"][..],
            &["policy", "--user", "one-folder"],
            &["init", "--strict"],
            &["init", "--policy", "worktrees"],
            &["init", "--policy", "one-folder", "--no-strict"],
        ] {
            world.mopup(command).ok();
            assert_eq!(entries(&parsed(&path), "PreToolUse").len(), 2);
        }
        world.mopup(&["uninstall"]).ok();
        assert_eq!(text(&path), original);
    }
}

#[test]
fn the_diff_shows_our_entries_alone_and_a_second_init_changes_nothing() {
    let world = World::new();
    let path = world.write(USER_SETTINGS, UNUSUAL);
    world.mopup(&["init"]).ok();
    let installed = text(&path);
    let mut lines = installed.split("\r\n").map(|line| line.trim_end_matches(','));
    for line in UNUSUAL.split("\r\n") {
        assert!(
            lines.any(|found| found == line.trim_end_matches(',')),
            "{line:?} is gone from {installed}"
        );
    }
    assert!(
        !installed.replace("\r\n", "").contains('\n') && !installed.contains("  "),
        "{installed:?}"
    );

    let modified = fs::metadata(&path).unwrap().modified().unwrap();
    world.mopup(&["init"]).ok().never_says("Changed");
    assert_eq!(fs::metadata(&path).unwrap().modified().unwrap(), modified);
}

#[test]
fn a_file_and_folder_that_were_absent_are_absent_again() {
    let world = World::new();
    world.mopup(&["init", "--policy", "one-folder"]).ok();
    assert!(user_settings(&world).exists());
    world.mopup(&["uninstall"]).ok().says("rescues").says(GATE);
    assert!(!world.home.join(".claude").exists());
    world.mopup(&["uninstall"]).ok().says("Nothing");
}

#[test]
fn init_backs_up_the_file_in_claude_config_dir() {
    let world = World::new();
    let path = world.write("elsewhere/settings.json", UNUSUAL);
    world
        .command("mopup")
        .arg("init")
        .env("CLAUDE_CONFIG_DIR", "elsewhere")
        .run()
        .ok()
        .says("backup");
    assert_eq!(entries(&parsed(&path), "SessionEnd").len(), 1);
    assert!(!user_settings(&world).exists());

    let only_entry = |folder| fs::read_dir(folder).unwrap().next().unwrap().unwrap().path();
    assert_eq!(text(only_entry(only_entry(world.state().join("backups")))), UNUSUAL);
    world.mopup(&["uninstall"]).ok();
    assert_eq!(text(&path), UNUSUAL, "the record names the file, whatever the variable says now");
}

#[test]
fn malformed_settings_are_refused_with_line_and_column_and_nothing_changes() {
    for (original, place) in [
        (&b"{\n  \"a\": 1,\n}"[..], "line 3, column 1"),
        (b"{\n  // note\n  \"a\": 1\n}", "line 2, column 3"),
        (b"{\n  \"hooks\": {", "line 2, column 12"),
        (b"[]", "line 1, column 1"),
        (b"{\n \"hooks\": []}", "line 2, column 11: hooks must be an object"),
        (b"{\"hooks\": {\"Stop\": {}}}", "line 1, column 20: Stop must be an array"),
        (b"{\"a\": \"\xff\"}", "not UTF-8"),
    ] {
        let world = World::new();
        let path = world.write(USER_SETTINGS, original);
        world.mopup(&["init"]).exits(1).says("settings.json").says(place);
        assert_eq!(fs::read(&path).unwrap(), original);
        assert!(!world.mopup_home.join("config.toml").exists());
    }
}

#[test]
fn a_read_only_file_is_refused_with_entries_that_work_when_pasted() {
    let world = World::new();
    let path = world.write(USER_SETTINGS, "{}");
    let writable = fs::metadata(&path).unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(&path, read_only.clone()).unwrap();
    let refusal = world.mopup(&["init"]).exits(1).says("read-only");
    assert_eq!(text(&path), "{}");
    assert!(!world.mopup_home.join("config.toml").exists());

    fs::set_permissions(&path, writable).unwrap();
    fs::write(&path, &refusal.stdout[refusal.stdout.find("{\n").unwrap()..]).unwrap();
    fs::set_permissions(&path, read_only).unwrap();
    world.mopup(&["init"]).ok();
}

#[cfg(unix)]
#[test]
fn a_link_into_dotfiles_and_the_mode_survive() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let world = World::new();
    let target = world.write("dotfiles/claude.json", UNUSUAL);
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    fs::create_dir(world.home.join(".claude")).unwrap();
    symlink("../../dotfiles/claude.json", user_settings(&world)).unwrap();
    for (command, is_installed) in [("init", true), ("uninstall", false)] {
        world.mopup(&[command]).ok();
        assert!(user_settings(&world).is_symlink());
        assert_eq!(fs::metadata(&target).unwrap().permissions().mode() & 0o777, 0o640);
        assert_eq!(text(&target) != UNUSUAL, is_installed);
        assert_eq!(fs::read_dir(world.root.join("dotfiles")).unwrap().count(), 1);
    }
}

#[test]
fn uninstall_keeps_what_others_added_even_in_our_groups() {
    let world = World::new();
    let path = user_settings(&world);
    let lookalikes = [
        "logger mopup-claim-poster",
        "mopup-claim-poster | tee log",
        "/bin/not-mopup-claim-poster",
    ]
    .map(foreign);
    world.mopup(&["init"]).ok();
    rewrite(&path, |settings| {
        settings["model"] = "opus".into();
        settings["hooks"]["Stop"][0]["hooks"].as_array_mut().unwrap().extend(lookalikes.clone());
    });
    world.mopup(&["init"]).ok().never_says("Changed");
    world.mopup(&["init", "--strict"]).ok();
    world.mopup(&["uninstall"]).ok();
    assert_eq!(parsed(&path), json!({"model": "opus", "hooks": {"Stop": [{"hooks": lookalikes}]}}));
}

#[test]
fn copied_old_and_doubled_entries_become_one_current_set() {
    let world = World::new();
    world.mopup(&["init"]).ok();
    let mut expected = parsed(user_settings(&world));

    let path = world.write(USER_SETTINGS, EXAMPLE);
    rewrite(&path, |settings| {
        let hooks = &mut settings["hooks"];
        hooks["SessionEnd"][0]["hooks"][0] = foreign(&format!("'/old place/{CLEANER}'"));
        let twice = hooks["Stop"][0].clone();
        hooks["Stop"].as_array_mut().unwrap().push(twice);
        hooks["PostToolUse"][0]["matcher"] = "Write".into();
        hooks["Notification"] = json!([{"hooks": [foreign(POSTER), foreign("beep")]}]);
    });
    world.mopup(&["init"]).ok();
    expected["hooks"]["Notification"] = json!([{"hooks": [foreign("beep")]}]);
    assert_eq!(parsed(&path)["hooks"], expected["hooks"]);
}

#[test]
fn uninstall_needs_no_record_to_find_our_entries() {
    let world = World::new();
    let path = world.write(USER_SETTINGS, UNUSUAL);
    world.mopup(&["init"]).ok();
    fs::write(world.state().join("install.json"), "{\"version\":1,").unwrap();
    world.mopup(&["uninstall"]).ok().says("corrupt");
    assert_eq!(text(&path), UNUSUAL);
}

#[test]
fn strict_marks_the_two_guards_and_outlasts_an_upgrade() {
    let world = World::new();
    let blocking = || {
        let settings = parsed(user_settings(&world));
        let all = settings["hooks"]
            .as_object()
            .unwrap()
            .keys()
            .flat_map(|event| entries(&settings, event));
        all.filter(|entry| entry["onFailure"] == "block")
            .map(|entry| entry["command"].clone())
            .collect::<Vec<_>>()
    };
    let guards = [GATE, CHECKER].map(|name| json!(World::executable(name)));
    world.mopup(&["init", "--strict", "--policy", "one-folder"]).ok();
    assert_eq!(blocking(), guards);
    world.mopup(&["init"]).ok().says("--no-strict");
    assert_eq!(blocking(), guards);
    world.mopup(&["init", "--no-strict"]).ok();
    assert!(blocking().is_empty());
}

#[test]
fn inits_and_policies_that_race_lose_nothing() {
    let world = World::new();
    let path = world.write(USER_SETTINGS, UNUSUAL);
    let repos = ["one", "two", "three"].map(|name| world.repo(name));
    std::thread::scope(|scope| {
        for repo in &repos {
            scope.spawn(|| world.mopup(&["init", "--policy", "one-folder"]).ok());
            scope.spawn(|| repo.mopup(&["policy", "one-folder"]).ok());
        }
    });
    assert_eq!(entries(&parsed(&path), "PreToolUse").len(), 2);
    world.mopup(&["uninstall"]).ok();
    assert_eq!(text(&path), UNUSUAL);
    assert!(repos.iter().all(|repo| !repo.path(".claude").exists()));
}

#[test]
fn dry_runs_change_nothing() {
    let world = World::new();
    let path = world.write(USER_SETTINGS, UNUSUAL);
    world.mopup(&["init", "--dry-run"]).ok().says("Would change").says("Would create");
    assert_eq!(text(&path), UNUSUAL);
    assert!(
        !world.mopup_home.join("config.toml").exists()
            && !world.state().join("install.json").exists()
    );

    world.mopup(&["init"]).ok();
    let installed = text(&path);
    world.mopup(&["uninstall", "--dry-run"]).ok().says("Would change");
    assert_eq!(text(&path), installed);
}

#[test]
fn backups_are_few_and_include_the_first() {
    let world = World::new();
    world.write(USER_SETTINGS, UNUSUAL);
    for policy in ["one-folder", "either"].repeat(6) {
        world.mopup(&["policy", "--user", policy]).ok();
        rewrite(user_settings(&world), |_| ());
    }
    let folder =
        fs::read_dir(world.state().join("backups")).unwrap().next().unwrap().unwrap().path();
    let copies: Vec<_> =
        fs::read_dir(folder).unwrap().map(|copy| text(copy.unwrap().path())).collect();
    assert_eq!(copies.len(), 10);
    assert!(copies.iter().any(|copy| copy == UNUSUAL));
}

#[test]
fn a_file_that_init_made_stays_once_the_user_has_put_something_in_it() {
    let world = World::new();
    world.mopup(&["init"]).ok();
    rewrite(user_settings(&world), |settings| settings["model"] = "mine".into());
    world.mopup(&["uninstall"]).ok();
    assert_eq!(parsed(user_settings(&world)), json!({"model": "mine"}));
}

#[test]
fn without_its_record_uninstall_empties_the_file_and_leaves_it() {
    let world = World::new();
    world.mopup(&["init"]).ok();
    files::remove_file(world.state().join("install.json")).unwrap();
    world.mopup(&["uninstall"]).ok();
    assert_eq!(parsed(user_settings(&world)), json!({}));
}
