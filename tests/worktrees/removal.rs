//! The moment of removal: races, crashes and settings that forbid it.

use mopup_test_support::{Repo, World};

use crate::fixture::{RepoExt, files, stand_in, text, world};

/// Runs `script` in the worktree `x` after its last examination, while its rescue is being written.
fn meanwhile(world: &World, script: &str) {
    let once =
        format!("(cd $W/trees/x; git() {{ $REAL \"$@\"; }}; {script}) </dev/null >/dev/null 2>&1");
    stand_in(
        world,
        "git",
        &format!("case \"$*\" in *fast-import*) {once};; esac\nexec $REAL \"$@\""),
    );
}

#[test]
fn whatever_happens_between_the_check_and_the_removal_keeps_it() {
    let enter = "sleep 600 & echo $! > $W/pid";
    for (script, code) in [
        ("echo new > report", "changed-meanwhile"),
        ("echo A > a", "changed-meanwhile"),
        ("git commit -q --allow-empty -m late", "changed-meanwhile"),
        ("git update-index --chmod=+x a", "changed-meanwhile"),
        ("git worktree lock .", "locked"),
        (enter, "process"),
    ] {
        let world = world();
        let repo = world.repo("app");
        let tree = repo.tree("x");
        assert_eq!(repo.sweep(&[])["x"]["verdict"], "remove");
        meanwhile(&world, script);
        repo.assert_sweep(&[("x", code)]);
        assert_eq!(tree.git(&["branch", "--show-current"]), "x");
        assert_eq!(
            (repo.rescues().len(), repo.git(&["for-each-ref", "refs/mopup"])),
            (0, String::new()),
            "{script}"
        );
    }
}

#[test]
fn a_folder_is_examined_again_when_its_turn_comes() {
    for (script, code) in [
        ("echo new > report", "untracked-files"),
        ("mkdir $W/once && git commit -q --allow-empty -m late", "changed-meanwhile"),
        ("git -C ../../app reset -q --hard HEAD~1", "unmerged"),
    ] {
        let world = world();
        let repo = world.repo("app");
        let (_first, _x) = (repo.tree("first"), repo.tree_with_commit("x"));
        repo.git(&["merge", "-q", "x"]);
        meanwhile(&world, script);
        repo.assert_sweep(&[("first", "merged"), ("x", code)]);
    }
}

#[test]
fn a_branch_that_moved_or_is_checked_out_elsewhere_stays() {
    let world = world();
    let repo = world.repo("app");
    repo.tree("x");
    repo.sh("git worktree add -q --force ../trees/twin x; echo new > ../trees/twin/report");
    repo.assert_sweep(&[("x", "merged"), ("twin", "untracked-files")]);
    assert!(repo.has_branch("x"));

    let later = repo.tree_with_commit("later").tip("HEAD");
    repo.tree("moving");
    let moves = format!("$REAL -C $W/app update-ref refs/heads/moving {later}");
    stand_in(
        &world,
        "git",
        &format!("case \"$*\" in *'update-ref --no-deref -d'*) {moves};; esac\nexec $REAL \"$@\""),
    );
    repo.assert_sweep(&[("moving", "merged")]);
    assert_eq!(repo.tip("moving"), later);
}

/// A reftable makes mopup ask git at every stage, the one after the rename included.
fn fresh_victim(world: &World) -> (Repo<'_>, Repo<'_>) {
    let repo = world.repo_with("app", &["--ref-format=reftable"]);
    let tree = repo.tree("x");
    tree.sh("echo same > .env; cp .env ../../app; mkdir target; echo cache > target/big");
    (repo, tree)
}

#[test]
fn a_sweep_killed_at_any_git_command_of_the_removal_loses_nothing_and_is_finished_next_time() {
    let mut stages = std::collections::BTreeSet::new();
    for fatal in 1.. {
        let world = world();
        let (repo, tree) = fresh_victim(&world);
        let before = files(&tree);
        let count = "case \"$*\" in *fast-import*) touch $W/count;; esac; [ -e $W/count ] && echo >> $W/count";
        let kill = format!(
            "[ -e $W/count ] && [ $(wc -l < $W/count) -eq {fatal} ] && kill -9 $PPID && exit 1"
        );
        stand_in(&world, "git", &format!("{count}\n{kill}\nexec $REAL \"$@\""));
        if repo.mopup(&["sweep", "--yes"]).code.is_some() {
            break;
        }
        let entries = || std::fs::read_dir(world.root.join("trees")).unwrap().count();
        stages.insert((tree.root.exists(), entries()));
        assert!(!tree.root.exists() || files(&tree) == before);

        repo.mopup(&["sweep", "--yes"]).ok().never_says("warning");
        assert_eq!(
            (entries(), repo.has_branch("x"), repo.rescues().len()),
            (0, false, 1),
            "kill {fatal}"
        );
        repo.restore_latest().ok();
        assert_eq!(files(&tree), before);
    }
    assert_eq!(
        Vec::from_iter(stages),
        [(false, 0), (false, 1), (true, 1)],
        "in place, set aside and deleted"
    );
}

