//! Filters and small text tools, as far as paths, scripts and process ids pass through them.

use std::mem::take;
use std::rc::Rc;

use super::kill::pattern;
use super::listings::MOST_PATTERN_BYTES;
use crate::options::Options;
use crate::shell::{STEP, Shell};
use crate::value::{Target, Value};
use crate::{How, Pattern, Subject, Victims, paths};

const MOST_PATTERNS: usize = 16;

impl Shell<'_> {
    pub(super) fn text_program(&mut self, name: &str, args: &[Value]) -> Option<Value> {
        let input = take(&mut self.input);
        if let Value::Processes(targets, _) = &input
            && !self.spend(targets.len() * STEP * 32)
        {
            return None;
        }
        let only_pids =
            |input| if matches!(input, Value::Processes(..)) { input } else { Value::UNKNOWN };
        Some(match (name, args) {
            ("cat", _) if args.iter().all(|arg| arg.is("-")) => input,
            ("cat", _) => Value::UNKNOWN,
            ("grep" | "egrep" | "fgrep" | "rg", _) => match &input {
                Value::Processes(targets, _) if targets[..] == [Target::OpenFiles] => {
                    self.grep_open_files(args)
                }
                Value::Processes(..) => grep(name, args, input),
                _ => grep_files(args, input),
            },
            ("awk" | "gawk" | "mawk", _) => self.awk(args, input),
            ("cut" | "tr", _) => only_pids(input),
            ("sort" | "uniq", _) => {
                let sorts = name == "sort";
                let options =
                    Options::parse(args, if sorts { "o output k key t S T" } else { "f s w" });
                let file = if sorts {
                    options.value("o output")
                } else {
                    options.operands.get(1).copied()
                };
                file.inspect(|file| self.write(file, How::Overwrite));
                if matches!(input, Value::Found(_)) { input } else { only_pids(input) }
            }
            ("head" | "tail", _) if !matches!(input, Value::Processes(..)) => {
                let is_filter = Options::parse(args, "n lines").operands.is_empty();
                if is_filter { input.some_lines() } else { Value::UNKNOWN }
            }
            ("ls", _) if Options::parse(args, "").only("1 t r a d") => {
                Value::among(&Options::parse(args, "").operands)
            }
            ("which", [git]) if git.is("git") => "/usr/bin/git\n".into(),
            ("head" | "tail", _) if args.last().is_some_and(|count| count.is("+2")) => {
                only_pids(input)
            }
            ("head" | "tail", _) => refine(input, None),
            ("dirname", [Value::Text(path)]) => Value::from(paths::dir_name(path)).line(),
            ("basename", [Value::Text(path)]) => Value::from(paths::base_name(path)).line(),
            ("basename", [Value::Text(path), Value::Text(suffix)]) if !path.starts_with('-') => {
                let base = paths::base_name(path);
                Value::from(
                    base.strip_suffix(suffix).filter(|stem| !stem.is_empty()).unwrap_or(base),
                )
                .line()
            }
            ("realpath", [path]) if path.is_made_up_name() => path.clone(),
            ("realpath", [path]) => Value::from(self.path(path)).line(),
            ("dirname" | "basename" | "realpath", _) => Value::UNKNOWN,
            ("tree", _) if !args.iter().any(|arg| arg.is("-o")) => Value::UNKNOWN,
            ("yq", _) => {
                let options = Options::parse(args, "o output-format p input-format I indent");
                let file = options.operands.last().filter(|_| options.has("i inplace in-place"));
                file.inspect(|file| self.write(file, How::Edit));
                Value::UNKNOWN
            }
            _ => return None,
        })
    }

    fn awk(&mut self, args: &[Value], input: Value) -> Value {
        let (options, rest) = Options::leading(args, "F v f i include");
        let from_file = options.has("f");
        if options.values("i include").iter().any(|library| library.is("inplace")) {
            let files = rest
                .iter()
                .skip(usize::from(!from_file))
                .filter(|file| !file.start().contains('='));
            files.for_each(|file| self.write(file, How::Edit));
        }
        let Some(program) = rest.first().and_then(Value::text).filter(|_| !from_file) else {
            return self.unseen();
        };
        let (condition, action) = program.split_once('{').unwrap_or((program, ""));
        if program.contains("system") || (action.contains("print") && action.contains(['>', '|'])) {
            return self.unseen();
        }
        if !matches!(input, Value::Processes(..)) {
            return Value::UNKNOWN;
        }
        let input = if action.contains("if") { refine(input, None) } else { input };
        let terms = condition.split("&&").take(MOST_PATTERNS + 1).map(str::trim);
        terms.filter(|term| !matches!(term.replace(' ', "").as_str(), "" | "NR>1" | "NR!=1")).fold(
            input,
            |input, term| {
                let regex = term
                    .trim_start_matches('!')
                    .strip_prefix('/')
                    .and_then(|rest| rest.strip_suffix('/'));
                let negated = term.starts_with('!');
                refine(
                    input,
                    regex.map(|regex| Pattern {
                        negated,
                        ..pattern(regex.replace("\\/", "/"), Subject::Name)
                    }),
                )
            },
        )
    }
}

