//! `mopup undo`.

use std::path::Path;
use std::time::Duration;

use mopup_test_support::{RunExt, World};

use crate::{Agent, Looking, advice, lines, shared, text};

#[test]
fn every_kind_of_change_is_taken_out_and_put_back_byte_for_byte() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    repo.sh("printf 'one\\r\\ntwo' > dos; printf 'a\\0b' > binary; ln -s a link; echo secret > .env; chmod 600 .env
             echo x > private; echo x > moved; git add -A; git commit -qm more; echo notes | tee notes >> f");
    let before = repo.files();
    a.edit("dos", "one\r\ntwo\r\nthree");
    a.subagent("x").edit("deep/er/new", "x");
    a.shell("rm notes .env; mv moved src/moved; chmod +x a; chmod 600 private");
    a.script("printf 'c\\0d' > binary; ln -sf b link; rm b; mkdir b; : > b/inner; echo x > f");
    let after = repo.files();

    repo.ask("undo --session A").ok().says("+notes").says("Add --yes");
    assert_eq!(repo.files(), after);
    let undone = repo.ask("undo --session A --yes").ok();
    assert_eq!(repo.files(), before);
    assert!(!repo.path("deep").exists());
    assert_eq!(repo.changes("dos")[0]["tool"], "undo");
    repo.ask("undo --session A --yes").ok().says("Nothing to undo");

    repo.ask(advice(&undone.stdout)).ok();
    assert_eq!(repo.files(), after);
    assert_eq!(repo.blame("deep/er/new"), "A");
}

#[test]
fn every_other_line_stays_even_next_to_an_undone_one() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    a.edit("f", lines("1 a2 3 4 6 7 8 9 a10"));
    b.edit("f", lines("b1 a2 b3 4 6 7 8 9 a10 b11"));
    repo.sh("echo p12 >> f");
    a.edit("f", lines("b1 a2 b3 4 6 7 8 9 a10 b11 p12 a13"));
    repo.ask("undo --session A --yes").ok();
    assert_eq!(repo.read("f"), lines("b1 2 b3 4 5 6 7 8 9 b11 p12"));
    assert_eq!(repo.blame("f"), "B-B------B-");
}

#[test]
fn a_file_with_a_conflict_is_named_and_left_alone() {
    for (file, mine, theirs) in [
        ("f", "1 2 mine 4", "1 2 mine-changed 4"),
        ("f", "1 2 mine 4 5 6 7 8 9", "1 2 4 5 6 7 8 9"),
        ("new", "mine", "mine theirs"),
    ] {
        let world = World::new();
        let (repo, a, b) = shared(&world);
        a.edit(file, lines(mine));
        a.edit("b", "mine\n");
        b.edit(file, lines(theirs));
        repo.ask("undo --session A --yes").exits(1).says(format!("\"{file}\" is left alone"));
        assert_eq!([repo.read(file), repo.read("b")], [lines(theirs), lines("b")]);
    }
}

#[test]
fn undoing_a_writer_that_wiped_or_reformatted_anothers_lines_brings_those_back() {
    for command in [
        "git checkout -q f",
        "rm f",
        "sed 's/^/  /' f > ../f; cat ../f > f",
        "echo x > f",
        "mv f g",
    ] {
        let world = World::new();
        let (repo, a, b) = shared(&world);
        a.edit("f", lines("1 mine 3 4 5 6 7 9"));
        let before = repo.files();
        b.script(command);
        repo.ask("undo --session B --yes").ok();
        assert_eq!((repo.files(), repo.blame("f").as_str()), (before, "-A------"), "{command}");
    }
}

#[test]
fn a_rename_is_taken_back_with_the_lines_that_others_added_since() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    a.edit("f", lines("mine 2 3 4 5 6 7 8 9"));
    a.shell("git mv f g");
    b.edit("g", lines("mine 2 3 4 5 6 7 8 9 theirs"));
    repo.ask("undo --session A --yes").ok();
    assert_eq!(
        (repo.read("f"), repo.path("g").exists()),
        (lines("1 2 3 4 5 6 7 8 9 theirs"), false)
    );
}

