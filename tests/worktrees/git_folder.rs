//! Which parts of git's own folder a command may change.

use mopup_test_support::World;

use crate::fixture::{RepoExt, denied, permitted};

#[test]
fn what_git_can_spare_may_go_while_a_neighbour_works() {
    let world = World::new();
    let repo = world.repo("app");
    repo.add_origin();
    repo.tree("x");
    repo.sh("cd .git; echo x | tee refs/heads/main.lock objects/pack/tmp_pack_1 worktrees/x/locked
             touch refs/heads/truncated");
    world.session("A", &repo).start().passes();
    for command in [
        "rm -r .git/refs/remotes",
        "rm .git/refs/heads/main.lock",
        "rm .git/objects/pack/tmp_pack_1",
        "sed -i s/origin/upstream/ .git/config",
        "rm .git/worktrees/x/locked",
        "rm .git/refs/heads/truncated",
        // Without `-r` it leaves the folder alone.
        "rm -f .git/objects",
    ] {
        permitted(&repo, command);
    }
    repo.write("objects/sphere", "the project's own");
    for command in [
        "rm .git/config",
        "find . -name 'index*' -delete",
        "rm .git/worktrees/x/HEAD",
        "find . -type f -not -path './.git/objects/*' -delete",
    ] {
        denied(&repo, command).says("git's own").says("is working in that repository");
    }
}

#[test]
fn a_nested_repository_is_saved_only_whole_so_its_objects_stay() {
    let world = World::new();
    let repo = world.repo("app");
    world.repo("app/inner");
    denied(&repo, "rm -rf inner/.git/objects").says("exist nowhere else");
}

#[test]
fn a_live_sessions_folder_may_be_touched_and_a_link_to_it_moved() {
    let world = World::new();
    let repo = world.repo("app");
    world.session("A", repo.tree("x")).start().passes();
    repo.sh("ln -s x ../trees/link");
    permitted(&repo, "touch ../trees/x");
    permitted(&repo, "mv ../trees/link ../trees/other");
    denied(&repo, "mv ../trees/x ../trees/other").says(r#"session "A""#);
}
