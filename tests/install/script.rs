//! `install/install.sh`.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use mopup_test_support::client::installer;
use mopup_test_support::{CLEANER, GATE, HOOKS, RunExt, World};
use serde_json::json;

use crate::{entries, parsed, text, user_settings};

/// A release archive as it is unpacked, with the executables under test.
fn archive(world: &World) -> std::path::PathBuf {
    let root = world.root.join("mopup 1.0");
    ["bin", "install"]
        .into_iter()
        .for_each(|folder| fs::create_dir_all(root.join(folder)).unwrap());
    let executables = HOOKS.into_iter().chain(["mopup"]).map(World::executable);
    world.command("cp").args(executables).arg(root.join("bin")).run().ok();
    world.command("cp").arg(installer(world).get_program()).arg(root.join("install")).run().ok();
    root
}

#[track_caller]
fn assert_installed(world: &World, folder: &Path) {
    assert_eq!(fs::read_dir(folder).unwrap().count(), 6);
    let entry = entries(&parsed(user_settings(world)), "SessionEnd").remove(0);
    assert_eq!((&entry["command"], &entry["args"]), (&json!(folder.join(CLEANER)), &json!([])));
}

#[test]
fn a_release_archive_installs_without_rust_and_passes_its_arguments_on() {
    let world = World::new();
    let script = archive(&world).join("install/install.sh");
    world.set_env("PATH", "/usr/bin:/bin");
    world.command(&script).arg("--dry-run").run().ok().says("would be installed");
    assert!(!world.home.join(".local").exists() && !user_settings(&world).exists());

    world.command(&script).args(["--policy", "worktrees"]).run().ok().says("to your PATH");
    assert_installed(&world, &world.home.join(".local/bin"));
    world.mopup(&["policy"]).says("worktrees: ");
}

#[test]
fn an_upgrade_replaces_each_executable_whole_or_none() {
    let world = World::new();
    let archive = archive(&world);
    let install = || world.command(archive.join("install/install.sh")).run();
    install().ok();
    let gate = world.home.join(".local/bin").join(GATE);
    let held_open = fs::File::open(&gate).unwrap();
    let is_replaced = || fs::metadata(&gate).unwrap().ino() != held_open.metadata().unwrap().ino();

    fs::write(archive.join("bin").join(CLEANER), "").unwrap();
    install().exits(1).says(CLEANER).says("nothing was installed");
    world.command(archive.join("bin/mopup")).arg("init").run().exits(1).says(CLEANER);
    assert!(!is_replaced());
    installer(&world).run().ok();
    assert!(is_replaced(), "a running hook's file was written in place");
    assert_installed(&world, &world.home.join(".local/bin"));
}

#[test]
fn installing_in_another_folder_moves_every_registered_entry() {
    let world = World::new();
    let repo = world.repo("repo");
    world.mopup(&["init"]).ok();
    repo.mopup(&["policy", "one-folder"]).ok();
    installer(&world).env("INSTALL_DIR", "new place").run().ok();
    assert_installed(&world, &world.root.join("new place"));
    let local = repo.path(".claude/settings.local.json");
    assert_eq!(
        entries(&parsed(&local), "WorktreeCreate")[0]["command"],
        json!(world.root.join("new place").join(GATE))
    );
    assert!(!text(&local).contains("PreToolUse"));
    world.mopup(&["uninstall"]).ok();
    assert!(!local.exists());
}

#[test]
#[ignore = "needs minutes, for a release build"]
#[allow(clippy::disallowed_methods, reason = "the build needs the caller's toolchain")]
fn a_checkout_is_built_and_installed() {
    let world = World::new();
    let mut install = installer(&world);
    install.env_remove("PREBUILT_DIR").env("CARGO_NET_OFFLINE", "true");
    for name in ["CARGO_HOME", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN"] {
        install.envs(std::env::var_os(name).map(|value| (name, value)));
    }
    install.run().ok();
    assert_installed(&world, &world.home.join(".local/bin"));
}

#[test]
fn executables_from_a_download_lose_its_mark_before_any_is_run() {
    let world = World::new();
    let archive = archive(&world);
    world.stand_in("xattr", "[ \"$1\" != -c ] || echo \"${2##*/}\" >> ~/cleared");
    world.command(archive.join("install/install.sh")).run().ok();
    assert_eq!(text(world.home.join("cleared")).lines().count(), 6);
    assert_installed(&world, &world.home.join(".local/bin"));
}
