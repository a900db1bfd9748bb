//! Sessions that share a repository.

use mopup_test_support::World;
use mopup_test_support::client::{Call, Claude, Turn};
use serde_json::json;

use crate::assert_holds;

const NO_CALLS: [Call; 0] = [];

#[test]
#[ignore = "needs the Claude Code client and tmux"]
fn two_sessions_are_told_of_each_other_and_an_overwrite_is_stopped_until_the_file_is_read() {
    let world = World::new();
    let repo = world.repo("repo");
    let claude = Claude::with_mopup(&world, &[]);
    let file = repo.path("routes.rs");

    let api = claude.open(&repo, "api-work", &[]);
    let alone = api.play("first", [Call::write(&file, "api")]);
    assert_eq!(alone.failures(), [false]);
    assert_eq!(alone.briefing(), "");

    let docs = claude.open(&repo, "docs-work", &[]);
    let one_turn = [
        Call::write(&file, "one"),
        Call::write(&file, "two"),
        Call::write(repo.path("free"), "docs"),
    ];
    let stopped = docs.play("collide", [one_turn]);
    assert_holds(&stopped.briefing(), &["api-work", "routes.rs"]);
    assert_eq!(stopped.failures(), [true, true, false], "{:#?}", stopped.results);
    assert_holds(&stopped.results[0].text, &["api-work", "routes.rs"]);
    assert_eq!(repo.read("routes.rs"), "api");

    let repeat = docs.play(
        "repeat",
        [Call::read(&file), Call::write(&file, "three"), Call::write(&file, "four")],
    );
    assert_eq!(repeat.failures(), [false; 3], "{:#?}", repeat.results);

    let back = api
        .play("back", [Call::write(&file, "five"), Call::read(&file), Call::write(&file, "six")]);
    assert_eq!(back.failures(), [true, false, false], "{:#?}", back.results);
    assert_eq!(repo.read("routes.rs"), "six");
}

#[test]
#[ignore = "needs the Claude Code client and tmux"]
fn a_subagent_is_briefed_and_collides_with_a_neighbour_but_not_with_its_parent() {
    let world = World::new();
    let repo = world.repo("repo");
    let claude = Claude::with_mopup(&world, &[]);
    let api = claude.open(&repo, "api-work", &[]);
    api.play("first", [Call::write(repo.path("routes.rs"), "api")]);

    claude.model.script(
        "helper",
        ["own.rs", "routes.rs"].map(|name| Call::write(repo.path(name), "helper")),
    );
    claude.headless(
        &repo,
        "parent",
        &[],
        [Call::write(repo.path("own.rs"), "parent"), Call::agent("helper")],
    );
    let helper = claude.wait_for_end("helper");
    assert_holds(&helper.briefing(), &["api-work", "routes.rs"]);
    assert_eq!(helper.failures(), [false, true], "{:#?}", helper.results);
    assert_eq!([repo.read("own.rs"), repo.read("routes.rs")], ["helper", "api"]);
}

#[test]
#[ignore = "needs the Claude Code client"]
fn what_an_ended_session_left_uncommitted_is_named_once_and_stops_nobody() {
    let world = World::new();
    let repo = world.repo("repo");
    let claude = Claude::with_mopup(&world, &[]);
    let file = repo.path("routes.rs");
    claude.headless(&repo, "first", &[], [Call::write(&file, "first")]);

    assert_holds(&claude.headless(&repo, "second", &[], NO_CALLS).briefing(), &["routes.rs"]);
    let third = claude.headless(&repo, "third", &[], [Call::write(&file, "third")]);
    assert_eq!(third.briefing(), "");
    assert_eq!(third.failures(), [false]);
}

#[test]
#[ignore = "needs the Claude Code client and tmux"]
fn an_exclusive_claim_from_an_agents_shell_blocks_others_until_its_client_dies() {
    let world = World::new();
    let repo = world.repo("repo");
    let claude = Claude::with_mopup(&world, &[]);
    let write = Call::write(repo.path("src/new.rs"), "x");
    let api = claude.open(&repo, "api-work", &[]);
    let own = api.play(
        "claim",
        [Turn::from(Call::bash("mopup claim --exclusive 'src/**'")), write.clone().into()],
    );
    assert_eq!(own.failures(), [false, false], "{:#?}", own.results);

    let twice = [write.clone(), write];
    assert_eq!(claude.headless(&repo, "blocked", &[], twice.clone()).failures(), [true, true]);
    api.crash();
    let after = claude.headless(&repo, "after", &[], twice);
    assert_eq!(
        after.failures(),
        [true, false],
        "a half-edited file stops one write: {:#?}",
        after.results
    );
}

