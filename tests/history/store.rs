//! The store is private and bounded, and a fault in it costs one version and no call.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

use mopup_test_support::{CHECKER, POSTER, Repo, RunExt, Session, World, files};

use crate::{Agent, Looking, advice, files_below, lines, shared, text};

pub const DAY: Duration = Duration::from_secs(24 * 3_600);

pub fn pass(world: &World) {
    if !world.mopup_home.join("config.toml").exists() {
        world.config("");
    }
    world.mopup(&["reap", "--scheduled"]).ok();
    world.wait_for_workers();
}

/// Whether any stored version, packed or not, or any record holds `secret`.
pub fn is_stored(repo: &Repo, secret: &str) -> bool {
    let state = repo.world.state();
    let in_pack = |pack: std::io::Result<fs::DirEntry>| {
        let mut all = repo.world.command("git");
        all.current_dir(repo).env("GIT_OBJECT_DIRECTORY", pack.unwrap().path());
        all.args(["cat-file", "--batch-all-objects", "--batch"]).run().ok().stdout.contains(secret)
    };
    let in_file = |file: &_| String::from_utf8_lossy(&fs::read(file).unwrap()).contains(secret);
    fs::read_dir(state.join("history/packs")).into_iter().flatten().any(in_pack)
        || files_below(&state).iter().any(in_file)
}

fn stored_bytes(world: &World) -> u64 {
    files_below(&world.state().join("history"))
        .iter()
        .map(|file| file.metadata().unwrap().len())
        .sum()
}

pub fn noise(seed: u64, length: usize) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    (1..=length).map(|at| if at % 50 == 0 { '\n' } else { random.alphanumeric() }).collect()
}

#[test]
fn an_excluded_file_and_any_file_with_history_off_or_in_doubt_is_never_stored() {
    for (config, is_kept) in [
        ("", true),
        ("[history]\nexclude = [\"*.pem\", \".env\"]", false),
        ("[history]\nexclude = [\"/keys\", \"/**/app/.env\"]", false),
        ("\u{feff}[history]\r\nenabled = false\r\n", false),
        ("[history]\nexclude = [\"*.pem\"", false),
    ] {
        let world = World::new();
        world.config(config);
        let (repo, a, _) = shared(&world);
        a.edit("keys/site.pem", "hunter2");
        repo.write(".env", "hunter2");
        a.script("echo x > made");
        repo.ask("claims").ok().says("made");
        a.shell("git clean -qfdx");
        assert_eq!(is_stored(&repo, "hunter2"), is_kept, "{config}");
    }
}

#[test]
fn the_store_is_private_even_in_a_state_folder_that_is_not() {
    let world = World::new();
    fs::create_dir(world.state()).unwrap();
    let (_, a, _) = shared(&world);
    a.edit("a", "x");
    assert_eq!(world.state().join("history").metadata().unwrap().permissions().mode() & 0o077, 0);
}

#[test]
fn forget_removes_every_version_from_packs_and_rescues_and_no_other() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    a.edit(".env", "hunter2-one");
    a.edit("notes", "kept");
    pass(&world);
    repo.write(".env", "hunter2-two");
    a.shell("git clean -qfdx");
    repo.ask("forget .env").ok().says("Add --yes").never_says(": 0 changes").never_says("apart");
    assert!(is_stored(&repo, "hunter2-one") && is_stored(&repo, "hunter2-two"));
    repo.ask("forget .env --yes").ok();
    assert!(!is_stored(&repo, "hunter2") && repo.changes(".env").is_empty());
    repo.ask("restore").ok().never_says(".env");
    repo.ask("restore notes").ok();
    assert_eq!(repo.read("notes"), "kept");
}

