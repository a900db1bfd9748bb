//! `mopup clean`.

use std::process::Stdio;
use std::time::Duration;

use mopup_test_support::pause::while_reading;
use mopup_test_support::{Repo, World};

const WEEK: Duration = Duration::from_secs(7 * 24 * 3600);
const ID: &str = "6a439f0e-b98b-4249-8682-61e34cdf5d69";

fn app(world: &World) -> Repo<'_> {
    let repo = world.repo("app");
    repo.write(".gitignore", "node_modules/\ntarget/\n.env\n");
    repo.commit_all("ignore");
    repo
}

fn with_cache<'w>(repo: &Repo<'w>, name: &str) -> Repo<'w> {
    let tree = repo.worktree(name, name);
    tree.write("node_modules/x/index.js", "0123456789");
    tree
}

fn has_cache(folder: &Repo) -> bool {
    folder.path("node_modules").exists()
}

#[test]
fn caches_go_and_work_stays() {
    let world = World::new();
    let repo = app(&world);
    let tree = with_cache(&repo, "tree");
    let outside = world.write("outside/file", "kept");
    mopup_os::fs::symlink(outside.with_file_name(""), tree.path("node_modules/link")).unwrap();
    let work = ["a", "new", ".env", "target/report.md", "web/node_modules/fork/.git/HEAD"]
        .map(|it| tree.write(it, "work"));
    let large = tree.write("target/data/results.db", vec![0; 25_000_000]);
    let bare = tree.path("api/node_modules/fork.git");
    tree.git(&["init", "--bare", bare.to_str().unwrap()]);
    let built = tree.write("target/debug/app", "built");
    repo.mopup(&["clean", "--yes"]).ok().says("clean.idle_after").says("Nothing can be cleaned");
    world.set_clock(WEEK);
    repo.mopup(&["clean"]).ok().says("node_modules").says("dry run");
    assert!(has_cache(&tree));
    repo.mopup(&["clean", "--yes"]).ok().says("Freed");
    assert!(!has_cache(&tree) && !built.exists());
    assert!(work.iter().chain([&outside, &large, &bare]).all(|file| file.exists()));
    assert!(world.mopup(&["stats", "--json"]).ok().json()["disk_freed_bytes"].as_u64() >= Some(15));
}

