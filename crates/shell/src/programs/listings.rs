//! Programs that print process ids, which a `kill` may go on to use.

use std::rc::Rc;

use super::kill::{exact_name, pattern};
use crate::options::Options;
use crate::shell::Shell;
use crate::value::{Target, Value};
use crate::{Pattern, Selector, Subject, Victims};

/// Longer patterns are unknown, so that a selector is cheap to copy.
pub(super) const MOST_PATTERN_BYTES: usize = 1024;

impl Shell<'_> {
    pub(super) fn listing(&mut self, name: &str, args: &[Value]) -> Option<Value> {
        let named = |name: &&Value| {
            let patterns = vec![pattern(exact_name(name.text()?), Subject::Name)];
            Some(Target::matching(Selector { patterns, ..Selector::default() }))
        };
        Some(match name {
            "pgrep" => pgrep_selector(args, self.world.is_macos())
                .map_or(Value::UNKNOWN, |selector| Value::pids(vec![Target::matching(selector)])),
            "pidof" => {
                Value::pids(Options::parse(args, "o").operands.iter().filter_map(named).collect())
            }
            "lsof" => self.lsof(args),
            "ps" => match ps(args) {
                Some((selector, subject)) => {
                    Value::Processes(Rc::new(vec![Target::matching(selector)]), Some(subject))
                }
                None => Value::UNKNOWN,
            },
            _ => return None,
        })
    }

    fn lsof(&mut self, args: &[Value]) -> Value {
        let options = Options::parse(args, "c p u d g i? s? F?");
        let listeners_only =
            args.iter().any(|arg| arg.start().to_ascii_uppercase().ends_with(":LISTEN"));
        if options.has("p u g") || (options.has("c") && options.has("a")) {
            return Value::UNKNOWN;
        }
        let mut targets = Vec::new();
        for operand in options.values("i").into_iter().chain(options.operands.iter().copied()) {
            let Some(text) = operand.text() else { continue };
            match text.rsplit_once(':') {
                Some((_, ports)) if options.has("i") => {
                    targets.extend(
                        ports.split(',').filter_map(|port| port_target(port, listeners_only)),
                    );
                }
                _ if options.has("i") || text == "+D" || text == "+d" => {}
                _ => {
                    let path = text.strip_prefix("+D").or(text.strip_prefix("+d")).unwrap_or(text);
                    targets.extend(self.absolute(path).map(Target::Holders));
                }
            }
        }
        for prefix in options.values("c").into_iter().filter_map(Value::text) {
            let patterns = vec![pattern(format!("^{}", regex_lite::escape(prefix)), Subject::Name)];
            targets.push(Target::matching(Selector { patterns, ..Selector::default() }));
        }
        if options.operands.is_empty() && targets.is_empty() && options.only("n P w i") {
            targets.push(Target::OpenFiles);
        }
        Value::pids(targets)
    }

    /// `lsof | grep PATH` and `lsof | grep :PORT`.
    pub(super) fn grep_open_files(&self, args: &[Value]) -> Value {
        let options = Options::parse(args, "");
        let Some(text) = options.operands.first().and_then(|text| text.text()) else {
            return Value::UNKNOWN;
        };
        let target = match text.strip_prefix(':') {
            _ if !options.only("F i w") => None,
            Some(port) => port_target(port.trim_end(), false),
            None if text.contains('/') => self.absolute(text).map(Target::Holders),
            None => return Value::pids(vec![Target::OpenFiles]),
        };
        Value::pids(target.into_iter().collect())
    }
}

/// A port, or a range such as `3000-3005`.
pub(crate) fn port_target(text: &str, listeners_only: bool) -> Option<Target> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    Some(Target::Victims(Victims::Ports {
        first: first.parse().ok()?,
        last: last.parse().ok()?,
        listeners_only,
    }))
}

/// Whom `pgrep` and `pkill` pick. `None` if they pick nobody, or the pattern is unknown.
pub(super) fn pgrep_selector(args: &[Value], is_macos: bool) -> Option<Selector> {
    let valued = "u euid U uid P parent g pgroup G group s session t terminal F pidfile d delimiter O older r ns";
    let mut options = Options::parse(args, valued);
    // There, whatever follows the first pattern is another pattern.
    if is_macos {
        let (leading, patterns) = Options::leading(args, valued);
        options = Options { operands: patterns.iter().collect(), ..leading };
    }
    let understood = "f full x exact i ignore-case v inverse n newest o oldest u euid U uid P parent e echo l \
        list-name a list-full d delimiter c count q";
    let mut selector = Selector {
        newest: options.has("n newest"),
        oldest: options.has("o oldest"),
        narrowed: !options.only(understood) || (options.operands.len() > 1 && !is_macos),
        ..Selector::default()
    };
    // A user that is not known is nearly always `$USER`, whose processes are the ones at stake.
    let users =
        options.value("u euid U uid").filter(|_| !options.has("v inverse")).and_then(Value::text);
    selector
        .users
        .extend(users.into_iter().flat_map(|users| users.split(',')).take(16).map(String::from));
    if let Some(parents) = options.value("P parent") {
        selector.parents = parents
            .text()?
            .split(',')
            .take(64)
            .map(|pid| pid.parse().ok())
            .collect::<Option<_>>()?;
    }
    if !options.operands.is_empty() {
        let given = options.operands.iter().take(if is_macos { 16 } else { 1 });
        let regex = Vec::from_iter(given.filter_map(|it| it.text())).join("|");
        let regex = Some(regex)
            .filter(|it| it.len() <= MOST_PATTERN_BYTES && options.operands[0].text().is_some())?;
        selector.patterns.push(Pattern {
            regex: if options.has("x exact") { format!("^({regex})$") } else { regex },
            subject: if options.has("f full") { Subject::CommandLine } else { Subject::Name },
            ignore_case: options.has("i ignore-case"),
            negated: options.has("v inverse"),
        });
    }
    let picks = !selector.patterns.is_empty() || options.has("u euid U uid P parent");
    (picks && !options.has("h help V version")).then_some(selector)
}

/// Whom `ps` lists, and what its lines show of them. `None` unless it lists beyond its own terminal.
/// Users are no condition, since `-u` also adds to `-e`, and in `ps -aux` names nobody.
fn ps(args: &[Value]) -> Option<(Selector, Subject)> {
    let options = Options::parse(args, "o O u U C p pid ppid t g G sort format");
    let bsd = options.operands.first().map_or("", |letters| letters.start());
    let mut selector = Selector::default();
    if let Some(name) = options.value("C") {
        selector.patterns.push(pattern(exact_name(name.text()?), Subject::Name));
    }
    if let Some(parent) = options.value("ppid") {
        selector.parents.push(parent.text()?.parse().ok()?);
    }
    let wide = options.has("e A a x u U C ppid") || bsd.contains(['a', 'x']);
    let columns = options.value("o format").or(options.operands.get(1).copied()).map(Value::start);
    let full = match columns {
        Some(columns) => ["args", "cmd", "command"].iter().any(|column| columns.contains(column)),
        None => options.has("f F a x") || !bsd.is_empty(),
    };
    let subject = if full { Subject::CommandLine } else { Subject::Name };
    (wide && !options.has("p pid t g G")).then_some((selector, subject))
}