#[test]
fn forget_leaves_the_rest_of_a_rescue_and_names_one_that_cannot_be_taken_apart() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    a.edit("a", "hunter2");
    pass(&world);
    repo.sh("echo staged > b; git add b; echo later > b");
    let told = a.shell("git reset -q --hard");
    repo.ask("forget a --yes").ok();
    assert!(!is_stored(&repo, "hunter2"));
    repo.ask(advice(&told)).ok();
    assert_eq!(repo.git(&["show", ":b"]), "staged");

    repo.sh("git stash -q");
    a.shell("git stash drop -q");
    repo.ask("forget b").ok().says("cannot be taken apart");
    repo.ask("forget ../elsewhere").ok().never_says("cannot be taken apart");
}

#[test]
fn a_pass_packs_similar_versions_small_and_all_can_still_be_read() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    let versions: Vec<_> =
        (0..12).map(|number| format!("{}{number}\n", noise(1, 100_000))).collect();
    for some in versions.chunks(6) {
        some.iter().for_each(|version| _ = a.edit("big", version));
        pass(&world);
    }
    assert!(stored_bytes(&world) < 250_000, "{}", stored_bytes(&world));
    let stored = repo.versions("big");
    assert!(versions.iter().all(|version| stored.contains(version)));
    repo.ask("undo --session A --yes").ok();
    assert!(!repo.path("big").exists());
}

#[test]
fn over_the_size_limit_the_oldest_goes_but_no_last_copy_of_uncommitted_work() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    a.edit("open", noise(100, 20_000));
    a.edit("wiped", noise(101, 20_000));
    b.script("rm wiped");
    (0..15).for_each(|seed| _ = a.edit("churn", noise(seed, 20_000)));
    world.config("dry_run = true\n[history]\nmax_size = \"150KB\"");
    pass(&world);
    assert!(repo.versions("churn").contains(&noise(0, 20_000)));
    world.config("[history]\nmax_size = \"150KB\"");
    pass(&world);
    assert!(stored_bytes(&world) <= 150_000);
    let left = repo.versions("churn");
    assert!(!left.contains(&noise(0, 20_000)) && left.contains(&noise(13, 20_000)));

    world.config("[history]\nmax_size = \"1KB\"");
    world.mopup(&["reap", "--scheduled"]);
    assert!(text(&world.journal("fault")[0]["reason"]).contains("last copy of uncommitted work"));
    world.config("");
    assert!(repo.versions("open").contains(&noise(100, 20_000)));
    repo.ask("restore wiped").ok();
    assert_eq!(repo.read("wiped"), noise(101, 20_000));
}

#[test]
fn old_versions_go_and_uncommitted_work_keeps_its_copy_and_its_owner() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    a.edit("b", "since-committed\n");
    repo.commit_all("b");
    for version in ["early-draft", "later-draft", "still-open"] {
        a.edit("f", lines(&format!("{version} 2 3 4 5 6 7 8 9")));
    }
    repo.ask("history").ok();
    // A clock that jumps by years gets a day to be put right.
    for (days, is_kept) in [(0, true), (3_000, true), (29, true), (31, false)] {
        world.set_clock(DAY * days);
        pass(&world);
        assert_eq!(
            ["early-draft", "since-committed"].map(|it| is_stored(&repo, it)),
            [is_kept; 2],
            "{days}"
        );
    }
    assert_eq!(repo.blame("f"), "A--------");
    repo.sh("git checkout -q f");
    repo.ask("restore f").ok();
    assert!(repo.read("f").starts_with("still-open"));
}