/// The paths that it lets through, or lists.
fn grep_files(args: &[Value], input: Value) -> Value {
    let options = Options::parse(args, "e regexp m A B C g glob t type");
    match options.operands.get(usize::from(!options.has("e regexp"))..) {
        Some([]) if options.only("e regexp v i w E F z") => input.some_lines(),
        Some(files) if options.has("l L files-with-matches") => Value::among(files),
        _ => Value::UNKNOWN,
    }
}

fn grep(name: &str, args: &[Value], input: Value) -> Value {
    let options = Options::parse(args, "e regexp m A B C");
    let given =
        if options.has("e regexp") { options.values("e regexp") } else { options.operands.clone() };
    let translate = |value: &&Value| {
        let text = value.text()?;
        Some(match name {
            _ if name == "fgrep" || options.has("F") => regex_lite::escape(text),
            "grep" if !options.has("E P") => from_basic(text),
            _ => text.to_owned(),
        })
    };
    let (negated, ignore_case) = (options.has("v invert-match"), options.has("i ignore-case"));
    let Some(choices) = given.iter().map(translate).collect::<Option<Vec<_>>>() else {
        return if negated { refine(input, None) } else { Value::UNKNOWN };
    };
    let regex =
        if options.has("w") { format!("\\b({})\\b", choices.join("|")) } else { choices.join("|") };
    let understood = options.only("e regexp v invert-match i ignore-case w E F P color");
    refine(
        input,
        understood.then_some(Pattern { regex, subject: Subject::Name, ignore_case, negated }),
    )
}

/// In a basic regular expression, these characters are special only after a backslash.
fn from_basic(basic: &str) -> String {
    let (mut regex, mut chars) = (String::new(), basic.chars().peekable());
    let swaps = |c: &char| "|+?(){}".contains(*c);
    while let Some(c) = chars.next() {
        match c {
            '\\' if chars.peek().is_some_and(swaps) => regex.extend(chars.next()),
            '\\' => regex.extend([Some(c), chars.next()].into_iter().flatten()),
            _ if swaps(&c) => regex.extend(['\\', c]),
            _ => regex.push(c),
        }
    }
    regex
}

/// Keeps the lines of a process listing that match. `None` is a filter that is not understood.
pub(crate) fn refine(input: Value, filter: Option<Pattern>) -> Value {
    let Value::Processes(mut targets, shown) = input else { return Value::UNKNOWN };
    // A line of `ps` starts with the user or the pid, so `^` does not mean the start of the command.
    let filter = filter.filter(|filter| {
        !filter.regex.starts_with('^') && filter.regex.len() <= MOST_PATTERN_BYTES
    });
    for target in Rc::make_mut(&mut targets) {
        match (target, &filter, shown) {
            (Target::Victims(Victims::Matching(selector)), Some(filter), Some(subject))
                if selector.patterns.len() < MOST_PATTERNS =>
            {
                selector.patterns.push(Pattern { subject, ..filter.clone() });
            }
            (Target::Victims(Victims::Matching(selector)), ..) => selector.narrowed = true,
            (Target::Victims(Victims::Ports { listeners_only, .. }), Some(filter), _) => {
                *listeners_only |=
                    !filter.negated && filter.regex.to_ascii_uppercase().contains("LISTEN");
            }
            _ => {}
        }
    }
    Value::Processes(targets, shown)
}
