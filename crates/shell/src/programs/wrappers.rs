//! Programs that run another command: shells, `env`, `sudo`, `xargs` and their kin.

use std::mem::take;
use std::rc::Rc;

use super::powershell;
use crate::options::Options;
use crate::shell::{Shell, cost};
use crate::value::Value;
use crate::{BOURNE_SHELLS, Intent};

impl Shell<'_> {
    pub(super) fn wrapper(&mut self, name: &str, args: &[Value]) -> Option<Value> {
        // The options that take a value, and the number of operands before the command.
        let (valued, own_operands) = match name {
            _ if BOURNE_SHELLS.contains(&name) => return self.new_shell(args),
            "pwsh" | "powershell" => return self.new_powershell(args),
            "xargs" => return Some(self.xargs(args)),
            "command" | "builtin" | "nohup" | "setsid" | "busybox" | "unbuffer" | "noglob"
            | "chronic" => ("", 0),
            "exec" => ("a", 0),
            "env" => ("u unset C chdir S split-string", 0),
            "sudo" | "doas" => ("u user g group C D chdir h host p prompt R r t T U", 0),
            "timeout" | "gtimeout" => ("s signal k kill-after", 1),
            "nice" => ("n adjustment", 0),
            "ionice" => ("c class n classdata", 0),
            "stdbuf" => ("i o e input output error", 0),
            "time" => ("f format o output", 0),
            "caffeinate" => ("t w", 0),
            "watch" => ("n interval", 0),
            "taskset" => ("", 1),
            "flock" => ("w wait timeout E conflict-exit-code", 1),
            _ => return None,
        };
        let (options, rest) = Options::leading(args, valued);
        let command = rest.get(own_operands..).unwrap_or_default();
        if options.asks_for_help() || matches!(name, "command" | "sudo") && options.has("v V l") {
            return Some(Value::UNKNOWN);
        }
        if matches!(name, "command" | "builtin") {
            return Some(self.execute(command));
        }
        let output = self.subshell(|shell| shell.wrapped(name, &options, command));
        self.status = None;
        Some(if command.is_empty() { Value::UNKNOWN } else { output })
    }

    fn wrapped(&mut self, name: &str, options: &Options, mut command: &[Value]) -> Value {
        match (name, command) {
            ("nohup" | "setsid", _) => self.intent = Some(Intent::Outlive),
            ("flock", [flag, script]) if flag.is("-c") => {
                return self.run_in_new_shell(script, &[]);
            }
            ("watch", _) if !options.has("x exec") => {
                return self.run_in_new_shell(&Value::joined(command), &[]);
            }
            ("env" | "sudo", _) => {
                if let Some(folder) =
                    options.value(if name == "env" { "C chdir" } else { "D chdir" })
                {
                    self.change_folder(folder);
                }
                if name == "sudo" && options.has("i login") {
                    self.scope.enter(None);
                }
                if name == "env" {
                    if options.has("i ignore-environment") {
                        self.scope.variables = Rc::default();
                    }
                    options
                        .values("u unset")
                        .iter()
                        .for_each(|name| self.scope.put(name.start(), None));
                    if options.has("S split-string") {
                        return self.unseen();
                    }
                }
                command = self.assign_words(command, true);
            }
            _ => {}
        }
        self.execute(command)
    }

    /// `None` for a shell that runs a script file, which is a program like any other.
    fn new_shell(&mut self, args: &[Value]) -> Option<Value> {
        let (options, rest) = Options::leading(args, "o O rcfile init-file");
        if options.has("n") || options.asks_for_help() {
            return Some(Value::UNKNOWN);
        }
        if options.has("c") {
            return Some(self.run_in_new_shell(rest.first()?, rest.get(2..).unwrap_or_default()));
        }
        if !options.has("s") && !rest.iter().all(|arg| arg.is("-")) {
            return None;
        }
        let script = take(&mut self.input);
        Some(self.run_in_new_shell(&script, rest))
    }

    pub(super) fn run_in_new_shell(&mut self, script: &Value, parameters: &[Value]) -> Value {
        let output = self.subshell(|shell| {
            shell.scope = shell.scope.inherited();
            shell.scope.parameters = Some(parameters.into());
            shell.run_text(script)
        });
        self.status = None;
        output
    }

    fn new_powershell(&mut self, args: &[Value]) -> Option<Value> {
        let is_flag =
            |arg: &Value| ["-c", "-command"].contains(&arg.start().to_ascii_lowercase().as_str());
        let script = Value::joined(&args[args.iter().position(is_flag)? + 1..]);
        Some(self.subshell(|shell| powershell::run_text(shell, &script)))
    }

    fn xargs(&mut self, args: &[Value]) -> Value {
        let valued = "I J n L P s d E a i? l? e? max-args max-procs max-chars delimiter arg-file";
        let (options, command) = Options::leading(args, valued);
        let input = take(&mut self.input);
        let input = if options.has("a arg-file d delimiter") && input.text().is_some() {
            Value::UNKNOWN
        } else {
            input
        };
        let marker = options
            .has("I J i replace")
            .then(|| options.value("I J i replace").map_or("{}", Value::start));
        if command.is_empty() {
            return if matches!(input, Value::Processes(..)) { input } else { Value::UNKNOWN };
        }
        let items: Vec<Value> = match input.text() {
            Some(text) if options.has("0 null") => {
                text.split_terminator('\0').map(Value::from).collect()
            }
            Some(text) if text.contains(['"', '\'', '\\']) => vec![Value::UNKNOWN],
            Some(text) if marker.is_some() => {
                text.lines().map(|line| line.trim_start().into()).collect()
            }
            Some(text) => text.split_whitespace().map(Value::from).collect(),
            None if options.has("a arg-file") => vec![Value::UNKNOWN],
            None => vec![input],
        };
        let per_run = options.value("n max-args").and_then(|count| count.text()?.parse().ok());
        let per_run = if marker.is_some() { 1 } else { per_run.unwrap_or(usize::MAX).max(1) };
        for items in items.chunks(per_run) {
            let argv = match marker {
                Some(marker) => self.fill_in(command, marker, &items[0]),
                None => [command, items].concat(),
            };
            if !self.run_built(&argv) {
                break;
            }
        }
        Value::UNKNOWN
    }

    /// Puts `item` in place of `marker`, as `xargs -I` and `find -exec` do.
    pub(super) fn fill_in(&mut self, command: &[Value], marker: &str, item: &Value) -> Vec<Value> {
        let fill = |arg: &Value| match (arg.text(), item.text()) {
            _ if arg.is(marker) => item.clone(),
            (Some(text), _) if marker.is_empty() || !text.contains(marker) => arg.clone(),
            (Some(text), Some(item)) if self.spend(text.matches(marker).count() * item.len()) => {
                Value::Text(text.replace(marker, item))
            }
            _ => Value::UNKNOWN,
        };
        command.iter().map(fill).collect()
    }

    /// Runs a command line that another program put together. False if the budget is gone.
    pub(super) fn run_built(&mut self, argv: &[Value]) -> bool {
        let affordable = self.spend(cost(argv));
        if affordable {
            self.subshell(|shell| shell.execute(argv));
        }
        self.status = None;
        affordable
    }
}
