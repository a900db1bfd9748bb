use mopup_test_support::{RunExt, World};
use serde_json::json;

use crate::{MINUTE, always_denied, denied_once, permitted, shared};

const HARMFUL: &[&str] = &[
    "git reset --hard",
    "git reset --hard other",
    "git reset --soft other",
    "git checkout -- .",
    "git checkout .",
    "git checkout a",
    "git checkout other -- a",
    "git checkout -f",
    "git restore .",
    "git restore a",
    "git stash",
    "git stash push -- a",
    "git stash -u",
    "git checkout other",
    "git switch other",
    "git switch -c new",
    "git checkout --detach",
    "git checkout only-on-a-remote",
    "git rebase other",
    "git pull --rebase --autostash",
    "git pull --rebase",
    "git merge --autostash other",
    "git add -A",
    "git add .",
    "git add -u",
    "git add a",
    "git add -A && git commit -m x",
    "git commit -am x",
    "git commit -m x -- a",
    "git rm --cached a",
    "cd src && git reset --hard",
    "cd src && git add -A",
    "bash <<EOF\ngit reset --hard\nEOF",
    "git -c alias.undo='reset --hard' undo",
    "git read-tree -u --reset HEAD",
    "git checkout-index -fa",
    "git update-ref HEAD other",
    "git symbolic-ref HEAD refs/heads/other",
    "git bisect start",
    "git reset --har",
    "git add --al",
    "git rm -f '[a]'",
];

#[test]
fn what_would_hit_an_active_neighbours_work_is_denied_every_time() {
    let world = World::new();
    let (repo, _, b) = shared(&world);
    repo.worktree("other", "other").commit_all("ahead");
    for command in HARMFUL {
        always_denied(&b, command)
            .says(r#"session "A""#)
            .says(r#""a""#)
            .says("`mopup release --session A`");
    }
}

#[test]
fn alone_or_once_the_neighbour_has_committed_an_agent_may_do_it_all() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    repo.worktree("other", "other").commit_all("ahead");
    HARMFUL.iter().for_each(|command| _ = permitted(&a, command));
    a.bash("git commit -am done && git tag kept");
    b.write("b", "x");
    HARMFUL
        .iter()
        .filter(|command| **command != "git restore a")
        .for_each(|command| _ = permitted(&b, command));
}

#[test]
fn pathspecs_and_data_are_respected() {
    let world = World::new();
    let (repo, _, b) = shared(&world);
    b.write("b", "x");
    repo.worktree("other", "other");
    let harmless = [
        "git checkout -- b",
        "git restore src",
        "cd src && git checkout -- .",
        "cd src && git add .",
        "git stash push -- b",
        "git add b && git commit -m x",
        "git add -A -- . ':!a'",
        "git commit -m 'git reset --hard' -- b",
        "git clean -fd",
        "git reset",
        "git reset HEAD",
        "git reset b",
        "git pull",
        "git merge other",
        "git checkout main",
        "git -C ../other reset --hard",
        "cat <<EOF\ngit reset --hard\nEOF",
        "git checkout -- --force",
        "git add -n .",
        "git stash --staged",
        "git update-ref refs/heads/other HEAD",
        "git commit --amend --no-edit",
        "git merge --abort",
    ];
    harmless.iter().for_each(|command| _ = permitted(&b, command));
}

#[test]
fn untracked_and_ignored_work_is_guarded_from_what_can_reach_it() {
    let world = World::new();
    let repo = world.repo("app");
    let other = repo.worktree("other", "other");
    other.write("new/file", "theirs");
    other.commit_all("the same name");
    let (a, b) = (world.session("A", &repo), world.session("B", &repo));
    a.write("new/file", "x");
    for command in [
        "git clean -fd",
        "git clean -f new",
        "git stash -u",
        "git add .",
        "git checkout other -- new",
    ] {
        always_denied(&b, command).says("new/file");
    }
    for command in [
        "git clean -f",
        "git clean -d",
        "git clean -fd -e new",
        "git clean -fdX",
        "git reset --hard",
        "git stash",
        "git add -u",
        "git commit -am x",
    ] {
        permitted(&b, command);
    }
    a.write(".env", "x");
    for command in ["git clean -fx", "git clean -fdX", "git stash --all -- .env"] {
        always_denied(&b, command).says(".env");
    }
}

#[test]
fn a_plain_commit_is_denied_while_a_neighbours_file_is_staged() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    a.bash("git add a");
    repo.write("b", "x");
    always_denied(&b, "git add b && git commit -m x")
        .says("`git commit -m MESSAGE -- b`")
        .never_says("GIT_INDEX_FILE");
    always_denied(&b, "git commit -i -m x b");
    permitted(&b, "git commit -m x -- b");
    permitted(&b, "git restore --staged a && git add b && git commit -m x");
    a.write("a", "staged, then changed again");
    always_denied(&b, "git reset");
}

#[test]
fn the_suggested_command_works_and_touches_only_the_callers_files() {
    for (harmful, left) in [
        ("git add -A", " M a"),
        ("git stash -u", " M a"),
        ("git reset --hard", " M a\n?? \"it's new\""),
    ] {
        let world = World::new();
        let (repo, _, b) = shared(&world);
        b.write("b", "x");
        b.write("it's new", "x");
        let b = b.in_folder(repo.path("src")).with_client();
        let message = always_denied(&b, harmful).stderr;
        b.bash(message.split("run `").nth(1).unwrap().split('`').next().unwrap());
        assert_eq!(repo.git(&["status", "--porcelain"]), left, "{message}");
    }
}

