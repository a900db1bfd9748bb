//! The first check: the default branch has the folder's commits, in one form or another.

use mopup_test_support::{Repo, RunExt, World, files};

use crate::fixture::{RepoExt, before_git, world};

const LINES: &str = "1\n2\n3\n4\n5\n6\n7\n8\n9\n";

/// A worktree with two commits that edit `lines`.
fn two_edits<'w>(repo: &Repo<'w>, name: &str) -> Repo<'w> {
    repo.commit_file("lines", LINES);
    let tree = repo.tree(name);
    tree.commit_file("lines", &LINES.replace('4', "four"));
    tree.commit_file("lines", &LINES.replace('4', "four").replace('9', "nine"));
    tree
}

fn squash(repo: &Repo, branch: &str) {
    repo.sh(&format!("git merge -q --squash {branch}; git commit -qm squashed"));
}

#[test]
fn merged_work_goes_with_its_branch_and_unmerged_work_stays() {
    let world = world();
    let repo = world.repo("app");
    repo.tree_with_commit("done");
    repo.tree_with_commit("open");
    repo.git(&["merge", "-q", "--no-ff", "done"]);

    let dry = repo.mopup(&["sweep"]).ok();
    dry.says("all its commits are on main")
        .says("1 commit not on main")
        .says("1 of 2 worktrees")
        .says(" B ");
    assert!(world.root.join("trees/done").exists());

    repo.assert_sweep(&[("done", "merged"), ("open", "unmerged")]);
    assert!(!repo.has_branch("done") && repo.has_branch("open"));
    assert_eq!(repo.git(&["worktree", "list"]).lines().count(), 2);
    assert_eq!(world.journal("swept")[0]["details"]["branch"], "done");
}

#[test]
fn a_squash_counts_even_after_main_edits_the_same_lines() {
    let world = world();
    let repo = world.repo("app");
    two_edits(&repo, "topic");
    squash(&repo, "topic");
    repo.commit_file("lines", &LINES.replace('4', "FOUR"));
    repo.assert_sweep(&[("topic", "squashed")]);
}

#[test]
fn a_squash_counts_when_main_had_edited_the_same_file_before() {
    let world = world();
    let repo = world.repo("app");
    two_edits(&repo, "topic");
    repo.commit_file("lines", &format!("0\n{}", LINES.replace('2', "two")));
    squash(&repo, "topic");
    repo.commit_file("lines", "all new\n");
    repo.assert_sweep(&[("topic", "squashed")]);
}

#[test]
fn one_more_commit_after_a_squash_keeps_it() {
    let more = [
        ("adds a file", "echo new > new; git add new"),
        ("takes part of it back", "sed s/nine/9/ lines > x; mv x lines"),
        ("changes only white space", "sed 's/four/  four/' lines > x; mv x lines"),
        ("changes only a mode", "chmod +x lines"),
    ];
    for (what, script) in more {
        let world = world();
        let repo = world.repo("app");
        let tree = two_edits(&repo, "topic");
        repo.commit_file("lines", &format!("0\n{LINES}"));
        squash(&repo, "topic");
        assert_eq!(repo.sweep(&[])["topic"]["code"], "squashed");
        tree.sh(&format!("{script}; git commit -qam more"));
        assert_eq!(repo.sweep(&["--yes"])["topic"]["code"], "unmerged", "a commit that {what}");
    }
}

#[test]
fn rebased_commits_count_only_if_all_of_them_arrived() {
    let world = world();
    let repo = world.repo("app");
    two_edits(&repo, "topic");
    repo.commit_file("lines", &format!("0\n{LINES}"));
    repo.git(&["cherry-pick", "topic~1"]);
    repo.assert_sweep(&[("topic", "unmerged")]);
    repo.sh(
        "sed s/four/vier/ lines > x; mv x lines; git commit -qam between; git cherry-pick topic",
    );
    repo.assert_sweep(&[("topic", "rebased")]);
}

#[test]
fn a_change_that_main_had_and_reverted_before_the_branch_began_is_new_work() {
    let world = world();
    let repo = world.repo("app");
    repo.tree_with_commit("older");
    repo.commit_file("a", "changed\n");
    repo.git(&["revert", "--no-edit", "HEAD"]);
    repo.tree("again").commit_file("a", "changed\n");
    repo.commit_file("b", "moved on\n");
    repo.assert_sweep(&[("again", "unmerged")]);
}

