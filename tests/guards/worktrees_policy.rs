use mopup_test_support::{Repo, RunExt, Session, World, files};
use serde_json::json;

use crate::{always_denied, permitted};

fn ruled<'w>(world: &'w World, init_options: &[&str]) -> (Repo<'w>, Session<'w>) {
    let repo = world.repo_with("app", init_options);
    repo.policy("worktrees");
    repo.commit_all("policy");
    let session = world.session("A", &repo);
    (repo, session)
}

fn check_closed_on_the_default_branch_only(init_options: &[&str]) {
    let world = World::new();
    let (repo, a) = ruled(&world, init_options);
    repo.git(&["pack-refs", "--all"]);
    a.ask_write("a").denied().says("mopup worktree new NAME");
    a.ask(&Session::call("NotebookEdit", json!({"notebook_path": repo.path("new/n.ipynb")})))
        .denied();
    repo.git(&["switch", "-qc", "topic"]);
    a.ask_write("a").silent();
    repo.git(&["switch", "-q", "-"]);
    a.ask_write("a").denied();
    repo.git(&["switch", "-q", "--detach"]);
    a.ask_write("a").silent();
}

#[test]
fn the_main_checkout_is_closed_on_its_default_branch_only() {
    let kinds: [&[&str]; 4] =
        [&[], &["-b", "shipping"], &["--object-format=sha256"], &["--separate-git-dir=store"]];
    kinds.into_iter().for_each(check_closed_on_the_default_branch_only);
}

#[test]
#[ignore = "needs git 2.45 or later, for reftable"]
fn a_reftable_repository_gets_the_same_verdicts() {
    check_closed_on_the_default_branch_only(&["--ref-format=reftable", "-b", "shipping"]);
}

