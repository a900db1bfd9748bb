//! Programs that are not known to run others, and the clients of code forges, which run git.

use super::program_name;
use crate::options::{Options, listed};
use crate::shell::Shell;
use crate::value::Value;

/// A word of this list among an unknown program's arguments is taken for a command that it runs.
const RUN: &str = "git gh glab rm mv find sed xargs kill pkill killall tmux sh bash zsh";
/// These run it on another machine or in a container, or only speak of it.
const ELSEWHERE: &str = "ssh mosh docker docker-compose podman nerdctl kubectl oc lxc incus vagrant adb gcloud aws az gsutil \
    fly flyctl heroku rclone mc hdfs multipass limactl codex gemini aider llm tldr ag ack fd say logger notify-send help info";
/// These have commands of their own by such names, and run others only after one of [`RUN_WORDS`].
const MANAGERS: &str = "npm pnpm yarn bun cargo pip pip3 pipx uv poetry conda mamba micromamba brew gem go apt apt-get dnf apk \
    make just pm2 mise asdf mopup";
const RUN_WORDS: &str = "run exec x --";
const FOLDER_OPTIONS: &str = "-C --cwd --dir --directory --chdir --workdir";

impl Shell<'_> {
    pub(super) fn unknown_program(&mut self, name: &str, args: &[Value]) -> Value {
        let word = |place: usize| args.get(place).map_or("", Value::start);
        let is_reached = |place: usize| {
            !listed(MANAGERS, name) || args[..place].iter().any(|it| listed(RUN_WORDS, it.start()))
        };
        let is_command = |place: &usize| {
            let is_script = listed("-c --run --command", word(place.wrapping_sub(1)));
            let first =
                if is_script { word(*place).split(' ').next() } else { args[*place].text() };
            first.is_some_and(|first| listed(RUN, program_name(first))) && is_reached(*place)
        };
        let is_elsewhere =
            |place: &usize| args[..*place].iter().any(|it| listed(ELSEWHERE, it.start()));
        let place = (0..args.len())
            .find(is_command)
            .filter(|it| !listed(ELSEWHERE, name) && !is_elsewhere(it));
        if let Some(place) = place {
            self.subshell(|shell| {
                shell.intent = None;
                for pair in
                    args[..place].windows(2).filter(|it| listed(FOLDER_OPTIONS, it[0].start()))
                {
                    shell.change_folder(&pair[1]);
                }
                match word(place).contains(' ') {
                    true => shell.run_in_new_shell(&args[place], &[]),
                    false => shell.execute(&args[place..]),
                }
            });
        }
        self.unseen()
    }

    pub(super) fn forge_client(&mut self, args: &[Value]) -> Value {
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
