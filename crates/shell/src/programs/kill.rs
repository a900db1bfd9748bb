//! Programs that send signals.

use super::listings::{pgrep_selector, port_target};
use crate::options::{Options, listed};
use crate::shell::{STEP, Shell};
use crate::value::{Target, Value};
use crate::{Effect, Kill, Pattern, Selector, Subject, Victims};

const SIGNALS: &str = "HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM CHLD CONT STOP TSTP \
    TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS INFO";

impl Shell<'_> {
    pub(super) fn killer(&mut self, name: &str, args: &[Value]) -> Option<Value> {
        match name {
            "kill" => self.kill(args),
            "pkill" => {
                let (signal, args) = take_signal(args, "--signal");
                let targets = pgrep_selector(&args, self.world.is_macos()).map(Target::matching);
                self.signal(&signal, targets.as_slice(), false);
            }
            "killall" => self.killall(args),
            "taskkill" => self.taskkill(args),
            "fuser" => return Some(self.fuser(args)),
            "kill-port" => self.kill_ports(args),
            "npx" | "bunx" => match Options::leading(args, "").1 {
                [package, ports @ ..] if package.is("kill-port") => self.kill_ports(ports),
                _ => return None,
            },
            _ => return None,
        }
        Some(Value::EMPTY)
    }

    pub fn signal(&mut self, signal: &str, targets: &[Target], tree: bool) {
        for target in targets.iter().filter(|_| signal != "0") {
            self.emit(match target {
                Target::OpenFiles => continue,
                Target::Holders(path) => Effect::KillHolders { path: path.into() },
                Target::Victims(victims) => {
                    Effect::Kill(Kill { signal: signal.into(), victims: victims.clone(), tree })
                }
            });
        }
    }

    fn kill(&mut self, args: &[Value]) {
        let (signal, operands) = match args {
            [flag, ..] if listed("-l -L --list --table --help", flag.start()) => return,
            [flag, signal, rest @ ..] if listed("-s -n --signal", flag.start()) => {
                (signal_name(signal), rest)
            }
            [flag, rest @ ..] if flag.start().starts_with('-') && !flag.is("--") => {
                (signal_name(&flag.after(1)), rest)
            }
            _ => ("TERM".to_owned(), args),
        };
        for operand in operands {
            if let Value::Processes(targets, _) = operand {
                if self.spend(targets.len() * STEP * 32) {
                    self.signal(&signal, targets, false);
                }
                continue;
            }
            let victims = match operand.text().and_then(|text| text.trim().parse::<i32>().ok()) {
                None | Some(0) => continue,
                Some(-1) => Victims::Everyone,
                Some(pid @ 1..) => Victims::Pid(pid.unsigned_abs()),
                Some(group) => Victims::Group(group.unsigned_abs()),
            };
            self.signal(&signal, &[Target::Victims(victims)], false);
        }
    }

    fn killall(&mut self, args: &[Value]) {
        let (signal, args) = take_signal(args, "-s --signal");
        let options =
            Options::parse(&args, "u user o older-than y younger-than t c n ns Z context");
        if options.has("l list V version help d") {
            return;
        }
        let mut base = Selector {
            narrowed: !options
                .only("u user r regexp m I ignore-case e exact q quiet v verbose w wait"),
            ..Selector::default()
        };
        if let Some(user) = options.value("u user") {
            base.users.extend(user.owned());
            if options.operands.is_empty() {
                self.signal(&signal, &[Target::matching(base.clone())], false);
            }
        }
        for name in options.operands.iter().filter_map(|name| name.text()) {
            let regex = if options.has("r regexp m") { name.to_owned() } else { exact_name(name) };
            let pattern = Pattern {
                ignore_case: options.has("I ignore-case"),
                ..pattern(regex, Subject::Name)
            };
            let selector = Selector { patterns: vec![pattern], ..base.clone() };
            self.signal(&signal, &[Target::matching(selector)], false);
        }
    }

    fn taskkill(&mut self, args: &[Value]) {
        let (mut victims, mut narrowed) = (Vec::new(), false);
        let (mut force, mut tree, mut args) = (false, false, args.iter());
        while let Some(arg) = args.next() {
            // Git Bash needs `//F` for `/F`.
            match arg.start().trim_start_matches(['/', '-']).to_ascii_lowercase().as_str() {
                "f" => force = true,
                "t" => tree = true,
                "s" | "?" => return,
                "pid" => victims
                    .extend(args.next().and_then(|pid| pid.text()?.parse().ok()).map(Victims::Pid)),
                "im" => victims.extend(args.next().and_then(Value::text).map(windows_name)),
                "fi" => match args
                    .next()
                    .map_or("", Value::start)
                    .to_lowercase()
                    .strip_prefix("imagename eq ")
                {
                    Some(name) => victims.push(windows_name(name)),
                    None => narrowed = true,
                },
                _ => {}
            }
        }
        for mut victims in victims {
            if let Victims::Matching(selector) = &mut victims {
                selector.narrowed = narrowed;
            }
            self.signal(if force { "KILL" } else { "TERM" }, &[Target::Victims(victims)], tree);
        }
    }

    fn fuser(&mut self, args: &[Value]) -> Value {
        let given_signal = args.iter().any(is_signal_flag);
        let (signal, args) = take_signal(args, "");
        let options = Options::parse(&args, "n namespace");
        let on_network = options.value("n namespace").is_some_and(|space| !space.is("file"));
        let target = |operand: &&Value| {
            let text = operand.text()?;
            let port = text
                .strip_suffix("/tcp")
                .or(text.strip_suffix("/udp"))
                .or(on_network.then_some(text));
            port.and_then(|port| port_target(port, true))
                .or_else(|| self.absolute(text).map(Target::Holders))
        };
        let targets: Vec<_> = options.operands.iter().filter_map(target).collect();
        if options.has("k kill") {
            self.signal(if given_signal { &signal } else { "KILL" }, &targets, false);
        }
        Value::pids(targets)
    }

    fn kill_ports(&mut self, args: &[Value]) {
        let ports = args.iter().filter_map(Value::text).flat_map(|ports| ports.split(','));
        self.signal(
            "KILL",
            &ports.filter_map(|port| port_target(port, true)).collect::<Vec<_>>(),
            false,
        );
    }
}

