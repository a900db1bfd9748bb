//! What each program does with its arguments.

mod builtins;
pub(crate) mod copy;
mod files;
mod find;
mod git;
mod git_commits;
mod git_ops;
mod git_options;
mod hosts;
pub(crate) mod kill;
pub(crate) mod listings;
pub(crate) mod powershell;
mod queries;
mod runners;
pub(crate) mod text;
mod wrappers;

use crate::options::{Options, listed};
use crate::shell::Shell;
use crate::value::Value;
use crate::{Effect, Launch};

/// Programs that write no file whatever their arguments, and whose output is of no use to us.
pub(crate) fn only_reads(name: &str) -> bool {
    const NAMES: &str = "ls wc sleep which type stat file du df diff cmp comm jq date id whoami hostname uname \
        printenv nl tac rev od hexdump strings column paste join fold fmt seq expr bc md5sum sha1sum sha256sum \
        sha512sum shasum md5 cksum readlink nproc uptime free top pstree ss netstat ping dig nslookup host less more \
        bat man whatis apropos whereis tput clear yes getconf locale nm objdump readelf ldd otool zcat zgrep cloc tokei sw_vers \
        lscpu vm_stat tasklist where groups tty cal sync eza chmod chown chgrp rmdir mktemp mkfifo";
    listed(NAMES, name)
}

fn temporary_path(args: &[Value]) -> Value {
    let options = Options::parse(args, "p suffix");
    match (options.value("p tmpdir"), options.operands.first().filter(|_| !options.has("t tmpdir")))
    {
        (Some(folder), _) => folder.clone().then(Value::Unknown("/\0".into())),
        (None, Some(template)) => {
            Value::Unknown(format!("{}\0", template.start().trim_end_matches('X')))
        }
        (None, None) => Value::temporary(),
    }
}

/// A program's name without its folder and, as Windows allows, without `.exe`.
pub(super) fn program_name(word: &str) -> &str {
    let name = word.rsplit(['/', '\\']).next().unwrap_or(word);
    name.strip_suffix(".exe").unwrap_or(name)
}

impl Shell<'_> {
    /// Runs a builtin or a program, and returns what it prints.
    pub fn execute(&mut self, argv: &[Value]) -> Value {
        let Some((first, args)) = argv.split_first() else { return Value::EMPTY };
        self.nested(|shell| {
            // `./rm` and `scripts/install` are the project's own, whatever they are called.
            let is_local = |word: &str| {
                word.contains('/') && !word.starts_with('/') && word.get(1..2) != Some(":")
            };
            let name = first.text().filter(|word| !is_local(word)).map_or("", program_name);
            if shell.invocations.is_open {
                let folder =
                    shell.scope.cwd.as_deref().filter(|_| shell.scope.variable("PATH").is_none());
                shell.invocations.note(name, argv, folder);
            }
            if let Some(output) = shell.builtin(name, args).or_else(|| shell.wrapper(name, args)) {
                return output;
            }
            let (cwd, windows) = (shell.scope.cwd.as_deref(), shell.windows);
            shell.asides.note(name, argv, |path| crate::paths::absolute(cwd, path, windows));
            if let Some(intent) = shell.intent {
                let argv = argv.iter().map(Value::owned).collect();
                shell.emit(Effect::Launch(Launch { argv, intent }));
            }
            let output = shell.program(name, args);
            shell.status = None;
            output
        })
    }

    fn program(&mut self, name: &str, args: &[Value]) -> Value {
        let known = match name {
            "git" => Some(self.git(args)),
            "hub" if !args.first().is_some_and(|it| it.is("pr")) => Some(self.git(args)),
            "find" | "gfind" => Some(self.find(args)),
            "claude" => Some(self.claude(args)),
            "gh" | "glab" | "hub" => Some(self.forge_client(args)),
            "tmux" | "screen" | "zellij" => Some(self.multiplexer(name, args)),
            "mktemp" => Some(temporary_path(args)),
            "npx" | "bunx" => self.packaged_claude(args).or_else(|| self.killer(name, args)),
            _ => (self.copier(name, args))
                .or_else(|| self.file_program(name, args))
                .or_else(|| self.killer(name, args))
                .or_else(|| self.listing(name, args))
                .or_else(|| self.text_program(name, args)),
        };
        known.unwrap_or_else(|| {
            if queries::only_asks(name, args) || only_reads(name) {
                Value::UNKNOWN
            } else {
                self.unknown_program(name, args)
            }
        })
    }

    fn packaged_claude(&mut self, args: &[Value]) -> Option<Value> {
        let (package, args) = Options::leading(args, "p package").1.split_first()?;
        let is_claude =
            package.is("claude") || package.start().starts_with("@anthropic-ai/claude-code");
        is_claude.then(|| self.claude(args))
    }

    fn claude(&mut self, args: &[Value]) -> Value {
        // What follows `mcp add` belongs to another program.
        if args.first().is_some_and(|first| listed("mcp plugin config", first.start())) {
            return self.unseen();
        }
        let options =
            Options::parse(args, "w worktree model append-system-prompt system-prompt settings");
        if options.has("w worktree")
            && !options.has("h help")
            && let Some(dir) = self.scope.cwd.as_deref()
        {
            self.emit(Effect::ClaudeWorktree { dir: dir.into() });
        }
        self.unseen()
    }
}
