//! The scheduled pass, against stand-ins for the three schedulers.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use mopup_test_support::client::installer;
use mopup_test_support::{Run, RunExt, World, files};
use serde_json::json;

use crate::{text, user_settings};

const UNITS: &str = "home/.config/systemd/user";
const AGENTS: &str = "home/Library/LaunchAgents";
const TASKS: &str = "mopup/state/tasks";
const SCHEDULERS: [(&str, &str); 3] =
    [("systemctl", UNITS), ("launchctl", AGENTS), ("schtasks", TASKS)];
/// Something for each of systemd, XML, cron and the shell to trip over.
const AWKWARD: &str = r#"a b%h $HOME 'c' "d" <e>&é \f"#;

/// Returns the folder of the stand-in's state.
fn stand_in(world: &World, tool: &str) -> PathBuf {
    let folder = world.home.join("scheduler");
    fs::create_dir_all(&folder).unwrap();
    symlink(
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/install/fake-scheduler"),
        folder.join(tool),
    )
    .unwrap();
    world.set_env("MOPUP_SCHEDULER", folder.join(tool));
    folder
}

fn files(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path()).collect()
}

/// Installs with the executables, the config, the state and Claude's folder all under `name`.
fn install_under(world: &World, name: &str, args: &[&str]) -> (PathBuf, Run) {
    let folder = world.root.join(name);
    world.set_env("MOPUP_HOME", &folder);
    world.set_env("CLAUDE_CONFIG_DIR", folder.join("claude"));
    let run = installer(world).env("INSTALL_DIR", &folder).args(args).run().ok();
    (folder, run)
}

#[test]
fn each_scheduler_gets_one_job_which_follows_the_flags_and_goes_with_uninstall() {
    for (tool, folder) in SCHEDULERS {
        let world = World::new();
        let state = stand_in(&world, tool);
        for (command, timer, watch) in [
            (&["init", "--dry-run"][..], false, false),
            (&["init"], true, false),
            (&["uninstall", "--dry-run"], true, false),
            (&["init", "--watch"], false, true),
            (&["init"], false, true),
            (&["init", "--no-schedule"], false, false),
            (&["init"], false, false),
            (&["init", "--schedule"], true, false),
            (&["uninstall"], false, false),
        ] {
            world.mopup(command).ok();
            let running = (state.join("timer").exists(), state.join("watch").exists());
            assert_eq!(running, (timer, watch), "{tool} {command:?}");
            assert_eq!(
                !files(world.root.join(folder)).is_empty(),
                timer || watch,
                "{tool} {command:?}"
            );
        }
        assert!(!world.root.join(folder).exists(), "{tool}");
    }
}

#[test]
fn init_restarts_the_timer_only_when_it_changed_or_stopped() {
    let world = World::new();
    let state = stand_in(&world, "systemctl");
    let restarts_after_init = || {
        world.mopup(&["init"]).ok();
        text(state.join("log")).matches("--user restart mopup-reap.timer").count()
    };
    let timer = || text(world.root.join(UNITS).join("mopup-reap.timer"));
    assert_eq!([restarts_after_init(), restarts_after_init()], [1, 1]);
    assert!(timer().contains("OnUnitActiveSec=3600\n"));
    world.config("schedule.every = '15m'");
    assert_eq!(restarts_after_init(), 2);
    assert!(timer().contains("OnUnitActiveSec=900\n"));
    files::remove_file(state.join("timer")).unwrap();
    assert_eq!(restarts_after_init(), 3);
}

#[test]
fn under_a_scope_the_scheduler_on_path_and_its_units_are_left_alone() {
    let world = World::new();
    let state = SCHEDULERS.map(|(tool, _)| stand_in(&world, tool))[0].clone();
    let units = [format!("{UNITS}/mopup-reap.timer"), format!("{AGENTS}/mopup.reap.plist")]
        .map(|unit| world.write(unit, "real"));
    world.set_env("MOPUP_SCHEDULER", "");
    world.set_env("PATH", format!("{}:/usr/bin:/bin", state.display()));
    world.mopup(&["init"]).ok().says("MOPUP_SCOPE").says("crontab");
    world.mopup(&["init", "--no-schedule"]).ok();
    world.mopup(&["uninstall"]).ok();
    assert!(!state.join("log").exists());
    assert_eq!(units.map(text), ["real", "real"]);
}