pub(crate) fn pattern(regex: String, subject: Subject) -> Pattern {
    Pattern { regex, subject, ignore_case: false, negated: false }
}

pub(super) fn exact_name(name: &str) -> String {
    format!("^{}$", regex_lite::escape(crate::paths::base_name(name)))
}

/// The processes with a name as Windows tools take it: in any case, with `*`, with or without `.exe`.
pub(crate) fn windows_name(name: &str) -> Victims {
    let name = name.to_lowercase();
    let stem = regex_lite::escape(name.strip_suffix(".exe").unwrap_or(&name)).replace("\\*", ".*");
    let pattern =
        Pattern { ignore_case: true, ..pattern(format!("^{stem}(\\.exe)?$"), Subject::Name) };
    Victims::Matching(Selector { patterns: vec![pattern], ..Selector::default() })
}

fn signal_name(value: &Value) -> String {
    let name = value.text().filter(|name| name.len() < 16).unwrap_or("?").to_ascii_uppercase();
    name.strip_prefix("SIG").unwrap_or(&name).to_owned()
}

fn is_signal_flag(arg: &Value) -> bool {
    arg.start().starts_with('-') && {
        let name = signal_name(&arg.after(1));
        name.parse::<u8>().is_ok() || listed(SIGNALS, &name)
    }
}

/// Separates `-9`, `-KILL` or one of `flags` with its value from the other arguments.
fn take_signal(args: &[Value], flags: &str) -> (String, Vec<Value>) {
    let (mut signal, mut others, mut args) = ("TERM".to_owned(), Vec::new(), args.iter());
    while let Some(arg) = args.next() {
        if is_signal_flag(arg) {
            signal = signal_name(&arg.after(1));
        } else if arg.start().starts_with("--signal=") {
            signal = signal_name(&arg.after("--signal=".len()));
        } else if !arg.start().is_empty() && listed(flags, arg.start()) {
            signal = args.next().map_or(signal, signal_name);
        } else {
            others.push(arg.clone());
        }
    }
    (signal, others)
}
