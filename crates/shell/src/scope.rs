//! The state of one shell, which a subshell copies.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use crate::syntax::Node;
use crate::value::Value;

/// Further variables and functions are unknown. This bounds the cost of copying a scope.
const MOST_NAMES: usize = 128;

#[derive(Clone, Default)]
pub(crate) struct Scope {
    pub cwd: Option<Rc<str>>,
    /// While `cwd` is unknown: how its path begins.
    pub cwd_start: Rc<str>,
    /// Where the shell still is if the last `cd` has failed.
    pub if_cd_failed: Option<Rc<str>>,
    pub previous_cwd: Option<Rc<str>>,
    pub pushed: Rc<Vec<Option<Rc<str>>>>,
    pub variables: Rc<BTreeMap<Rc<str>, Variable>>,
    pub functions: Rc<BTreeMap<Rc<str>, Arc<Node>>>,
    /// `$1` and so on, if known.
    pub parameters: Option<Rc<[Value]>>,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Variable {
    /// One value, or the elements of an array.
    pub values: Rc<[Value]>,
    pub exported: bool,
}

impl Scope {
    pub fn variable(&self, name: &str) -> Option<&Variable> {
        self.variables.get(name)
    }

    /// The value that a program started from this shell would see, if the command set one.
    pub fn exported(&self, name: &str) -> Option<&Value> {
        self.variable(name).filter(|variable| variable.exported)?.values.first()
    }

    pub fn put(&mut self, name: &str, variable: Option<Variable>) {
        let known = self.variables.contains_key(name);
        match variable {
            Some(variable) if known || self.variables.len() < MOST_NAMES => {
                Rc::make_mut(&mut self.variables).insert(name.into(), variable);
            }
            None if known => drop(Rc::make_mut(&mut self.variables).remove(name)),
            _ => {}
        }
    }

    pub fn set_all(&mut self, name: &str, values: Rc<[Value]>, export: bool) {
        let exported = export || self.variable(name).is_some_and(|variable| variable.exported);
        self.put(name, Some(Variable { values, exported }));
    }

    pub fn set(&mut self, name: &str, value: Value) {
        self.set_all(name, Rc::new([value]), false);
    }

    pub fn define(&mut self, name: &str, body: Arc<Node>) {
        if self.functions.len() < MOST_NAMES {
            Rc::make_mut(&mut self.functions).insert(name.into(), body);
        }
    }

    pub fn enter(&mut self, folder: Option<Rc<str>>) {
        (self.cwd_start, self.if_cd_failed) = Default::default();
        self.previous_cwd = std::mem::replace(&mut self.cwd, folder);
    }

    pub fn push_folder(&mut self) {
        let pushed = Rc::make_mut(&mut self.pushed);
        if pushed.len() == MOST_NAMES {
            pushed.remove(0);
        }
        pushed.push(self.cwd.clone());
    }

    pub fn pop_folder(&mut self) {
        if let Some(folder) = Rc::make_mut(&mut self.pushed).pop() {
            self.enter(folder);
        }
    }

    /// The scope of a new shell process.
    pub fn inherited(&self) -> Scope {
        let mut variables = (*self.variables).clone();
        variables.retain(|_, variable| variable.exported);
        let (cwd, cwd_start) = (self.cwd.clone(), self.cwd_start.clone());
        let if_cd_failed = self.if_cd_failed.clone();
        Scope { cwd, cwd_start, if_cd_failed, variables: Rc::new(variables), ..Scope::default() }
    }

    /// Keeps only what is also true of `other`, the scope after another branch.
    pub fn merge(&mut self, other: &Scope) {
        self.cwd.take_if(|cwd| other.cwd.as_ref() != Some(cwd));
        if self.cwd_start != other.cwd_start {
            self.cwd_start = Rc::default();
        }
        self.previous_cwd.take_if(|cwd| other.previous_cwd.as_ref() != Some(cwd));
        self.parameters.take_if(|ours| {
            !other.parameters.as_ref().is_some_and(|theirs| Rc::ptr_eq(ours, theirs))
        });
        if Rc::ptr_eq(&self.variables, &other.variables) {
            return;
        }
        let ours = self.variables.clone();
        for name in ours.keys().chain(other.variables.keys()) {
            let same = |(a, b): (&Variable, &Variable)| Rc::ptr_eq(&a.values, &b.values) || a == b;
            if !ours.get(name).zip(other.variable(name)).is_some_and(same) {
                self.set(name, Value::UNKNOWN);
            }
        }
    }
}