#[test]
fn where_the_scheduler_fails_the_install_finishes_and_leaves_no_unit() {
    for refused in ["--user", "enable"] {
        let world = World::new();
        fs::write(stand_in(&world, "systemctl").join("refuse"), refused).unwrap();
        world.mopup(&["init"]).ok().says("the scheduler refuses").says("\n0 * * * * ");
        assert!(user_settings(&world).exists());
        assert!(files(world.root.join(UNITS)).is_empty());
    }
}

#[test]
fn a_timer_that_will_not_stop_fails_uninstall_and_one_out_of_reach_is_still_removed() {
    let world = World::new();
    let state = stand_in(&world, "systemctl");
    world.mopup(&["init"]).ok();
    fs::write(state.join("refuse"), "disable").unwrap();
    world
        .mopup(&["uninstall"])
        .exits(1)
        .says("the scheduler refuses")
        .never_says("Removed ~/.config/systemd");
    fs::write(state.join("refuse"), "--user").unwrap();
    world.mopup(&["uninstall"]).ok();
    assert!(files(world.root.join(UNITS)).is_empty());
}

#[test]
fn the_cron_line_runs_the_pass_with_its_folders_pinned() {
    let world = World::new();
    world.set_env("MOPUP_SCHEDULE_EVERY", "25m");
    let (folder, run) = install_under(&world, AWKWARD, &[]);
    let run = run.says("MOPUP_SCHEDULE_EVERY is set only in this shell");
    let command = run.stdout.lines().find_map(|line| line.strip_prefix("*/20 * * * * ")).unwrap();
    assert!(!command.replace(r"\%", "").contains('%'), "cron would cut {command}");

    let mut shell = world.command("sh");
    shell
        .env_remove("MOPUP_HOME")
        .env_remove("CLAUDE_CONFIG_DIR")
        .args(["-c", &command.replace(r"\%", "%")]);
    shell.run().silent();
    files::remove_file(folder.join("config.toml")).unwrap();
    shell.run().exits(1).says("config.toml").says("missing");

    // A file that this process has just written may still be open in a child of another test.
    let echo = "#!/bin/sh\nprintf '%s\\n' \"$MOPUP_HOME\" \"$CLAUDE_CONFIG_DIR\" \"$@\" >&2";
    world.command("tee").arg(folder.join("mopup")).run_with(echo).ok();
    assert_eq!(
        shell.run().ok().stderr,
        format!("{0}\n{0}/claude\nreap\n--scheduled\n", folder.display())
    );
}

#[test]
fn a_folder_with_a_line_break_reaches_no_unit() {
    let world = World::new();
    stand_in(&world, "systemctl");
    world.set_env("CLAUDE_CONFIG_DIR", world.root.join("one\ntwo"));
    world.mopup(&["init"]).ok().says("cannot be given to a scheduler");
    assert!(files(world.root.join(UNITS)).is_empty());
}

#[test]
#[ignore = "needs systemd-analyze"]
fn systemd_accepts_the_units_and_reads_the_paths_back() {
    for (name, args) in [("100% plain", &[][..]), (AWKWARD, &[]), (AWKWARD, &["--watch"])] {
        let world = World::new();
        stand_in(&world, "systemctl");
        let (folder, _) = install_under(&world, name, args);
        let units = files(world.root.join(UNITS));
        let mut verify = world.command("systemd-analyze");
        verify
            .env("XDG_RUNTIME_DIR", world.root.join("tmp"))
            .args(["--user", "verify"])
            .args(&units);
        verify.run().silent();
        let dump = verify.env("SYSTEMD_LOG_LEVEL", "debug").run().ok();
        let dump = dump.says(format!("Environment: MOPUP_HOME={}\n", folder.display()));
        // The dump quotes as a shell does, and is made before `$$` is turned into `$`.
        let program = folder
            .join("mopup")
            .to_str()
            .unwrap()
            .replace('\\', r"\\")
            .replace('"', "\\\"")
            .replace('$', r"\$\$");
        dump.says(format!(
            "\"{program}\" {} --scheduled\n",
            if args.is_empty() { "reap" } else { "watch" }
        ));
    }
}

fn python(world: &World, script: &str, file: &Path) -> serde_json::Value {
    world.command("python3").args(["-c", script]).arg(file).run().ok().json()
}