#[test]
fn the_same_lines_in_another_place_are_another_change() {
    let world = world();
    let repo = world.repo("app");
    let block = |guard: &str| format!("{{\n{guard}}}\n");
    repo.commit_file("code", &format!("one\n{}other\n{}", block(""), block("")));
    repo.tree("topic")
        .commit_file("code", &format!("one\n{}other\n{}", block("guard\n"), block("")));
    repo.commit_file("code", &format!("one\n{}other\n{}", block(""), block("guard\n")));
    repo.assert_sweep(&[("topic", "unmerged")]);
}

#[test]
fn changes_of_the_same_shape_are_different_changes_in_text_and_binary_files() {
    for start in ["", "\0"] {
        let world = world();
        let repo = world.repo("app");
        repo.commit_file("file", &format!("{start}base\n"));
        repo.tree("topic").commit_file("file", &format!("{start}mine\n"));
        repo.commit_file("file", &format!("{start}theirs\n"));
        repo.commit_file("file", &format!("{start}theirs again\n"));
        repo.assert_sweep(&[("topic", "unmerged")]);
    }
}

#[test]
fn a_squashed_branch_that_then_merged_main_is_covered() {
    let world = world();
    let repo = world.repo("app");
    let tree = two_edits(&repo, "topic");
    squash(&repo, "topic");
    tree.git(&["merge", "-q", "--no-edit", "main"]);
    let discarding = repo.tree_with_commit("discarding");
    repo.commit_file("b", "moved on\n");
    discarding.sh("git merge -q --no-commit main; git rm -qf discarding; git commit -qm merged");
    repo.assert_sweep(&[("topic", "squashed"), ("discarding", "unmerged")]);
}

#[test]
fn the_upstream_default_branch_counts_but_another_remote_branch_does_not() {
    let world = world();
    let repo = world.repo("app");
    repo.add_origin();
    repo.tree_with_commit("upstream").git(&["push", "-q", "origin", "HEAD:main"]);
    repo.tree_with_commit("pushed").git(&["push", "-q", "origin", "pushed"]);
    files::remove_dir_all(world.root.join("origin.git")).unwrap();
    let rows = repo.assert_sweep(&[("upstream", "merged"), ("pushed", "unmerged")]);
    assert_eq!(rows["pushed"]["stranded"], false);
}

#[test]
fn a_detached_head_with_the_only_copy_of_a_commit_is_stranded() {
    let world = world();
    let repo = world.repo("app");
    repo.tree("lone").sh("git checkout -q --detach; echo x > x; git add x; git commit -qm only");
    assert_eq!(repo.assert_sweep(&[("lone", "unmerged")])["lone"]["stranded"], true);
}

#[test]
fn a_new_worktree_stays_until_it_is_old_or_finished() {
    let world = World::new();
    let repo = world.repo("app");
    repo.tree("new");
    let finished = repo.tree("finished");
    repo.assert_sweep(&[("new", "too-young"), ("finished", "too-young")]);
    finished.mopup(&["worktree", "finish"]).ok().says("The next pass removes it");
    repo.assert_sweep(&[("new", "too-young"), ("finished", "merged")]);
    world.set_clock(std::time::Duration::from_secs(25 * 3_600));
    repo.assert_sweep(&[("new", "merged")]);
}

#[test]
fn a_mark_does_not_pass_to_a_later_worktree_of_the_same_name() {
    let world = World::new();
    let repo = world.repo("app");
    repo.tree("x").mopup(&["worktree", "finish"]).ok();
    repo.sh("git worktree remove ../trees/x; git worktree add -q ../trees/x x");
    repo.assert_sweep(&[("x", "too-young")]);
}

#[test]
fn the_default_branch_keeps_its_worktree_whatever_it_is_called() {
    let world = world();
    let repo = world.repo_with("app", &["--initial-branch=develop"]);
    repo.sh("git checkout -qb other; git worktree add -q ../trees/develop develop");
    repo.assert_sweep(&[("develop", "default-branch")]);
    repo.mopup(&["worktree", "abandon", "develop"]).exits(1).says("worktree of develop");
    repo.mopup(&["worktree", "abandon", "."]).exits(1).says("main checkout");
}

#[test]
fn a_damaged_worktree_neither_halts_the_sweep_nor_vanishes_from_it() {
    let world = world();
    let repo = world.repo("app");
    repo.tree("fine");
    repo.tree("broken");
    repo.tree("lost");
    repo.write(
        ".git/worktrees/broken/index",
        "rubbish that is long enough to be taken for an index",
    );
    repo.write(".git/worktrees/lost/HEAD", format!("{}\n", "1".repeat(40)));
    let rows = repo.assert_sweep(&[("fine", "merged"), ("broken", "unknown")]);
    assert_eq!(rows["lost"]["verdict"], "keep");
}

