//! Goes through a Bash tree in the order of execution. Each step returns what it prints.

use std::mem::{replace, take};
use std::rc::Rc;

use crate::scope::{Scope, Variable};
use crate::shell::{Leaving, STEP, Shell};
use crate::syntax::{Assign, Assigned, Link, Node, Redirect, RedirectKind, Word};
use crate::value::Value;
use crate::{How, Intent, programs};

impl Shell<'_> {
    /// Parses and runs text that the command holds or builds.
    pub fn run_text(&mut self, script: &Value) -> Value {
        match script.text() {
            Some(text) if self.spend(text.len() + STEP * 8) => {
                let node = self.parser.parse(text, self.depth);
                self.run(&node)
            }
            _ => self.unseen(),
        }
    }

    pub fn run(&mut self, node: &Node) -> Value {
        self.status = None;
        if !self.spend(STEP + self.scope.variables.len() * 4) {
            // Copies of the variables are the one cost that plain commands would go on paying.
            self.scope.variables = Rc::default();
        }
        self.nested(|shell| shell.step(node))
    }

    fn step(&mut self, node: &Node) -> Value {
        self.invocations.is_open &= !matches!(
            node,
            Node::If { .. }
                | Node::While { .. }
                | Node::Case { .. }
                | Node::For { .. }
                | Node::Match { .. }
                | Node::Opaque { .. }
        );
        match node {
            Node::Simple { assigns, words } => return self.simple(assigns, words),
            Node::Chain(links) => return self.chain(links),
            Node::Pipe(stages) => return self.pipe(stages),
            Node::Subshell(inner) => return self.subshell(|shell| shell.run(inner)),
            Node::Redirected(inner, redirects) => return self.redirected(inner, redirects),
            Node::For { name, words, body } => return self.for_loop(name, words.as_deref(), body),
            Node::Case { word, arms } => return self.case(word, arms),
            Node::If { condition, then, otherwise } => {
                self.run(condition);
                return match self.status {
                    Some(true) => self.run(then),
                    Some(false) => self.run(otherwise),
                    None => self.one_of(&[Some(then), Some(otherwise)]),
                };
            }
            Node::While { condition, body } => return self.while_loop(condition, body),
            Node::Not(inner) => {
                let output = self.run(inner);
                self.status = self.status.map(|status| !status);
                return output;
            }
            Node::Background(inner) => self.background(inner),
            Node::Function { name, body } => self.scope.define(name, body.clone()),
            Node::Declare { local, export, assigns, names } => {
                self.declare(*local, *export, assigns, names)
            }
            Node::Match { word, pattern } => {
                let value = self.scalar(word);
                let status = self.matches(&value, pattern);
                self.decide(status);
            }
            Node::Opaque { word, changes } => {
                self.scalar(word);
                changes.iter().for_each(|name| self.scope.set(name, Value::UNKNOWN));
                self.status = None;
            }
        }
        Value::EMPTY
    }

    /// Sets the status. While globs stand unexpanded, no comparison can be trusted.
    pub fn decide(&mut self, status: Option<bool>) {
        self.status = status.filter(|_| !self.missed_files);
    }

    fn chain(&mut self, links: &[(Link, Node)]) -> Value {
        let mut output = Value::EMPTY;
        for (link, node) in links {
            // What follows has then been made to depend on whether a `cd` worked.
            self.scope.if_cd_failed.take_if(|_| matches!(link, Link::And | Link::Or));
            let printed = match (link, self.status) {
                (Link::And, Some(false)) | (Link::Or, Some(true)) => continue,
                (Link::And, None) => self.probably(node),
                (Link::Or, None) => {
                    // It runs if what came before has failed.
                    let done =
                        (take(&mut self.branches.own_commits), take(&mut self.branches.kept));
                    // `pgrep x || true` prints what `pgrep x` does.
                    let printed = self.one_of(&[Some(node), None]);
                    (self.branches.own_commits, self.branches.kept) = done;
                    if matches!(output, Value::Text(_)) { printed } else { Value::EMPTY }
                }
                _ => self.run(node),
            };
            output = output.then(printed);
            if self.leaving.is_some() {
                break;
            }
        }
        output
    }

    /// Runs what follows `&&`. It is taken to happen, unless it would end the script or the round.
    fn probably(&mut self, node: &Node) -> Value {
        let before = self.scope.clone();
        let output = self.run(node);
        match self.leaving.take() {
            Some(Leaving::Shell) => self.scope = before,
            Some(_) => self.scope.merge(&before),
            None => {}
        }
        self.status = self.status.filter(|status| !status);
        output
    }

    /// Runs each branch from the same state. `None` is the branch that does nothing.
    fn one_of(&mut self, branches: &[Option<&Node>]) -> Value {
        let before = self.scope.clone();
        let (mut after, mut output): (Option<Scope>, _) = (None, Value::EMPTY);
        for branch in branches {
            if branch.is_some_and(|node| !self.run(node).is("")) {
                output = Value::UNKNOWN;
            }
            let scope = replace(&mut self.scope, before.clone());
            match (self.leaving.take(), &mut after) {
                (Some(Leaving::Shell), _) => {}
                (_, Some(after)) => after.merge(&scope),
                (_, None) => after = Some(scope),
            }
        }
        self.scope = after.unwrap_or(before);
        self.status = None;
        output
    }

    fn case(&mut self, word: &Word, arms: &[(Vec<Word>, Node)]) -> Value {
        let value = self.scalar(word);
        let mut branches = Vec::new();
        for (patterns, body) in arms {
            let answers: Vec<_> =
                patterns.iter().map(|pattern| self.matches(&value, pattern)).collect();
            if self.missed_files || answers.contains(&None) {
                branches.push(Some(body));
            } else if answers.contains(&Some(true)) {
                if branches.is_empty() {
                    return self.run(body);
                }
                branches.push(Some(body));
                return self.one_of(&branches);
            }
        }
        branches.push(None);
        self.one_of(&branches)
    }

    fn pipe(&mut self, stages: &[Node]) -> Value {
        let first = self.asides.shown.len();
        for stage in stages {
            let piped = first..self.asides.shown.len();
            self.asides.of_input = None;
            self.input = self.subshell(|shell| shell.run(stage));
            self.asides.pipe(piped);
        }
        self.status = None;
        take(&mut self.input)
    }

    fn background(&mut self, node: &Node) {
        let first = self.reading.effects.len();
        self.subshell(|shell| {
            shell.intent = shell.intent.max(Some(Intent::Background));
            shell.run(node)
        });
        self.jobs.push(first..self.reading.effects.len());
        self.status = None;
    }

    fn for_loop(&mut self, name: &str, words: Option<&[Word]>, body: &Node) -> Value {
        let items = match words {
            Some(words) => self.fields(words),
            None => {
                self.scope.parameters.as_deref().map_or(vec![Value::UNKNOWN], <[Value]>::to_vec)
            }
        };
        let mut output = Value::EMPTY;
        for item in items {
            self.scope.set(name, item);
            output = output.then(self.run(body));
            if !self.goes_round_again() {
                break;
            }
        }
        self.status = None;
        output
    }

    /// Runs the body once or, for `while read` on known text, once for each line.
    fn while_loop(&mut self, condition: &Node, body: &Node) -> Value {
        loop {
            let unread = self.input.text().map(str::len);
            self.run(condition);
            if self.status == Some(false) {
                break;
            }
            if self.input.text().map(str::len) >= unread {
                self.one_of(&[Some(body), None]);
                break;
            }
            let rest = take(&mut self.input);
            self.run(body);
            self.input = rest;
            if !self.goes_round_again() || self.input.text().is_none() {
                break;
            }
        }
        self.status = None;
        Value::UNKNOWN
    }

    fn goes_round_again(&mut self) -> bool {
        let leaving = self.leaving;
        self.leaving.take_if(|leaving| matches!(leaving, Leaving::Round | Leaving::Loop));
        matches!(leaving, None | Some(Leaving::Round)) && self.spend(STEP)
    }

    fn redirected(&mut self, node: &Node, redirects: &[Redirect]) -> Value {
        let (mut input, mut diverted, mut mixed) = (None, false, false);
        for Redirect { fd, kind, word } in redirects {
            let how = match kind {
                RedirectKind::Here => {
                    let text = self.script_text(word);
                    input = Some(if text.start().ends_with('\n') { text } else { text.line() });
                    continue;
                }
                RedirectKind::Input => {
                    input = Some(self.redirected_input(word));
                    continue;
                }
                RedirectKind::Overwrite | RedirectKind::Duplicate => How::Overwrite,
                RedirectKind::Append => How::Append,
                RedirectKind::ReadWrite => How::Edit,
            };
            diverted |= fd.is_none_or(|fd| fd == 1);
            mixed |= *kind == RedirectKind::Duplicate && fd.is_some_and(|fd| fd != 1);
            // Bash refuses a target that expands to several words.
            if let [target] = &self.fields(std::slice::from_ref(word))[..] {
                let is_descriptor =
                    target.start().bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
                if *kind != RedirectKind::Duplicate || !is_descriptor {
                    self.write(target, how);
                }
            }
        }
        let outer = input.map(|input| replace(&mut self.input, input));
        let shown = self.asides.shown.len();
        let output = self.run(node);
        if diverted {
            self.asides.hide_from(shown);
        }
        if let Some(outer) = outer {
            self.input = outer;
        }
        match node {
            _ if diverted && !mixed => Value::EMPTY,
            _ if diverted => Value::UNKNOWN,
            // `$(< file)`
            Node::Simple { words, .. } if words.is_empty() => Value::UNKNOWN,
            _ => output,
        }
    }

    fn simple(&mut self, assigns: &[Assign], words: &[Word]) -> Value {
        let mut argv = self.fields(&words[..words.len().min(1)]);
        let function =
            argv.first().and_then(|name| self.scope.functions.get(name.text()?)).cloned();
        let only_reads = function.is_none()
            && argv.first().and_then(Value::text).is_some_and(programs::only_reads);
        for word in words.iter().skip(1) {
            self.expand(word, !only_reads || self.intent.is_some(), &mut argv);
        }
        let mut saved = Vec::new();
        for assign in assigns {
            if !argv.is_empty() {
                saved.push((assign.name.clone(), self.scope.variable(&assign.name).cloned()));
            }
            self.assign(assign, !argv.is_empty());
        }
        self.status = None;
        let output = match function {
            Some(body) => self.call(&body, &argv[1..]),
            None => self.execute(&argv),
        };
        self.restore(saved);
        output
    }

    fn call(&mut self, body: &Node, args: &[Value]) -> Value {
        if !self.spend(STEP) {
            return Value::UNKNOWN;
        }
        let parameters = self.scope.parameters.replace(args.into());
        self.hidden.push(Vec::new());
        let output = self.run(body);
        let hidden = self.hidden.pop().unwrap_or_default();
        self.restore(hidden);
        self.scope.parameters = parameters;
        self.leaving.take_if(|leaving| *leaving != Leaving::Shell);
        self.status = None;
        output
    }

    fn restore(&mut self, saved: Vec<(String, Option<Variable>)>) {
        saved.into_iter().rev().for_each(|(name, variable)| self.scope.put(&name, variable));
    }

    fn declare(&mut self, local: bool, export: bool, assigns: &[Assign], names: &[String]) {
        if let Some(hidden) = self.hidden.last_mut().filter(|_| local) {
            let all = names.iter().chain(assigns.iter().map(|assign| &assign.name));
            hidden.extend(all.map(|name| (name.clone(), self.scope.variable(name).cloned())));
            names.iter().for_each(|name| self.scope.set(name, Value::EMPTY));
        }
        assigns.iter().for_each(|assign| self.assign(assign, export));
        for name in names {
            if let Some(variable) = self.scope.variable(name) {
                self.scope.set_all(name, variable.values.clone(), export);
            }
        }
        self.status = None;
    }

    fn assign(&mut self, Assign { name, append, value }: &Assign, export: bool) {
        let old = if *append { self.lookup(name) } else { Vec::new() };
        let values = match value {
            Assigned::Scalar(word) => {
                vec![old.into_iter().next().unwrap_or(Value::EMPTY).then(self.scalar(word))]
            }
            Assigned::Array(words) => [old, self.fields(words)].concat(),
        };
        self.scope.set_all(name, values.into(), export);
    }
}