#[test]
fn the_named_command_lifts_a_denial() {
    let world = World::new();
    let (_, _, b) = shared(&world);
    always_denied(&b, "git reset --hard");
    world.mopup(&["release", "--session", "A"]).ok();
    permitted(&b, "git reset --hard").says("mopup restore");
}

#[test]
fn committing_a_file_that_both_wrote_gets_one_warning() {
    let world = World::new();
    let (_, _, b) = shared(&world);
    b.ask_write("a").denied();
    b.write("a", "work of A\nand of B\n");
    always_denied(&b, "git checkout -- a").says("`mopup undo --yes -- a`");
    denied_once(&b, "git add a").says("you both wrote");
    permitted(&b, "git commit -am x && git switch -c next");
}

#[test]
fn work_that_went_into_a_commit_is_no_longer_the_neighbours() {
    let world = World::new();
    let (_, a, b) = shared(&world);
    a.bash("git commit -am done");
    b.write("a", "only B's");
    permitted(&b, "git reset --hard");
    permitted(&b, "git commit -am x");
}

#[test]
fn the_rest_of_a_file_that_was_partly_committed_is_still_the_neighbours() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    a.bash("git add a");
    a.write("a", "more");
    repo.git(&["commit", "-qm", "the staged part"]);
    always_denied(&b, "git reset --hard");
}

#[test]
fn a_neighbour_that_has_ended_or_gone_quiet_earns_one_warning() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    world.set_clock(MINUTE * 16);
    denied_once(&b, "git restore a").says("not active");
    permitted(&b, "git restore a");
    assert_eq!(world.journal("retried").len(), 1, "only the first repeat is logged");
    a.end("other").passes();
    denied_once(&world.session("C", &repo), "git stash").says("has ended");
}

#[test]
fn a_busy_neighbour_is_active_however_long_it_is_silent() {
    let world = World::new();
    let repo = world.repo("app");
    let (a, b) = (world.session("A", &repo).with_client(), world.session("B", &repo));
    a.write("a", "x");
    a.status_file(json!({"status": "busy"}));
    world.set_clock(MINUTE * 60);
    always_denied(&b, "git stash");
    a.status_file(json!({"status": "busy", "procStart": "1"}));
    denied_once(&b, "git stash");
}

#[test]
fn an_exclusive_claim_guards_changes_whoever_made_them() {
    let world = World::new();
    let repo = world.repo("app");
    repo.mopup(&["claim", "--exclusive", "--session", "person", "src"]).ok();
    let b = world.session("B", &repo);
    permitted(&b, "git reset --hard");
    repo.write("src/lib.rs", "x");
    always_denied(&b, "git commit -am x").says("exclusive");
}

#[cfg(unix)]
#[test]
fn a_lead_may_commit_its_teammates_files_after_one_warning() {
    let world = World::new();
    let repo = world.repo("app");
    let lead = world.session("lead", &repo).with_client();
    lead.start().passes();
    let mut pane = world.command("sh");
    pane.args(["-c", "read line", "claude", "--parent-session-id", "lead"])
        .stdin(std::process::Stdio::piped());
    let teammate = world.session("teammate", &repo).with_client_running(&mut pane);
    teammate.write("a", "x");
    always_denied(&world.session("stranger", &repo), "git commit -am x");
    let lead = lead.renamed("after-clear");
    always_denied(&lead, "git reset --hard");
    denied_once(&lead, "git commit -am x");
}

#[test]
fn settings_that_make_a_pull_rebase_or_stash_are_seen() {
    let world = World::new();
    let (repo, _, b) = shared(&world);
    repo.git(&["config", "pull.rebase", "merges"]);
    always_denied(&b, "git pull").says("`mopup pull`");
    permitted(&b, "git pull --no-rebase --no-autostash");
    repo.git(&["config", "merge.autoStash", "true"]);
    always_denied(&b, "git merge other").says("--no-autostash");
    repo.git(&["config", "alias.wipe", "!git reset --hard"]);
    always_denied(&b, "git wipe");
}

#[test]
fn a_session_is_told_before_it_commits_on_a_head_that_someone_moved() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    repo.git(&["commit", "-q", "--allow-empty", "-m", "an ordinary commit"]);
    permitted(&a, "git commit -am x");
    repo.git(&["switch", "-qc", "elsewhere"]);
    permitted(&a, "git switch main && git commit -am x");
    denied_once(&a, "git commit -am x").says(r#"from "main" to "elsewhere""#);

    a.bash("git commit -am x");
    a.write("a", "more");
    a.bash("git switch -c mine");
    a.bash("git commit --amend -am x");
    permitted(&a, "git commit -m y");
    repo.git(&["reset", "-q", "HEAD~1"]);
    denied_once(&a, "git commit -am y").says("reset or rewritten");
}

#[test]
fn other_kinds_of_repository_get_the_same_verdicts() {
    for setup in [
        "git update-index --split-index",
        "git sparse-checkout set --sparse-index src",
        "git config status.showUntrackedFiles no",
    ] {
        let world = World::new();
        let repo = world.repo_with("app", &["--object-format=sha256"]);
        world.command("bash").current_dir(&repo.root).args(["-c", setup]).run().ok();
        let (a, b) = (world.session("A", &repo), world.session("B", &repo));
        a.write("a", "x");
        a.write("new", "x");
        world.set_env("GIT_DIR", world.root.join("inherited"));
        always_denied(&b, "git reset --hard");
        always_denied(&b, "git clean -f");
    }
}
