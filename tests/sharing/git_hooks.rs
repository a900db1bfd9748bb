//! Git hooks that stash or reformat.

use std::thread;

use mopup_os::Signal;
use mopup_test_support::{POSTER, Repo, RunExt, Session, World, wait_until};
use serde_json::json;

use crate::{Agent, Looking, both_edited, join, shared};

/// Does what pre-commit does: hides what is not staged, and drops what was written meanwhile if that conflicts.
pub const STASHES: &str = "git diff > ../patch; git checkout -q -- .; sh ../check.sh; git apply ../patch || { git checkout -q -- .; git apply ../patch; }";
pub const PAUSES: &str = "touch ../started; while [ ! -e ../go ]; do sleep 0.02; done";
const COMMITS: [&str; 2] = ["mopup commit -m x", "git commit -qm x"];

/// B has staged its line of `f`, and A has work in `f` and `a`.
fn ready<'w>(world: &'w World, install: &dyn Fn(&Repo)) -> (Repo<'w>, Session<'w>, Session<'w>) {
    let (repo, a, b) = shared(world);
    b.edit("f", "8", "beta");
    b.sh("git add f").ok();
    a.edit("f", "2", "alpha");
    a.edit("a", "a", "one");
    world.write("check.sh", PAUSES);
    install(&repo);
    (repo, a, b)
}

pub fn until_paused(world: &World) {
    wait_until("the hook runs", || world.root.join("started").exists());
}

fn a_write_waits(install: &dyn Fn(&Repo)) {
    for commit in COMMITS {
        let world = World::new();
        let (repo, a, b) = ready(&world, install);
        thread::scope(|scope| {
            scope.spawn(|| b.sh(commit).ok());
            until_paused(&world);
            assert!(!repo.text("f").contains("alpha"), "the hook hides nothing");
            let edit = scope
                .spawn(|| a.try_edit("f", "alpha", "alpha more").passes().never_says("removed"));
            let is_checker = |it: &mopup_os::Target| it.argv[0].ends_with("checker");
            wait_until("A's edit is asked for", || {
                edit.is_finished() || world.processes().iter().any(is_checker)
            });
            thread::sleep(std::time::Duration::from_millis(300));
            world.write("go", "");
        });
        assert_eq!(
            [repo.text("f"), repo.text("HEAD:f")],
            ["1 alpha more 3 4 5 6 7 beta 9", "1 2 3 4 5 6 7 beta 9"]
        );
        assert_eq!(
            [repo.blame("f"), repo.blame("a"), a.hears()],
            ["-AA-------", "A", ""],
            "{commit}"
        );
    }
}

fn a_write_that_was_let_through_survives(install: &dyn Fn(&Repo)) {
    for commit in COMMITS {
        let world = World::new();
        let (repo, a, b) = ready(&world, install);
        let edit = Session::call(
            "Edit",
            json!({"file_path": repo.path("f"), "old_string": "3", "new_string": "late"}),
        );
        a.ask(&edit).passes();
        thread::scope(|scope| {
            scope.spawn(|| b.sh(commit));
            until_paused(&world);
            repo.write("f", repo.read("f").replace('3', "late"));
            a.send(POSTER, "PostToolUse", edit).ok();
            a.end_turn();
            world.write("go", "");
        });
        assert_eq!(
            [repo.text("f"), repo.text("a")],
            ["1 alpha late 4 5 6 7 beta 9", "one"],
            "{commit}"
        );
        assert!(!repo.text("HEAD:f").contains("late") || commit.starts_with("git"));
    }
}

fn a_kill_loses_nothing(install: &dyn Fn(&Repo), leaves_a_stash: bool) {
    for (commit, crashes) in [
        (COMMITS[0], false),
        ("git commit -qm x > ../out && make test", false),
        (COMMITS[0], true),
        (COMMITS[1], true),
    ] {
        let world = World::new();
        let (repo, a, b) = ready(&world, install);
        let call = Session::bash_call(commit);
        b.ask(&call).passes();
        let before = world.processes();
        thread::scope(|scope| {
            scope.spawn(|| b.command("bash").args(["-c", commit]).run());
            until_paused(&world);
            let started: Vec<_> = world
                .processes()
                .into_iter()
                .filter(|it| before.iter().all(|old| old.id != it.id))
                .collect();
            started.iter().for_each(|target| _ = world.signal(target, Signal::Kill));
        });
        let told = match crashes {
            true => {
                b.crash();
                a.try_edit("a", "one", "one").passes().for_model()
            }
            false => {
                let answer = b.send(POSTER, "PostToolUseFailure", call).says("never put them back");
                assert_eq!(answer.for_model().contains("git stash show"), leaves_a_stash);
                a.hears()
            }
        };
        assert!(
            told.contains("mopup has put them back") && !told.contains("removed"),
            "{commit}: {told}"
        );
        assert_eq!([repo.text("f"), repo.text("a")], ["1 alpha 3 4 5 6 7 beta 9", "one"]);
        assert_eq!(repo.blame("f"), "-A-----B-");
        assert!(!repo.path(".git/mopup-scratch").exists());
    }
}