#[test]
#[ignore = "needs the Claude Code client and tmux"]
fn a_session_whose_edit_a_script_wiped_is_told_and_gets_it_back() {
    let world = World::new();
    let repo = world.repo("repo");
    let claude = Claude::with_mopup(&world, &[]);
    let file = repo.path("a");
    world.write("wipe.sh", "git checkout -q -- .");

    let api = claude.open(&repo, "api-work", &[]);
    api.play("edit", [Call::read(&file), Call::write(&file, "a\nwork of api\n")]);
    let docs = claude.open(&repo, "docs-work", &[]);
    assert_eq!(docs.play("wipe", [Call::bash("sh ../wipe.sh")]).failures(), [false]);
    assert_eq!(repo.read("a"), "a\n");

    let told = api.play("next", [Call::bash("make --version; true")]).context;
    assert_holds(&told, &["docs-work", "removed 1 uncommitted line of yours"]);
    let command = told.split('`').find(|part| part.starts_with("mopup restore")).unwrap();
    assert_eq!(api.play("back", [Call::bash(command)]).failures(), [false]);
    assert_eq!(repo.read("a"), "a\nwork of api\n");
}

#[test]
#[ignore = "needs the Claude Code client and tmux"]
fn four_sessions_edit_one_file_and_each_commits_pulls_and_pushes_its_own_lines() {
    let world = World::new();
    let repo = world.repo("repo");
    let names = ["ant", "bee", "cat", "dog"];
    let parts =
        |state: &str| names.map(|it| format!("fn {it}() {{\n    {it} {state}\n}}\n\n")).concat();
    let file = repo.write("zoo.rs", parts("old") + "// end\n");
    repo.commit_all("zoo");
    repo.git(&["clone", "-q", "--bare", ".", "../origin.git"]);
    repo.git(&["remote", "add", "origin", "../origin.git"]);
    repo.git(&["push", "-qu", "origin", "main"]);
    repo.git(&["clone", "-q", "../origin.git", "../other"]);
    let (other, claude) = (world.folder("other"), Claude::with_mopup(&world, &[]));
    let windows = names.map(|name| claude.open(&repo, name, &[]));
    names
        .iter()
        .zip(&windows)
        .for_each(|(name, it)| _ = it.play(&format!("{name}-read"), [Call::read(&file)]));

    let mut stops = [0; 4];
    for (old, new) in [("old", "draft"), ("draft", "done")] {
        for ((name, window), stops) in names.iter().zip(&windows).zip(&mut stops) {
            let (old_string, new_string) = (format!("{name} {old}"), format!("{name} {new}"));
            let edit = Call::new(
                "Edit",
                json!({"file_path": file, "old_string": old_string, "new_string": new_string}),
            );
            if window.play(&format!("{name}-{new}"), [edit.clone()]).failures() == [true] {
                *stops += 1;
                let again = window.play(&format!("{name}-{new}-again"), [Call::read(&file), edit]);
                assert_eq!(again.failures(), [false; 2], "{:#?}", again.results);
            }
        }
    }
    for (name, window) in names.iter().zip(&windows) {
        other.git(&["pull", "-q"]);
        other.write("zoo.rs", other.read("zoo.rs") + &format!("// before {name}\n"));
        other.commit_all("upstream");
        other.git(&["push", "-q"]);
        let commands = [&format!("mopup commit -m {name}"), "mopup pull", "git push"];
        let shown = window.play(&format!("{name}-ship"), commands.map(Call::bash));
        assert_eq!(shown.failures(), [false; 3], "{:#?}", shown.results);
        let patch = repo.git(&["show", "--format=%s", "-U0", "origin/main"]);
        let changed: Vec<_> =
            patch.lines().filter(|it| it.starts_with("- ") || it.starts_with("+ ")).collect();
        assert_eq!(changed, [format!("-    {name} old"), format!("+    {name} done")], "{patch}");
    }
    assert!(stops.iter().all(|stops| *stops <= 1), "{stops:?}");
    assert_eq!(
        repo.read("zoo.rs"),
        parts("done") + "// end\n" + &names.map(|it| format!("// before {it}\n")).concat()
    );
    assert_eq!(repo.git(&["status", "--porcelain", "--branch"]), "## main...origin/main");
}
