//! Sessions that share a repository.

use mopup_test_support::World;
use mopup_test_support::client::{Call, Claude, Turn};

use crate::assert_holds;

const NO_CALLS: [Call; 0] = [];

#[test]
#[ignore = "needs the Claude Code client and tmux"]
fn two_sessions_are_told_of_each_other_and_a_colliding_write_is_stopped_once() {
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
        .play("back", [Call::read(&file), Call::write(&file, "five"), Call::write(&file, "six")]);
    assert_eq!(back.failures(), [false, true, false], "{:#?}", back.results);
    assert_holds(&back.results[1].text, &["docs-work"]);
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
