//! Bash's builtins, but for `kill`.

use std::mem::take;
use std::rc::Rc;

use crate::options::Options;
use crate::shell::{Leaving, Shell};
use crate::syntax::is_name;
use crate::value::Value;
use crate::{Effect, Intent, paths};

impl Shell<'_> {
    pub(super) fn builtin(&mut self, name: &str, args: &[Value]) -> Option<Value> {
        match name {
            "echo" => return Some(echo(args)),
            "printf" => return Some(self.printf(args)),
            "pwd" => return Some(self.lookup("PWD").remove(0).line()),
            "eval" => {
                self.has_sourced |= args.iter().any(|arg| arg.text().is_none());
                return Some(self.run_text(&Value::joined(args)));
            }
            "source" | "." => {
                self.has_sourced = true;
                return Some(self.unseen());
            }
            "cd" | "pushd" => self.cd(name, args),
            "popd" => self.scope.pop_folder(),
            "true" | ":" => self.status = Some(true),
            "false" => self.status = Some(false),
            "test" => self.decide(test(args)),
            "[" => self.decide(args.split_last().and_then(|(_, args)| test(args))),
            "break" => self.leaving = Some(Leaving::Loop),
            "continue" => self.leaving = Some(Leaving::Round),
            "return" => self.leaving = Some(Leaving::Function),
            "exit" => self.leaving = Some(Leaving::Shell),
            "read" => self.read(args),
            "mapfile" | "readarray" => self.read_lines(args),
            "disown" => self.disown(args),
            "export" | "local" | "declare" | "typeset" | "readonly" => {
                _ = self.assign_words(args, name == "export")
            }
            "unset" => self.unset(args),
            "let" | "getopts" => {
                let names = args
                    .iter()
                    .flat_map(|arg| arg.start().split(|c: char| !c.is_alphanumeric() && c != '_'));
                names
                    .filter(|name| is_name(name))
                    .for_each(|name| self.scope.set(name, Value::UNKNOWN));
            }
            "shift" => {
                let count = args.first().map_or(Some(1), |count| count.text()?.parse().ok());
                let old = self.scope.parameters.take();
                let old = old.filter(|old| self.spend(old.iter().map(cost).sum()));
                self.scope.parameters =
                    old.zip(count).and_then(|(old, count)| old.get(count..).map(Rc::from));
            }
            "set" => {
                let (options, rest) = Options::leading(args, "o");
                if options.before_dashes.is_some()
                    || rest.first().is_some_and(|arg| !arg.start().starts_with('+'))
                {
                    self.scope.parameters = Some(rest.into());
                }
            }
            "trap" => {
                if let [action, _, ..] = Options::leading(args, "").1
                    && !action.is("-")
                {
                    self.subshell(|shell| shell.run_text(action));
                    self.status = None;
                }
            }
            "wait" | "jobs" | "shopt" | "alias" | "unalias" | "umask" | "ulimit" | "hash"
            | "dirs" | "history" => {
                return Some(Value::UNKNOWN);
            }
            _ => return None,
        }
        Some(Value::EMPTY)
    }

    fn cd(&mut self, name: &str, args: &[Value]) {
        let operand = Options::leading(args, "").1.first();
        if name == "pushd" {
            self.scope.push_folder();
        }
        match operand {
            None if name == "cd" => self.change_folder(&self.home()),
            Some(to) if to.is("-") => self.scope.enter(self.scope.previous_cwd.clone()),
            Some(to) if to.is("") || *to == Value::Unset => {}
            Some(to) if !to.start().starts_with('+') => self.try_folder(to),
            _ => self.scope.enter(None),
        }
    }

    /// A folder that is missing now may be made by what has run before.
    fn try_folder(&mut self, to: &Value) {
        let path = self.path(to).map(|path| paths::logical(&path, self.windows));
        let is_made = |path: &String| {
            self.new_folders.contains(path)
                || self.new_checkouts.iter().any(|new| paths::is_within(path, new))
        };
        let is_missing =
            path.is_some_and(|path| !is_made(&path) && self.world.cannot_enter(path.as_ref()));
        // What it launches in the background stays on record, whatever is thought of the folder.
        if is_missing
            && self.intent.is_none()
            && !self.reading.may_write_unseen
            && self.reading.effects.is_empty()
            && !self.has_cloned
        {
            return self.status = Some(false);
        }
        let old = self.scope.if_cd_failed.clone().or(self.scope.cwd.clone());
        self.change_folder(to);
        self.scope.if_cd_failed = old.filter(|_| is_missing);
    }

    /// Sets the variables in leading `NAME=value` arguments, and returns the other arguments.
    pub(super) fn assign_words<'v>(&mut self, mut args: &'v [Value], export: bool) -> &'v [Value] {
        while let Some((arg, rest)) = args.split_first()
            && let Some((name, _)) = arg.start().split_once('=')
        {
            self.scope.set_all(name, Rc::new([arg.after(name.len() + 1)]), export);
            args = rest;
        }
        args
    }

    fn unset(&mut self, args: &[Value]) {
        let options = Options::parse(args, "");
        for name in options.operands.iter().filter_map(|name| name.text()) {
            if options.has("f") {
                Rc::make_mut(&mut self.scope.functions).remove(name);
            } else if name == "IFS" {
                self.scope.put(name, None);
            } else {
                self.scope.set_all(name, Rc::new([]), false);
            }
        }
    }

    fn read(&mut self, args: &[Value]) {
        let options = Options::parse(args, "a d n N p t u");
        let names: Vec<_> =
            options.operands.iter().copied().chain(options.value("a")).map(Value::start).collect();
        let mut line = match take(&mut self.input) {
            Value::Text(text) if text.is_empty() => {
                self.input = Value::EMPTY;
                self.decide(Some(false));
                Value::EMPTY
            }
            Value::Text(text) if options.only("r") && self.spend(text.len() / 8) => {
                let (line, rest) = text.split_once('\n').unwrap_or((&text, ""));
                self.input = rest.into();
                line.into()
            }
            symbolic @ (Value::Found(_) | Value::Processes(_, None)) => symbolic,
            _ => Value::UNKNOWN,
        };
        let separators = self.separators();
        let is_separator = |c| separators.contains(c);
        for (position, name) in names.iter().enumerate() {
            let value = match take(&mut line) {
                Value::Text(text) if self.spend(text.len()) => {
                    let text = text.trim_matches(is_separator);
                    let split =
                        text.split_once(is_separator).filter(|_| position + 1 < names.len());
                    let (field, rest) = split.unwrap_or((text, ""));
                    line = rest.into();
                    field.into()
                }
                Value::Text(_) => Value::UNKNOWN,
                other => other,
            };
            self.scope.set(name, value);
        }
    }

    fn read_lines(&mut self, args: &[Value]) {
        let values = match take(&mut self.input) {
            Value::Text(text) => text.lines().map(Value::from).collect(),
            other => vec![other],
        };
        let name = Options::parse(args, "d n O s u C c")
            .operands
            .first()
            .map_or("MAPFILE", |name| name.start());
        self.scope.set_all(name, values.into(), false);
    }

    /// A job that is named by number or pid may be any of them, so all are then taken to be meant.
    fn disown(&mut self, args: &[Value]) {
        let last_only = args.iter().all(|arg| arg.is("-h") || arg.is("%%") || arg.is("%+"));
        let first = if last_only { self.jobs.len().saturating_sub(1) } else { 0 };
        for index in self.jobs.drain(first..).flatten() {
            if let Effect::Launch(launch) = &mut self.reading.effects[index] {
                launch.intent = Intent::Outlive;
            }
        }
    }

    fn printf(&mut self, args: &[Value]) -> Value {
        let (options, rest) = Options::leading(args, "v");
        let output = match rest {
            [format, only] if only.text().is_none() && format.is("%s\\n") => only.clone(),
            [Value::Text(format), args @ ..] if self.spend(format.len() * args.len()) => {
                formatted(format, args).into()
            }
            _ => Value::UNKNOWN,
        };
        let Some(name) = options.value("v") else { return output };
        self.scope.set(name.start(), output);
        Value::EMPTY
    }
}

