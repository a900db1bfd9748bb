//! A scan that asks git about few files, or none, finds what one that asks about all would find.

use std::fs;
use std::time::Duration;

use mopup_test_support::{Repo, World};
use serde_json::Value;

use crate::{Agent, Looking, files_below, shared};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Asks {
    Nothing,
    Few,
    All,
}
use Asks::*;

/// Notes each `git status` in the checkout `app`.
fn spy_on_git(world: &World) {
    let (git, calls) = (which::which("git").unwrap(), world.root.join("calls"));
    let note = format!("case \"$PWD $*\" in */app\\ *--ignored=*) echo \"$*\" >> {calls:?};; esac");
    world.stand_in("git", &format!("{note}\nexec {git:?} \"$@\""));
}

fn scan(repo: &Repo) -> Asks {
    // A file that has only just changed is looked at again.
    std::thread::sleep(Duration::from_millis(25));
    let calls = repo.world.write("calls", "");
    repo.ask("history").ok();
    match fs::read(calls).unwrap().escape_ascii().to_string() {
        calls if calls.contains("=normal") => All,
        calls if calls.contains("=all") => Few,
        _ => Nothing,
    }
}

#[track_caller]
fn settle(repo: &Repo) {
    // A time that falls on a whole second is distrusted for two.
    assert!((0..100).any(|_| scan(repo) == Nothing));
}

/// The changes, and each file that is watched with whether it is uncommitted.
fn found(repo: &Repo) -> (Vec<Value>, Vec<(String, Value)>) {
    let records = files_below(&repo.world.state().join("history/scans"));
    let records = records.iter().filter_map(|path| fs::read_to_string(path).ok());
    let files =
        records.flat_map(|it| it.parse::<Value>().unwrap()["files"].as_object().unwrap().clone());
    let watched = files.map(|(path, note)| (path, note["is_listed"].clone())).collect();
    (repo.changes(""), watched)
}

fn check(config: &str, set_up: &str, steps: &[(&str, Asks)]) {
    let world = World::new();
    world.config(config);
    let (repo, a, _) = shared(&world);
    world.repo("library");
    repo.sh(&format!(
        "printf '*.log\\n*.pyc\\nnode_modules/\\ndata/\\nenv/\\n' > .gitignore; mkdir -p src build node_modules data empty
         echo 1 | tee package.json src/a src/b build/tool node_modules/lib data/one; git add -A; git commit -qm more
         {set_up}"
    ));
    a.edit("node_modules/lib", "patched\n");
    a.script("true");
    spy_on_git(&world);
    for (step, expected) in steps {
        settle(&repo);
        let scan_after = |command| {
            repo.sh(command);
            scan(&repo)
        };
        let asked = *Vec::from_iter(step.split(" THEN ").map(scan_after)).last().unwrap();
        let quickly = found(&repo);
        mopup_test_support::files::remove_dir_all(world.state().join("glances")).unwrap();
        assert_eq!(scan(&repo), All);
        assert_eq!((asked, quickly), (*expected, found(&repo)), "{step}");
    }
}

#[test]
fn files_that_change_come_and_go_are_asked_about_alone() {
    let steps = [
        ("true", Nothing),
        ("echo 2 > src/a", Few),
        ("cp -p src/a ../a; echo 3 > src/a; touch -r ../a src/a", Few),
        ("echo 1 > src/a", Few),
        ("chmod +x src/b; rm a; mv b moved", Few),
        ("echo new | tee 'src/[*] :new' empty/new \"$(printf 'src/caf\\351\\nx')\" || true", Few),
        ("ln -s src/a link; mkfifo pipe", Few),
        ("echo 2 | tee run.log data/two src/a.pyc", Few),
        ("rm run.log empty/new", Few),
        ("echo 2 > build/tool", Few),
        ("echo other > node_modules/other", Nothing),
    ];
    check("", "", &steps);
}

#[test]
fn git_is_asked_about_everything_when_its_rules_or_the_folders_change() {
    let steps = [
        ("echo 2 | tee src/a new", Few),
        ("git add src/a", All),
        ("git commit -qm two", All),
        ("git update-ref HEAD HEAD~", All),
        ("echo '!lib\n!node_modules/' >> .gitignore", All),
        ("echo node_modules > .git/info/exclude; git checkout -q .gitignore", All),
        ("echo new >> .git/info/exclude", All),
        ("git config core.fileMode false", All),
        ("mkdir src/deep; echo 1 > src/deep/c", All),
        ("rm src/b; mkdir src/b; echo 1 > src/b/c", All),
        ("git init -q src/deep", All),
        ("for n in $(seq 101); do : > src/$n; done", All),
    ];
    check("", "", &steps);
}

#[test]
fn what_git_is_silent_about_is_not_missed() {
    let set_up = "git submodule add -q ../library; git submodule add -q ../library absent; git commit -qm library
                  git submodule deinit -q absent; git update-index --assume-unchanged src/a
                  mkdir env; : > env/one; git clone -q ../library nested";
    let steps = [
        ("echo 2 > src/a", All),
        ("echo 1 > absent/new", All),
        ("echo 2 > library/a; echo 2 > nested/a", Nothing),
        ("echo 2 > src/b THEN echo 3 > nested/a", Nothing),
        ("echo 3 > src/b THEN echo again > node_modules/lib", All),
        ("echo 1 | tee env/pyvenv.cfg env/two", All),
        ("rm -rf nested/.git", All),
    ];
    check("", set_up, &steps);
}

#[test]
fn folders_that_swap_their_names_are_seen_and_so_are_the_limits() {
    let set_up = "mkdir x y; echo x > x/f; echo y > y/f; git add x y; git commit -qm twins
                  seq 2001 | (cd data; xargs touch)";
    let steps = [
        ("mv x z; mv y x; mv z y", Few),
        ("echo more > data/more", Few),
        ("head -c 40000 /dev/zero > one", Few),
        ("head -c 30000 /dev/zero > two", All),
        ("rm one two", All),
        ("rm ../mopup/state/history/scans/*; echo 2 > x/f", All),
        ("echo 'exclude = [\"x\"]' >> ../mopup/config.toml", All),
    ];
    check("[history]\nmax_size = \"120KB\"\n", set_up, &steps);
}

#[test]
fn the_users_own_ignore_rules_count_within_ten_minutes_and_an_old_glance_goes() {
    let world = World::new();
    world.config("");
    let (repo, a, _) = shared(&world);
    world.write("home/.config/git/ignore", "node_modules\n");
    repo.write("node_modules/mine", "work\n");
    a.edit("f", "edited\n");
    a.script("true");
    spy_on_git(&world);
    settle(&repo);
    world.write("home/.config/git/ignore", "");
    world.set_clock(Duration::from_secs(11 * 60));
    assert_eq!(scan(&repo), All);
    assert_eq!(repo.versions("node_modules/mine"), ["work\n"]);

    let glances = || fs::read_dir(world.state().join("glances")).unwrap().count();
    assert_eq!(glances(), 1);
    world.set_clock(Duration::from_secs(25 * 3600));
    world.mopup(&["reap", "--scheduled"]).ok();
    world.wait_for_workers();
    assert_eq!(glances(), 0);
}
