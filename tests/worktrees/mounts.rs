//! Folders that cannot simply be deleted, as containers leave them.

use mopup_test_support::{Repo, Run, RunExt};

use crate::fixture::{RepoExt, files, stand_in, world};

/// Runs a script whose mounts last as long as it does.
fn with_mounts(repo: &Repo, script: &str) -> Run {
    let mut unshare = repo.world.command("unshare");
    unshare.current_dir(repo).args(["--map-root-user", "--mount", "sh", "-ec", script]).run()
}

#[test]
#[ignore = "needs unshare and user namespaces"]
fn a_mount_inside_keeps_it_even_from_abandon() {
    let world = world();
    let repo = world.repo("app");
    world.write("volume/only", "copy");
    let before = files(world.root.join("volume"));
    repo.tree("x").sh("mkdir -p 'target/shared cache'");
    repo.tree("x2");
    let mount = "mount --bind ../volume '../trees/x/target/shared cache'";
    let script = format!("{mount}; mopup sweep --yes; mopup worktree abandon x");
    let run = with_mounts(&repo, &script);
    assert!(world.root.join("trees/x/a").exists());
    assert_eq!(files(world.root.join("volume")), before);
    run.exits(1).says("mounted there: \"target/shared cache\"").says("Removed 1 of 2");
    repo.assert_sweep(&[("x", "merged")]);
}

#[test]
#[ignore = "needs unshare and user namespaces"]
fn a_file_that_cannot_be_deleted_does_not_stand_in_the_way_back() {
    let world = world();
    let repo = world.repo("app");
    let tree = repo.tree_with_commit("x");
    tree.sh("echo secret > .env; echo only > report");
    let before = files(&tree);
    // A file that is mounted on itself can be read, but neither moved nor deleted.
    let pin = "mount --bind $W/trees/x/.env $W/trees/x/.env";
    stand_in(
        &world,
        "git",
        &format!("case \"$*\" in *fast-import*) {pin};; esac\nexec $REAL \"$@\""),
    );
    let id = "$(basename ../trees/.mopup-removing-* | cut -d- -f3)";
    let run = with_mounts(&repo, &format!("mopup worktree abandon x; mopup restore {id}"));
    run.ok().says("is left over");
    assert_eq!(files(&tree), before);

    repo.assert_sweep(&[("x", "unmerged")]);
    assert_eq!(std::fs::read_dir(world.root.join("trees")).unwrap().count(), 1);
    assert_eq!((files(&tree), repo.has_branch("x")), (before, true));
}

#[test]
#[ignore = "needs unshare and user namespaces"]
fn a_cache_that_cannot_be_read_is_not_waited_for() {
    let world = world();
    let repo = world.repo("app");
    repo.tree("x").sh("mkdir target; touch target/lock; chmod 0 target/lock; chmod 555 target");
    let as_user = ["--map-user=1000", "--map-group=1000", "mopup", "sweep", "--yes"];
    world.command("unshare").current_dir(&repo).args(as_user).run().ok().says("Removed 1 of 1");
    assert_eq!(std::fs::read_dir(world.root.join("trees")).unwrap().count(), 0);
}

#[test]
#[ignore = "needs unshare and user namespaces"]
fn a_volume_that_a_land_check_left_mounted_is_not_emptied() {
    let world = world();
    let repo = world.repo("app");
    repo.tree_with_commit("x");
    world.config("[sweep]\nland_check = \"mkdir cache; mount --bind ~/volume cache\"\n");
    let script = "mkdir ~/volume; mount -t tmpfs none ~/volume; echo kept > ~/volume/file
                  mopup worktree land x; cat ~/volume/file";
    with_mounts(&repo, script).ok().says("Landed").says("kept\n");
}
