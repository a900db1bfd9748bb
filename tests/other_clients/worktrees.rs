//! The worktrees that Codex and Cursor keep in their own folders.

use std::time::Duration;

use mopup_test_support::World;

use crate::stand_in::StandIn;

#[test]
fn the_sweep_finds_them_in_a_repository_that_no_hook_has_seen_and_spares_those_in_use() {
    let world = World::new();
    let repo = world.repo("app");
    let [codex, cursor, dirty, in_use] = [
        ".codex/worktrees/9cad/app",
        ".cursor/worktrees/app/xyz",
        ".codex/worktrees/77aa/app",
        ".codex/worktrees/1b2c/app",
    ]
    .map(|path| {
        let path = world.home.join(path);
        repo.git(&["worktree", "add", "-q", "--detach", path.to_str().unwrap()]);
        world.folder(path)
    });
    dirty.write("a", "uncommitted");
    world.set_clock(Duration::from_secs(3 * 24 * 3600));
    world.mopup(&["sweep", "--all"]).ok().says("9cad").says("xyz");

    let _session = StandIn::start(&in_use, "codex", "one");
    world.mopup(&["sweep", "--all", "--yes"]).ok();
    assert_eq!(
        [codex, cursor, dirty, in_use].map(|tree| tree.root.exists()),
        [false, false, true, true]
    );
}
