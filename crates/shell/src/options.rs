//! Command-line options in the getopt style.
//!
//! Lists of names are separated by spaces and have no dashes: `"m message"` is `-m` and
//! `--message`. In the list of options that take a value, `i?` takes one only if it is attached.

use crate::value::Value;

#[derive(Default)]
pub(crate) struct Options<'a> {
    pub given: Vec<(&'a str, Option<Value>)>,
    pub operands: Vec<&'a Value>,
    /// How many operands came before `--`, if there was one.
    pub before_dashes: Option<usize>,
}

pub(crate) fn listed(names: &str, name: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}

impl<'a> Options<'a> {
    /// Options may stand anywhere before `--`.
    pub fn parse(mut args: &'a [Value], valued: &str) -> Self {
        let mut options = Options::default();
        loop {
            args = options.take(args, valued);
            match args.split_first() {
                Some((operand, rest)) if options.before_dashes.is_none() => {
                    options.operands.push(operand);
                    args = rest;
                }
                _ => break,
            }
        }
        options.operands.extend(args);
        options
    }

    /// Options end at the first operand. Returns the arguments from there on.
    pub fn leading(args: &'a [Value], valued: &str) -> (Self, &'a [Value]) {
        let mut options = Options::default();
        let rest = options.take(args, valued);
        (options, rest)
    }

    fn take(&mut self, mut args: &'a [Value], valued: &str) -> &'a [Value] {
        while let Some((arg, rest)) = args.split_first() {
            let text = arg.start();
            if text.len() < 2 || !text.starts_with('-') {
                break;
            }
            args = rest;
            if arg.is("--") {
                self.before_dashes = Some(self.operands.len());
                break;
            }
            let mut next = || args.split_off_first().cloned();
            if let Some(long) = text.strip_prefix("--") {
                self.given.push(match long.split_once('=') {
                    Some((name, _)) => (name, Some(arg.after(name.len() + 3))),
                    None => (long, if listed(valued, long) { next() } else { None }),
                });
                continue;
            }
            for (at, letter) in text.char_indices().skip(1) {
                let end = at + letter.len_utf8();
                let name = &text[at..end];
                let required = listed(valued, name);
                if !required
                    && !valued.split(' ').any(|listed| listed.strip_suffix('?') == Some(name))
                {
                    self.given.push((name, None));
                    continue;
                }
                let attached = Some(arg.after(end)).filter(|value| !value.is(""));
                self.given.push((name, if required { attached.or_else(next) } else { attached }));
                break;
            }
        }
        args
    }

    pub fn count(&self, names: &str) -> usize {
        self.given.iter().filter(|(name, _)| listed(names, name)).count()
    }

    pub fn has(&self, names: &str) -> bool {
        self.count(names) > 0
    }

    /// Whether every option given is among these.
    pub fn only(&self, names: &str) -> bool {
        self.count(names) == self.given.len()
    }

    pub fn values(&self, names: &str) -> Vec<&Value> {
        let named = self.given.iter().filter(|(name, _)| listed(names, name));
        named.filter_map(|(_, value)| value.as_ref()).collect()
    }

    pub fn value(&self, names: &str) -> Option<&Value> {
        self.values(names).pop()
    }

    /// Of several options that override each other, the last one given.
    pub fn last(&self, names: &str) -> Option<&'a str> {
        self.given.iter().rev().map(|(name, _)| *name).find(|name| listed(names, name))
    }

    /// `--name` or `--no-name`, whichever came last.
    pub fn switch(&self, name: &str) -> Option<bool> {
        self.last(&format!("{name} no-{name}")).map(|last| last == name)
    }

    pub fn asks_for_help(&self) -> bool {
        self.has("help version")
    }
}
