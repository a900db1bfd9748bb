//! A client from before PostToolBatch, the exec form and `CLAUDE_PID`.

use mopup_test_support::client::{Call, Claude, installer};
use mopup_test_support::{RunExt, World};
use serde_json::json;

const OLD: &str = "2.1.81";

fn old_client(world: &World) -> Claude<'_> {
    let claude = Claude::of_version(world, "OLD_CLAUDE_CODE_BIN", OLD);
    claude.edit_settings(|settings| settings["permissions"]["deny"] = json!(["Read(./.env)"]));
    claude
}

fn put_on_path(world: &World, variable: &str) {
    world.put_on_path(mopup_base::env::path(variable).unwrap().with_file_name(""));
}

#[test]
#[ignore = "needs an old Claude Code client"]
fn entries_for_the_current_client_void_its_settings_and_doctor_says_so() {
    let world = World::new();
    let (repo, claude) = (world.repo("repo"), old_client(&world));
    let secret = repo.write(".env", "secret");
    installer(&world).arg("--no-schedule").run().ok().says("is assumed");
    assert_eq!(claude.headless(&repo, "voided", &[], [Call::read(&secret)]).failures(), [false]);

    put_on_path(&world, "OLD_CLAUDE_CODE_BIN");
    put_on_path(&world, "CLAUDE_CODE_BIN");
    repo.mopup(&["doctor"]).exits(1).says(OLD).says("ignores the whole").says("mopup init");
    world.mopup(&["init"]).ok().says(OLD);
    repo.mopup(&["doctor"]).ok().says("PostToolBatch");
    assert_eq!(claude.headless(&repo, "mended", &[], [Call::read(&secret)]).failures(), [true]);
}

#[test]
#[ignore = "needs an old Claude Code client"]
fn the_guards_run_on_both_clients_from_a_path_with_a_space_and_a_hold_is_its_takers() {
    let world = World::new();
    let (repo, claude) = (world.repo("repo"), old_client(&world));
    put_on_path(&world, "OLD_CLAUDE_CODE_BIN");
    installer(&world).env("INSTALL_DIR", world.home.join("my bin")).arg("--strict").run().ok();
    world.session("A", &repo).write("a", "work of A\n");
    let calls = || {
        [
            Call::bash("git reset --hard"),
            Call::bash("mopup claim --exclusive new"),
            Call::write(repo.path("new"), "x"),
            Call::bash("mopup release; rm new"),
        ]
    };
    assert_eq!(claude.headless(&repo, "old", &[], calls()).failures(), [true, false, false, false]);
    let current = Claude::alone(&world);
    assert_eq!(
        current.headless(&repo, "new", &[], calls()).failures(),
        [true, false, false, false]
    );
}
