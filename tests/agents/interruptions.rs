//! What happens to a pane teammate between being chosen and leaving.

use mopup_test_support::{World, files, wait_until};
use serde_json::json;

use crate::pause::while_reading;
use crate::team::{LATER, Team};

const CLEANUP: &[&str] = &["agents", "cleanup", "--yes"];
const UNREAD: &str = r#"[{"read": false}]"#;

#[test]
#[ignore = "needs tmux"]
fn a_teammate_that_gets_mail_or_a_new_lead_after_it_was_chosen_stays() {
    let world = World::new();
    let team = Team::new(&world);
    let api = team.mate("api");
    team.lead.crash();
    world.set_clock(LATER);
    let inbox = team.file("inboxes/api.json");
    let send_mail = || _ = world.write(&inbox, UNREAD);
    while_reading(&world, CLEANUP, (&inbox, "[]"), send_mail).ok().says("skipped");
    api.assert_untouched();

    files::remove_file(&inbox).unwrap();
    let resumed = world.session("lead", &world.root).with_client();
    let take_over = || resumed.status_file(json!({}));
    while_reading(&world, CLEANUP, (&inbox, "[]"), take_over).ok().says("skipped");
    api.assert_untouched();
}

#[test]
#[ignore = "needs tmux"]
fn enter_is_not_pressed_once_other_text_or_a_question_has_appeared() {
    let world = World::new();
    let team = Team::new(&world);
    let [typing, asking] = ["typing", "asking"].map(|name| team.mate(name));
    typing.after_each_key("text=\"rm $text\"");
    asking.after_each_key("MANNER=asking");
    team.lead.crash();
    world.set_clock(LATER);
    world.mopup(CLEANUP).ok().says("other text appeared").says("a question opened");
    for mate in [typing, asking] {
        team.tmux(&["send-keys", "-t", &mate.pane, "."]);
        wait_until("it has had every key", || mate.keys().ends_with('.'));
        assert!(mate.is_alive() && mate.keys() == "exit.");
    }
}

#[test]
#[ignore = "needs tmux"]
fn enter_is_not_pressed_until_the_whole_word_shows() {
    let world = World::new();
    let team = Team::new(&world);
    let stuck = team.mate("stuck");
    stuck.after_each_key("text=e");
    world.mopup(&["agents", "cancel", "stuck"]).exits(1).says("does not react to keys");
    assert!(stuck.is_alive() && stuck.keys() == "exit");
}

#[test]
#[ignore = "needs tmux"]
fn a_teammate_that_is_slow_or_leaves_early_or_was_asked_before_needs_no_signal() {
    let world = World::new();
    let team = Team::new(&world);
    let [slow, early, asked] = ["slow", "early", "asked"].map(|name| team.mate(name));
    slow.after_each_key("trap 'sleep 1' EXIT; sleep 0.2");
    early.after_each_key("exit");
    team.tmux(&["send-keys", "-t", &asked.pane, "-l", "exit"]);
    wait_until("the word is on screen", || {
        team.tmux(&["capture-pane", "-p", "-t", &asked.pane]).contains("exit")
    });
    for (mate, keys) in [(slow, "exit<Enter>"), (early, "e"), (asked, "exit<Enter>")] {
        world.mopup(&["agents", "cancel", &mate.name]).ok().says("closed teammate");
        assert!(!mate.is_alive() && mate.keys() == keys, "{}: {}", mate.name, mate.keys());
    }
}

#[test]
#[ignore = "needs tmux"]
fn a_closed_teammate_leaves_no_dead_pane_and_the_journal_says_why_it_went() {
    let world = World::new();
    let team = Team::new(&world);
    let [_, busy] = ["api", "busy"].map(|name| team.mate(name));
    busy.set("isActive", true);
    team.tmux(&["set-option", "-g", "remain-on-exit", "on"]);
    team.lead.crash();
    world.set_clock(LATER);
    world.mopup(CLEANUP).ok();
    assert_eq!(team.tmux(&["list-panes", "-a", "-F", "#{pane_id}"]), busy.pane);
    let [entry] = world.journal("cancelled").try_into().unwrap();
    assert!(entry["reason"].as_str().unwrap().contains("idle for 10 min, and its lead is dead"));
}

/// A dead lead's teammate shows no keys, and `file` is back in place by the time that it is given up on.
fn assert_spared_by_a_late(team: &Team, file: &std::path::Path) {
    let (world, api) = (team.world, team.mate("api"));
    let aside = world.root.join("aside");
    files::rename(file, &aside).unwrap();
    api.after_each_key(&format!("text=; cp '{}' '{}'", aside.display(), file.display()));
    team.lead.crash();
    world.set_clock(LATER);
    world.mopup(CLEANUP).ok().says("it came back into use");
    assert!(api.is_alive());
}

#[test]
#[ignore = "needs tmux"]
fn a_stuck_teammate_that_gets_mail_while_it_is_asked_is_not_signalled() {
    let world = World::new();
    let team = Team::new(&world);
    assert_spared_by_a_late(&team, &world.write(team.file("inboxes/api.json"), UNREAD));
}

#[test]
#[ignore = "needs tmux"]
fn a_stuck_teammate_that_gets_a_new_lead_while_it_is_asked_is_not_signalled() {
    let world = World::new();
    let team = Team::new(&world);
    let resumed = world.session("lead", &world.root).with_client();
    resumed.status_file(json!({}));
    let status = world.home.join(format!(".claude/sessions/{}.json", resumed.client_pid()));
    assert_spared_by_a_late(&team, &status);
}
