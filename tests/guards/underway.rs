//! Commands that come while a neighbour's commit has yet to be cleared up after.

use mopup_test_support::World;

use crate::shared;

#[test]
fn a_command_in_the_checkout_or_aimed_at_it_waits_until_what_a_hook_hid_is_back() {
    for (folder, command) in [("app", "sort a > ../sorted"), ("", "git -C app add a")] {
        let world = World::new();
        let (repo, a, b) = shared(&world);
        let b = b.with_client();
        repo.write(".git/hooks/pre-commit", "");
        b.ask_bash("git commit --allow-empty -m x").passes();
        world.wait_for_workers();
        repo.git(&["checkout", "-q", "--", "."]);
        b.crash();
        // Once the commit has had its time to start, it is taken to be over.
        world.set_clock(crate::MINUTE);
        a.in_folder(world.folder(folder)).ask_bash(command).passes().says("put them back");
        assert_eq!(repo.read("a"), "work of A\n", "{command}");
    }
}