fn by_hand(repo: &Repo) {
    repo.hook("pre-commit", STASHES);
}

#[test]
fn a_neighbours_write_waits_for_a_hook_that_stashes() {
    a_write_waits(&by_hand);
}

#[test]
fn what_is_written_while_a_hook_runs_is_put_back_if_the_hook_drops_it() {
    a_write_that_was_let_through_survives(&by_hand);
}

#[test]
fn a_killed_commits_stash_is_put_back_and_reported() {
    a_kill_loses_nothing(&by_hand, false);
    a_kill_loses_nothing(&|repo| repo.hook("pre-commit", "git stash -qku; sh ../check.sh"), true);
}

#[test]
fn a_hook_that_formats_and_stages_whole_files_commits_nothing_of_a_neighbours() {
    let world = World::new();
    let (repo, a, b) = both_edited(&world);
    a.try_write("new", "theirs\n").passes();
    repo.hook("pre-commit", "sed 's/a$/a;/' f > ../g; cat ../g > f; echo x > made; git add -A");
    b.sh("mopup commit -m x")
        .ok()
        .says("staged others' work in \"f\", \"new\"")
        .says("while a command ran: \"made\"");
    assert_eq!(
        [repo.text("HEAD:f"), repo.text("f")],
        ["1 2 3 4 5 6 7 beta; 9", "1 alpha; 3 4 5 6 7 beta; 9"]
    );
    assert_eq!(repo.git(&["status", "--porcelain"]), " M f\n?? new");
    assert!(repo.blame("f") == "-A-------" && !a.hears().contains("removed"));
}