fn cost(value: &Value) -> usize {
    8 + value.start().len()
}

fn echo(args: &[Value]) -> Value {
    let is_flag = |arg: &&Value| ["-n", "-e", "-ne", "-en", "-E"].contains(&arg.start());
    let flags = args.iter().take_while(is_flag).count();
    let has = |letter| args[..flags].iter().any(|flag| flag.start().contains(letter));
    let text = Value::joined(&args[flags..]);
    let text = if has('e') {
        text.text().and_then(|text| formatted(&text.replace('%', "%%"), &[])).into()
    } else {
        text
    };
    if has('n') { text } else { text.line() }
}

/// `printf`, as far as `%s` and the common escapes go.
fn formatted(format: &str, mut args: &[Value]) -> Option<String> {
    let mut output = String::new();
    loop {
        let (unused, mut chars) = (args.len(), format.chars());
        while let Some(c) = chars.next() {
            if c != '%' && c != '\\' {
                output.push(c);
                continue;
            }
            match (c, chars.next()?) {
                ('%', 's') => {
                    output.push_str(args.split_off_first().map_or(Some(""), Value::text)?)
                }
                ('%', '%') | ('\\', '\\') => output.push(c),
                ('\\', 'n') => output.push('\n'),
                ('\\', 't') => output.push('\t'),
                ('\\', '0') => output.push('\0'),
                _ => return None,
            }
        }
        if args.is_empty() || args.len() == unused {
            return Some(output);
        }
    }
}

/// Decides comparisons of known text. Tests of files stay open.
fn test(args: &[Value]) -> Option<bool> {
    match args.iter().map(Value::text).collect::<Option<Vec<_>>>()?[..] {
        ["-z", text] => Some(text.is_empty()),
        ["-n", text] => Some(!text.is_empty()),
        [left, "=" | "==", right] => Some(left == right),
        [left, "!=", right] => Some(left != right),
        _ => None,
    }
}
