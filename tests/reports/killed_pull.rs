//! A real `git pull`, killed at several points of its fast-forward.

use std::fs;
use std::process::Stdio;

use mopup_os::Signal;
use mopup_test_support::{POSTER, Repo, RunExt, Session, World, files, wait_until};
use serde_json::json;

use crate::{after_the_plan, age, faults, hook_settings, install, script};

const GUARD: &str = "guard.sh";

/// A clone that is one commit behind. git writes `a` before the guard, and `new` and `z` after it.
struct Behind<'w> {
    repo: Repo<'w>,
    origin: Repo<'w>,
}

impl<'w> Behind<'w> {
    fn new(world: &'w World) -> Self {
        install(world);
        let origin = world.repo("origin");
        script(&origin, GUARD, "#!/bin/sh\nexit 0\n");
        origin.write(
            ".claude/settings.json",
            hook_settings("\"$CLAUDE_PROJECT_DIR\"/guard.sh").to_string(),
        );
        ["gone", "z"].iter().for_each(|file| _ = origin.write(file, "old\n"));
        origin.commit_all("add the guard");
        origin.git(&["clone", "-q", ".", "../app"]);
        script(
            &origin,
            GUARD,
            &format!("#!/bin/sh\n{}exit 2\n", "# a line of the guard\n".repeat(500)),
        );
        ["a", "new", "z"].iter().for_each(|file| _ = origin.write(file, "new\n"));
        files::remove_file(origin.path("gone")).unwrap();
        origin.commit_all("change the guard");
        Self { repo: world.folder("app"), origin }
    }

    /// git creates a file before it opens the blob, so a pipe in the blob's place holds it just there.
    fn kill_pull_in_the_guard(&self, signal: Signal) {
        let Self { repo, origin } = self;
        let id = origin.git(&["rev-parse", "HEAD:guard.sh"]);
        let blob = format!(".git/objects/{}/{}", &id[..2], &id[2..]);
        repo.write(".git/info/attributes", "a filter=trap\n");
        let trap = format!("filter.trap.smudge=mv {blob} .git/blob && mkfifo {blob} && cat");
        let mut pull = repo.world.command("git");
        pull.current_dir(&repo.root).args(["-c", &trap, "pull", "-q"]).stderr(Stdio::null());
        let mut pull = pull.spawn().unwrap();
        wait_until("git has emptied the guard", || {
            fs::read(repo.path(GUARD)).is_ok_and(|it| it.is_empty())
        });
        let gits = || {
            repo.world.processes().into_iter().filter(|it| it.argv.iter().any(|word| word == "-q"))
        };
        gits().for_each(|git| _ = repo.world.signal(&git, signal));
        assert!(!pull.wait().unwrap().success());
        wait_until("git has gone", || gits().count() == 0);
        files::rename(repo.path(".git/blob"), repo.path(blob)).unwrap();
    }

    /// Runs `git pull` with a git hook that kills git.
    fn kill_pull_in_hook(&self, hook: &str, condition: &str, options: &[&str]) {
        let path = format!(".git/hooks/{hook}");
        script(&self.repo, &path, &format!("#!/bin/sh\n{condition} && kill -9 $PPID\nexit 0\n"));
        assert_ne!(self.repo.try_git(&[&["pull", "-q"], options].concat()).code, Some(0));
        files::remove_file(self.repo.path(path)).unwrap();
    }

    fn repair(&self) -> mopup_test_support::Run {
        self.repo.world.set_env("MOPUP_REPAIR_LOCK_AGE", "0s");
        self.repo.mopup(&["repair", "--yes"]).ok()
    }

    fn has_arrived(&self) -> bool {
        self.repo.git(&["rev-parse", "HEAD"]) == self.origin.git(&["rev-parse", "HEAD"])
    }

    #[track_caller]
    fn assert_whole(&self, status: &str) {
        assert!(self.has_arrived());
        assert_eq!(self.repo.read(GUARD), self.origin.read(GUARD));
        assert_eq!(self.repo.world.command(self.repo.path(GUARD)).run().code, Some(2));
        assert_eq!(self.repo.git(&["status", "--short"]), status);
        assert_eq!(self.repo.git(&["stash", "list"]), "");
        assert_eq!(faults(&self.repo), [""; 0]);
    }
}