#[test]
fn what_is_in_use_stays_and_the_main_checkout_goes_only_when_named() {
    let world = World::new();
    let repo = app(&world);
    repo.write("node_modules/x", "main");
    let [held, entered, locked, needed, unused] =
        ["held", "entered", "locked", "needed", "unused"].map(|it| with_cache(&repo, it));
    let mut holder = world.command("cat").current_dir(&held).stdin(Stdio::piped()).spawn().unwrap();
    let session = world.session("A", &entered).with_client();
    session.start().ok();
    repo.git(&["worktree", "lock", "locked"]);
    repo.write(".git/hooks/pre-commit", "../needed/node_modules/.bin/lint");
    world.wait_for_workers();
    world.set_clock(WEEK);
    repo.mopup(&["clean", "--yes"]).ok().says("only when it is named").says(r#"session "A""#);
    assert_eq!(
        [&repo, &held, &entered, &locked, &needed, &unused].map(has_cache),
        [true, true, true, true, true, false]
    );
    repo.mopup(&["clean", "held", "--yes"]).ok().says("in use by process");

    let mut shell = world.command("sh");
    mopup_test_support::RunExt::run(
        shell.current_dir(&repo).args(["-c", "mopup clean . --yes; true"]),
    )
    .says("Freed");
    assert_eq!([&repo, &held].map(has_cache), [false, true]);
    holder.wait().unwrap();
}

#[test]
fn the_least_recently_used_comes_first_and_a_pass_cleans_only_when_disk_is_short() {
    let world = World::new();
    let repo = app(&world);
    let [recent, old] = ["recent", "old"].map(|it| with_cache(&repo, it));
    repo.write("node_modules/x", "main");
    let edited = std::fs::File::options().write(true).open(recent.write("a", "edited")).unwrap();
    edited.set_modified(std::time::SystemTime::now() + WEEK / 7).unwrap();
    drop(edited);
    world.session("A", &repo).start().ok();
    world.wait_for_workers();
    world.set_clock(WEEK);
    let report = repo.mopup(&["clean", "--json"]).ok().json();
    let items: Vec<_> =
        report["items"].as_array().unwrap().iter().filter(|it| it["kind"] == "worktree").collect();
    assert_eq!(
        [&items[0]["path"], &items[1]["path"]],
        [old.root.to_str().unwrap(), recent.root.to_str().unwrap()]
    );
    for (config, stays) in [
        ("", true),
        ("[clean]\nreserve = \"1KB\"", true),
        ("dry_run = true\n[clean]\nreserve = \"100%\"", true),
        ("[clean]\nreserve = \"100%\"", false),
    ] {
        world.config(config);
        world.mopup(&["reap", "--scheduled"]).ok();
        assert_eq!(has_cache(&old), stays, "{config}");
    }
    assert_eq!(world.journal("would-clean").len(), 2);
    assert!(world.journal("cleaned")[0]["reason"].as_str().unwrap().contains("of caches in"));
}

#[test]
fn only_a_dead_sessions_temporary_files_go() {
    let world = World::new();
    let file =
        |id: &str| world.write(format!("tmp/claude-501/-app/{id}/tasks/b1.output"), "output");
    let [live, crashed, cleared] =
        ["live", "crashed", "cleared"].map(|id| world.session(id, &world.root).with_client());
    [&live, &crashed, &cleared].into_iter().for_each(|it| _ = it.start());
    crashed.crash();
    cleared.end("clear").ok();
    let files = ["live", "crashed", "cleared", ID, "a-folder-of-the-users"].map(file);
    let lookalike = world.write(format!("tmp/claude-notes/-app/{ID}/plan.md"), "plan");
    let transcript = world.write("home/.claude/projects/-app/crashed.jsonl", "{}");
    mopup_os::fs::symlink(&transcript, files[1].with_file_name("agent.output")).unwrap();
    world.mopup(&["clean", "--yes"]).ok();
    assert!(files.iter().all(|it| it.exists()));
    world.set_clock(WEEK);
    world.mopup(&["clean", "--yes"]).ok().says("temporary files");
    assert_eq!(files.map(|it| it.exists()), [true, false, true, false, true]);
    assert!(transcript.exists() && lookalike.exists());
}

#[test]
fn a_cache_that_another_checkout_links_to_stays() {
    let world = World::new();
    let repo = app(&world);
    repo.write("node_modules/x", "main");
    let donor = with_cache(&repo, "donor");
    for (name, lender) in [("one", &donor), ("two", &repo)] {
        let link = repo.worktree(name, name).path("node_modules");
        mopup_os::fs::symlink(lender.path("node_modules"), link).unwrap();
    }
    repo.mopup(&["clean", ".", "donor", "--yes"])
        .ok()
        .says("one/node_modules")
        .says("two/node_modules");
    assert!(has_cache(&repo) && has_cache(&donor));
}

#[test]
fn work_that_appears_while_others_are_cleaned_stays() {
    let world = World::new();
    let repo = app(&world);
    let [first, second] = ["first", "second"].map(|it| with_cache(&repo, it));
    let (gone, work) = (first.path("node_modules"), second.path("node_modules/x/index.js"));
    let add = format!("git -C {:?} add -f {work:?}", second.root);
    world.stand_in("git", &format!("PATH=${{PATH#*:}}; [ -e {gone:?} ] || {add}; exec git \"$@\""));
    repo.mopup(&["clean", "first", "second", "--yes"]).exits(1).says("changed meanwhile");
    assert!(!gone.exists() && work.exists());
}

#[test]
fn an_unknown_sessions_files_stay_while_a_client_runs_that_may_be_on_it() {
    use mopup_test_support::sim::{Sim, row};
    let sim = Sim::new(&[row(50, "claude")]);
    let file = sim.world.write(format!("tmp/claude-501/-app/{ID}/scratchpad/plan.md"), "plan");
    sim.world.set_clock(WEEK);
    sim.world.mopup(&["clean", "--yes"]).ok();
    assert!(file.exists());
    sim.set_with(&[], serde_json::json!({}));
    sim.world.mopup(&["clean", "--yes"]).ok();
    assert!(!file.exists());

    sim.world.write(&file, "plan");
    sim.set(&[row(50, "claude")]);
    sim.record();
    sim.world.mopup(&["clean", "--yes"]).ok();
    assert!(!file.exists());
}

#[test]
fn a_user_or_a_link_that_appears_just_before_the_deletion_keeps_a_cache() {
    for (change, why) in [
        ("git -C \"$SECOND\" worktree lock .", "locked"),
        ("ln -s \"$SECOND/web/node_modules\" \"$SECOND/../node_modules\"", "points into it"),
        ("mv \"$SECOND/web\" \"$HOME\" && ln -s \"$HOME/web\" \"$SECOND\"", "behind a link"),
    ] {
        let world = World::new();
        let repo = app(&world);
        let (first, second) = (with_cache(&repo, "first"), repo.worktree("second", "second"));
        let cache = second.write("web/node_modules/x/index.js", "0123456789");
        world.set_env("SECOND", &second.root);
        let change = change.replace("$SECOND/..", repo.root.to_str().unwrap());
        // The branches are listed after the last look at what the checkout holds.
        let gone = first.path("node_modules");
        let is_due = format!("[ ! -e {gone:?} ] && mkdir \"$HOME/once\" 2>/dev/null");
        let script = format!("case \"$*\" in *for-each-ref*) {is_due} && {change}; esac");
        world.stand_in("git", &format!("PATH=${{PATH#*:}}; {script}; exec git \"$@\""));
        repo.mopup(&["clean", "first", "second", "--yes"]).exits(1).says(why);
        assert!(!gone.exists() && cache.exists(), "{why}");
    }
}

#[test]
fn temporary_files_stay_if_they_are_in_use_or_their_session_is_back_at_the_last_moment() {
    let world = World::new();
    let repo = app(&world);
    let tree = repo.worktree("tree", "side");
    let ids = ["held", "entered", "back"];
    for id in ids {
        let session = world.session(id, &repo).with_client();
        session.start().ok();
        session.crash();
    }
    let files = ids.map(|id| world.write(format!("tmp/claude-501/-app/{id}/notes"), "notes"));
    let hold = |file: &std::path::Path| {
        let mut cat = world.command("cat");
        cat.current_dir(file.parent().unwrap()).stdin(Stdio::piped()).spawn().unwrap()
    };
    let mut holders = vec![hold(&files[0])];
    world.wait_for_workers();
    world.set_clock(WEEK);
    world.mopup(&["clean"]).ok().says("in use by process");

    // The worktrees are looked at after the temporary folders.
    let lock = repo.path(".git/worktrees").join(tree.root.file_name().unwrap()).join("locked");
    let resumed = world.session("back", &repo).with_client();
    let run = while_reading(&world, &["clean", "--yes"], (&lock, ""), || {
        holders.push(hold(&files[1]));
        resumed.start().ok();
    });
    run.exits(1).says("its session is back");
    assert!(files.iter().all(|it| it.exists()));
    holders.iter_mut().for_each(|it| _ = it.wait().unwrap());
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs unshare and user namespaces"]
fn a_pass_cleans_only_on_the_disk_that_is_short() {
    use mopup_test_support::RunExt;
    let world = World::new();
    let repo = app(&world);
    let tree = with_cache(&repo, "tree");
    world.session("A", &repo).start().ok();
    world.wait_for_workers();
    world.set_clock(WEEK);
    world.config("[clean]\nreserve = \"2MB\"");
    let script = "mount -t tmpfs -o size=1m none \"$TMPDIR\"; mopup reap --scheduled";
    let mut unshare = world.command("unshare");
    unshare.args(["--user", "--map-root-user", "--mount", "sh", "-ec", script]).run().ok();
    assert!(has_cache(&tree));
}
