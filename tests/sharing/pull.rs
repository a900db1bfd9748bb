//! `mopup pull`.

use std::thread;

use mopup_os::Signal;
use mopup_test_support::{Repo, RunExt, World, wait_until};

use crate::{Agent, Looking, both_edited, join, lines, shared};

fn push(other: &Repo, change: &str) {
    other
        .person(&format!("git pull -q; {change}; git add -A; git commit -qm up; git push -q"))
        .ok();
}

fn replace(old: &str, new: &str) -> String {
    format!("sed s/^{old}/{new}/ f > ../g; cat ../g > f")
}

#[test]
fn what_comes_in_goes_under_everyones_lines_and_owners_stay() {
    for has_local_commit in [false, true] {
        let world = World::new();
        let (repo, a, b) = both_edited(&world);
        let (other, c) = (repo.with_remote(), join(&repo, "C"));
        b.sh("mopup pull").ok().says("Already up to date with \"origin/main\"");
        assert_eq!(
            repo.mopup(&["pull", "--json"]).ok().json()["commit"],
            repo.git(&["rev-parse", "HEAD"])
        );
        repo.hook("post-merge", "touch ../merged");
        a.sh("git add f || true");
        a.sh("git add f").ok();
        if has_local_commit {
            c.try_write("local", "x").passes();
            c.sh("mopup commit -m local").ok();
        }
        let tree = "rm -r b src; mkdir b; echo x > b/in; echo x > src; chmod +x a; ln -s a link";
        push(
            &other,
            &format!("{}; echo top | cat - f > ../g; cat ../g > f; {tree}", replace("5", "five")),
        );

        b.sh("mopup pull")
            .ok()
            .says("Pulled 1 commit")
            .says("uncommitted lines in \"f\"")
            .never_says("submodule");
        let whole = "top 1 alpha 3 4 five 6 7 beta 9";
        assert_eq!(
            [repo.text("f"), repo.text(":f"), repo.blame("f")],
            [whole, whole, "--A-----B-"]
        );
        assert_eq!(repo.git(&["status", "--porcelain"]), "M  f");
        assert_eq!(
            repo.git(&["rev-list", "--count", "origin/main..", "--"]),
            if has_local_commit { "1" } else { "0" }
        );
        assert_eq!(repo.git(&["rev-list", "..origin/main"]) + &repo.git(&["stash", "list"]), "");
        assert_eq!(repo.git(&["worktree", "list"]).lines().count(), 1);
        assert_eq!(world.root.join("merged").exists(), !has_local_commit);
        assert!(a.hears().ends_with(
            "changed \"f\". Your uncommitted lines are still there; read again before you edit."
        ));
        assert_eq!([b.hears(), c.hears()], ["", ""]);
        c.try_write("more", "x").passes();
        c.sh("git add more && git commit -qm more more").ok();
    }
}

#[test]
fn a_conflict_names_its_files_and_writers_and_changes_nothing() {
    for (change, file, is_committed) in [
        (replace("2", "two"), "f", false),
        (replace("2", "two"), "f", true),
        ("rm f".into(), "f", false),
        ("echo other > new".into(), "new", false),
        ("mkdir new; echo x > new/in".into(), "new", false),
    ] {
        let world = World::new();
        let (repo, a, b) = shared(&world);
        let other = repo.with_remote();
        a.edit("f", "2", "alpha");
        a.try_write("new", "x").passes();
        if is_committed {
            a.sh("mopup commit -m a").ok();
        }
        push(&other, &format!("echo x > b; {change}"));
        let before = repo.state();
        let refusal = b
            .sh("mopup pull")
            .exits(1)
            .says(format!("conflicts in \"{file}\""))
            .says("session \"A\"");
        assert_eq!(repo.state(), before);

        for command in refusal.stderr.split('`').skip(1).step_by(2) {
            if command.starts_with("mopup commit") {
                a.sh(command).ok()
            } else {
                b.sh(command).says("CONFLICT")
            };
        }
        assert!(repo.text("HEAD:f").contains("alpha"));
    }
}

