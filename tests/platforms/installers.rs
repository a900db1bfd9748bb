//! `install.sh` and `install.ps1`, while sessions run. `scripts/check-installs` covers the routes.

use std::fs;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};

use mopup_test_support::client::installer;
use mopup_test_support::{CLEANER, HOOKS, RunExt, World};

use crate::in_checkout;

/// Brackets are wildcards to PowerShell.
const PLACE: &str = "my [1] tools/bin";

fn powershell_installer(world: &World) -> Command {
    let mut command = world.command("pwsh");
    command.args(["-NoProfile", "-File"]).arg(in_checkout("install/install.ps1"));
    command.env("PREBUILT_DIR", World::executables());
    command.envs([
        ("POWERSHELL_TELEMETRY_OPTOUT", "1"),
        ("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1"),
    ]);
    command
}

/// Runs every hook over and over while `install` replaces them.
fn check_upgrades_under_load(install: fn(&World) -> Command) {
    let world = World::new();
    let install = || install(&world).env("INSTALL_DIR", PLACE).arg("--no-schedule").run();
    install().ok().says("to your PATH");
    let is_done = AtomicBool::new(false);
    let upgrades = std::thread::scope(|scope| {
        scope.spawn(|| {
            for hook in HOOKS.iter().cycle().take_while(|_| !is_done.load(Ordering::Relaxed)) {
                world
                    .command(world.root.join(PLACE).join(hook))
                    .arg("--version")
                    .run()
                    .ok()
                    .says(hook);
            }
        });
        let upgrades = [install(), install(), install()];
        is_done.store(true, Ordering::Relaxed);
        upgrades
    });
    upgrades.into_iter().for_each(|upgrade| _ = upgrade.ok());
    assert_eq!(fs::read_dir(world.root.join(PLACE)).unwrap().count(), 6);
    let settings = fs::read_to_string(world.home.join(".claude/settings.json")).unwrap();
    assert!(settings.contains(&format!("{PLACE}/{CLEANER}")), "{settings}");
}

#[test]
fn install_sh_never_leaves_a_hook_missing_or_half_written() {
    check_upgrades_under_load(installer);
}

#[test]
#[ignore = "needs PowerShell"]
fn install_ps1_never_leaves_a_hook_missing_or_half_written() {
    check_upgrades_under_load(powershell_installer);
}

#[test]
#[ignore = "needs PowerShell"]
fn install_ps1_installs_nothing_in_a_rehearsal_or_from_a_damaged_archive() {
    let world = World::new();
    powershell_installer(&world).arg("--dry-run").run().ok().says("would be installed");
    world.write("damaged/mopup-worktree-gate", "");
    let damaged = powershell_installer(&world).env("PREBUILT_DIR", "damaged").run();
    damaged.exits(1).says("mopup-worktree-gate is missing or empty; nothing was installed");
    assert!(!world.home.join(".local/bin").exists() && !world.home.join(".claude").exists());

    powershell_installer(&world).args(["--policy", "nonsense"]).run().exits(2);
    powershell_installer(&world).args(["--policy", "worktrees"]).run().ok();
    world.command(world.home.join(".local/bin/mopup")).arg("policy").run().says("worktrees: ");
}