#[test]
fn all_covers_remembered_repositories_and_those_of_other_tools() {
    let world = world();
    let (seen, codex, cursor) = (world.repo("seen"), world.repo("codex"), world.repo("cursor"));
    seen.tree("one");
    codex.worktree("home/.codex/worktrees/1a2b/two", "two");
    cursor.worktree("home/.cursor/worktrees/cursor/three", "three");
    let unseen = world.repo("unseen").tree("four");
    world.session("A", &seen).start().passes();

    let nowhere = world.folder("");
    nowhere.mopup(&["sweep"]).exits(1).says("--all");
    let rows = nowhere.sweep(&["--all", "--yes"]);
    assert_eq!(rows.keys().collect::<Vec<_>>(), ["one", "three", "two"]);
    assert!(rows.values().all(|row| row["verdict"] == "removed") && unseen.root.exists());
}

#[test]
fn the_default_branchs_own_upstream_counts_and_no_other_branchs() {
    let world = world();
    let repo = world.repo("app");
    repo.add_origin();
    repo.sh("git remote rename origin company; git branch -q -u company/main");
    repo.tree_with_commit("upstream").git(&["push", "-q", "company", "HEAD:main"]);
    repo.tree_with_commit("pushed").git(&["push", "-qu", "company", "pushed"]);
    repo.assert_sweep(&[("upstream", "merged"), ("pushed", "unmerged")]);
}

#[test]
fn a_branch_with_a_merge_of_its_own_is_unmerged_and_each_commit_counts_once() {
    let world = world();
    let repo = world.repo("app");
    let tree = repo.tree_with_commit("topic");
    tree.worktree("trees/side", "side").commit_file("side", "");
    tree.git(&["merge", "-q", "--no-ff", "--no-edit", "side"]);
    repo.commit_file("b", "moved on\n");
    assert_eq!(
        repo.assert_sweep(&[("topic", "unmerged")])["topic"]["reason"],
        "3 commits not on main"
    );
}

#[test]
fn a_change_counts_though_other_commits_cannot_be_read_but_not_if_git_fails_on_it() {
    let world = world();
    let repo = world.repo("app");
    repo.commit_file("lines", LINES);
    // With its `+`, this line of the patch is as long as a commit's id.
    repo.tree("topic").commit_file("lines", &LINES.replace('4', &"f".repeat(39)));
    repo.commit_file("b", "never fetched\n");
    repo.commit_file("lines", &format!("0\n{LINES}"));
    repo.sh("git merge -q --squash topic; git commit -qm squashed");
    repo.commit_file("lines", "not fetched either\n");
    let missing = [repo.tip("HEAD:b"), repo.tip("HEAD:lines")];
    repo.sh("echo last | tee b lines; git commit -qam last");
    for id in missing {
        files::remove_file(repo.path(format!(".git/objects/{}/{}", &id[..2], &id[2..]))).unwrap();
    }
    assert_eq!(repo.sweep(&[])["topic"]["code"], "rebased");

    before_git(&world, "*diff-tree*--no-color", "$REAL \"$@\"; exit 1");
    repo.assert_sweep(&[("topic", "unmerged")]);
}

#[test]
fn a_reverted_change_is_new_work_even_if_the_branch_began_beyond_the_commits_searched() {
    let world = world();
    let repo = world.repo("app");
    let commit = |date: u32, rest: &str| {
        format!(
            "commit refs/heads/main\nmark :{date}\ncommitter a <a@b> {date} +0000\ndata 0\n{rest}"
        )
    };
    let write = |content: &str| format!("M 644 inline a\ndata 2\n{content}\n");
    let mut history = commit(10, &format!("from {}\n", repo.tip("HEAD")));
    history.extend((11..5_011).map(|date| commit(date, "")));
    // The revert has a wrong date, so git lists it after 5,000 commits that came before it.
    history +=
        &(commit(6_000, &write("x")) + &commit(1, &write("a")) + &commit(7_000, "merge :6000\n"));
    world.command("git").current_dir(&repo).args(["fast-import", "--quiet"]).run_with(history).ok();
    repo.git(&["worktree", "add", "-qb", "again", "../trees/again", "main^"]);
    world.folder("trees/again").commit_file("a", "x\n");
    repo.assert_sweep(&[("again", "unmerged")]);
}
