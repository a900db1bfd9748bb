//! A command is judged by what it really does, whatever runs it and from wherever.

use mopup_test_support::World;

use crate::{always_denied, permitted, shared};

#[test]
fn a_runner_hides_nothing() {
    let world = World::new();
    let (_repo, _a, b) = shared(&world);
    for command in [
        "rtk git reset --hard",
        "uv run git reset --hard",
        "uv run --with x -- git checkout .",
        "never-heard-of --fast /usr/bin/git reset --hard",
        "dotenvx run -f .env -- git restore a",
        "nix-shell --run 'git reset --hard'",
        "pnpm exec git reset --hard",
        "chronic bash -c 'git reset --hard'",
        "gh pr checkout 12 --force",
        "gh repo sync --force",
        "nix-shell --run 'make; git reset --hard'",
        "script -qc 'git reset --hard'",
        "concurrently 'git reset --hard'",
        "doppler run --log-level info -- git reset --hard",
        "aws-vault exec aws -- git reset --hard",
        "hub reset --hard",
        "$(which git) reset --hard",
        r#""${GIT:-git}" reset --hard"#,
        "yarn git reset --hard",
    ] {
        always_denied(&b, command).says(r#"session "A""#);
    }
    b.ask_bash("rtk rm a").denied();
    b.end_turn();
    for command in [
        "echo git reset --hard",
        "printf '%s' 'git reset --hard'",
        "grep -r 'git reset --hard' .",
        "man git reset --hard",
        "rtk git status",
        "uv run git log",
        "npm rm a",
        "ssh host git reset --hard",
        "docker exec box git reset --hard",
        "notes add 'never git reset --hard'",
        "gh pr view 12",
        "gh pr checkout --help",
        "rtk rg -n rm a",
        "rtk echo git reset --hard",
        "whatis git stash",
        "pytest -k rm a",
        "terraform state rm $(./list)",
        r#"ollama rm "$(./which)""#,
        "uv run kubectl exec pod -- git reset --hard",
        "for f (*.md) wc -l $f; git stash list",
    ] {
        permitted(&b, command);
    }
}

#[test]
fn a_forges_client_gets_the_verdict_of_its_git_command() {
    for command in ["git switch -c theirs", "gh pr checkout 12", "glab mr checkout 12", "gh co 12"]
    {
        let world = World::new();
        let (repo, a, b) = shared(&world);
        b.ask_bash(command).denied().says(r#"session "A""#);
        a.end("logout").passes();
        repo.commit_all("all");
        permitted(&world.session("C", &repo), command);
    }
}

#[test]
fn a_cd_that_fails_or_is_empty_stays_here() {
    let world = World::new();
    let (_repo, _a, b) = shared(&world);
    world.repo("other");
    for command in [
        "cd ../gone; git reset --hard",
        "cd ../gone || git reset --hard",
        "pushd ../gone\ngit checkout .",
        "git -C \"$UNSET\" reset --hard",
        "cd \"$UNSET\" && git reset --hard",
        "cd \"$CLAUDE_PROJECT_DIR\" && git reset --hard",
    ] {
        always_denied(&b, command).says(r#"session "A""#);
    }
    for command in [
        "cd ../gone && git reset --hard",
        "cd ../gone || exit 1; git reset --hard",
        "cd ../other; git reset --hard",
        "cd \"$(mktemp -d)\" && git init && git reset --hard",
        "d=$(mktemp -d); git clone . \"$d\"; git -C \"$d\" reset --hard; rm -rf \"$d\"",
        "mkdir ../new; cd ../new; git init; git reset --hard",
        "git clone . ../copy; cd ../copy; git reset --hard",
    ] {
        permitted(&b, command);
    }
}

#[test]
fn a_diff_applied_in_reverse_discards() {
    let world = World::new();
    let (_repo, _a, b) = shared(&world);
    for command in [
        "git diff -- a | git apply -R",
        "git diff HEAD | git apply --reverse -",
        "git diff | patch -R -p1",
        "git diff -R | git apply",
    ] {
        always_denied(&b, command).says(r#"session "A""#);
    }
    for command in
        ["git diff -- b | git apply -R", "git diff | git apply -R --check", "git diff | cat"]
    {
        permitted(&b, command);
    }
}

#[test]
fn a_git_write_is_judged_by_the_checkout_that_it_changes() {
    let world = World::new();
    let repo = world.repo("app");
    let tree = repo.worktree("tree", "feat");
    repo.git(&["branch", "idle"]);
    repo.commit_all("second");
    let (a, b) = (world.session("A", &tree), world.session("B", &repo));
    a.write("a", "work of A\n");
    for command in [
        "git update-ref refs/heads/feat HEAD",
        "git update-ref worktrees/tree/HEAD HEAD",
        "git --git-dir=.git/worktrees/tree --work-tree=../tree reset --hard",
    ] {
        let answer = world.session(command, &repo).ask_bash(command);
        assert!(answer.stderr.contains(r#"session "A""#), "{command}: {answer:#?}");
    }
    permitted(&b, "git update-ref refs/heads/idle HEAD");
    permitted(&b, "git reset --hard");
}

#[test]
fn the_guards_hold_where_git_refuses_the_checkout() {
    for damage in ["[core]\nbare = true\n", "[core\n"] {
        let world = World::new();
        let (repo, _a, b) = shared(&world);
        repo.write(".git/config", repo.read(".git/config") + damage);
        for (writer, command) in [("C", "rm a"), ("D", "echo x > a"), ("E", "rm -rf .git")] {
            let answer = world.session(writer, &repo).ask_bash(command);
            assert_eq!(answer.code, Some(2), "{command} after {damage}: {answer:#?}");
        }
        b.ask_write("a").denied();
        b.ask_write("b").ok();
        repo.policy("worktrees");
        b.ask_write("b").denied();
    }
}
