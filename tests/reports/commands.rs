//! What holds for every command, and the small commands: `config`, `explain`, `completions`.

#[cfg(unix)]
use mopup_test_support::RunExt;
use mopup_test_support::World;
use serde_json::json;

/// Commands that act, and say only what they did.
const ACTIONS: &[&str] = &[
    "agents cancel",
    "claim",
    "completions",
    "init",
    "keep",
    "land",
    "man",
    "policy",
    "pre-commit",
    "release",
    "resume",
    "run",
    "statusline",
    "uninstall",
    "watch",
    "worktree abandon",
    "worktree finish",
    "worktree land",
    "worktree new",
    "worktree register",
];

/// Each visible command with its help, and whether it has commands of its own.
fn commands(world: &World, path: &[&str]) -> Vec<(String, String, bool)> {
    let help = world.mopup(&[path, &["--help"]].concat()).ok().stdout;
    let listing = help.lines().skip_while(|line| !line.starts_with("Usage:"));
    let listing = listing.take_while(|line| !["Arguments:", "Options:"].contains(line));
    let entries = listing.filter(|line| line.starts_with("  ") && !line.starts_with("   "));
    let names =
        entries.filter_map(|line| line.split_whitespace().next()).filter(|it| *it != "help");
    let mut all: Vec<_> =
        names.flat_map(|name| commands(world, &[path, &[name]].concat())).collect();
    all.push((path.join(" "), help.clone(), !all.is_empty()));
    all
}

#[test]
fn the_help_lists_every_command_under_a_task() {
    let world = World::new();
    world.mopup(&["man", "pages"]).ok();
    let page = |(name, ..): (String, _, _)| format!("mopup {name}").trim().replace(' ', "-") + ".1";
    let mut listed = Vec::from_iter(commands(&world, &[]).into_iter().map(page));
    let pages = std::fs::read_dir(world.root.join("pages")).unwrap();
    let mut pages = Vec::from_iter(pages.map(|it| it.unwrap().file_name().into_string().unwrap()));
    listed.sort();
    pages.sort();
    assert_eq!(listed, pages);
    world.mopup(&["--help"]).ok().says("Share one folder:\n  commit ");
}

