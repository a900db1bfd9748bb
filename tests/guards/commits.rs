//! Commits have owners.

use mopup_test_support::{POSTER, Repo, Session, World, files};

use crate::{denied_once, permitted};

fn commit(session: &Session, file: &str) {
    session.write(file, "new\n");
    session.bash(&format!("git add {file} && git commit -qm 'add {file}' {file}"));
}

/// On top of `origin/main`, B has committed `one`, and then A `two`.
fn with_commits<'w>(world: &'w World) -> (Repo<'w>, Session<'w>, Session<'w>) {
    let repo = world.repo("app");
    repo.git(&["init", "-q", "--bare", "../origin.git"]);
    repo.git(&["remote", "add", "origin", "../origin.git"]);
    repo.git(&["push", "-qu", "origin", "main"]);
    let [a, b] = ["A", "B"].map(|id| world.session(id, &repo));
    a.start().passes();
    b.start().passes();
    commit(&b, "one");
    commit(&a, "two");
    (repo, a, b)
}

#[test]
fn dropping_a_neighbours_unpushed_commit_is_stopped_once() {
    for command in [
        "git commit --amend -m better",
        "git commit --amen --no-edit",
        "git reset --hard origin/main",
        "git reset --soft HEAD~1",
        "git reset HEAD^",
        "git checkout b && git commit --amend -m better",
        "git fetch && git reset --hard FETCH_HEAD",
        "git commit -m mine || git commit --amend -m mine",
        "git push || git reset --hard origin/main",
        "git reset --keep @{u}",
        "git rebase --onto HEAD~2 HEAD",
        "git rebase -i origin/main",
        "git checkout -B main origin/main",
        "git switch -C main origin/main",
        "git update-ref refs/heads/main origin/main",
        "git update-ref -d refs/heads/main",
        "git checkout -q -b other origin/main && git branch -D main",
        "git checkout -q --detach origin/main && git branch -f main origin/main",
        "git commit --allow-empty -m mine && git reset --hard HEAD~2",
    ] {
        let world = World::new();
        let (_repo, _a, b) = with_commits(&world);
        denied_once(&b, command).says(r#"session "A""#).says("add two").never_says("add one");
    }
}

#[test]
fn ones_own_commits_and_those_that_stay_reachable_pass() {
    let world = World::new();
    let (repo, a, b) = with_commits(&world);
    for command in ["git commit --amend -m better", "git reset --hard HEAD~1"] {
        permitted(&a, command);
    }
    for command in [
        "git reset --hard",
        "git reset --hard HEAD",
        "git reset a",
        "git rebase origin/main",
        "git pull --rebase",
        "git revert HEAD",
        "git commit --allow-empty -m mine && git commit --amend --allow-empty -m better",
        "git commit --allow-empty -m mine && git reset --soft HEAD~1",
        "git branch keep && git reset --hard origin/main",
        "git checkout -b mine && git reset --hard origin/main",
        "git branch -d main",
        "git checkout -b side && git branch -f main origin/main",
        "git branch | xargs git branch -D",
        "git branch -D no-such-branch",
        "echo git commit --amend",
    ] {
        permitted(&b, command);
    }
    repo.git(&["push", "-q"]);
    permitted(&b, "git reset --hard HEAD~2");
}

#[test]
fn a_persons_commit_and_an_ended_sessions_stop_nobody() {
    let world = World::new();
    let (repo, a, b) = with_commits(&world);
    repo.commit_all("by a person");
    permitted(&b, "git commit --amend --allow-empty -m better");
    a.end("logout").passes();
    permitted(&b, "git reset --hard origin/main").says("mopup restore");
}

#[test]
fn a_branch_is_guarded_from_any_worktree() {
    let world = World::new();
    let (repo, a, b) = with_commits(&world);
    let tree = repo.worktree("tree", "feat");
    commit(&a.in_folder(&tree), "three");
    tree.git(&["checkout", "-q", "--detach", "main"]);
    for command in ["git branch -D feat", "git branch -f feat main", "git fetch . +main:feat"] {
        denied_once(&b, command).says(r#"session "A""#).says("add three");
    }
    denied_once(&world.session("C", &repo), "git branch | xargs git branch -D").says("add three");
    permitted(&a, "git branch -D feat");
    permitted(&b, "git merge --ff-only feat && git branch -D feat");
}

#[test]
fn a_commit_keeps_its_owner_through_a_rebase_and_through_mopup_commit() {
    let world = World::new();
    let (_repo, a, b) = with_commits(&world);
    b.bash("GIT_COMMITTER_DATE='2001-01-01 00:00' git rebase -q --force-rebase origin/main");
    denied_once(&b, "git commit --amend -m better").says("add two");
    denied_once(&a, "git commit --amend -m better").says("HEAD was reset").never_says("add two");

    let b = b.with_client();
    b.write("three", "new\n");
    b.bash("mopup commit -m 'add three'");
    denied_once(&a, "git commit --amend -m better").says("add three");
}

#[test]
fn after_a_repeat_the_commit_can_be_had_back_and_its_owner_is_told() {
    let world = World::new();
    let (repo, a, b) = with_commits(&world);
    let (tip, command) = (repo.git(&["rev-parse", "HEAD"]), "git reset -q --hard origin/main");
    b.ask_bash(command).denied();
    b.end_turn();
    b.bash(command);
    repo.git(&["reflog", "expire", "--expire=now", "--all"]);
    repo.git(&["gc", "-q", "--prune=now"]);

    let told = a.ask_bash("ls").says(r#"session "B""#).for_model();
    let way_back = told.split('`').find(|it| it.starts_with("mopup restore")).expect(&told);
    a.bash(way_back);
    assert_ne!(repo.git(&["branch", "--contains", &tip]), "");
}

#[test]
fn a_commit_has_its_owner_while_the_command_that_made_it_still_runs() {
    let world = World::new();
    let (repo, a, b) = with_commits(&world);
    repo.git(&["push", "-q"]);
    a.ask_bash("git commit --allow-empty -m early && npm test").passes();
    repo.commit_all("early");
    denied_once(&b, "git commit --amend -m better").says(r#"session "A""#).says("early");
}

/// B's `command` makes the commit "of B", and `meanwhile` happens before it ends.
fn commit_slowly(repo: &Repo, b: &Session, command: &str, meanwhile: impl FnOnce()) {
    let call = Session::bash_call(command);
    b.ask(&call).passes();
    repo.commit_all("of B");
    meanwhile();
    b.send(POSTER, "PostToolUse", call).passes();
    b.end_turn();
}

#[test]
fn a_slow_command_gets_its_own_commit_and_none_that_others_made_meanwhile() {
    let world = World::new();
    let (repo, a, b) = with_commits(&world);
    let named = "git commit --allow-empty -m 'of B' && npm test";
    commit_slowly(&repo, &b, named, || _ = repo.commit_all("by a person"));
    permitted(&a, "git reset --soft HEAD~1");

    repo.git(&["push", "-q"]);
    let unnamed = "git commit --allow-empty -F ../message && npm test";
    commit_slowly(&repo, &b, unnamed, || commit(&a, "three"));
    denied_once(&b, "git commit --amend -m better").says("add three").says("without `--amend`");
    denied_once(&a, "git reset --soft HEAD~2").says("1 unpushed").says("of B").says("git revert");
}

#[test]
fn a_commit_has_its_owner_with_no_reflog_and_no_history() {
    let world = World::new();
    world.config(crate::NO_HISTORY);
    let repo = world.repo("app");
    repo.git(&["config", "core.logAllRefUpdates", "false"]);
    files::remove_dir_all(repo.path(".git/logs")).unwrap();
    let [a, b] = ["A", "B"].map(|id| world.session(id, &repo));
    a.bash("git commit -m 'of nothing'");
    permitted(&b, "git commit --amend -m better");
    commit(&a, "one");
    denied_once(&b, "git commit --amend -m better").says("add one");
}

#[test]
fn a_commit_has_its_owner_though_its_subject_is_not_in_the_command() {
    let world = World::new();
    let (repo, a, b) = with_commits(&world);
    repo.git(&["push", "-q"]);
    world.write("message", "from a file\n");
    a.bash("git commit -q --allow-empty -F ../message");
    denied_once(&b, "git commit --amend -m better").says(r#"session "A""#).says("from a file");
}
