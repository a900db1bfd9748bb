//! Programs that run git or `rm` in a checkout where a neighbour has uncommitted work.

use mopup_test_support::{Repo, World};

use crate::fixture::{denied, permitted};

fn shared(world: &World) -> Repo<'_> {
    let repo = world.repo("app");
    let a = world.session("A", &repo);
    a.start().passes();
    a.write("a", "work of A\n");
    repo
}

#[test]
fn a_runner_is_told_from_a_program_that_only_takes_such_words() {
    let world = World::new();
    let repo = shared(&world);
    for command in ["uv run rm a", "never-heard-of --fast rm -f a"] {
        denied(&repo, command).says(r#"session "A""#);
    }
    for command in [
        "notes add 'git reset --hard'",
        "tldr git reset --hard",
        "pnpm rm a",
        "python3 explain.py git reset --hard",
    ] {
        permitted(&repo, command);
    }
}

#[test]
fn a_forges_client_is_stopped_only_with_the_option_that_changes_the_checkout() {
    let world = World::new();
    let repo = shared(&world);
    for (command, option) in [
        ("gh issue develop 12", "--checkout"),
        ("gh pr merge", "--delete-branch"),
        ("gh repo sync", "--force"),
    ] {
        permitted(&repo, command);
        denied(&repo, &format!("{command} {option}")).says(r#"session "A""#);
    }
}
