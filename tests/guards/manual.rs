use mopup_test_support::{RunExt, World};
use serde_json::json;

use crate::{MINUTE, always_denied, shared};

#[test]
fn an_exclusive_claim_blocks_every_time_until_it_is_released() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    repo.mopup(&["claim", "--exclusive", "--session", "A", "b"]).ok().says("exclusively for 4 h");
    b.ask_write("b").denied();
    b.ask_write("b").denied().says("`mopup release --session A`");
    always_denied(&b, "echo x > b");
    a.write("b", "x");
    repo.mopup(&["release", "b"]).ok().says("Nothing to release");
    b.ask_write("b").denied();
    repo.mopup(&["release", "--session", "A", "b"]).ok();
    b.ask_write("b").silent();
    b.ask_write("a").denied();
}

#[test]
fn a_claim_expires_after_its_ttl() {
    let world = World::new();
    let (repo, _, b) = shared(&world);
    repo.mopup(&["claim", "--exclusive", "--ttl", "90 min", "b"]).ok();
    world.set_clock(MINUTE * 85);
    b.ask_write("b").denied();
    world.set_clock(MINUTE * 91);
    b.ask_write("b").silent();
}

#[test]
fn a_plain_claim_stops_once() {
    let world = World::new();
    let (repo, _, b) = shared(&world);
    repo.mopup(&["claim", "--session", "editor", "src"]).ok();
    b.ask_write("src/new.rs").denied().says(r#"session "editor" claimed it"#);
    b.ask_write("src/new.rs").silent();
}

#[test]
fn globs_are_matched_and_never_expanded() {
    let world = World::new();
    let (repo, _, b) = shared(&world);
    repo.write("app/[id]/page.tsx", "");
    repo.mopup(&[
        "-C",
        "src",
        "claim",
        "--exclusive",
        "*.rs",
        "../db/**/*.sql",
        "../app/[id]/*.tsx",
        "../[slug].md",
    ])
    .ok();
    for held in ["src/not-yet.rs", "db/a/b/c.sql", "db/c.sql", "app/[id]/new.tsx", "[slug].md"] {
        b.ask_write(held).denied();
    }
    for free in ["src/deep/x.rs", "x.rs", "srcs/x.rs", "db/c.txt", "app/i/page.tsx"] {
        b.ask_write(free).silent();
    }
    world.session("C", repo.worktree("linked", "x")).ask_write("src/lib.rs").silent();
    assert_eq!(
        repo.mopup(&["claims", "--json"]).json()["claims"][2]["holds"][0]["pattern"],
        "src/*.rs"
    );
}

#[test]
fn exclusive_claims_that_overlap_are_refused_whole() {
    let world = World::new();
    let repo = world.repo("app");
    repo.mopup(&["claim", "--exclusive", "--session", "first", "src/**/*.rs", "docs/"]).ok();
    let claim = |path| repo.mopup(&["claim", "--exclusive", "--session", "second", "b", path]);
    for overlapping in ["src", "src/x/y.rs", "**/lib.*", "docs/a.md", ".", "*/*.md"] {
        claim(overlapping).exits(1).says(r#"session "first" has an exclusive claim"#);
    }
    world.session("C", &repo).ask_write("b").silent();
    for apart in ["src/*.md", "a", "*.rs", "tests/**"] {
        claim(apart).ok();
    }
}

#[test]
fn from_an_agents_shell_the_commands_act_for_its_session() {
    let world = World::new();
    let repo = world.repo("app");
    let a = world.session("6a439f0e-b98b-4249-8682-61e34cdf5d69", &repo).with_client();
    let b = world.session("B", &repo);
    a.status_file(json!({"name": "app-ad"}));
    a.start().passes();
    for name in [None, Some("6a439f0e"), Some("app-ad")] {
        a.command("mopup").args(["claim", "--exclusive", "a"]).run().ok();
        a.subagent("helper").write("a", "x");
        b.ask_write("a").denied().says("`mopup release --session 6a439f0e`");
        match name {
            None => a.command("mopup").arg("release").run().ok(),
            Some(name) => world.mopup(&["release", "--session", name]).ok(),
        };
        b.ask_write("a").silent();
        b.end_turn();
    }
}

#[test]
fn claims_lists_what_counts() {
    let world = World::new();
    world.mopup(&["claims"]).ok().says("Nobody has a claim");
    let (repo, _, b) = shared(&world);
    b.end("other").passes();
    world.mopup(&["claims"]).ok().says(r#"session "A""#).says("a  (written").never_says(r#""B""#);
    let report = world.mopup(&["claims", "--json"]).ok().json();
    let claim = &report["claims"][0];
    assert_eq!(
        (&report["version"], &claim["session"], &claim["standing"]),
        (&json!(1), &json!("A"), &json!("active"))
    );
    assert_eq!((&claim["checkout"], &claim["files"][0]["path"]), (&json!(repo.root), &json!("a")));
}

#[test]
fn bad_arguments_are_named() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    repo.mopup(&["claim", "--ttl", "soon", "a"]).exits(2).says("not a duration");
    repo.mopup(&["claim", "src/[a"]).exits(2).says("not a glob");
    repo.mopup(&["-C", "absent", "claims"]).exits(1).says(r#"cannot enter "absent""#);
    a.end("other").passes();
    repo.mopup(&["claim", "--session", "A", "a"]).exits(1).says("has ended");
}

#[test]
fn claims_overlap_where_some_path_could_lie_under_both_whichever_came_first() {
    let world = World::new();
    let repo = world.repo("app");
    for (one, other, overlaps) in [
        ("not-yet", "not-yet/below", true),
        ("src/**/*.rs", "*/deep/down/lib.*", true),
        ("src/**/*.rs", "*/lib.*", true),
        ("src/a*yz", "src/ab*z", true),
        ("src/a*z", "src/b*z", false),
        ("src/a*y", "src/a*z", false),
        ("*/test", "*/test_test", false),
    ] {
        for (first, second) in [(one, other), (other, one)] {
            let claim = |who, path| repo.mopup(&["claim", "--exclusive", "--session", who, path]);
            claim("first", first).ok();
            assert_eq!(claim("second", second).code, Some(overlaps.into()), "{first}, {second}");
            for who in ["first", "second"] {
                repo.mopup(&["release", "--session", who]).ok();
            }
        }
    }
}

#[cfg(unix)]
#[test]
fn codex_is_not_stopped_by_the_claim_of_the_mopup_run_that_started_it() {
    use mopup_test_support::{CHECKER, Session};

    let world = World::new();
    let repo = world.repo("app");
    mopup_os::fs::symlink("/bin/bash", world.root.join("codex")).unwrap();
    for id in ["inside", "stranger"] {
        let call = Session::bash_call("echo x > a");
        world.write(id, world.session(id, &repo).payload("PreToolUse", call).to_string());
    }
    let script = format!("{CHECKER} --client codex <../inside >../answer; {CHECKER} <../stranger");
    repo.mopup(&["run", "--exclusive", "--claim", "a", "--", "../codex", "-c", &script])
        .exits(2)
        .says("has an exclusive claim");
    assert_eq!(world.folder("").read("answer"), "");
}