#[test]
fn a_failure_half_way_changes_nothing() {
    for (obstacle, cause) in [
        (
            "git config filter.x.required true; git config filter.x.clean cat; echo 'z filter=x' > .git/info/attributes",
            "filter",
        ),
        ("mkdir z; echo mine > z/file", "\"z/file\""),
        ("mkdir -p z/empty", "\"z\""),
        ("touch .git/refs/heads/main.lock", "cannot lock ref"),
        ("git remote set-url origin ../gone", "allowedDomains"),
        ("git branch --unset-upstream", "has no upstream"),
    ] {
        let world = World::new();
        let (repo, a, b) = both_edited(&world);
        push(
            &repo.with_remote(),
            &format!(
                "rm a; echo x > b; mkdir c; echo x > c/d; echo x > z; {}",
                replace("5", "five")
            ),
        );
        repo.person(obstacle).ok();
        let before = repo.state();
        b.sh("mopup pull").exits(1).says(cause);
        assert_eq!(repo.state(), before, "{obstacle}");
        assert_eq!([repo.blame("f"), a.hears()], ["-A-----B-", ""], "{obstacle}");
        assert!(!repo.path("c").exists() && !repo.path(".git/index.lock").exists());
    }
}

#[test]
fn a_killed_pull_is_taken_back_before_the_next_write() {
    let world = World::new();
    let (repo, a, b) = both_edited(&world);
    push(&repo.with_remote(), &format!("rm a; {}", replace("5", "five")));
    let (before, lock) = (repo.state(), repo.write(".git/index.lock", ""));
    thread::scope(|scope| {
        scope.spawn(|| b.command("mopup").arg("pull").run());
        wait_until("the files are changed", || repo.read("f").contains("five"));
        let pull = world.processes().into_iter().find(|it| it.argv.last().unwrap() == "pull");
        world.signal(&pull.unwrap(), Signal::Kill);
    });
    mopup_test_support::files::remove_file(lock).unwrap();
    a.edit("f", "alpha", "alpha");
    assert_eq!(repo.state(), before);
    assert!(b.hears().contains("cut short"));
    b.sh("mopup pull").ok();
    assert_eq!(repo.blame("f"), "-A-----B-");
}

#[test]
fn line_ends_hidden_edits_and_a_sparse_checkout_stay_as_they_are() {
    for end in ["\r\n", "\n"] {
        let world = World::new();
        let (repo, a, _b) = shared(&world);
        let other = repo.with_remote();
        repo.write("f", repo.read("f").replace('\n', end));
        repo.person("git config core.autocrlf true; git update-index --skip-worktree a f; rm a")
            .ok();
        repo.git(&["update-index", "--assume-unchanged", if end == "\n" { "f" } else { "b" }]);
        let flags = repo.git(&["ls-files", "-v"]);
        a.edit("f", "2", "alpha");
        push(&other, &format!("echo x | tee a b; {}", replace("5", "five")));
        a.sh("mopup pull").ok();
        assert_eq!(repo.read("f"), lines("1 alpha 3 4 five 6 7 8 9").replace('\n', end));
        assert!(!repo.path("a").exists());
        assert_eq!(repo.git(&["ls-files", "-v"]), flags);
        assert_eq!(repo.git(&["status", "--porcelain"]), "");
    }
}

#[test]
fn a_local_merge_is_kept_and_what_the_upstream_dropped_is_not() {
    let world = World::new();
    let (repo, _a, b) = both_edited(&world);
    let other = repo.with_remote();
    push(&other, "echo x > key");
    b.sh("mopup pull").ok();
    other
        .person("git reset -q --hard HEAD~; git commit -q --allow-empty -m purged; git push -qf")
        .ok();
    b.sh("mopup pull").ok();
    assert!(!repo.path("key").exists());

    push(&other, "echo x > one");
    repo.person("git commit -q --allow-empty -m own; git pull -q --no-rebase --no-commit").ok();
    repo.person("echo resolved > b; git add b; git commit -qm merge").ok();
    push(&other, "echo x > two");
    b.sh("mopup pull").ok().says("by a merge");
    assert_eq!([repo.text("b"), repo.text("two"), repo.blame("f")], ["resolved", "x", "-A-----B-"]);
}

#[test]
fn an_ignored_file_in_the_way_is_kept() {
    let world = World::new();
    let (repo, _a, b) = shared(&world);
    push(&repo.with_remote(), "echo theirs > .env; git add -f .env");
    repo.write(".env", "mine");
    b.sh(crate::advice(&b.sh("mopup pull").exits(1).stderr)[0]).ok();
    assert_eq!([repo.text(".env"), repo.text(".env.local")], ["theirs", "mine"]);
}

