//! What upkeep drops with age, what it must keep then, and when it packs.

use std::fs;
use std::time::Duration;

use mopup_test_support::World;

use crate::store::{DAY, is_stored, noise, pass};
use crate::{Agent, Looking, lines, shared};

fn packs(world: &World) -> usize {
    fs::read_dir(world.state().join("history/packs")).map_or(0, Iterator::count)
}

#[test]
fn lines_keep_their_owner_when_changes_that_nobody_has_looked_at_go() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    a.edit("f", lines("one 2 3 4 5 6 7 8 9"));
    a.edit("f", lines("one 2 two 4 5 6 7 8 9"));
    world.set_clock(31 * DAY);
    pass(&world);
    assert_eq!((repo.changes("f").len(), repo.blame("f").as_str()), (1, "A-A------"));
}

#[test]
fn a_recent_change_can_still_be_taken_back_when_an_older_one_has_gone() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    a.edit("f", lines("early 2 3 4 5 6 7 8 9"));
    world.set_clock(29 * DAY);
    a.edit("f", lines("late 2 3 4 5 6 7 8 9"));
    world.set_clock(31 * DAY);
    pass(&world);
    assert_eq!(repo.changes("f").len(), 1);
    repo.ask("undo --session A --since 5d").ok().says("+early");
    repo.ask("restore f").ok();
    assert_eq!(repo.read("f"), lines("early 2 3 4 5 6 7 8 9"));
}

#[test]
fn what_a_call_discarded_goes_with_age_even_if_that_is_less_than_a_day() {
    let world = World::new();
    world.config("[history]\nkeep = \"2h\"");
    let (repo, a, b) = shared(&world);
    a.edit("new", "hunter2");
    b.script("rm new");
    for (ahead, is_kept) in [(DAY / 24, true), (DAY / 8, false)] {
        world.set_clock(ahead);
        pass(&world);
        assert_eq!(is_stored(&repo, "hunter2"), is_kept);
    }
}

#[test]
fn a_version_that_no_change_names_yet_and_a_draft_get_some_minutes() {
    let world = World::new();
    let (_, a, _) = shared(&world);
    a.edit("new", "x");
    let strays = [format!("loose/{}", "1".repeat(40)), "owners/x.tmp".into()]
        .map(|name| world.write(world.state().join("history").join(name), "x"));
    for (ahead, is_kept) in [(Duration::ZERO, true), (DAY / 48, false)] {
        world.set_clock(ahead);
        pass(&world);
        assert_eq!(strays.each_ref().map(|it| it.exists()), [is_kept; 2]);
    }
}

#[test]
fn a_pass_makes_one_pack_and_many_small_ones_are_joined() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    for (round, expected) in (1..=9).chain([1]).enumerate() {
        a.edit("f", format!("round {round}\n"));
        pass(&world);
        assert_eq!(packs(&world), expected);
    }
    assert!(is_stored(&repo, "round 0"));
}

#[test]
fn much_that_is_unpacked_does_not_wait_for_a_pass() {
    let world = World::new();
    world.config("[history]\nmax_size = \"200KB\"");
    let (_, a, _) = shared(&world);
    for (size, expected) in [(1_000, 0), (120_000, 1)] {
        a.edit("big", noise(1, size));
        a.script("true");
        assert_eq!(packs(&world), expected);
    }
}

#[test]
fn an_emptied_file_gets_its_owners_back_though_the_change_before_has_gone() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    b.edit("new", lines("one two"));
    world.set_clock(29 * DAY);
    a.edit("new", "");
    world.set_clock(31 * DAY);
    pass(&world);
    assert_eq!(repo.changes("new").len(), 1);
    a.edit("new", lines("one two three"));
    assert_eq!(repo.blame("new"), "BBA");
}
