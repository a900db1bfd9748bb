//! PowerShell, read token by token. Every statement in a condition, a loop or a block counts as run
//! once. Programs such as `git` are read as they are in Bash.

mod cmdlets;
mod parameters;
mod tokens;

use std::mem::take;

use parameters::Argument;
use tokens::{Part, Token};

use crate::How;
use crate::shell::{STEP, Shell};
use crate::value::Value;

/// Deeper brackets only separate statements.
const MOST_LEVELS: usize = 12;

pub(crate) fn run_text(shell: &mut Shell, script: &Value) -> Value {
    match script.text() {
        Some(text) if shell.spend(text.len() + STEP) => shell.nested(|shell| {
            let tokens = tokens::tokens(text);
            Value::joined(&Reader { shell, tokens: &tokens, nesting: 0 }.statements())
        }),
        _ => shell.unseen(),
    }
}

struct Reader<'r, 'w> {
    shell: &'r mut Shell<'w>,
    tokens: &'r [Token],
    nesting: usize,
}

/// Names ignore case, but for those of the environment, which programs see.
fn variable_key(name: &str) -> (String, bool) {
    let lower = name.to_lowercase();
    lower.strip_prefix("env:").map_or((lower.clone(), false), |name| (name.to_uppercase(), true))
}

impl<'r> Reader<'r, '_> {
    fn eat(&mut self, token: &Token) -> bool {
        self.tokens.first() == Some(token) && self.tokens.split_off_first().is_some()
    }

    /// Runs up to the closing bracket, and returns the last statement's output.
    fn statements(&mut self) -> Vec<Value> {
        let mut output = Vec::new();
        while let Some(token) = self.tokens.first() {
            match token {
                Token::Close | Token::BlockClose => {
                    self.tokens = &self.tokens[1..];
                    if self.nesting > 0 {
                        break;
                    }
                }
                Token::End => self.tokens = &self.tokens[1..],
                Token::Assign(name) => {
                    self.tokens = &self.tokens[1..];
                    let ((key, export), values) = (variable_key(name), self.pipeline());
                    let values = if values.is_empty() { vec![Value::UNKNOWN] } else { values };
                    self.shell.scope.set_all(&key, values.into(), export);
                }
                _ => output = self.pipeline(),
            }
        }
        output
    }

    fn pipeline(&mut self) -> Vec<Value> {
        let mut output = self.command(None);
        while self.eat(&Token::Pipe) {
            output = self.command(Some(output));
        }
        output
    }

    fn command(&mut self, input: Option<Vec<Value>>) -> Vec<Value> {
        let called = self.eat(&Token::Ampersand);
        let is_command =
            called || matches!(self.tokens.first(), Some(Token::Word { bare: true, .. }));
        let mut args: Vec<Argument> = Vec::new();
        loop {
            let is_named = |names: &[&str], args: &[Argument]| {
                args.first().is_some_and(|first| {
                    names.iter().any(|name| first.text().eq_ignore_ascii_case(name))
                })
            };
            match self.tokens {
                [Token::Redirect { append }, rest @ ..] => {
                    self.tokens = rest;
                    let how = if *append { How::Append } else { How::Overwrite };
                    let targets = self.argument().map_or(Vec::new(), |target| target.values);
                    let files =
                        targets.iter().filter(|target| !target.start().eq_ignore_ascii_case("nul"));
                    files.for_each(|file| self.shell.write(file, how));
                }
                [Token::Comma, rest @ ..] => {
                    self.tokens = rest;
                    if let (Some(next), Some(last)) = (self.argument(), args.last_mut()) {
                        last.values.extend(next.values);
                    }
                }
                [Token::Open, Token::Word { parts, .. }, _, rest @ ..]
                    if is_named(&["foreach"], &args) =>
                {
                    self.tokens = rest;
                    let items = self.bracketed();
                    if let [Part::Variable(name)] = &parts[..] {
                        self.shell.scope.set_all(&variable_key(name).0, items.into(), false);
                    }
                }
                [Token::BlockOpen, ..]
                    if input.is_some() && is_named(&["%", "foreach", "foreach-object"], &args) =>
                {
                    self.shell.scope.set_all("_", input.unwrap_or_default().into(), false);
                    return self.argument().map_or(Vec::new(), |block| block.values);
                }
                _ => match self.argument() {
                    Some(argument) => args.push(argument),
                    None => break,
                },
            }
        }
        match args.split_first() {
            Some((name, args)) if is_command => {
                self.shell.powershell_command(name.text(), args, input)
            }
            Some((_, [])) => args.remove(0).values,
            Some((first, [operator, ..])) => {
                // `$x += 1` changes a variable whose name is no longer at hand.
                if !first.bare && operator.text().ends_with('=') {
                    self.shell.scope.variables = Default::default();
                }
                vec![Value::UNKNOWN]
            }
            None => Vec::new(),
        }
    }

    fn argument(&mut self) -> Option<Argument> {
        let (token, rest) = self.tokens.split_first()?;
        if !matches!(token, Token::Word { .. } | Token::Open | Token::BlockOpen) {
            return None;
        }
        self.tokens = rest;
        if let Token::Word { parts, bare } = token {
            return Some(Argument { values: self.word(parts), bare: *bare });
        }
        let mut values = self.bracketed();
        if let [Token::Word { parts, bare: true }, rest @ ..] = self.tokens
            && let [Part::Text(property)] = &parts[..]
            && property.starts_with('.')
            && !property.contains(['/', '\\'])
        {
            self.tokens = rest;
            values = member(values, property);
        }
        Some(Argument { values, bare: false })
    }

    fn bracketed(&mut self) -> Vec<Value> {
        if self.nesting >= MOST_LEVELS {
            return vec![self.shell.unseen()];
        }
        let mut values = Vec::new();
        self.shell.nested(|shell| {
            let mut inner = Reader { shell, tokens: self.tokens, nesting: self.nesting + 1 };
            values = inner.statements();
            self.tokens = &self.tokens[self.tokens.len() - inner.tokens.len()..];
            Value::EMPTY
        });
        values
    }

    fn word(&mut self, parts: &[Part]) -> Vec<Value> {
        match parts {
            [Part::Variable(name)] => return self.variable(name),
            [Part::Variable(name), Part::Text(property)] if property.starts_with('.') => {
                return member(self.variable(name), property);
            }
            _ => {}
        }
        let mut value = Value::EMPTY;
        for part in parts {
            let next = match part {
                Part::Text(text) => text.as_str().into(),
                Part::Script(script) => run_text(self.shell, &script.as_str().into()),
                Part::Variable(name) => match &mut self.variable(name)[..] {
                    [only] => take(only),
                    _ => Value::UNKNOWN,
                },
            };
            value = value.then(next);
        }
        vec![value]
    }

    fn variable(&mut self, name: &str) -> Vec<Value> {
        let (key, _) = variable_key(name);
        match key.as_str() {
            "null" => Vec::new(),
            "true" | "false" => vec![Value::Text(key)],
            "home" | "USERPROFILE" => vec![self.shell.home()],
            "pwd" => self.shell.lookup("PWD"),
            _ => self.shell.lookup(&key),
        }
    }
}

/// Of all properties, only a process's id is followed.
fn member(values: Vec<Value>, property: &str) -> Vec<Value> {
    let is_id =
        [".id", ".owningprocess", ".processid"].contains(&property.to_ascii_lowercase().as_str());
    if is_id && values.iter().all(|value| matches!(value, Value::Processes(..))) {
        values
    } else {
        vec![Value::UNKNOWN]
    }
}
