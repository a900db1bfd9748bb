use std::fs;

use mopup_test_support::World;

#[test]
fn every_command_in_the_help_has_a_page_with_its_flags() {
    let world = World::new();
    world.mopup(&["man", "my pages/man1"]).silent();
    let page = |name: &str| {
        let text = fs::read_to_string(world.root.join(format!("my pages/man1/{name}.1")));
        text.unwrap_or_else(|error| panic!("{name}: {error}")).replace(r"\-", "-")
    };
    let help = world.mopup(&["--help"]).ok().stdout;
    let listing = help.split_once("Options:\n").unwrap().0.lines();
    for command in listing.filter_map(|line| line.strip_prefix("  ")?.split_whitespace().next()) {
        assert!(page("mopup").contains(&format!("mopup-{command}(1)")), "{command}");
        assert!(page(&format!("mopup-{command}")).contains(".SH SYNOPSIS"), "{command}");
    }
    assert!(page("mopup-init").contains("--no-schedule"));
}

#[test]
fn a_folder_that_cannot_be_made_is_named() {
    let world = World::new();
    world.write("taken", "");
    world.mopup(&["man", "taken/man1"]).exits(1).says("taken");
}