#[test]
fn a_sweep_killed_while_it_deletes_is_finished_next_time() {
    let world = world();
    let repo = world.repo("app");
    let tree = repo.tree("x");
    tree.sh("mkdir target; cd target; seq 20000 | xargs touch");
    let before = files(&tree);
    let mut sweep = world
        .command("mopup")
        .current_dir(&repo)
        .args(["sweep", "--yes"])
        .stdout(std::process::Stdio::null())
        .spawn()
        .unwrap();
    while repo.path(".git/worktrees/x").exists() {
        assert!(sweep.try_wait().unwrap().is_none() || !tree.root.exists());
        std::thread::yield_now();
    }
    sweep.kill().and_then(|()| sweep.wait()).unwrap();

    repo.mopup(&["sweep", "--yes"]).ok();
    assert_eq!(std::fs::read_dir(world.root.join("trees")).unwrap().count(), 0);
    repo.restore_latest().ok();
    assert_eq!(files(&tree), before);
}

#[test]
fn nothing_is_removed_without_a_way_back() {
    let world = world();
    let repo = world.repo("app");
    let tree = repo.tree("x");
    stand_in(
        &world,
        "git",
        "case \"$*\" in *fast-import*) echo disk full >&2; exit 1;; esac\nexec $REAL \"$@\"",
    );
    let report = repo.mopup(&["sweep", "--yes", "--json"]).exits(1).json();
    assert!(text(&report["repositories"][0]["worktrees"][0]["reason"]).contains("disk full"));
    assert!(tree.path("a").exists() && repo.rescues().is_empty());
}

#[test]
fn nothing_is_removed_while_the_config_cannot_be_read() {
    let world = world();
    let repo = world.repo("app");
    let tree = repo.tree("x");
    world.config("[sweep\n");
    repo.mopup(&["sweep", "--yes"]).exits(1).says("config.toml");
    repo.mopup(&["worktree", "abandon", "x"]).exits(1).says("config.toml");
    assert!(tree.root.exists());
}

#[test]
fn two_sweeps_at_once_remove_each_folder_once() {
    let world = world();
    let repo = world.repo("app");
    for name in ["one", "two", "three"] {
        repo.tree(name);
    }
    std::thread::scope(|scope| {
        [0, 1]
            .map(|_| scope.spawn(|| repo.mopup(&["sweep", "--yes"]).ok()))
            .map(|run| run.join().unwrap())
    });
    assert_eq!((world.journal("swept").len(), repo.rescues().len()), (3, 3));
}

#[test]
fn a_folder_that_holds_the_state_folder_stays() {
    let world = world();
    let repo = world.repo("app");
    let tree = repo.tree("x");
    world.set_env("MOPUP_HOME", tree.path("target/mopup"));
    let rows = repo.assert_sweep(&[("x", "ignored-files")]);
    assert!(text(&rows["x"]["reason"]).contains("target/mopup"));
}

#[test]
fn the_report_has_each_folder_once_with_its_size_and_review_has_what_is_left() {
    let world = world();
    let repo = world.repo("app");
    let tree = repo.tree("done");
    repo.tree_with_commit("open");
    tree.write("target/built", [0; 5_000]);
    let bytes: usize =
        tree.sh("find . -type f -exec cat {} + | wc -c").stdout.trim().parse().unwrap();
    let report = repo.mopup(&["sweep", "--yes", "--json"]).ok().json();
    let rows = report["repositories"][0]["worktrees"].as_array().unwrap();
    assert_eq!(Vec::from_iter(rows.iter().map(|row| text(&row["name"]))), ["done", "open"]);
    assert_eq!(rows[0]["bytes"], bytes);
    assert_eq!(report["repositories"][0]["in_review"], 1);
    repo.mopup(&["review"]).ok().says("--abandon");
}

#[test]
fn a_folder_that_is_kept_at_the_last_moment_waits_for_review() {
    let world = world();
    let repo = world.repo("app");
    let (_first, _x) = (repo.tree("first"), repo.tree("x"));
    meanwhile(&world, "echo new > report");
    let report = repo.mopup(&["sweep", "--yes", "--json"]).ok().json();
    assert_eq!(report["repositories"][0]["in_review"], 1);
}