#[test]
fn every_command_has_an_example_in_its_help() {
    let all = commands(&World::new(), &[]);
    assert!(all.len() > 25, "{} commands were found", all.len());
    let has_example = |name: &str, help: &str| {
        help.split_once("\nExample").is_some_and(|(_, examples)| {
            examples.contains("mopup") && name.split(' ').all(|word| examples.contains(word))
        })
    };
    let lacking = all.iter().filter(|(name, help, is_group)| !is_group && !has_example(name, help));
    assert_eq!(lacking.map(|(name, ..)| name).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn every_command_that_reports_has_documented_json_with_a_version() {
    let world = World::new();
    let repo = world.repo("app");
    let manual = include_str!("../../docs/json.md");
    repo.git(&["branch", "upstream"]);
    repo.git(&["branch", "--set-upstream-to", "upstream"]);
    repo.write("a", "changed");
    let change = &repo.mopup(&["history", "--json"]).ok().json()["changes"][0]["id"];
    let mut tried = 0;
    for (name, help, is_group) in commands(&world, &[]) {
        if help.contains("--json") && !is_group {
            assert!(manual.contains(&format!("`mopup {name}")), "docs/json.md lacks {name}");
        }
        if is_group || ACTIONS.contains(&name.as_str()) {
            continue;
        }
        let operand = match name.as_str() {
            "explain" | "blame" | "forget" => " a".to_owned(),
            "show" | "undo" => format!(" {}", change.as_str().unwrap()),
            "commit" => " --dry-run".to_owned(),
            _ => String::new(),
        };
        let line = format!("{name}{operand} --json");
        let run = repo.mopup(&line.split(' ').collect::<Vec<_>>());
        assert!(run.code != Some(2), "mopup {line}: {run:#?}");
        assert_eq!(run.json()["version"], 1, "mopup {line}");
        tried += 1;
    }
    assert!(tried >= 12);
}

#[test]
fn completions_offer_the_visible_commands_and_their_flags() {
    let world = World::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = world.mopup(&["completions", shell]).ok();
        script.says("doctor").says("exclusive").never_says("checkup");
    }
    world.mopup(&["completions", "csh"]).exits(2).says("bash");
}

#[cfg(unix)]
#[test]
fn bash_completes_a_command_and_a_flag() {
    let complete = r#"eval "$(mopup completions bash)"
        ask() { COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _mopup mopup "${!#}" "${COMP_WORDS[COMP_CWORD-1]}"; echo "${COMPREPLY[@]}"; }
        ask mopup doc; ask mopup repair --y"#;
    let run = World::new().command("bash").args(["-c", complete]).run();
    assert_eq!(run.stdout, "doctor\n--yes\n");
}

#[test]
fn config_names_the_source_of_each_setting() {
    let world = World::new();
    let repo = world.repo("app");
    world.config("policy = \"either\"\n[reap]\nprotect = [\"db\"]\n");
    repo.policy("worktrees");
    world.set_env("MOPUP_REPAIR_LOCK_AGE", "90 min");
    let settings = &repo.mopup(&["config", "--json"]).ok().json()["settings"];
    let file = |path, line| json!({"kind": "file", "path": path, "line": line});
    assert_eq!(
        settings["policy"],
        json!({"value": "worktrees", "source": file(repo.path(".mopup.toml"), 1)})
    );
    assert_eq!(
        settings["reap.protect"],
        json!({"value": ["db"], "source": file(world.mopup_home.join("config.toml"), 3)})
    );
    assert_eq!(settings["repair.lock_age"]["source"]["name"], "MOPUP_REPAIR_LOCK_AGE");
    assert_eq!(settings["dry_run"], json!({"value": false, "source": {"kind": "default"}}));
    repo.mopup(&["config"]).ok().says("repair.lock_age = \"1h 30m\"").says(".mopup.toml, line 1");
    world.config("[reap]\nidle_after = \"soon\"\n");
    repo.mopup(&["config"]).exits(1).says("line 2: reap.idle_after");
}

#[test]
fn explain_foretells_what_a_write_meets() {
    let world = World::new();
    let repo = world.repo("app");
    world.config("[claims]\nignore = [\"*.lock\"]\n");
    let (api, docs) = (world.session("api", &repo), world.session("docs", &repo));
    let gone = world.session("gone", &repo);
    ["a", "x.lock"].into_iter().for_each(|file| api.write(file, "mine"));
    world.session("far", repo.worktree("tree", "side")).write("b", "elsewhere");
    gone.write("left", "x");
    gone.end("other").ok();
    repo.mopup(&["claim", "--exclusive", "src/*.rs", "--session", "api"]).ok();
    for (file, effect, words) in [
        ("a", "stopped-once", "session \"api\" wrote it"),
        ("b", "passes", "session \"far\" wrote it"),
        ("left", "passes", "has since ended"),
        ("x.lock", "passes", "claims.ignore"),
        ("src/new.rs", "denied", "claimed \"src/*.rs\" exclusively"),
        ("free", "passes", "Nobody claims it"),
    ] {
        repo.mopup(&["explain", file]).ok().says(words);
        assert_eq!(repo.mopup(&["explain", file, "--json"]).json()["effect"], effect, "{file}");
        let stops = [(); 2].map(|()| docs.ask_write(file).code == Some(2));
        assert_eq!(stops, [effect != "passes", effect == "denied"], "{file}");
    }
    repo.policy("worktrees");
    repo.mopup(&["explain", "b"]).ok().says("is denied by the gate");
    let reason = repo.mopup(&["explain", "b", "--json"]).json()["gate_denial"]["reason"].clone();
    assert!(reason.as_str().unwrap().contains("main checkout"), "{reason}");
    docs.ask_write("b").denied();
}

#[test]
fn explain_takes_a_number_for_a_pid() {
    let sim = crate::sim::Sim::new(&[crate::sim::server(60, "node mcp-server.js")]);
    sim.world.mopup(&["explain", "60"]).ok().says("(60) is abandoned");
    sim.world.mopup(&["explain", "./60"]).ok().says("In no repository");
}