#[test]
fn the_remote_says_which_branch_is_the_default() {
    let world = World::new();
    ruled(&world, &["-b", "develop"]);
    world.command("git").args(["clone", "-q", "app", "clone"]).run().ok();
    let clone = world.folder("clone");
    clone.git(&["branch", "main"]);
    let a = world.session("A", &clone);
    a.ask_write("a").denied().says(r#"default branch "develop""#);
    clone.git(&["switch", "-q", "main"]);
    a.ask_write("a").silent();
}

#[test]
fn nested_worktrees_ignored_files_and_new_repositories_pass() {
    let world = World::new();
    let (repo, a) = ruled(&world, &[]);
    repo.worktree("app/.claude/worktrees/x", "x");
    for path in [".claude/worktrees/x/a", "target/out", ".env", ".git/info/exclude", "../outside"] {
        a.ask_write(path).silent();
    }
    files::remove_file(repo.path(".claude/worktrees/x/.git")).unwrap();
    a.ask_write(".claude/worktrees/x/a").denied();

    let new = world.empty_repo("new", &[]);
    new.policy("worktrees");
    world.session("B", &new).ask_write("a").silent();
}

#[test]
fn an_agent_in_a_worktree_is_given_the_matching_path() {
    let world = World::new();
    let (repo, a) = ruled(&world, &[]);
    let linked = repo.worktree("linked", "x");
    let helper = a.subagent("helper").in_folder(&linked);
    helper
        .ask_write(repo.path("src/lib.rs"))
        .denied()
        .says(linked.path("src").join("lib.rs").to_str().unwrap());
    always_denied(&helper, "echo x > ../app/a");
    always_denied(&helper, "git -C ../app commit -am x").says("Run it in your worktree");
    permitted(&helper, "echo x > a && git commit -am x");
}

#[test]
fn a_submodule_goes_with_the_checkout_that_holds_it() {
    let world = World::new();
    let (repo, a) = ruled(&world, &[]);
    world.repo("library");
    repo.git(&["submodule", "add", "-q", "../library", "vendor/library"]);
    repo.commit_all("submodule");
    a.ask_write("vendor/library/a").denied();
    a.ask_write("vendor/library/target/out").silent();

    let linked = repo.worktree("linked", "x");
    linked.git(&["submodule", "update", "-q", "--init"]);
    world.folder("linked/vendor/library").git(&["switch", "-q", "main"]);
    a.ask_write(linked.path("vendor/library/a")).silent();
    world.repo("app/target/unrelated");
    a.ask_write("target/unrelated/a").silent();
}

#[test]
fn in_a_bare_layout_the_default_branchs_worktree_is_the_main_checkout() {
    let world = World::new();
    ruled(&world, &["-b", "shipping"]);
    world.command("git").args(["clone", "-q", "--bare", "app", "project/.bare"]).run().ok();
    let project = world.folder("project");
    project.write(".git", "gitdir: ./.bare\n");
    project.git(&["worktree", "add", "-q", "trunk", "shipping"]);
    project.git(&["worktree", "add", "-q", "-b", "topic", "topic"]);
    let a = world.session("A", &project);
    a.ask_write("trunk/a").denied();
    a.ask_write("topic/a").silent();
    a.ask_write("notes.md").silent();
}

#[test]
fn the_shell_cannot_change_the_main_checkout() {
    let world = World::new();
    let (repo, a) = ruled(&world, &[]);
    repo.git(&["branch", "topic"]);
    let changes = [
        "echo x >> a",
        "sed -i s/a/b/ a",
        "rm -r src",
        "cp a new",
        "git commit -am x",
        "git reset --hard",
        "git reset HEAD~1",
        "git checkout topic",
        "git switch -c new",
        "git checkout -- a",
        "git restore .",
        "git stash",
        "git stash pop",
        "git clean -fd",
        "git rebase topic",
        "git pull --rebase",
        "git cherry-pick topic",
        "git apply x.patch",
        "git rm a",
        "git checkout -f",
        "git update-ref refs/heads/main topic",
        "git symbolic-ref HEAD refs/heads/topic",
        "git bisect start",
        "git read-tree -u --reset topic",
    ];
    changes.iter().for_each(|command| _ = always_denied(&a, command).says("policy is worktrees"));
    let harmless = [
        "git status && git log && git diff",
        "git fetch",
        "git pull --ff-only",
        "git pull",
        "git merge topic",
        "git checkout main",
        "git merge --squash topic && git commit -m x",
        "git branch new",
        "git stash drop",
        "cargo build > build.log 2>/dev/null",
        "rm -rf target",
        "git clean -fdX",
        "git update-ref refs/heads/topic HEAD",
        "git rebase --abort",
        "git worktree add -b y wt && cd wt && echo x > a && git commit -am x",
        "mopup worktree new z && echo x > .claude/worktrees/z/a",
    ];
    harmless.iter().for_each(|command| _ = permitted(&a, command));
}

#[test]
fn a_merge_can_be_resolved_committed_or_aborted() {
    let world = World::new();
    let (repo, a) = ruled(&world, &[]);
    let linked = repo.worktree("linked", "x");
    for side in [&repo, &linked] {
        side.write("a", side.root.to_str().unwrap());
        side.commit_all("conflict");
    }
    a.bash("git merge x");
    for command in [
        "git merge --abort",
        "git reset --merge",
        "git reset --hard HEAD",
        "git reset a",
        "git reset x -- a",
        "git checkout --theirs a",
        "git checkout a",
        "git checkout x -- a",
        "git checkout -f",
        "sed -i 1d a",
    ] {
        permitted(&a, command);
    }
    for command in [
        "git reset --hard HEAD~1",
        "git reset --hard origin/not-fetched-yet",
        "git reset HEAD~1",
        "git checkout x",
        "git switch only-on-a-remote",
    ] {
        always_denied(&a, command);
    }
    a.write("a", "resolved");
    a.bash("git add a && git commit --no-edit");
    a.ask_write("a").denied();
}

#[test]
fn a_command_that_merges_may_resolve_its_conflicts_but_not_leave_the_branch() {
    let world = World::new();
    let (repo, a) = ruled(&world, &[]);
    repo.git(&["branch", "topic"]);
    permitted(&a, "git merge topic; echo resolved > a");
    always_denied(&a, "git merge --ff-only topic; echo x > a");
    always_denied(&a, "git merge topic && git checkout topic").says("this branch switch");
}

#[test]
fn a_folder_is_taken_for_a_coming_worktree_only_where_those_go_and_before_it_exists() {
    let world = World::new();
    let (repo, a) = ruled(&world, &[]);
    repo.write(".claude/worktrees/plain/a", "x");
    always_denied(&a, "mkdir new && echo x > new/a");
    always_denied(&a, "echo x > .claude/worktrees/plain/a");
    a.ask_write("new/a").denied();
}