#[test]
fn a_writers_lines_are_followed_into_a_file_that_another_renamed() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    a.edit("f", lines("mine 2 3 4 5 6 7 8 9"));
    b.shell("mv f g");
    repo.ask("undo --session A --yes").ok();
    assert_eq!((repo.read("g"), repo.path("f").exists()), (lines("1 2 3 4 5 6 7 8 9"), false));
}

#[test]
fn a_time_a_path_and_a_subagent_each_narrow_it() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    a.edit("f", lines("early 2 3 4 5 6 7 8 9"));
    world.set_clock(Duration::from_secs(7_200));
    a.edit("f", lines("early late 3 4 5 6 7 8 9"));
    a.edit("a", "late\n");
    a.subagent("helper").edit("b", "late\n");
    let state =
        || ["f", "a", "b"].map(|file| repo.read(file).split('\n').take(2).collect::<String>());
    repo.ask("undo --session A/helper --yes").ok();
    assert_eq!(state(), ["earlylate", "late", "b"]);
    repo.ask("undo --session A --since 1h f --yes").ok();
    assert_eq!(state(), ["early2", "late", "b"]);
}

#[test]
fn committed_work_stays_unless_its_change_is_named() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    a.edit("f", lines("committed 2 3 4 5 6 7 8 9"));
    let id = text(&repo.changes("f")[0]["id"]).to_owned();
    repo.commit_all("part");
    a.edit("f", lines("committed 2 3 4 5 6 7 8 open"));
    repo.ask("undo --session A --yes").ok();
    assert_eq!(repo.git(&["status", "--short"]), "");
    repo.ask(&format!("undo {id} --yes")).ok();
    assert_eq!(repo.read("f"), lines("1 2 3 4 5 6 7 8 9"));
}

#[test]
fn one_change_comes_out_from_beside_another_but_not_from_under_one() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    for words in ["one 2 3", "one two 3", "one again 3"] {
        a.edit("f", lines(&format!("{words} 4 5 6 7 8 9")));
    }
    let ids: Vec<_> =
        repo.changes("f").iter().map(|change| text(&change["id"]).to_owned()).collect();
    repo.ask(&format!("undo {} --yes", ids[1])).exits(1).says("changed again since");
    repo.ask(&format!("undo {} --yes", ids[2])).ok();
    assert_eq!(repo.read("f"), lines("1 again 3 4 5 6 7 8 9"));
}

#[test]
fn an_exclusive_hold_is_honoured_but_not_against_its_holder() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    let b = world.session("B", &repo).with_client();
    b.start().ok();
    a.shell("echo mine > a; mv b moved");
    repo.ask("claim --exclusive --session B a b").ok();
    let before = repo.files();
    repo.ask("undo --session A --yes").exits(1).says("exclusive claim");
    assert_eq!(repo.files(), before);
    b.command("mopup").args(["undo", "--session", "A", "--yes"]).run().ok();
    assert_eq!(repo.git(&["status", "--short"]), "");
}

#[test]
fn a_file_that_changes_after_the_plan_is_left_alone() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    a.edit("a", "mine\n");
    // Its committed version is read, through this filter, after the file itself.
    repo.sh("echo 'a filter=late' > .git/info/attributes");
    repo.ask("history").ok();
    repo.sh("git config filter.late.smudge 'test ! -e ../armed || echo late > a; cat'; git config filter.late.clean cat; : > ../armed");
    repo.ask("undo --session A --yes").exits(1).says("changed while mopup was at work");
    assert_eq!(repo.read("a"), "late\n");
    assert_eq!(repo.git(&["status", "--short"]), " M a");
}

#[test]
fn no_file_is_written_through_a_link_that_took_its_folders_place() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    a.shell("rm src/lib.rs");
    repo.sh("rmdir src; mkdir ../elsewhere; ln -s ../elsewhere src");
    repo.ask("undo --session A --yes").exits(1).says("a link now stands");
    assert!(world.folder("elsewhere").files().is_empty());
}

#[test]
fn a_file_whose_earlier_version_is_unknown_is_never_deleted() {
    let world = World::new();
    world.config("[history]\nmax_file = \"1KB\"");
    let (repo, a, _) = shared(&world);
    repo.write("data.log", "x".repeat(2_000));
    a.script("echo small > data.log");
    repo.ask("undo --session A --yes").exits(1).says("was not stored");
    assert_eq!(repo.read("data.log"), "small\n");
}

