//! What a command does besides its effects: the files that it shows, its calls of mopup, and its risks.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::invocation::Invocation;
use crate::options::{Options, listed};
use crate::risks::{Abandonment, Doubt, PaneKill};
use crate::value::Value;

const MOST_OF_EACH: usize = 64;
const MOST_WORDS: usize = 16;
const LONGEST_WORD: usize = 100;
/// What `head` and `tail` print unless told otherwise.
const USUAL_LINES: usize = 10;

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Asides {
    /// The files that it prints for its caller to read, and not for another program.
    pub shown: Vec<(PathBuf, Span)>,
    pub mopup: Vec<Invocation>,
    /// The programs that it runs, each by its name and its first known arguments.
    pub programs: Vec<Vec<String>>,
    pub doubts: Vec<Doubt>,
    pub abandonments: Vec<Abandonment>,
    pub pane_kills: Vec<PaneKill>,
    /// A limit was reached, so that some of it was not followed.
    pub is_cut_short: bool,
    /// What the last program showed of its input.
    pub(crate) of_input: Option<Span>,
}

/// Some lines of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Span {
    /// Skips so many, and takes so many.
    After(usize, usize),
    Last(usize),
}

impl Span {
    pub const ALL: Self = Self::After(0, usize::MAX);
    const UNKNOWN: Self = Self::Last(0);

    /// `line` counts from 0, in a file of `length` lines.
    pub fn covers(self, line: usize, length: usize) -> bool {
        match self {
            Self::After(skipped, taken) => line >= skipped && line - skipped < taken,
            Self::Last(taken) => line.saturating_add(taken) >= length,
        }
    }
}

impl Asides {
    pub fn has_risks(&self) -> bool {
        !(self.doubts.is_empty() && self.abandonments.is_empty() && self.pane_kills.is_empty())
    }

    pub(crate) fn doubt(&mut self, doubt: Doubt) {
        if !self.doubts.contains(&doubt) {
            self.is_cut_short |= !push(&mut self.doubts, doubt);
        }
    }

    pub(crate) fn abandon(&mut self, abandonment: Abandonment) {
        self.is_cut_short |= !push(&mut self.abandonments, abandonment);
    }

    pub(crate) fn kill_panes(&mut self, kill: PaneKill) {
        self.is_cut_short |= !push(&mut self.pane_kills, kill);
    }

    /// `path` resolves an operand.
    pub(crate) fn note(
        &mut self,
        name: &str,
        argv: &[Value],
        path: impl Fn(&str) -> Option<String>,
    ) {
        if name == "mopup" && self.mopup.len() < MOST_OF_EACH {
            let argv = argv.iter().map(Value::owned).collect();
            self.mopup.extend(path(".").map(|folder| Invocation { argv, folder: folder.into() }));
        }
        if self.programs.len() < MOST_OF_EACH {
            let program = argv[0].start().rsplit('/').next().unwrap_or_default();
            let args =
                argv[1..].iter().filter_map(Value::text).filter(|it| it.len() <= LONGEST_WORD);
            self.programs.push(
                [program].into_iter().chain(args.take(MOST_WORDS)).map(String::from).collect(),
            );
        }
        self.of_input = None;
        let Some((span, files)) = viewed(name, &argv[1..]) else { return };
        self.of_input = files.is_empty().then_some(span);
        let files = files.into_iter().filter_map(|file| Some((path(file.text()?)?.into(), span)));
        self.shown.extend(files.take(MOST_OF_EACH - self.shown.len()));
    }

    /// What was shown from this place on went elsewhere.
    pub(crate) fn hide_from(&mut self, place: usize) {
        self.shown.truncate(place);
        self.of_input = None;
    }

    /// The files in this part of `shown` were piped into the program that has just run.
    pub(crate) fn pipe(&mut self, piped: std::ops::Range<usize>) {
        match self.of_input.take() {
            None => drop(self.shown.drain(piped)),
            Some(Span::ALL) => {}
            Some(part) => self.shown[piped].iter_mut().for_each(|(_, span)| {
                *span = if *span == Span::ALL { part } else { Span::UNKNOWN };
            }),
        }
    }
}

/// False if the list is full.
fn push<T>(list: &mut Vec<T>, item: T) -> bool {
    let has_room = list.len() < MOST_OF_EACH;
    list.extend(has_room.then_some(item));
    has_room
}

/// What a program prints of which files, if it prints them as they are.
fn viewed<'a>(name: &str, args: &'a [Value]) -> Option<(Span, Vec<&'a Value>)> {
    if listed("cat bat batcat less more nl tac", name) {
        let options = Options::parse(args, "line-range r");
        let is_whole = !options.has("line-range r");
        return Some((if is_whole { Span::ALL } else { Span::UNKNOWN }, options.operands));
    }
    if name == "sed" {
        let options = Options::parse(args, "");
        let (script, files) = options.operands.split_first()?;
        let lines = script.text()?.strip_suffix('p').filter(|_| options.only("n quiet silent"))?;
        let (first, last) = lines.split_once(',').unwrap_or((lines, lines));
        let skipped = first.parse::<usize>().ok()?.saturating_sub(1);
        let last = if last == "$" { usize::MAX } else { last.parse().ok()? };
        return Some((Span::After(skipped, last.saturating_sub(skipped)), files.to_vec()));
    }
    let options = listed("head tail", name).then(|| Options::parse(args, "n lines c bytes"))?;
    let short = args.iter().find_map(|arg| arg.text()?.strip_prefix('-')?.parse().ok());
    let given = options.value("n lines").map(Value::start);
    let count = given.map_or(short.or(Some(USUAL_LINES)), |count| count.parse().ok());
    let span = match count.filter(|_| !options.has("c bytes")) {
        None => Span::UNKNOWN,
        Some(count) if name == "head" => Span::After(0, count),
        Some(first) if given.is_some_and(|it| it.starts_with('+')) => {
            Span::After(first.saturating_sub(1), usize::MAX)
        }
        Some(count) => Span::Last(count),
    };
    Some((span, options.operands))
}
