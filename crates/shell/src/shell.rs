//! The imaginary shell in which a command is run: its state, its limits and the effects so far.

use std::collections::{HashMap, HashSet};
use std::mem::{Discriminant, discriminant};
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

use crate::asides::Asides;
use crate::invocation::Invocations;
use crate::scope::{Scope, Variable};
use crate::search::Search;
use crate::syntax::Parser;
use crate::value::Value;
use crate::{
    Doubt, Effect, Entry, GitPlace, How, Intent, Pathspecs, Reach, Reading, World, Write, paths,
};

const MOST_LEVELS: usize = 64;
/// Of each kind, so that many writes cannot crowd out a git operation.
const MOST_EFFECTS: usize = 20_000;
/// Work is counted in bytes of text that is parsed or copied.
const BUDGET_BYTES: usize = 4 << 20;
/// What one command, loop round or folder entry counts for.
pub(crate) const STEP: usize = 32;

/// What a copy of `values` counts for.
pub(crate) fn cost(values: &[Value]) -> usize {
    values.iter().map(|value| STEP + value.start().len()).sum()
}

/// A `break`, `continue`, `return` or `exit` that is on its way out.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Leaving {
    Round,
    Loop,
    Function,
    Shell,
}

/// What the command's earlier git operations have done to the branches.
#[derive(Default)]
pub(crate) struct Branches {
    /// The branch that it has switched to.
    pub head: Option<String>,
    /// It has made that branch itself, so the old one still has every commit.
    pub is_new: bool,
    pub own_commits: usize,
    pub has_fetched: bool,
    /// What it has merged, pushed or given a name.
    pub kept: Vec<String>,
}

pub(crate) struct Shell<'a> {
    pub world: &'a dyn World,
    pub windows: bool,
    pub parser: &'a mut Parser,
    pub scope: Scope,
    pub input: Value,
    /// Whether the last command succeeded, where its text decides that.
    pub status: Option<bool>,
    pub leaving: Option<Leaving>,
    /// For each function being run, what its `local`s hide.
    pub hidden: Vec<Vec<(String, Option<Variable>)>>,
    /// Set while programs start in the background or detached.
    pub intent: Option<Intent>,
    /// For each job that is not yet disowned, its stretch of the effects.
    pub jobs: Vec<Range<usize>>,
    /// Folders, and among them checkouts, that the command itself makes.
    pub new_folders: HashSet<String>,
    pub new_checkouts: Vec<String>,
    pub aliases: Vec<(GitPlace, String, Option<String>)>,
    pub reading: Reading,
    pub invocations: Invocations,
    pub asides: Asides,
    pub branches: Branches,
    /// The folder and paths of the last `git diff` of uncommitted work.
    pub last_diff: Option<(GitPlace, Pathspecs)>,
    pub has_sourced: bool,
    pub has_cloned: bool,
    /// The file system is not asked; `missed_files` notes that it would have been.
    pub blind: bool,
    pub missed_files: bool,
    counts: HashMap<Discriminant<Effect>, usize>,
    pub depth: usize,
    budget: usize,
}

/// Has `run` go through a command without looking at any file, which is enough for most commands.
/// Only if that finds an effect, and a question went unanswered, does it go through it again.
pub(crate) fn observe(
    world: &dyn World,
    parser: &mut Parser,
    run: impl Fn(&mut Shell),
) -> (Reading, Asides) {
    let mut shell = Shell::new(world, parser);
    run(&mut shell);
    if shell.missed_files && (!shell.reading.effects.is_empty() || shell.asides.has_risks()) {
        let aliases = shell.aliases;
        shell = Shell { blind: false, aliases, ..Shell::new(world, parser) };
        run(&mut shell);
    }
    shell.reading.used_fallback |= shell.parser.used_fallback;
    shell.asides.is_cut_short |= shell.budget == 0 || shell.reading.used_fallback;
    (shell.reading, shell.asides)
}

impl<'a> Shell<'a> {
    pub fn new(world: &'a dyn World, parser: &'a mut Parser) -> Self {
        let windows = world.is_windows();
        let cwd = world.cwd().and_then(|cwd| paths::absolute(None, cwd.to_str()?, windows));
        Shell {
            world,
            windows,
            parser,
            scope: Scope { cwd: cwd.map(Rc::from), ..Scope::default() },
            input: Value::UNKNOWN,
            status: None,
            leaving: None,
            hidden: Vec::new(),
            intent: None,
            jobs: Vec::new(),
            new_folders: HashSet::new(),
            new_checkouts: Vec::new(),
            aliases: Vec::new(),
            reading: Reading::default(),
            invocations: Invocations::default(),
            asides: Asides::default(),
            branches: Branches::default(),
            last_diff: None,
            has_sourced: false,
            has_cloned: false,
            blind: true,
            missed_files: false,
            counts: HashMap::new(),
            depth: 0,
            budget: BUDGET_BYTES,
        }
    }

    /// Pays for work that the command's length does not bound. Once the budget is gone, loops,
    /// calls and expansions are unknown, and plain commands are still read.
    pub fn spend(&mut self, bytes: usize) -> bool {
        self.budget = self.budget.saturating_sub(bytes);
        self.reading.may_write_unseen |= self.budget == 0;
        self.budget > 0
    }

    /// Runs one level deeper, unless that is too deep.
    pub fn nested(&mut self, run: impl FnOnce(&mut Self) -> Value) -> Value {
        if self.depth >= MOST_LEVELS {
            self.asides.is_cut_short = true;
            return self.unseen();
        }
        self.depth += 1;
        let output = run(self);
        self.depth -= 1;
        output
    }