#[test]
fn a_session_keeps_its_name_after_its_end() {
    let world = World::new();
    let (repo, ..) = shared(&world);
    for (id, name, file) in [("one", "api", "a"), ("two", "docs", "b"), ("three", "docs", "f")] {
        let session = world.session(id, &repo).with_client();
        session.status_file(serde_json::json!({"name": name}));
        session.start().ok();
        session.edit(file, "mine\n");
        session.end("other").ok();
        session.crash();
    }
    repo.ask("undo --session docs --yes").exits(2).says("\"two\"").says("\"three\"");
    repo.ask("undo --session api --yes").ok();
    assert_eq!([repo.read("a"), repo.read("b")], ["a\n", "mine\n"]);
}

#[test]
fn a_hold_on_one_half_of_a_rename_keeps_both_halves_and_no_other_file() {
    for held in ["b", "moved"] {
        let world = World::new();
        let (repo, a, _) = shared(&world);
        a.shell("echo mine > a; mv b moved");
        repo.ask(&format!("claim --exclusive --session B {held}")).ok();
        repo.ask("undo --session A --yes").exits(1).says("exclusive claim");
        assert_eq!(repo.git(&["status", "--short"]), " D b\n?? moved");
    }
}

#[test]
fn a_renamed_file_with_a_conflict_is_named_once_by_its_new_name() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    a.edit("f", lines("mine 2 3 4 5 6 7 8 9"));
    b.edit("f", lines("mine-changed 2 3 4 5 6 7 8 9"));
    a.shell("mv f g");
    let before = repo.files();
    repo.ask("undo --session A --yes")
        .exits(1)
        .says("\"g\" is left alone")
        .says("has changed the same lines since")
        .never_says("\"f\"");
    assert_eq!(repo.files(), before);
}

#[test]
fn a_change_of_which_a_part_is_gone_already_is_refused() {
    let world = World::new();
    let (repo, a, _) = shared(&world);
    a.edit("f", lines("1 x y 2 3 4 5 6 7 8 9"));
    let id = text(&repo.changes("f")[0]["id"]).to_owned();
    a.edit("f", lines("1 x 2 3 4 5 6 7 8 9"));
    repo.ask(&format!("undo {id} --yes")).exits(1).says("changed again since");
}

#[test]
fn an_undo_is_recorded_as_its_callers_who_becomes_no_author_by_it() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    let b = b.with_client();
    b.start().ok();
    a.edit("f", lines("committed 2 3 4 5 6 7 8 9"));
    let id = text(&repo.changes("f")[0]["id"]).to_owned();
    repo.commit_all("part");
    b.command("mopup").args(["undo", &id, "--yes"]).run().ok();
    assert_eq!(repo.changes("f")[0]["session"], "B");
    assert_eq!(repo.blame("f"), "---------");
}

#[test]
fn outside_a_checkout_no_emptied_folder_is_removed() {
    let world = World::new();
    let plain = world.folder("plain");
    plain.write("notes", "x");
    plain.sh("mkdir empty");
    world.session("A", &plain).edit("empty/new", "x");
    plain.ask("undo --session A --yes").ok();
    assert!(plain.path("empty").exists() && !plain.path("empty/new").exists());
}

#[test]
fn a_hold_counts_in_its_own_checkout_alone() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    let other = world.repo("other");
    a.edit("a", "mine\n");
    a.in_folder(&other).edit("a", "mine\n");
    b.in_folder(&other).start().ok();
    other.ask("claim --exclusive --session B a").ok();
    repo.ask("undo --session A --yes . ../other").exits(1).says("exclusive claim");
    assert_eq!([repo.read("a"), other.read("a")], ["a\n", "mine\n"]);
}

#[test]
fn permissions_that_another_has_set_since_stay() {
    let world = World::new();
    let (repo, a, b) = shared(&world);
    a.edit("a", "mine\n");
    b.script("chmod 600 a");
    repo.ask("undo --session A --yes").ok();
    assert_eq!(repo.files()[Path::new("a")], (0o100_600, "a\\n".into()));
}
