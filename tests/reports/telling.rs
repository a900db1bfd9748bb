//! What a session is told of faults when it starts.

use mopup_test_support::{LAUNCHER, Session, World, files};
use serde_json::json;

use crate::{age, hook_settings, script};

/// Starts a session with its pass, and returns what the user was told of faults.
fn start(session: &Session) -> String {
    let run = session.start().ok();
    assert!(run.for_model().contains(&run.for_user()), "{run:#?}");
    session.send(LAUNCHER, "SessionStart", json!({"source": "startup"})).ok();
    session.world.wait_for_workers();
    run.for_user()
}

#[test]
fn a_cheap_check_tells_each_session_once_and_starts_no_git() {
    let world = World::new();
    let repo = world.repo("app");
    script(&repo, "guard.sh", "");
    repo.write(".claude/settings.json", hook_settings("./guard.sh").to_string());
    age(repo.write(".git/refs/heads/main.lock", ""));
    repo.git(&["bisect", "start"]);
    // Its detached scan would start git.
    world.config("[history]\nenabled = false");
    script(&world.folder("bin"), "git", "#!/bin/sh\n: >~/git-ran\n");
    world.set_env("PATH", world.root.join("bin"));

    let api = world.session("api", &repo);
    let run = api.start().ok();
    for words in ["guard.sh\" is empty", "main.lock\" is 60 min old", "unfinished git bisect"] {
        assert!(run.for_user().contains(words) && run.for_model().contains(words), "{run:#?}");
    }
    api.start().silent();
    assert!(!world.home.join("git-ran").exists());
    repo.write(".claude/settings.local.json", "{,}");
    api.start().says("is not JSON").never_says("guard.sh");
    world.session("docs", &repo).start().says("guard.sh");
}

#[test]
fn what_the_detached_checks_find_is_told_next_time_while_it_stands() {
    let world = World::new();
    let repo = world.repo("app");
    let session = |id| world.session(id, &repo);
    assert_eq!(start(&session("first")), "");
    repo.write("a", "");
    assert_eq!(start(&session("second")), "");
    let third = session("third");
    assert!(start(&third).contains("a\" is cut to zero bytes"));
    assert_eq!(start(&third), "");
    assert_eq!(repo.read("a"), "", "a pass never repairs");
    world.mopup(&["status"]).ok().says("cut to zero bytes");
    repo.git(&["checkout", "a"]);
    assert_eq!(start(&session("fourth")), "");
}

#[test]
fn the_detached_checks_cover_our_own_registration_and_the_objects() {
    let world = World::new();
    crate::install(&world);
    let repo = world.repo("app");
    repo.write(
        ".claude/settings.json",
        std::fs::read(world.home.join(".claude/settings.json")).unwrap(),
    );
    let id = repo.git(&["rev-parse", ":b"]);
    files::remove_file(repo.path(format!(".git/objects/{}/{}", &id[..2], &id[2..]))).unwrap();
    assert_eq!(start(&world.session("first", &repo)), "");
    let told = start(&world.session("second", &repo));
    assert!(told.contains("registered twice") && told.contains("damaged objects"), "{told}");
}

#[test]
fn many_faults_take_few_lines() {
    let world = World::new();
    let repo = world.repo("app");
    let commands: Vec<_> = (0..9).map(|number| format!("./gone-{number}.sh")).collect();
    repo.write(".claude/settings.json", hook_settings(&commands.join(" && ")).to_string());
    let told = world.session("api", &repo).start().says("4 more faults").for_user();
    assert_eq!(told.lines().count(), 6);
}
