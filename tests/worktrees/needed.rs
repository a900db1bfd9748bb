//! Merged, clean worktrees that have a lasting role, or that the repository points into.

use crate::fixture::{RepoExt, text, world};

#[test]
fn a_branch_with_a_lasting_role_keeps_its_worktree() {
    let world = world();
    let repo = world.repo("app");
    repo.sh("git branch team; git branch gone");
    repo.add_origin();
    repo.sh("git branch -D team gone; git worktree add ../trees/team team; git worktree add ../trees/gone gone
             git push -q origin :gone");
    repo.tree("develop");
    repo.tree_with_commit("task").sh("git push -qu origin task");
    repo.tree_with_commit("release-2").sh("git push -qu origin release-2");
    repo.tree("follower").sh("git push -qu origin follower");
    world.folder("trees/team").commit_file("team", "");
    repo.sh("git merge -q task release-2 team");
    let kept = "still-needed";
    let rows = repo.assert_sweep(&[
        ("develop", kept),
        ("team", kept),
        ("release-2", kept),
        ("follower", kept),
        ("gone", "merged"),
        ("task", "merged"),
    ]);
    assert!(text(&rows["team"]["reason"]).contains("origin/team"), "{rows:#?}");
    assert!(!text(&rows["team"]["reason"]).contains("cannot tell"), "{rows:#?}");
    assert!(repo.has_branch("develop") && repo.has_branch("team"));
    assert_eq!(repo.mopup(&["review", "--here", "--json"]).ok().json()["waiting"], 0);
    repo.mopup(&["worktree", "abandon", "develop"]).ok();
}

#[test]
fn what_the_repository_points_into_is_kept_and_the_reason_says_what() {
    let world = world();
    let repo = world.repo("app");
    let cases = [
        ("hooked", "echo \"$T/hooked/.venv/bin/python x\" > .git/hooks/pre-commit", "pre-commit"),
        ("near", "echo ../trees/near/lint > .git/hooks/pre-push", "pre-push"),
        ("entered", "echo 'cd ../trees/entered' > .git/hooks/pre-rebase", "pre-rebase"),
        ("filter", "git config merge.ours.driver \"$T/filter/merge %A\"", "config"),
        ("linked", "ln -s ../trees/linked/src shared", "shared"),
        (
            "editable",
            "mkdir -p .venv/lib/p/site; echo $T/editable/src > .venv/lib/p/site/x.pth",
            "x.pth",
        ),
        ("server", "echo \"{\\\"command\\\": \\\"$T/server/run\\\"}\" > .mcp.json", ".mcp.json"),
    ];
    for (name, script, _) in cases {
        repo.tree(name);
        repo.sh(&format!("T='{}/trees'; {script}", world.root.display()));
    }
    let allowed = serde_json::json!({"permissions": {"allow": [repo.tree("allowed").path("run")]}});
    repo.write(".claude/settings.local.json", allowed.to_string());
    repo.tree("hook");
    repo.tree("mentioned");
    repo.worktree("app/run", "run");
    // A password manager may serve a file through a pipe.
    repo.sh("echo ../trees/mentioned/a > README; mkfifo .envrc");
    repo.worktree("home/at-home", "at-home");
    repo.write(".git/hooks/post-merge", "~/at-home/run");
    let rows = repo.assert_sweep(&[
        ("at-home", "still-needed"),
        ("hook", "merged"),
        ("mentioned", "merged"),
        ("run", "merged"),
        ("allowed", "merged"),
    ]);
    for (name, _, file) in cases {
        assert_eq!(rows[name]["code"], "still-needed", "{name}");
        assert!(text(&rows[name]["reason"]).contains(file), "{:#}", rows[name]);
    }
}

#[test]
fn a_large_file_in_a_cache_does_not_cost_a_small_one_its_place() {
    let world = world();
    let repo = world.repo("app");
    repo.commit_file(".gitignore", "build/\n");
    repo.commit_file("package.json", "{}");
    let tree = repo.tree("x");
    tree.write("build/exp/results.csv", "1,2\n");
    tree.write("build/exp/model.bin", vec![0; 25 << 20]);
    tree.write("build/obj/large.o", vec![0; 25 << 20]);
    (0..1100).for_each(|number| _ = tree.write(format!("build/obj/{number}.d"), ""));
    repo.assert_sweep(&[("x", "merged")]);
    repo.restore_latest().ok();
    assert_eq!(tree.read("build/exp/results.csv"), "1,2\n");
    assert!(!tree.path("build/exp/model.bin").exists());
}
