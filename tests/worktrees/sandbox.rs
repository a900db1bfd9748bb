//! In a client's Bash sandbox, and in another user's repository.

use mopup_test_support::{Run, RunExt, Session};

use crate::fixture::{Holder, RepoExt, world};

fn inside(session: &Session, script: &str) -> Run {
    session.command("unshare").args(["-rmpnf", "--mount-proc", "sh", "-c", script]).run()
}

#[test]
#[ignore = "needs a mount namespace"]
fn what_cannot_be_seen_is_not_taken_for_unused_or_dead() {
    let world = world();
    world.config("[repair]\nlock_age = \"0s\"");
    let repo = world.repo("app");
    let (tree, session) = (repo.tree("x"), world.session("A", &repo).with_client());
    let holder = Holder::in_folder(&world, &tree);
    let files =
        [repo.write(".git/index.lock", ""), repo.write("server.pid", holder.0.id().to_string())];
    for command in ["sweep --yes", "worktree abandon x", "repair --yes", "reap --yes"] {
        inside(&session, &format!("mopup {command}")).says("sandbox");
        assert!(tree.root.exists() && files.iter().all(|it| it.exists()), "{command}");
    }
}

#[test]
fn the_clients_own_mark_is_enough() {
    let world = world();
    let repo = world.repo("app");
    repo.tree("x");
    let mut sweep = world.command("mopup");
    sweep
        .current_dir(&repo)
        .env("SANDBOX_RUNTIME", "1")
        .args(["sweep", "--yes"])
        .run()
        .says("sandbox");
    repo.assert_sweep(&[("x", "merged")]);
}

#[test]
#[ignore = "needs a mount namespace"]
fn claim_and_release_name_the_setting_and_then_work() {
    let world = world();
    let repo = world.repo("app");
    let (a, b) = (world.session("A", &repo).with_client(), world.session("B", &repo));
    a.start().passes();
    let state = world.state().display().to_string();
    for (command, code) in [("claim --exclusive a", 2), ("release a", 0)] {
        inside(&a, &format!("mount --bind -o ro {state} {state} && mopup {command}"))
            .exits(1)
            .says(format!("{state}\" to sandbox.filesystem.allowWrite"));
        inside(&a, &format!("mopup {command}")).ok().says(r#"session "A""#);
        b.ask_write("a").exits(code);
        b.end_turn();
    }
}

#[test]
#[ignore = "needs root, to give a repository to another user"]
fn another_users_repository_is_touched_only_if_git_would() {
    let world = world();
    let repo = world.repo("app");
    let tree = repo.tree("x");
    repo.sh("chown -R 12345 . ../trees");
    repo.mopup(&["sweep", "--yes"]).says("dubious ownership");
    assert!(tree.root.exists());
    for folder in [&repo, &tree] {
        world.folder(".").git(&[
            "config",
            "--global",
            "--add",
            "safe.directory",
            folder.root.to_str().unwrap(),
        ]);
    }
    repo.assert_sweep(&[("x", "merged")]);
}
