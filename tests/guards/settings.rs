use mopup_test_support::{Session, World};
use serde_json::json;

use crate::{MINUTE, shared};

#[test]
fn later_layers_win() {
    let world = World::new();
    let repo = world.repo("app");
    let linked = repo.worktree("linked", "x");
    let enter = || world.session("A", &linked).ask(&Session::call("EnterWorktree", json!({})));
    world.config("policy = \"one-folder\"");
    enter().denied();
    linked.policy("either");
    enter().denied();
    repo.policy("either");
    enter().silent();
    world.set_env("MOPUP_POLICY", "one-folder");
    enter().denied();
}

#[test]
fn files_as_people_save_them_just_work() {
    let utf16: Vec<u8> =
        "\u{feff}[claims]\r\nttl = '1.5h'\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for config in
        ["\u{feff}[claims]\r\nttl = \"90 min\"\r\n".as_bytes(), b"claims.ttl = '1H 30M'", &utf16]
    {
        let world = World::new();
        world.config(config);
        let (repo, _, b) = shared(&world);
        world.set_clock(MINUTE * 85);
        b.ask_write("a").denied();
        world.set_clock(MINUTE * 91);
        world.session("C", &repo).ask_write("a").silent();
    }
}

#[test]
fn an_error_names_the_file_line_and_key_and_the_guard_goes_on() {
    let cases = [
        (
            "# note\n[claims]\nttl = \"soon\"\n",
            "config.toml, line 3: claims.ttl: \"soon\" is not a duration",
        ),
        ("\npolicy = \"some\"\n", "config.toml, line 2: policy: \"some\" is not a policy"),
        ("[claims]\nttl = 4\n", "line 2: claims.ttl: \"4\" is not a duration"),
        ("[claims]\nignore = [\"[a\"]\n", "line 2: claims.ignore: \"[a\" is not a glob"),
        ("[reap]\n\nmemory = 500\n", "line 3: reap.memory: \"500\" is not a size"),
        ("dry_run = true\npolicy = \"either\n", "config.toml, line 2: policy: "),
        ("version = 2\n", "line 1: version"),
    ];
    for (config, complaint) in cases {
        let world = World::new();
        let (_, _, b) = shared(&world);
        world.config(config);
        b.ask_write("b").ok().says(complaint);
        b.ask_write("a").denied();
    }
}

#[test]
fn a_bad_variable_is_named() {
    let world = World::new();
    let (_, _, b) = shared(&world);
    world.set_env("MOPUP_REAP_IDLE_AFTER", "later");
    b.ask_write("b").ok().says("MOPUP_REAP_IDLE_AFTER: reap.idle_after");
}

#[test]
fn an_unknown_key_is_one_warning_that_suggests_the_right_one() {
    for (config, suggestion) in [
        ("polcy = \"either\"", "policy?"),
        ("[reap]\nidle-after = \"1h\"", "reap.idle_after?"),
        ("ttl = \"1h\"", "claims.ttl?"),
    ] {
        let world = World::new();
        let a = world.session("A", world.repo("app"));
        world.config(config);
        a.start().ok().says(format!("did you mean {suggestion}"));
        a.ask_write("a").silent();
    }
}

#[test]
fn a_repository_may_not_set_what_kills_or_connects() {
    let world = World::new();
    let repo = world.repo("app");
    repo.write(".mopup.toml", "[reap]\nlikely = true\n[gate]\nexempt = [\"/\"]\n");
    world.config("policy = \"one-folder\"");
    world
        .session("A", &repo)
        .ask_bash("git worktree add ../x")
        .denied()
        .says("reap.likely is ignored")
        .says("gate.exempt is ignored");
}

#[test]
fn only_comments_are_passed_over() {
    let world = World::new();
    world.config("# one\n[sweep]\nland_check = '''\n# kept\nmake'''\n");
    world.mopup(&["config"]).ok().says("# kept");
    world.config("# one\r\n# two\r\ndry_run = 3\r\n");
    world.mopup(&["config"]).exits(1).says("line 3");
    world.config("# one\r[reap]\rprotect = ['train']\r");
    world.mopup(&["config"]).exits(1).says("carriage return");
}