#[test]
fn a_kill_just_before_the_branch_moves_leaves_neither_a_lock_nor_a_changed_index() {
    for command in ["mopup pull", "mopup commit -m x"] {
        let world = World::new();
        let (repo, a, b) = both_edited(&world);
        push(&repo.with_remote(), &replace("5", "five"));
        let mopup = "$(ps -o ppid= -p $PPID)";
        repo.hook(
            "reference-transaction",
            &format!(
                "[ $1 != prepared ] || ! grep -q heads/main || {{ kill -9 {mopup}; exit 1; }}"
            ),
        );
        let before = repo.state();
        assert_ne!(b.sh(command).code, Some(0));
        a.edit("f", "alpha", "alpha");
        assert_eq!(repo.state(), before);
        assert!(!repo.path(".git/index.lock").exists());
    }
}

#[test]
fn a_kill_just_after_the_branch_has_moved_leaves_the_new_index() {
    let world = World::new();
    let (repo, a, b) = both_edited(&world);
    let mopup = "$(ps -o ppid= -p $PPID)";
    repo.hook(
        "reference-transaction",
        &format!("[ $1 != committed ] || ! grep -q heads/main || kill -9 {mopup}"),
    );
    assert_ne!(b.sh("mopup commit -m x").code, Some(0));
    a.edit("f", "alpha", "alpha");
    assert_eq!([repo.text("HEAD:f"), repo.text(":f")], ["1 2 3 4 5 6 7 beta 9"; 2]);
    assert!(!repo.path(".git/index.lock").exists());
}

#[test]
fn a_conflict_names_only_those_whose_work_it_is() {
    let world = World::new();
    let (repo, a, b) = both_edited(&world);
    push(&repo.with_remote(), &replace("2", "two"));
    b.edit("f", "beta", "8");
    repo.mopup(&["pull"]).exits(1).says("session \"A\"").never_says("session \"B\"");
    a.sh("mopup commit -m a").ok();
    b.edit("f", "8", "beta");
    repo.mopup(&["pull"]).exits(1).says("local commits of").says("session \"A\"");
}

#[test]
fn lines_in_a_file_that_was_empty_and_is_deleted_upstream_are_a_conflict() {
    let world = World::new();
    let repo = world.repo("app");
    repo.write("empty", "");
    repo.commit_all("empty");
    push(&repo.with_remote(), "rm empty");
    repo.write("empty", "precious\n");
    repo.mopup(&["pull"]).exits(1).says("conflicts in \"empty\"");
    assert_eq!(repo.text("empty"), "precious");
}

#[test]
fn a_new_mode_of_a_changed_binary_and_a_new_submodule_that_is_there_already_are_no_conflicts() {
    let world = World::new();
    let repo = world.repo("app");
    repo.write("binary", "\0old");
    repo.commit_all("binary");
    push(&repo.with_remote(), "chmod +x binary; git clone -q ../origin.git sub");
    repo.write("binary", "\0new");
    repo.git(&["clone", "-q", "../origin.git", "sub"]);
    repo.mopup(&["pull"]).ok().says("A submodule has moved");
    assert_eq!(repo.read("binary"), "\0new");
    repo.person("test -x binary; test -e sub/a").ok();
}

#[test]
fn a_pull_that_is_taken_back_leaves_inferred_lines_with_their_owner() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    world.write("generate.sh", "echo x >> f");
    a.sh("sh ../generate.sh").ok();
    world.wait_for_workers();
    push(&repo.with_remote(), &replace("5", "five"));
    repo.write(".git/refs/heads/main.lock", "");
    b.sh("mopup pull").exits(1).says("cannot lock ref");
    assert_eq!(repo.blame("f"), "---------A");
}

#[test]
fn a_file_that_is_only_staged_makes_way_for_neither_a_folder_nor_a_file() {
    for (staged, incoming) in [("new", "mkdir new; echo x > new/in"), ("new/in", "echo x > new")] {
        let world = World::new();
        let repo = world.repo("app");
        push(&repo.with_remote(), incoming);
        repo.write(staged, "precious");
        repo.person("git add new; rm -r new").ok();
        repo.mopup(&["pull"]).exits(1).says(format!("conflicts in \"{staged}\""));
        assert_eq!(repo.text(&format!(":{staged}")), "precious");
    }
}

#[test]
fn line_ends_that_change_upstream_come_in() {
    let world = World::new();
    let repo = world.repo("app");
    push(&repo.with_remote(), "printf 'a\\r\\n' > a");
    repo.mopup(&["pull"]).ok();
    assert_eq!(repo.read("a"), "a\r\n");
}
