//! A policy, and the client's settings that must change with it.

use std::path::Path;

use mopup_test_support::{GATE, RunExt, World, files};
use serde_json::{Value, json};

use crate::{USER_SETTINGS, entries, parsed, rewrite, text, user_settings};

const LOCAL: &str = ".claude/settings.local.json";

/// How many entries the two Worktree events have, and `worktree.bgIsolation`.
fn worktree_settings(path: impl AsRef<Path>) -> (usize, usize, Value) {
    let settings = parsed(path);
    let count = |event| entries(&settings, event).len();
    (count("WorktreeCreate"), count("WorktreeRemove"), settings["worktree"]["bgIsolation"].clone())
}

#[test]
fn only_one_folder_registers_the_worktree_events_and_the_earlier_isolation_comes_back() {
    let world = World::new();
    let path = world
        .write(USER_SETTINGS, r#"{"worktree": {"bgIsolation": "worktree", "baseRef": "head"}}"#);
    for other in ["worktrees", "either"] {
        world.mopup(&["init", "--policy", "one-folder"]).ok();
        world.mopup(&["init"]).ok().says("one-folder");
        assert_eq!(worktree_settings(&path), (1, 1, json!("none")));
        world.mopup(&["policy", "--user", other]).ok();
        assert_eq!(worktree_settings(&path), (0, 0, json!("worktree")));
        assert_eq!(entries(&parsed(&path), "PreToolUse").len(), 2);
        assert_eq!(world.mopup(&["policy", "--json"]).json()["policy"], other);
    }
}

#[test]
fn an_isolation_that_the_user_chose_stays() {
    let world = World::new();
    let path = world.write(USER_SETTINGS, r#"{"worktree": {"bgIsolation": "none"}}"#);
    world.mopup(&["init", "--policy", "one-folder"]).ok();
    world.mopup(&["init", "--policy", "either"]).ok();
    assert_eq!(worktree_settings(&path), (0, 0, json!("none")));

    world.write(USER_SETTINGS, "{}");
    world.mopup(&["init", "--policy", "one-folder"]).ok();
    rewrite(&path, |settings| settings["worktree"]["bgIsolation"] = "worktree".into());
    world.mopup(&["uninstall"]).ok();
    assert_eq!(parsed(&path), json!({"worktree": {"bgIsolation": "worktree"}}));
}

#[test]
fn init_follows_the_config_file_and_not_a_variable() {
    let world = World::new();
    world.command("mopup").arg("init").env("MOPUP_POLICY", "one-folder").run().ok();
    assert_eq!(worktree_settings(user_settings(&world)), (0, 0, Value::Null));
    world.config("policy = 'one-folder'");
    world.mopup(&["init"]).ok();
    assert_eq!(worktree_settings(user_settings(&world)), (1, 1, json!("none")));
}

#[test]
fn a_repositorys_policy_leaves_one_portable_file_to_commit_and_is_undone_whole() {
    let world = World::new();
    let repo = world.repo("repo");
    let exclude = repo.write(".git/info/exclude", "scratch");
    let linked = repo.worktree("linked", "topic");
    world.mopup(&["init"]).ok();
    let users = text(user_settings(&world));

    linked.mopup(&["-C", "src", "policy", "one-folder"]).ok();
    assert_eq!(worktree_settings(repo.path(LOCAL)), (1, 1, json!("none")));
    assert_eq!(repo.git(&["status", "--porcelain", "-uall"]), "?? .mopup.toml");
    assert!(!repo.read(".mopup.toml").contains(world.root.to_str().unwrap()));
    assert_eq!(text(user_settings(&world)), users);
    linked.mopup(&["policy"]).ok().says("one-folder").says(".mopup.toml, line 2");

    repo.mopup(&["policy", "worktrees"]).ok();
    assert!(!repo.path(".claude").exists());
    assert_eq!(text(&exclude), "scratch");

    repo.mopup(&["policy", "one-folder"]).ok();
    world.mopup(&["uninstall"]).ok();
    assert_eq!(repo.git(&["status", "--porcelain", "--ignored"]), "");
    assert_eq!(text(&exclude), "scratch");
}

#[test]
fn local_settings_that_git_tracks_get_no_path_of_this_machine() {
    let world = World::new();
    let repo = world.repo("repo");
    repo.write(LOCAL, "{}");
    repo.commit_all("share the local settings");
    repo.mopup(&["policy", "one-folder"]).ok().says("must be on PATH").says("run `mopup init`");
    assert_eq!(entries(&parsed(repo.path(LOCAL)), "WorktreeCreate")[0]["command"], GATE);
}

#[test]
fn init_for_a_project_leaves_the_users_settings_and_policy_alone() {
    let world = World::new();
    let repo = world.repo("repo");
    repo.mopup(&["init", "--project", "--policy", "one-folder"]).ok();
    assert_eq!(worktree_settings(repo.path(LOCAL)), (1, 1, json!("none")));
    assert!(!user_settings(&world).exists());
    assert_eq!(world.mopup(&["policy", "--json"]).json()["policy"], "either");

    repo.mopup(&["policy", "either"]).ok();
    assert_eq!(worktree_settings(repo.path(LOCAL)), (0, 0, Value::Null));
    assert_eq!(entries(&parsed(repo.path(LOCAL)), "PreToolUse").len(), 2);
    assert_eq!(repo.git(&["status", "--porcelain"]), "?? .mopup.toml");
}

#[test]
fn a_committed_policy_belongs_to_the_repository_and_outlasts_uninstall() {
    let world = World::new();
    let repo = world.repo("repo");
    repo.mopup(&["policy", "one-folder"]).ok();
    repo.commit_all("one folder");
    world.mopup(&["uninstall"]).ok().says(".mopup.toml");
    assert_eq!(repo.git(&["status", "--porcelain", "--ignored"]), "");

    repo.mopup(&["policy", "worktrees"]).ok();
    world.mopup(&["uninstall"]).ok();
    assert_eq!(repo.git(&["status", "--porcelain", "--ignored"]), "");
}

#[test]
fn a_broken_or_deleted_project_does_not_stop_uninstall_elsewhere() {
    let world = World::new();
    let [broken, deleted, sound] = ["broken", "deleted", "sound"].map(|name| world.repo(name));
    [&broken, &deleted, &sound]
        .into_iter()
        .for_each(|repo| _ = repo.mopup(&["policy", "one-folder"]).ok());
    world.mopup(&["init"]).ok();
    let whole = broken.read(LOCAL);
    broken.write(LOCAL, &whole[..40]);
    if cfg!(windows) {
        // As to the recycle bin. Wine will not remove git's read-only files.
        files::rename(&deleted, world.root.join("bin")).unwrap();
    } else {
        files::remove_dir_all(&deleted).unwrap();
    }

    world.mopup(&["uninstall"]).exits(1).says("broken");
    assert!(
        !sound.path(LOCAL).exists() && !user_settings(&world).exists() && !deleted.root.exists()
    );
    assert!(world.mopup_home.join("config.toml").exists(), "hooks that remain need their config");
    broken.write(LOCAL, whole);
    world.mopup(&["uninstall"]).ok();
    assert!(!broken.path(".claude").exists());
}

#[test]
fn the_policy_is_not_set_when_the_settings_that_go_with_it_cannot_be() {
    let world = World::new();
    let repo = world.repo("repo");
    repo.write(LOCAL, "{,}");
    repo.mopup(&["policy", "one-folder"]).exits(1).says("line 1, column 2");
    assert!(!repo.path(".mopup.toml").exists());
    repo.mopup(&["uninstall"]).ok();
}

#[test]
fn bad_usage_is_explained() {
    let world = World::new();
    world.mopup(&["policy", "worktrees"]).exits(1).says("--user");
    for args in [&["init", "--project"][..], &["pre-commit", "--install"], &["repair"]] {
        world.mopup(args).exits(1).says("is not in a git repository");
    }
    world.mopup(&["init", "--policy", "one-foldr"]).exits(2).says("one-folder");
}

#[cfg(unix)]
#[test]
fn what_the_client_writes_between_our_read_and_our_write_is_not_lost() {
    let world = World::new();
    let repo = world.repo("repo");
    repo.write(LOCAL, "{}");
    // git is asked about the file after it has been read, and runs this monitor when it is.
    let meddle = format!(r#"echo '{{"writer":' $$ '}}' >{LOCAL}; false"#);
    repo.git(&["config", "core.fsmonitor", &meddle]);
    repo.mopup(&["policy", "one-folder"]).exits(1).says("try again");
    assert!(parsed(repo.path(LOCAL))["writer"].is_u64() && !repo.read(LOCAL).contains(GATE));
    assert!(!repo.path(".mopup.toml").exists());
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_halfway_does_not_forget_the_earlier_isolation() {
    let world = World::new();
    let repo = world.repo("repo");
    repo.write(LOCAL, r#"{"worktree": {"bgIsolation": "worktree"}}"#);
    repo.mopup(&["policy", "one-folder"]).ok();
    repo.git(&["config", "core.fsmonitor", &format!("echo >>{LOCAL}; false")]);
    rewrite(repo.path(LOCAL), |settings| settings["hooks"] = json!({}));
    repo.mopup(&["policy", "one-folder"]).exits(1).says("try again");
    repo.git(&["config", "--unset", "core.fsmonitor"]);
    repo.mopup(&["policy", "either"]).ok();
    assert_eq!(worktree_settings(repo.path(LOCAL)), (0, 0, json!("worktree")));
}
