//! `mopup review`, on a terminal and without one.

use std::time::Duration;

use mopup_test_support::client::Terminal;
use mopup_test_support::{Repo, World};
use serde_json::{Value, json};

use crate::fixture::{RepoExt, stand_in, text};

fn items(repo: &Repo) -> Vec<Value> {
    repo.mopup(&["review", "--here", "--json"]).ok().json()["items"].as_array().unwrap().clone()
}

fn names(repo: &Repo) -> Vec<String> {
    items(repo).iter().map(|item| text(&item["name"]).to_owned()).collect()
}

#[test]
fn without_a_terminal_it_prints_the_next_five_with_commands_that_work() {
    let world = World::new();
    let repo = world.repo("app");
    let owner = world.session("api", repo.tree_with_commit("w0"));
    owner.start().passes();
    owner.end("clear").passes();
    (1..7).for_each(|number| _ = repo.tree_with_commit(&format!("w{number}")));
    repo.tree("young");
    world.session("B", repo.tree_with_commit("busy")).start().ok();

    let shown =
        repo.mopup(&["review", "--here"]).ok().says("[5/7]").never_says("[6/7]").says("2 more");
    let first = shown.stdout.split("\n\n").next().unwrap();
    for part in [
        "worktree w0",
        "session \"api\"",
        "age ",
        "size ",
        "1 commit on w0",
        "- write w0",
        "1 file changed",
        "not on main",
    ] {
        assert!(first.contains(part), "{part:?} is not in {first}");
    }
    let commands: Vec<_> = first.lines().filter(|line| line.contains("mopup review")).collect();
    assert_eq!(commands.len(), 5);
    repo.sh(commands[4]).says("+w0");
    repo.sh(commands[0]).says("Landed");
    assert_eq!(names(&repo), ["w1", "w2", "w3", "w4", "w5"]);
    repo.mopup(&["review", "--keep", "nothing"]).exits(1).says("nothing with the id");
}

#[test]
fn only_choices_that_can_work_are_offered() {
    let world = World::new();
    let repo = world.repo("app");
    repo.tree("bisecting").git(&["bisect", "start"]);
    let commands = items(&repo)[0]["commands"].to_string();
    assert!(
        commands.contains("--keep")
            && !commands.contains("--abandon")
            && !commands.contains("--land"),
        "{commands}"
    );
}

#[test]
fn a_decision_holds_until_the_facts_change_or_the_snooze_ends() {
    let world = World::new();
    let repo = world.repo("app");
    let (commits, secret, _) =
        (repo.tree_with_commit("commits"), repo.tree("secret"), repo.tree_with_commit("snoozed"));
    secret.write(".env", "one");
    for item in items(&repo) {
        let choice = if item["name"] == "snoozed" { "--snooze" } else { "--keep" };
        repo.mopup(&["review", choice, text(&item["id"])]).ok();
    }
    repo.mopup(&["review", "--here"]).ok().says("Nothing waits");
    repo.mopup(&["sweep"]).ok().never_says("mopup review");

    world.set_clock(Duration::from_secs(8 * 86_400));
    assert_eq!(names(&repo), ["snoozed"]);
    commits.commit_file("more", "");
    secret.write(".env", "another");
    assert_eq!(names(&repo), ["commits", "snoozed", "secret"]);
}

#[test]
fn likely_abandoned_processes_come_through_the_same_queue() {
    let world = World::new();
    let orphan = |pid: u32| json!({"pid": pid, "command": "npx chrome-devtools-mcp", "age_secs": 7_200, "env": {"MOPUP_SCOPE": world.scope}});
    let table = world.write(
        "table.json",
        json!({"processes": [{"pid": 1, "ppid": 0, "command": "init"}, orphan(20), orphan(30)]})
            .to_string(),
    );
    world.set_env("MOPUP_PROCESS_TABLE", &table);
    let waiting =
        || world.mopup(&["review", "--json"]).ok().json()["items"].as_array().unwrap().clone();
    let listed = waiting();
    assert_eq!((listed.len(), &listed[0]["kind"]), (2, &json!("processes")));
    let id_of = |pid: &str| {
        text(&listed.iter().find(|item| text(&item["name"]).contains(pid)).unwrap()["id"])
    };

    world.mopup(&["review", "--land", id_of("(20)")]).exits(2);
    world.mopup(&["review", "--keep", id_of("(20)")]).ok();
    assert_eq!(waiting().len(), 1);
    world.mopup(&["review", "--abandon", id_of("(30)")]).ok().says("Ended");
    let signals = format!("{:?}", mopup_os::simulated::recorded_signals(&table));
    assert!(signals.contains("30") && !signals.contains("20"), "{signals}");
}

#[test]
#[ignore = "needs tmux"]
fn on_a_terminal_one_key_is_one_answer() {
    let world = World::new();
    let repo = world.repo("app");
    let trees: Vec<_> = (0..7).map(|number| repo.tree_with_commit(&format!("w{number}"))).collect();
    trees[0].write("report", "\x1b[2J");
    // tmux does not always report how a pane ended, so a shell does.
    let review = ["sh", "-c", "mopup review --here; echo \"ended with $?\"; exec cat"];
    let terminal = Terminal::open(&world, "review", &repo.root, &review);
    let mut questions = 0;
    let mut answer = |key: &str| {
        questions += 1;
        terminal.wait_until("it asks", |screen| {
            screen.matches("[q]uit").count() + screen.matches("Go on?").count() == questions
        });
        terminal.type_text(key);
    };
    ["d", "l", "a", "k", "s", "n", "y", "q"].into_iter().for_each(&mut answer);
    terminal.wait_for("ended with 0");

    let screen = terminal.screen();
    for part in [
        "+w0",
        "only there: report",
        "Landed \"w0\"",
        "Abandoned \"w1\"",
        "Kept \"w2\"",
        "Snoozed \"w3\"",
        "2 more",
        "[6/7]",
    ] {
        assert!(screen.contains(part), "{part:?} is not in {screen}");
    }
    assert!(repo.path("w0").exists() && !trees[1].root.exists());
    assert_eq!(names(&repo), ["w0", "w4", "w5", "w6"]);
}

#[test]
#[ignore = "needs tmux"]
fn a_long_sweep_shows_its_progress() {
    let world = World::new();
    let repo = world.repo("app");
    repo.tree("slow");
    repo.tree("stuck");
    let hold_up = "case \"$*\" in *slow*status*) sleep 1;; *stuck*status*) until [ -e $W/go ]; do sleep 0.1; done;; esac";
    stand_in(&world, "git", &format!("{hold_up}\nexec $REAL \"$@\""));
    let terminal = Terminal::open(&world, "sweep", &repo.root, &["mopup", "sweep"]);
    terminal.wait_until("a bar shows", |screen| {
        screen.contains("Examining worktrees") && screen.contains("1/2")
    });
    world.write("go", "");
    terminal.wait_for("Nothing to remove");
    assert!(!terminal.screen().contains("Examining"));
}
