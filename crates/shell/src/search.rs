//! The part of a `find` expression that can be decided from a path alone.

use std::path::Path;

use crate::wildcard::Wildcard;

/// The files on which one action of a `find` command runs.
#[derive(Clone, Debug, PartialEq)]
pub struct Search {
    /// The starting point as written, which `-path` sees.
    pub(crate) start: String,
    pub(crate) test: Test,
    pub(crate) min_depth: usize,
    pub(crate) max_depth: usize,
    /// The action takes a selected folder with all that is in it, as `rm -r` does.
    pub(crate) whole_folders: bool,
    /// A file counts that a test of its age, size or content may let through.
    pub(crate) counts_maybe: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Test {
    Always(bool),
    Name(Wildcard),
    Path(Wildcard),
    Type {
        file: bool,
        folder: bool,
    },
    Prune,
    /// The action in question.
    Act,
    /// Depends on more than the path: `-mtime`, `-size`, `-exec grep`.
    Unknown,
    /// The same, but it holds for no file that has work in it: `-empty`.
    Trivial,
    Not(Box<Test>),
    All(Vec<Test>),
    Any(Vec<Test>),
}

#[derive(Default)]
struct Visit<'a> {
    path: &'a str,
    folder: bool,
    acted: bool,
    counts_maybe: bool,
    may_have_acted: bool,
    pruned: bool,
}

impl Search {
    /// An unknown part of the same files.
    pub(crate) fn in_part(&self) -> Self {
        let mut tests = vec![Test::Unknown];
        match &self.test {
            Test::All(all) if all.first() == Some(&Test::Unknown) => return self.clone(),
            test => tests.push(test.clone()),
        }
        Self { test: Test::All(tests), ..self.clone() }
    }

    /// Whether the action is sure to reach a regular file at `relative` under the starting point.
    pub(crate) fn selects(&self, relative: &Path) -> bool {
        let names: Vec<_> = relative.iter().map(|name| name.to_string_lossy()).collect();
        let mut path = self.start.clone();
        for depth in 0..=names.len().min(self.max_depth) {
            if depth > 0 {
                if !path.ends_with('/') {
                    path.push('/');
                }
                path.push_str(&names[depth - 1]);
            }
            if depth < self.min_depth {
                continue;
            }
            let mut visit = Visit {
                path: &path,
                folder: depth < names.len(),
                counts_maybe: self.counts_maybe,
                ..Visit::default()
            };
            self.test.run(&mut visit, true);
            let acted = visit.acted || (self.counts_maybe && visit.may_have_acted);
            if acted && (self.whole_folders || !visit.folder) {
                return true;
            }
            if visit.pruned {
                return false;
            }
        }
        false
    }
}

impl Test {
    /// `sure` is false once an unknown test has decided whether this one runs at all.
    fn run(&self, visit: &mut Visit, mut sure: bool) -> Option<bool> {
        match self {
            Test::Always(answer) => Some(*answer),
            Test::Name(name) => {
                Some(name.matches(visit.path.trim_end_matches('/').rsplit('/').next()?))
            }
            Test::Path(path) => Some(path.matches(visit.path)),
            Test::Type { file, folder } => Some(if visit.folder { *folder } else { *file }),
            Test::Prune => {
                visit.pruned = true;
                Some(true)
            }
            Test::Act => {
                visit.acted |= sure;
                visit.may_have_acted = true;
                Some(true)
            }
            Test::Unknown => None,
            Test::Trivial => visit.counts_maybe.then_some(false),
            Test::Not(test) => test.run(visit, sure).map(|answer| !answer),
            Test::All(tests) | Test::Any(tests) => {
                let decisive = matches!(self, Test::Any(_));
                let mut answer = Some(!decisive);
                for test in tests {
                    match test.run(visit, sure) {
                        Some(value) if value == decisive => return Some(decisive),
                        Some(_) => {}
                        None => (answer, sure) = (None, false),
                    }
                }
                answer
            }
        }
    }

    fn children(&self) -> &[Test] {
        match self {
            Test::Not(test) => std::slice::from_ref(test),
            Test::All(tests) | Test::Any(tests) => tests,
            _ => &[],
        }
    }

    pub fn is_decidable(&self) -> bool {
        !matches!(self, Test::Unknown | Test::Trivial)
            && self.children().iter().all(Test::is_decidable)
    }

    /// Roughly what a copy costs.
    pub fn size(&self) -> usize {
        match self {
            Test::Name(pattern) | Test::Path(pattern) => 1 + pattern.size(),
            _ => 1 + self.children().iter().map(Test::size).sum::<usize>(),
        }
    }
}
