//! Programs that are not known to run others, and the clients of code forges, which run git.

use super::{only_reads, program_name};
use crate::options::{Options, listed};
use crate::shell::Shell;
use crate::value::Value;

/// A word of this list among an unknown program's arguments is taken for a command that it runs.
const RUN: &str = "git gh glab find sed xargs kill pkill killall tmux sh bash zsh";
/// Many programs have commands of their own by these names, so one counts only where a runner has its command.
const FILE_PROGRAMS: &str = "rm mv cp truncate";
/// What follows one of these, or any program that only reads, is its text.
const READERS: &str = "echo printf cat grep egrep rg head tail awk";
/// These run it on another machine or in a container, also under a runner.
const ELSEWHERE: &str = "ssh mosh docker docker-compose podman nerdctl kubectl oc lxc incus vagrant adb multipass limactl";
/// These do the same, or only speak of it.
const NO_RUNNERS: &str = "gcloud aws az gsutil fly flyctl heroku rclone mc hdfs codex gemini aider llm tldr ag ack fd say \
    logger notify-send help info node deno ruby perl php psql mysql sqlite3";
/// These have commands of their own by such names, and run others only after one of [`RUN_WORDS`].
const MANAGERS: &str = "npm pnpm yarn bun cargo pip pip3 pipx uv poetry conda mamba micromamba brew gem go apt apt-get dnf apk \
    make just pm2 mise asdf mopup";
const RUN_WORDS: &str = "run exec x --";
const SCRIPT_OPTIONS: &str = "-c -qc --run --command --cmd --exec --prepare";
/// Each operand of these is a script.
const SCRIPT_RUNNERS: &str = "concurrently hyperfine parallel";
const FOLDER_OPTIONS: &str = "-C --cwd --dir --directory --chdir --workdir";

/// Where among `args` the command or script begins that `name` runs, if it seems to run one.
fn inner_command(name: &str, args: &[Value]) -> Option<usize> {
    let word = |place: usize| args.get(place).map_or("", Value::start);
    if listed(ELSEWHERE, name) || listed(NO_RUNNERS, name) || name.starts_with("python") {
        return None;
    }
    let mut is_reached = !listed(MANAGERS, name) || (listed("yarn pnpm", name) && word(0) == "git");
    for (place, arg) in args.iter().enumerate() {
        let (before, program) =
            (word(place.wrapping_sub(1)), program_name(arg.text().unwrap_or_default()));
        let is_in_place = place == 0 || listed(RUN_WORDS, before);
        if listed(ELSEWHERE, program)
            || (is_in_place && (only_reads(program) || listed(READERS, program)))
        {
            return None;
        }
        let is_command = if arg.start().contains(' ') {
            let mut firsts = arg
                .start()
                .split([';', '&', '|', '\n'])
                .filter_map(|it| it.split_whitespace().next());
            (listed(SCRIPT_OPTIONS, before) || listed(SCRIPT_RUNNERS, name))
                && firsts.any(|it| listed(RUN, it) || listed(FILE_PROGRAMS, it))
        } else if listed(FILE_PROGRAMS, program) {
            listed(RUN_WORDS, before)
                || listed("-r -f -rf -fr", word(place + 1))
                || (place == 0 && args.iter().all(|it| it.text().is_some()))
        } else {
            listed(RUN, program)
        };
        if is_command && is_reached {
            return Some(place);
        }
        is_reached |= listed(RUN_WORDS, arg.start());
    }
    None
}

impl Shell<'_> {
    pub(super) fn unknown_program(&mut self, name: &str, args: &[Value]) -> Value {
        if let Some(place) = inner_command(name, args) {
            self.subshell(|shell| {
                shell.intent = None;
                for pair in
                    args[..place].windows(2).filter(|it| listed(FOLDER_OPTIONS, it[0].start()))
                {
                    shell.change_folder(&pair[1]);
                }
                match args[place].start().contains(' ') {
                    true => shell.run_in_new_shell(&args[place], &[]),
                    false => shell.execute(&args[place..]),
                }
            });
        }
        self.unseen()
    }

    pub(super) fn forge_client(&mut self, args: &[Value]) -> Value {
        if super::queries::only_asks("gh", args) {
            return Value::UNKNOWN;
        }
        let options = Options::parse(args, "R repo b branch");
        let words: Vec<_> = options.operands.iter().map(|it| it.start()).collect();
        let force = options.has("f force").then_some("--force");
        let git: Vec<&str> = match words[..] {
            _ if options.has("h help") => Vec::new(),
            ["pr" | "mr", "checkout" | "co", ..] | ["co", ..] => {
                ["switch", "--detach"].into_iter().chain(force).collect()
            }
            ["issue", "develop", ..] if options.has("c checkout") => vec!["switch", "--detach"],
            ["pr" | "mr", "merge" | "close"] if options.has("d delete-branch") => {
                vec!["switch", "--detach"]
            }
            ["repo", "sync"] if force.is_some() => vec!["reset", "--hard", "@{upstream}"],
            _ => Vec::new(),
        };
        if !git.is_empty() {
            self.git(&Vec::from_iter(git.into_iter().map(Value::from)));
        }
        self.unseen()
    }
}