#[test]
fn the_guard_that_a_killed_pull_emptied_comes_back_whole() {
    let world = World::new();
    let behind = Behind::new(&world);
    let repo = &behind.repo;
    repo.write("b", "my own edit\n");
    behind.kill_pull_in_the_guard(Signal::Kill);
    assert!(repo.path(".git/index.lock").exists());

    repo.mopup(&["repair", "--yes"]).ok().says("repair.lock_age").says("Nothing was changed");
    world.set_clock(std::time::Duration::from_secs(11 * 60));
    let start = world.session("next", repo).start().ok();
    for told in [start.for_user(), start.for_model()] {
        assert!(told.contains("guard.sh\" is empty") && told.contains("index.lock"), "{told}");
    }
    assert_eq!(
        faults(repo),
        ["hook-empty", "stale-lock", "interrupted-fast-forward", "truncated-file"]
    );
    repo.mopup(&["repair"]).ok().says("finish the fast-forward").says("dry run");
    assert_eq!(repo.read(GUARD), "");

    script(repo, ".git/hooks/post-merge", "#!/bin/sh\ntouch hook-ran\n");
    repo.mopup(&["repair", "--yes"]).ok().says("Repaired 3 faults");
    behind.assert_whole(" M b");
    let saved = repo.mopup(&["restore", "--json"]).ok().json();
    let rescue = &world.journal("rescued")[0]["details"]["rescue"];
    let saved = saved["rescues"].as_array().unwrap().iter().find(|it| it["id"] == *rescue).unwrap();
    assert!(saved["files"].as_array().unwrap().contains(&GUARD.into()), "{saved}");
}

#[test]
fn a_pull_that_removed_its_lock_as_it_died_is_finished_after_a_later_fetch_too() {
    let world = World::new();
    let behind = Behind::new(&world);
    behind.kill_pull_in_the_guard(Signal::Term);
    assert!(!behind.repo.path(".git/index.lock").exists());
    behind.repo.git(&["fetch", "-q"]);
    behind.repair();
    behind.assert_whole("");
}

#[test]
fn a_file_that_was_cut_in_the_middle_is_written_again() {
    let world = World::new();
    let behind = Behind::new(&world);
    let mut limited = world.command("sh");
    limited
        .current_dir(&behind.repo.root)
        .args(["-c", "ulimit -c 0; ulimit -f 4; git pull -q"])
        .run();
    let length = behind.repo.read(GUARD).len();
    assert!((512..behind.origin.read(GUARD).len()).contains(&length), "{length}");
    behind.repair();
    behind.assert_whole("");
}

#[test]
fn a_pull_that_was_killed_as_it_moved_the_branch_is_finished() {
    let world = World::new();
    let behind = Behind::new(&world);
    behind.kill_pull_in_hook(
        "reference-transaction",
        "[ $1 = prepared ] && grep -q refs/heads/main",
        &[],
    );
    assert!(!behind.has_arrived());
    behind.repair();
    behind.assert_whole("");
}

#[test]
fn a_merge_that_was_killed_in_its_hook_looks_like_work_and_is_left() {
    let world = World::new();
    let behind = Behind::new(&world);
    behind.kill_pull_in_hook("pre-merge-commit", "true", &["--no-ff", "--no-rebase"]);
    let staged = behind.repo.git(&["status", "--short"]);
    assert!(staged.contains("M  a") && !behind.repo.path(".git/MERGE_HEAD").exists(), "{staged}");
    behind.repair().says("Nothing to repair");
    assert_eq!(behind.repo.git(&["status", "--short"]), staged);
    assert!(!behind.has_arrived());
}

#[test]
fn an_edit_or_a_claim_in_the_way_leaves_the_branch_and_still_mends_the_guard() {
    for obstacle in ["edit", "new file", "shortened", "a whole block", "older", "claim", "config"] {
        let world = World::new();
        let behind = Behind::new(&world);
        let repo = &behind.repo;
        behind.kill_pull_in_the_guard(Signal::Kill);
        match obstacle {
            "edit" => _ = repo.write("z", "mine\n"),
            "new file" => _ = repo.write("new", "mine\n"),
            "shortened" => _ = repo.write("a", "ne"),
            "a whole block" => _ = repo.write("z", [b'x'; 512]),
            "older" => age(repo.path("a")),
            "claim" => _ = repo.mopup(&["claim", "z", "--session", "api"]).ok(),
            _ => _ = repo.git(&["config", "pull.ff", "false"]),
        }
        let others = || ["a", "new", "z"].map(|file| fs::read(repo.path(file)).ok());
        let before = others();
        behind.repair().says("was interrupted").says("left alone");
        assert!(!behind.has_arrived(), "{obstacle}");
        assert_eq!(others(), before, "{obstacle}");
        assert_eq!(repo.read(GUARD), "#!/bin/sh\nexit 0\n");
    }
}

#[test]
fn a_pull_that_git_refused_was_not_interrupted() {
    let world = World::new();
    let behind = Behind::new(&world);
    let repo = &behind.repo;
    age(repo.write("a", "new\n"));
    files::remove_file(repo.path("z")).unwrap();
    repo.try_git(&["pull", "-q"]).exits(1);
    behind.repair().says("Nothing to repair");
    assert!(!behind.has_arrived() && !repo.path("z").exists());
}

