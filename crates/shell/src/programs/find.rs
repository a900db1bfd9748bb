//! `find`: each action gets a [`Search`] that says which files it runs on.

use std::rc::Rc;

use crate::How;
use crate::options::listed;
use crate::search::{Search, Test};
use crate::shell::{Shell, cost};
use crate::value::Value;
use crate::wildcard::Wildcard;

const MOST_LEVELS: usize = 16;

/// Tests that take one argument and depend on more than the path.
const VALUED: &str = "-mtime -mmin -atime -amin -ctime -cmin -newer -newermt -anewer -cnewer -size -perm -user \
    -group -uid -gid -links -inum -regex -iregex -lname -ilname -samefile -fstype -xtype";

enum Action<'a> {
    Print,
    Delete,
    Run { command: &'a [Value], in_its_folder: bool },
    WriteTo(&'a Value),
}

/// One reading of the expression, in which action number `wanted` becomes [`Test::Act`].
struct Expression<'a> {
    args: &'a [Value],
    wanted: usize,
    actions: Vec<Action<'a>>,
    min_depth: usize,
    max_depth: usize,
}

impl Shell<'_> {
    pub(super) fn find(&mut self, args: &[Value]) -> Value {
        let args =
            &args[args.iter().take_while(|arg| listed("-H -L -P -E -x -s", arg.start())).count()..];
        let is_start = |arg: &&Value| !arg.start().starts_with('-') && !arg.is("(") && !arg.is("!");
        let (starts, args) = args.split_at(args.iter().take_while(is_start).count());
        let here = [Value::from(".")];
        let starts = if starts.is_empty() { &here[..] } else { starts };
        let Some((_, expression)) = Expression::read(args, 0) else { return self.unseen() };
        let mut output = Value::EMPTY;
        for (index, action) in expression.actions.iter().enumerate() {
            if !self.spend(cost(args) * starts.len()) {
                return Value::UNKNOWN;
            }
            let beginning = || {
                if let [only] = starts {
                    Value::Unknown(only.start().into())
                } else {
                    Value::UNKNOWN
                }
            };
            let found = self.found(starts, args, index).unwrap_or_else(beginning);
            match action {
                Action::Print => output = output.then(found),
                Action::Delete => self.write(&found, How::Remove),
                Action::WriteTo(file) => self.write(file, How::Overwrite),
                Action::Run { command, in_its_folder } => {
                    let argv = self.fill_in(command, "{}", &found);
                    output = self.subshell(|shell| {
                        shell.scope.cwd.take_if(|_| *in_its_folder);
                        shell.run_built(&argv);
                        Value::UNKNOWN
                    });
                }
            }
        }
        output
    }

    fn found(&self, starts: &[Value], args: &[Value], action: usize) -> Option<Value> {
        let (test, Expression { min_depth, max_depth, .. }) = Expression::read(args, action)?;
        let search = |start: &Value| {
            let search = Search {
                start: start.owned()?,
                test: test.clone(),
                min_depth,
                max_depth,
                whole_folders: false,
                counts_maybe: false,
            };
            Some((self.path(start)?, search))
        };
        Some(Value::Found(Rc::new(starts.iter().map(search).collect::<Option<_>>()?)))
    }
}

impl<'a> Expression<'a> {
    fn read(args: &'a [Value], wanted: usize) -> Option<(Test, Self)> {
        let mut expression =
            Expression { args, wanted, actions: Vec::new(), min_depth: 0, max_depth: usize::MAX };
        let mut test = expression.any(0)?;
        if expression.actions.is_empty() {
            test = Test::All(vec![test, expression.action(Action::Print)]);
        }
        expression.args.is_empty().then_some((test, expression))
    }

    fn at(&self, words: &str) -> bool {
        self.args.first().is_some_and(|arg| listed(words, arg.start()))
    }

    fn eat(&mut self, words: &str) -> bool {
        self.at(words) && self.next().is_some()
    }

    fn next(&mut self) -> Option<&'a Value> {
        self.args.split_off_first()
    }

    fn any(&mut self, nesting: usize) -> Option<Test> {
        let mut choices = Vec::new();
        loop {
            let mut all = Vec::new();
            while !self.args.is_empty() && !self.at("-o -or )") {
                if !self.eat("-a -and") {
                    all.push(self.primary(nesting)?);
                }
            }
            choices.push(Test::All(all));
            if !self.eat("-o -or") {
                return Some(Test::Any(choices));
            }
        }
    }

    fn primary(&mut self, nesting: usize) -> Option<Test> {
        let word = self.next().filter(|_| nesting < MOST_LEVELS)?.start();
        Some(match word {
            "!" | "-not" => Test::Not(Box::new(self.primary(nesting + 1)?)),
            "(" => self.any(nesting + 1).filter(|_| self.eat(")"))?,
            "-name" | "-iname" | "-path" | "-ipath" | "-wholename" => {
                let pattern =
                    self.next()?.text().map(|text| Wildcard::new(text, word.starts_with("-i")));
                pattern.map_or(
                    Test::Unknown,
                    if matches!(word, "-name" | "-iname") { Test::Name } else { Test::Path },
                )
            }
            "-type" => match self.next()?.text() {
                Some(kinds) => {
                    Test::Type { file: kinds.contains('f'), folder: kinds.contains('d') }
                }
                None => Test::Unknown,
            },
            "-maxdepth" | "-mindepth" => {
                let Some(depth) = self.next()?.text() else { return Some(Test::Unknown) };
                *(if word == "-maxdepth" { &mut self.max_depth } else { &mut self.min_depth }) =
                    depth.parse().ok()?;
                Test::Always(true)
            }
            "-true" | "-depth" | "-xdev" | "-mount" | "-follow" | "-noleaf" => Test::Always(true),
            "-empty" => Test::Trivial,
            "-size" | "-xtype" if self.eat("0 0c l") => Test::Trivial,
            "-false" => Test::Always(false),
            "-prune" => Test::Prune,
            "-print" | "-print0" => self.action(Action::Print),
            "-delete" => self.action(Action::Delete),
            "-fprint" | "-fprint0" | "-fls" => {
                let file = self.next()?;
                self.action(Action::WriteTo(file))
            }
            "-ls" | "-printf" => {
                if word == "-printf" {
                    self.next()?;
                }
                self.action(Action::Run { command: &[], in_its_folder: false })
            }
            "-exec" | "-execdir" | "-ok" | "-okdir" => {
                let end = self.args.iter().position(|arg| arg.is(";") || arg.is("+"))?;
                let (command, batched) = (&self.args[..end], self.args[end].is("+"));
                self.args = &self.args[end + 1..];
                let action =
                    self.action(Action::Run { command, in_its_folder: word.ends_with("dir") });
                // With `;`, the command's exit status is a test for what follows.
                let is_test = !batched && !self.args.is_empty() && !self.at("-o -or )");
                if is_test { Test::All(vec![action, Test::Unknown]) } else { action }
            }
            _ => {
                if listed(VALUED, word) {
                    self.next()?;
                }
                Test::Unknown
            }
        })
    }

    fn action(&mut self, action: Action<'a>) -> Test {
        self.actions.push(action);
        if self.actions.len() == self.wanted + 1 { Test::Act } else { Test::Always(true) }
    }
}
