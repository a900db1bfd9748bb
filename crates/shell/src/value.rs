//! What is known about an argument, a variable or a command's output.

use std::rc::Rc;

use crate::search::Search;
use crate::{Selector, Subject, Victims};

const GAP: char = '\u{1}';
const LONGEST_END: usize = 256;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Text(String),
    /// Only its beginning is known, which may be empty, and perhaps its end. A [`GAP`] parts them.
    Unknown(String),
    /// A variable that is probably empty. Only `cd` and `git -C` count on that.
    Unset,
    /// Process ids, or the lines of a listing that holds them; a line shows the `Subject`.
    Processes(Rc<Vec<Target>>, Option<Subject>),
    /// The paths that `find` prints, by absolute starting point.
    Found(Rc<Vec<(String, Search)>>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Target {
    Victims(Victims),
    /// Whoever has this absolute path open.
    Holders(String),
    /// What a bare `lsof` lists: nobody in particular, until a filter names a path or a port.
    OpenFiles,
}

impl Target {
    pub fn matching(selector: Selector) -> Self {
        Self::Victims(Victims::Matching(selector))
    }
}

impl Default for Value {
    fn default() -> Self {
        Value::UNKNOWN
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Value::Text(text.to_owned())
    }
}

impl From<Option<String>> for Value {
    fn from(text: Option<String>) -> Self {
        text.map_or(Value::UNKNOWN, Value::Text)
    }
}

impl Value {
    pub const UNKNOWN: Value = Value::Unknown(String::new());
    pub const EMPTY: Value = Value::Text(String::new());

    /// Whether it has a name from `mktemp`. A NUL stands for that, since no existing path can match it.
    pub fn is_made_up_name(&self) -> bool {
        self.start().contains('\0')
    }

    /// A path in the temporary folder, which is taken to hold no checkout.
    pub fn temporary() -> Value {
        Value::Unknown("/\0temporary/".into())
    }

    pub fn pids(targets: Vec<Target>) -> Value {
        Value::Processes(Rc::new(targets), None)
    }

    pub fn text(&self) -> Option<&str> {
        if let Value::Text(text) = self { Some(text) } else { None }
    }

    pub fn owned(&self) -> Option<String> {
        self.text().map(String::from)
    }

    pub fn is(&self, text: &str) -> bool {
        self.text() == Some(text)
    }

    /// The text, or as much of its beginning as is known.
    pub fn start(&self) -> &str {
        match self {
            Value::Text(text) => text,
            Value::Unknown(known) => known.split(GAP).next().unwrap_or_default(),
            _ => "",
        }
    }

    /// The text, or as much of its end as is known.
    pub fn end(&self) -> &str {
        match self {
            Value::Text(text) => text,
            Value::Unknown(known) => known.rsplit_once(GAP).map_or("", |(_, end)| end),
            _ => "",
        }
    }

    pub fn between(start: &str, end: &str) -> Value {
        let is_kept = !end.is_empty() && end.len() <= LONGEST_END;
        Value::Unknown(if is_kept { format!("{start}{GAP}{end}") } else { start.to_owned() })
    }

    /// A path that is one of `paths`, or lies below one.
    pub fn among(paths: &[&Value]) -> Value {
        let texts: Option<Vec<_>> = paths.iter().map(|it| it.text()).collect();
        let Some([first, rest @ ..]) = texts.as_deref() else { return Value::UNKNOWN };
        let mut start =
            first.split(['*', '?', '[']).next().unwrap_or_default().trim_end_matches('.');
        let mut end = first.rsplit(['*', '?', ']']).next().unwrap_or_default();
        for other in rest {
            while !other.starts_with(start) {
                start = &start[..start.floor_char_boundary(start.len() - 1)];
            }
            while !other.ends_with(end) {
                end = &end[end.ceil_char_boundary(1)..];
            }
        }
        Value::between(start, end)
    }

    /// Some of its lines.
    pub fn some_lines(self) -> Value {
        match self {
            Value::Found(searches) => Value::Found(Rc::new(
                searches.iter().map(|(start, it)| (start.clone(), it.in_part())).collect(),
            )),
            Value::Unknown(_) => self,
            _ => Value::UNKNOWN,
        }
    }

    /// What is left after the first `bytes` of [`Value::start`].
    pub fn after(&self, bytes: usize) -> Value {
        let rest = self.start()[bytes..].to_owned();
        if self.text().is_some() { Value::Text(rest) } else { Value::Unknown(rest) }
    }

    /// This followed by `next`.
    pub fn then(self, next: Value) -> Value {
        match (self, next) {
            (Value::Text(first), next) if first.is_empty() => next,
            (first, Value::Text(next)) if next.is_empty() => first,
            (Value::Text(first), Value::Text(next)) => Value::Text(first + &next),
            (Value::Text(first), next) => Value::between(&(first + next.start()), next.end()),
            (Value::Processes(first, None), Value::Processes(next, None)) if first.len() < 64 => {
                Value::pids([&first[..], &next[..]].concat())
            }
            (first, Value::Text(next)) => {
                Value::between(first.start(), &(first.end().to_owned() + &next))
            }
            (first, next) => Value::between(first.start(), next.end()),
        }
    }

    pub fn joined<'a>(values: impl IntoIterator<Item = &'a Value>) -> Value {
        let mut values = values.into_iter().cloned();
        let first = values.next().unwrap_or(Value::EMPTY);
        values.fold(first, |all, next| match all {
            Value::Processes(..) => all.then(next),
            _ => all.then(" ".into()).then(next),
        })
    }

    /// As a line of output.
    pub fn line(self) -> Value {
        if let Value::Text(text) = self { Value::Text(text + "\n") } else { self }
    }
}
