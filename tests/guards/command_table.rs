//! The shell reader's table of commands, through both guards on a real checkout.

use mopup_test_support::World;

const TABLE: &str = include_str!("../../crates/shell/tests/commands.txt");

fn check(mark: &str, expected_code: i32) -> usize {
    let world = World::new();
    let repo = world.repo("repo");
    ["c.txt", "d.txt", "src/main.rs", "src/old.pyc", "docs/guide.md", "target/debug/app"]
        .iter()
        .for_each(|file| _ = repo.write(file, "x"));
    repo.commit_all("more");
    repo.commit_all("another");
    for (alias, meaning) in
        [("st", "status"), ("co", "checkout"), ("nuke", "!git reset --hard && git clean -fd")]
    {
        repo.git(&["config", &format!("alias.{alias}"), meaning]);
    }
    world.session("A", &repo).write("a", "work of A");

    let rows = TABLE.lines().filter_map(|line| line.strip_prefix(mark)?.rsplit_once(" ==>"));
    let root = repo.root.to_str().unwrap().replace('\\', "/");
    let commands: Vec<_> = rows
        .map(|(command, _)| {
            command
                .replace('⏎', "\n")
                .replace('⇥', "\t")
                .replace(" /repo", &format!(" {root}"))
                .replace("=/repo", &format!("={root}"))
        })
        .collect();
    let is_wrong = |(number, command): &(usize, &String)| {
        // A session that was warned would be let through.
        let session =
            world.session(&format!("B{}", if expected_code == 2 { *number } else { 0 }), &repo);
        let answer = session.ask_bash(command);
        answer.code != Some(expected_code) || !answer.for_user().is_empty()
    };
    let wrong: Vec<_> = commands.iter().enumerate().filter(is_wrong).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
    commands.len()
}

#[test]
fn no_harmless_command_is_denied() {
    assert!(check("pass ", 0) >= 200);
}

#[test]
fn every_harmful_command_is_stopped() {
    assert!(check("hits ", 2) >= 50);
}