#[test]
fn what_the_rest_of_a_command_discards_on_purpose_is_not_put_back() {
    let world = World::new();
    let (repo, a, _b) = shared(&world);
    repo.hook("pre-commit", "true");
    a.edit("f", "2", "alpha");
    a.edit("a", "a", "one");
    a.sh("git commit -qm x a && git checkout -q .").ok();
    world.wait_for_workers();
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

#[test]
fn a_git_that_cannot_run_hooks_by_itself_still_runs_them() {
    let world = World::new();
    let (repo, _a, b) = both_edited(&world);
    repo.hook("commit-msg", "echo more >> \"$1\"");
    world.write(
        "old/git",
        "#!/bin/sh\ncase \"$*\" in *'hook run'*) exit 1;; esac\nPATH=${PATH#*:} exec git \"$@\"\n",
    );
    b.sh("chmod +x ../old/git; PATH=$PWD/../old:$PATH mopup commit -m x").ok();
    assert_eq!(repo.git(&["log", "-1", "--format=%B"]), "x\nmore");
}

fn tool(variable: &str) -> String {
    #[allow(clippy::disallowed_methods, reason = "the test's own setting")]
    std::env::var(variable).unwrap_or_else(|_| panic!("set {variable} to the tool's executable"))
}

fn all_three(install: &dyn Fn(&Repo), leaves_a_stash: bool) {
    a_write_waits(install);
    a_write_that_was_let_through_survives(install);
    a_kill_loses_nothing(install, leaves_a_stash);
}

#[test]
#[ignore = "needs pre-commit"]
fn the_real_pre_commit_loses_nothing() {
    let install = |repo: &Repo| {
        let hook = "{id: check, name: check, entry: sh ../check.sh, language: system}";
        repo.write(".git/hooks.yaml", format!("repos: [{{repo: local, hooks: [{hook}]}}]"));
        repo.person(&format!("'{}' install --config .git/hooks.yaml", tool("PRE_COMMIT_BIN"))).ok();
    };
    all_three(&install, false);
}

#[test]
#[ignore = "needs lint-staged"]
fn the_real_lint_staged_loses_nothing() {
    let install = |repo: &Repo| {
        repo.world.write("lint-staged.json", r#"{"*": "sh ../check.sh"}"#);
        repo.hook(
            "pre-commit",
            &format!("exec '{}' --config ../lint-staged.json", tool("LINT_STAGED_BIN")),
        );
    };
    all_three(&install, true);
}

#[test]
fn while_a_slow_hook_hides_lines_a_read_does_not_count_and_a_write_there_is_stopped() {
    let world = World::new();
    world.set_env("MOPUP_TEST_GIT_WAIT_MS", "200");
    let (repo, a, b) = ready(&world, &by_hand);
    let c = join(&repo, "C");
    let seen = thread::scope(|scope| {
        scope.spawn(|| b.sh(COMMITS[0]).ok());
        until_paused(&world);
        c.read("f");
        let seen = repo.read("f");
        let (hidden, other) = (a.try_edit("f", "2", "alpha"), a.try_write("new", "x"));
        world.write("go", "");
        hidden.denied().says("a git hook has stashed");
        other.passes();
        seen
    });
    c.try_write("f", &seen).denied().says("2: alpha");
    a.edit("f", "alpha", "alpha more");
    assert_eq!(repo.text("f"), "1 alpha more 3 4 5 6 7 beta 9");
}

#[test]
fn a_line_that_a_hook_deletes_as_a_fix_stays_deleted() {
    for commit in ["mopup commit -m x", "git commit -qam x"] {
        for (rest, code) in [("exit 1", 1), ("git add f", 0)] {
            let world = World::new();
            let (repo, _a, b) = shared(&world);
            b.edit("f", "8", "8 beta unused");
            repo.hook("pre-commit", &format!("grep -v unused f > ../g; cat ../g > f; {rest}"));
            b.sh(commit).exits(code).never_says("put them back").never_says("formatter");
            assert_eq!(repo.text("f"), "1 2 3 4 5 6 7 8 beta 9");
        }
    }
}

#[test]
fn what_a_hook_makes_of_the_callers_lines_is_committed_even_next_to_a_neighbours() {
    let in_the_index = "id=$(git show :f | sed 's/a$/a;/' | git hash-object -w --stdin)
                        git update-index --cacheinfo 100644,$id,f";
    for hook in ["sed 's/a$/a;/' f > ../g; cat ../g > f; git add f", in_the_index] {
        let world = World::new();
        let (repo, a, b) = shared(&world);
        b.edit("f", "3", "draft");
        repo.git(&["add", "f"]);
        a.edit("f", "2", "alpha");
        b.edit("f", "draft", "beta");
        repo.hook("pre-commit", hook);
        b.sh("mopup commit -m x").ok();
        assert_eq!([repo.text("HEAD:f"), repo.text(":f")], ["1 2 beta; 4 5 6 7 8 9"; 2], "{hook}");
    }
}

#[test]
fn what_a_neighbour_writes_while_a_hook_runs_stays_out_though_the_hook_stages_it() {
    let world = World::new();
    let (repo, a, b) = both_edited(&world);
    repo.hook("pre-commit", &format!("{PAUSES}; git add a"));
    let write = a.write_call("a");
    a.ask(&write).passes();
    thread::scope(|scope| {
        scope.spawn(|| b.sh(COMMITS[0]).ok());
        until_paused(&world);
        repo.write("a", "late\n");
        a.send(POSTER, "PostToolUse", write).ok();
        world.write("go", "");
    });
    assert_eq!([repo.text("HEAD:a"), repo.text("a")], ["a", "late"]);
}

#[test]
fn what_a_hook_leaves_hidden_is_back_before_the_command_ends_but_nothing_deleted_on_purpose() {
    for code in [0, 1] {
        let world = World::new();
        let (repo, a, b) = shared(&world);
        a.edit("f", "2", "alpha draft");
        a.edit("f", "draft", "");
        b.edit("b", "b", "own");
        repo.hook("pre-commit", &format!("git checkout -q -- f; exit {code}"));
        repo.hook("post-commit", "cp f ../seen");
        let commit = b.command("mopup").args(["commit", "-m", "x"]).run();
        commit.exits(code).says("stashed uncommitted lines in \"f\"");
        assert_eq!(repo.text(["../seen", "f"][code as usize]), "1 alpha 3 4 5 6 7 8 9");
        assert!(a.hears().contains("stashed your uncommitted lines in \"f\""));
    }
}