#[test]
#[ignore = "needs python3, for its plist parser"]
fn the_launch_agents_parse_and_hold_the_paths() {
    let world = World::new();
    stand_in(&world, "launchctl");
    let parse = |name| {
        let script =
            "import json, plistlib, sys; print(json.dumps(plistlib.load(open(sys.argv[1], 'rb'))))";
        python(&world, script, &world.root.join(AGENTS).join(name))
    };
    let (folder, _) = install_under(&world, AWKWARD, &[]);
    let timer = parse("mopup.reap.plist");
    assert_eq!(timer["ProgramArguments"], json!([folder.join("mopup"), "reap", "--scheduled"]));
    assert_eq!(timer["EnvironmentVariables"]["MOPUP_HOME"], json!(folder));
    assert_eq!(timer["EnvironmentVariables"]["CLAUDE_CONFIG_DIR"], json!(folder.join("claude")));
    assert_eq!((&timer["Label"], &timer["StartInterval"]), (&json!("mopup.reap"), &json!(null)));
    for (every, count, last) in [
        ("1h", 24, json!({"Hour": 23, "Minute": 0})),
        ("25m", 3, json!({"Minute": 50})),
        ("7d", 5, json!({"Day": 29, "Hour": 12, "Minute": 0})),
    ] {
        world.set_env("MOPUP_SCHEDULE_EVERY", every);
        install_under(&world, AWKWARD, &[]);
        let times = parse("mopup.reap.plist")["StartCalendarInterval"].as_array().unwrap().clone();
        assert_eq!((times.len(), times.last()), (count, Some(&last)));
    }

    install_under(&world, AWKWARD, &["--watch"]);
    let watch = parse("mopup.watch.plist");
    assert_eq!(
        (&watch["ProgramArguments"][1], &watch["RunAtLoad"]),
        (&json!("watch"), &json!(true))
    );
}

#[test]
#[ignore = "needs python3, for its XML parser"]
fn the_windows_task_parses_and_runs_a_pass_with_its_own_variables_and_exit_code() {
    let world = World::new();
    stand_in(&world, "schtasks");
    let (folder, _) = install_under(&world, "R&D 100%", &[]);
    let tasks = folder.join("state/tasks");
    let script = "import json, sys, xml.etree.ElementTree as E; \
                  print(json.dumps({e.tag.split('}')[1]: e.text for e in E.parse(sys.argv[1]).iter()}))";
    let task = python(&world, script, &tasks.join("mopup-reap.xml"));
    assert_eq!((&task["WorkingDirectory"], &task["Interval"]), (&json!(tasks), &json!("PT60M")));
    let launcher = folder.join(mopup_test_support::LAUNCHER);
    assert_eq!(task["Command"], format!("\"{}\"", launcher.display()));
    let run = || {
        let arguments = task["Arguments"].as_str().unwrap().split(' ');
        world.command(&launcher).current_dir(&tasks).args(arguments).run()
    };
    run().ok();
    assert!(folder.join("state/last-scheduled.json").exists());
    mopup_test_support::files::remove_file(folder.join("config.toml")).unwrap();
    run().exits(1).says("R&D 100%");
}

#[test]
fn the_jobs_path_has_what_git_runs() {
    let world = World::new();
    stand_in(&world, "launchctl");
    world.stand_in("git-lfs", "");
    world.mopup(&["init"]).ok();
    let plist = text(world.root.join(AGENTS).join("mopup.reap.plist"));
    assert!(plist.contains(&format!("{}/bin:", world.root.display())), "{plist}");
}

#[test]
fn a_scheduled_pass_finishes_its_checks_and_doctor_says_what_it_could_not_reach() {
    let world = World::new();
    let repo = world.repo("Documents/app");
    world.mopup(&["init", "--no-schedule"]).ok();
    world.session("A", &repo).start().ok();
    repo.mopup(&["worktree", "new", "x"]).ok();
    world.wait_for_workers();
    world.mopup(&["reap", "--scheduled"]).ok();
    assert!(world.state().join("checkups").read_dir().unwrap().count() >= 3);
    world.mopup(&["doctor"]).ok().says("reached everything");

    // Even root cannot read through a link that leads to itself.
    let (documents, away) = (world.root.join("Documents"), world.root.join("away"));
    mopup_test_support::files::rename(&documents, &away).unwrap();
    mopup_os::fs::symlink(&documents, &documents).unwrap();
    world.mopup(&["reap", "--scheduled"]);
    world.mopup(&["doctor"]).exits(1).says("scheduled pass").says("Documents/app");
}