#[test]
fn a_corrupt_version_or_a_torn_line_costs_only_itself() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    a.edit("new", "one\n");
    a.edit("new", "one\ntwo\n");
    let state = world.state().join("history");
    let object =
        files_below(&state.join("loose")).into_iter().find(|it| fs::read(it).unwrap() == b"one\n");
    fs::write(object.unwrap(), "bad\n").unwrap();
    let [log] = files_below(&state.join("changes")).try_into().unwrap();
    fs::write(&log, [fs::read(&log).unwrap(), br#"{"version":1,"id":"12"#.to_vec()].concat())
        .unwrap();
    b.insist(b.write_call("new"), || _ = repo.write("new", "one\ntwo\nthree\n"));

    let first = repo.changes("new").pop().unwrap();
    repo.mopup(&["show", text(&first["id"])]).exits(1).says("no longer stored");
    assert_eq!(repo.versions("new"), ["one\ntwo\nthree\n", "one\ntwo\n", "one\ntwo\n"]);
    assert!(repo.blame("new").ends_with('B'));
}

#[test]
fn a_store_that_cannot_be_written_is_reported_blocks_nothing_and_catches_up() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    let blocker = world.write(world.state().join("history/loose"), "no folder");
    repo.write("notes", "precious");
    let asked = a.send(CHECKER, "PreToolUse", a.write_call("notes")).ok();
    assert!(asked.for_user().contains("could not store this version"), "{asked:?}");
    a.end_turn();
    assert!(a.ask_bash("git clean -f").ok().for_user().contains("could not be saved"));
    a.end_turn();
    world.wait_for_workers();
    files::remove_file(blocker).unwrap();
    a.script("rm notes");
    repo.ask("restore notes").ok();
    assert_eq!(repo.read("notes"), "precious");
}

#[test]
fn a_file_over_the_limit_is_named_once_and_its_neighbours_are_kept() {
    let world = World::new();
    world.config("[history]\nmax_file = \"2MB\"");
    let (repo, a, _) = shared(&world);
    for (file, size) in
        [("huge", 2_000_001), ("large", 1_500_000), ("large.log", 1_500_000), ("small.log", 10)]
    {
        repo.write(file, vec![b'x'; size]);
    }
    let told = a.script("true") + &a.script("true");
    assert_eq!(
        (told.matches("huge\" is over the size limit").count(), told.contains("large")),
        (1, false),
        "{told}"
    );
    a.script("rm huge large large.log small.log");
    repo.ask("history").ok().says("(not stored)");
    let is_back = ["huge", "large", "large.log", "small.log"]
        .map(|it| repo.mopup(&["restore", it]).code == Some(0));
    assert_eq!(is_back, [false, true, false, true]);
}

#[test]
fn a_fifo_a_device_and_a_huge_folder_are_passed_over() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    repo.sh("mkfifo pipe; ln -s /dev/zero zero; mkdir data.log node_modules; echo node_modules > .git/info/exclude
             cd data.log; seq 2001 | xargs touch; : > ../node_modules/x; : > ../small.log");
    for call in [
        a.write_call("pipe"),
        a.write_call("zero"),
        Session::bash_call("cat a > pipe; python3 x.py > /dev/null"),
    ] {
        a.send(CHECKER, "PreToolUse", call.clone()).ok();
        a.send(POSTER, "PostToolUse", call).ok();
    }
    let mut names: Vec<_> = repo
        .changes("")
        .iter()
        .map(|it| text(&it["path"]).rsplit('/').next().unwrap().to_owned())
        .collect();
    names.sort();
    assert_eq!(names, ["small.log", "zero"]);
}

#[test]
fn a_call_goes_on_while_a_scan_hangs() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    world.set_env("MOPUP_TEST_SCAN_WAIT_MS", "");
    repo.sh(
        "mkfifo ../gate; echo 'a filter=slow' > .git/info/attributes; echo x > a
             git config filter.slow.clean 'test ! -p ../gate || { cat ../gate; rm ../gate; }; cat'",
    );
    a.ask_bash("python3 tool.py").passes();
    assert!(!world.state().join("history/loose").exists());
    repo.sh(": > ../gate");
    assert!(repo.versions("a").contains(&"x\n".to_owned()));
}

#[test]
fn a_glob_may_begin_at_the_home_folder() {
    let world = World::new();
    world.config("[history]\nexclude = [\"~/.aws\"]");
    let (repo, a, _) = shared(&world);
    a.edit("../home/.aws/credentials", "hunter2");
    a.edit("../home/notes", "kept");
    assert_eq!(["hunter2", "kept"].map(|it| is_stored(&repo, it)), [false, true]);
}