    /// Runs in a copy of the scope.
    pub fn subshell(&mut self, run: impl FnOnce(&mut Self) -> Value) -> Value {
        let (scope, intent) = (self.scope.clone(), self.intent);
        let output = run(self);
        if self.leaving.take().is_some() {
            self.status = None;
        }
        (self.scope, self.intent) = (scope, intent);
        output
    }

    /// Notes that something runs whose writes, and output, are not known.
    pub fn unseen(&mut self) -> Value {
        self.reading.may_write_unseen = true;
        Value::UNKNOWN
    }

    pub fn emit(&mut self, effect: Effect) {
        let count = self.counts.entry(discriminant(&effect)).or_default();
        if *count < MOST_EFFECTS {
            *count += 1;
            self.reading.effects.push(effect);
        } else {
            self.asides.is_cut_short = true;
            self.unseen();
        }
    }

    pub fn absolute(&self, path: &str) -> Option<String> {
        paths::absolute(self.scope.cwd.as_deref(), path, self.windows)
    }

    pub fn path(&self, value: &Value) -> Option<String> {
        self.absolute(value.text()?)
    }

    pub fn home(&self) -> Value {
        match self.scope.variable("HOME") {
            Some(home) => home.values.first().cloned().unwrap_or_default(),
            None => self.world.home().and_then(|home| self.absolute(home.to_str()?)).into(),
        }
    }

    pub fn change_folder(&mut self, to: &Value) {
        let folder = self.path(to).map(|path| paths::logical(&path, self.windows).into());
        let start = self.start_of(to);
        self.scope.enter(folder);
        self.scope.cwd_start = if self.scope.cwd.is_none() { start.into() } else { Rc::default() };
    }

    /// How the absolute path of `value` begins, as far as that is known.
    pub fn start_of(&self, value: &Value) -> String {
        if value.is_made_up_name() {
            return value.start().to_owned();
        }
        let known = Some(value.start()).filter(|start| !start.is_empty());
        known
            .and_then(|start| self.absolute(start))
            .unwrap_or_else(|| self.scope.cwd_start.to_string())
    }

    /// Notes that files go of which at most the start of the path is known.
    pub fn doubt_files(&mut self, target: &Value) {
        let (start, folder) = (self.start_of(target), self.scope.cwd.as_deref().map(Into::into));
        let end = target
            .end()
            .rsplit(['*', '?', ']', ' ', '\n'])
            .next()
            .unwrap_or_default()
            .trim_end_matches('/');
        let end =
            end.rsplit("./").next().filter(|it| !it.ends_with('.')).unwrap_or_default().to_owned();
        self.asides.doubt(Doubt::Files { start, end, folder });
    }

    pub fn entry(&mut self, path: &str) -> Option<Entry> {
        if self.new_folders.contains(path.trim_end_matches('/')) {
            return Some(Entry::Folder);
        }
        self.missed_files |= self.blind;
        if self.blind || !self.spend(STEP * 8) { None } else { self.world.entry(Path::new(path)) }
    }

    pub fn is_folder(&mut self, path: &str) -> bool {
        matches!(self.entry(path), Some(Entry::Folder | Entry::LinkToFolder))
    }

    pub fn write(&mut self, target: &Value, how: How) {
        self.write_reaching(target, how, Reach::File);
    }

    pub fn write_reaching(&mut self, target: &Value, how: How, reach: Reach) {
        match target {
            Value::Found(searches) => {
                for (start, search) in searches.iter() {
                    if !self.spend(STEP + search.test.size() * STEP) {
                        return;
                    }
                    let search = Search { whole_folders: reach == Reach::Tree, ..search.clone() };
                    self.reading.may_write_unseen |= !search.test.is_decidable();
                    if how == How::Remove && !search.test.is_decidable() {
                        let reach = Reach::Found(Search { counts_maybe: true, ..search.clone() });
                        self.asides.doubt(Doubt::Among(Write { path: start.into(), how, reach }));
                    }
                    let old = self.scope.if_cd_failed.as_deref().filter(|_| how == How::Remove);
                    if let Some(path) =
                        old.and_then(|it| paths::absolute(Some(it), &search.start, self.windows))
                    {
                        let reach = Reach::Found(Search { counts_maybe: true, ..search.clone() });
                        self.asides.doubt(Doubt::Among(Write { path: path.into(), how, reach }));
                    }
                    self.emit(Effect::Write(Write {
                        path: start.into(),
                        how,
                        reach: Reach::Found(search),
                    }));
                }
            }
            Value::Text(text) if text.is_empty() || is_device(text) => {}
            _ => match self.path(target) {
                Some(path) => {
                    let in_old_folder = self
                        .scope
                        .if_cd_failed
                        .as_deref()
                        .filter(|_| matches!(how, How::Remove | How::Overwrite));
                    let other = in_old_folder
                        .and_then(|it| paths::absolute(Some(it), target.start(), self.windows));
                    if let Some(other) = other.filter(|other| *other != path) {
                        self.asides.doubt(Doubt::Among(Write {
                            path: other.into(),
                            how,
                            reach: reach.clone(),
                        }));
                    }
                    self.emit(Effect::Write(Write { path: path.into(), how, reach }))
                }
                None => {
                    if how == How::Remove {
                        self.doubt_files(target);
                    }
                    self.unseen();
                }
            },
        }
    }
}

fn is_device(path: &str) -> bool {
    path.starts_with("/dev/") && !path.starts_with("/dev/shm/")
}