#[test]
fn the_agent_whose_pull_was_cut_short_is_told_of_the_files_and_can_repair_them() {
    for (event, outcome) in [
        ("PostToolUseFailure", json!({"error": "Exit code 137"})),
        ("PostToolUseFailure", json!({"error": "", "is_interrupt": true})),
        ("PostToolUse", json!({})),
    ] {
        let world = World::new();
        let behind = Behind::new(&world);
        let api = world.session("api", &behind.repo);
        api.write("b", "mine");
        let mut call = Session::bash_call("git pull | cat");
        api.ask(&call).passes();
        // Only a git that leaves its lock gives itself away after a pipe has hidden its exit code.
        behind.kill_pull_in_the_guard(if event == "PostToolUse" {
            Signal::Kill
        } else {
            Signal::Term
        });
        call["duration_ms"] = 600_000.into();
        call.as_object_mut().unwrap().extend(outcome.as_object().unwrap().clone());
        let note = api.send(POSTER, event, call).passes().for_model();
        assert!(note.contains(r#"may be half-written: "a", "gone", "guard.sh"."#), "{note}");
        assert!(note.contains(r#"Now empty: "guard.sh""#) && note.contains(" repair`"), "{note}");

        world.wait_for_workers();
        world.set_env("CLAUDE_CODE_SESSION_ID", "api");
        behind.repair();
        behind.assert_whole(" M b");
    }
}

#[test]
fn an_ordinary_failure_or_another_commands_interruption_brings_no_note() {
    let world = World::new();
    let repo = world.repo("app");
    repo.write("a", "changed just now");
    for (command, error) in [
        ("git pull", "Exit code 1"),
        ("git pull", "Exit code 128"),
        ("git log; make", "Exit code 137"),
    ] {
        let mut call = Session::bash_call(command);
        call["error"] = error.into();
        world.session("api", &repo).send(POSTER, "PostToolUseFailure", call).silent();
    }
}

#[test]
fn a_file_that_was_made_where_the_pull_deleted_one_stops_the_fast_forward() {
    for content in ["mine\n", ""] {
        let world = World::new();
        let behind = Behind::new(&world);
        behind.kill_pull_in_the_guard(Signal::Kill);
        behind.repo.write("gone", content);
        behind.repair().says("overwrite edits to \"gone\"");
        assert!(!behind.has_arrived() && behind.repo.path("gone").exists());
    }
}

#[test]
fn a_link_has_arrived_only_if_it_points_where_the_pull_meant_it_to() {
    for target in ["a", "b"] {
        let world = World::new();
        let behind = Behind::new(&world);
        let link =
            |repo: &Repo, target| std::os::unix::fs::symlink(target, repo.path("alias")).unwrap();
        link(&behind.origin, "a");
        behind.origin.commit_all("a link");
        behind.kill_pull_in_the_guard(Signal::Kill);
        files::remove_file(behind.repo.path("alias")).unwrap();
        link(&behind.repo, target);
        behind.repair();
        assert_eq!(behind.has_arrived(), target == "a");
        assert_eq!(fs::read_link(behind.repo.path("alias")).unwrap().to_str(), Some(target));
    }
}

#[test]
fn a_pull_that_adds_a_submodule_is_finished_without_an_upstream_and_other_files_are_mended() {
    let world = World::new();
    let behind = Behind::new(&world);
    let Behind { repo, origin } = &behind;
    origin.git(&["update-index", "--add", "--cacheinfo", "160000", &"1".repeat(40), "dependency"]);
    origin.git(&["commit", "-qm", "a submodule"]);
    behind.kill_pull_in_the_guard(Signal::Kill);
    repo.git(&["branch", "--unset-upstream"]);
    repo.write("b", "");
    behind.repair().says("of 5 files");
    behind.assert_whole("");
}

#[test]
fn a_cut_file_that_is_open_or_is_edited_after_the_plan_stops_the_fast_forward() {
    let world = World::new();
    let behind = Behind::new(&world);
    let repo = &behind.repo;
    behind.kill_pull_in_the_guard(Signal::Term);
    let open = fs::File::options().append(true).open(repo.path(GUARD)).unwrap();
    let mut writer = world.command("cat").stdin(Stdio::piped()).stdout(open).spawn().unwrap();
    behind.repair().says("has it open");
    writer.wait().unwrap();
    assert!(!behind.has_arrived());

    after_the_plan(repo, "echo mine > guard.sh");
    repo.mopup(&["repair", "--yes"]).exits(1).says("has just changed");
    assert_eq!((repo.read(GUARD).as_str(), behind.has_arrived()), ("mine\n", false));
}

#[test]
fn a_commit_since_the_pull_was_killed_ends_the_matter() {
    let world = World::new();
    let behind = Behind::new(&world);
    behind.kill_pull_in_the_guard(Signal::Term);
    behind.repo.git(&["commit", "-q", "--allow-empty", "-m", "moved on"]);
    behind.repair().never_says("fast-forward");
    assert_eq!(behind.repo.git(&["diff", "--cached"]), "");
}

#[test]
fn a_file_that_got_the_pulls_content_long_after_it_is_no_mark_of_git() {
    let world = World::new();
    let behind = Behind::new(&world);
    let repo = &behind.repo;
    repo.write("a", "mine\n");
    repo.try_git(&["pull", "-q"]).exits(1);
    [".git/FETCH_HEAD", ".git/ORIG_HEAD"].iter().for_each(|file| age(repo.path(file)));
    repo.write("a", "new\n");
    behind.repair().says("Nothing to repair");
    assert!(!behind.has_arrived());
}
