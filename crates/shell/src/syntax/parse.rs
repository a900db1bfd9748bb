//! Runs shuck-parser within bounds on stack and time, and falls back to the word-level reading.

use std::panic::catch_unwind;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use super::loose::KEYWORDS;
use super::word::Scanner;
use super::{Node, is_name, lower};

const MOST_PARSED_BYTES: usize = 256 << 10;
/// The parser limits its own recursion, but not on every path: 10,000 levels of `$((` or
/// `time` overflow its stack. So what could nest is limited, and the stack has room for it all.
const MOST_OPENERS: usize = 2000;
const PARSER_STACK_BYTES: usize = 64 << 20;
const MOST_INLINE_LEVELS: usize = 8;
/// The time that the parser gets for all the texts of one command.
const PATIENCE: Duration = Duration::from_millis(400);

pub(crate) struct Parser {
    patience: Duration,
    pub used_fallback: bool,
}

impl Parser {
    pub fn new() -> Self {
        Parser { patience: PATIENCE, used_fallback: false }
    }

    /// `depth` is how many levels of the walk are on the stack already.
    pub fn parse(&mut self, text: &str, depth: usize) -> Node {
        if is_plain(text) {
            return Scanner::new(text).script(false);
        }
        if let Some(node) = self.strict(text, depth) {
            return node;
        }
        let mut scanner = Scanner::new(text);
        let loose = scanner.script(false);
        // Bash lets `EOF)` end both a heredoc and its substitution; the parser needs two lines.
        if !scanner.glued_parens.is_empty() && text.len() <= MOST_PARSED_BYTES {
            let mut repaired = text.to_owned();
            scanner.glued_parens.sort_unstable();
            scanner.glued_parens.iter().rev().for_each(|&at| repaired.insert(at, '\n'));
            if let Some(node) = self.strict(&repaired, depth) {
                return node;
            }
        }
        self.used_fallback = true;
        loose
    }

    fn strict(&mut self, text: &str, depth: usize) -> Option<Node> {
        if text.len() > MOST_PARSED_BYTES || openers(text) > MOST_OPENERS || self.patience.is_zero()
        {
            return None;
        }
        let started = Instant::now();
        let node = if depth <= MOST_INLINE_LEVELS && is_shallow(text) {
            parse_here(text)
        } else {
            parse_on_thread(text, self.patience)
        };
        self.patience = self.patience.saturating_sub(started.elapsed());
        node
    }
}

fn parse_here(text: &str) -> Option<Node> {
    let parse = || {
        let result = shuck_parser::parser::Parser::new(text).parse();
        result.is_ok().then(|| lower::file(&result.file, text)).flatten()
    };
    catch_unwind(parse).ok()?
}

/// A parse that runs out of time is left behind, to end with the process.
fn parse_on_thread(text: &str, patience: Duration) -> Option<Node> {
    let (sender, receiver) = mpsc::channel();
    let text = text.to_owned();
    let builder = thread::Builder::new().stack_size(PARSER_STACK_BYTES);
    builder.spawn(move || drop(sender.send(parse_here(&text)))).ok()?;
    receiver.recv_timeout(patience).ok()?
}

/// One command of bare words, which has no syntax to parse.
fn is_plain(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" _./:@,+=-~*%".contains(&byte))
        && !KEYWORDS.contains(&text.split_whitespace().next().unwrap_or(""))
}

/// Whether too little in the text could nest for the parser to need a stack of its own.
fn is_shallow(text: &str) -> bool {
    if text.len() > 8 << 10 || text.contains("((") {
        return false;
    }
    // Arithmetic nests without brackets, and subscripts and slices hold arithmetic.
    let has_slice = text
        .split("${")
        .skip(1)
        .any(|rest| !rest.split_once('}').is_some_and(|(name, _)| is_name(name)));
    let has_subscript =
        text.split('[').skip(1).any(|rest| rest.find(']').is_none_or(|length| length > 4))
            && text
                .as_bytes()
                .windows(2)
                .any(|pair| pair[1] == b'[' && !b" \t\n\"'".contains(&pair[0]));
    let links = text.bytes().filter(|byte| b"&|".contains(byte)).count();
    !has_slice && !has_subscript && openers(text) <= 4 && links <= 64
}

/// Counts the brackets and keywords that could open a level, quoted or not.
fn openers(text: &str) -> usize {
    let opens = |word: &&str| {
        matches!(
            *word,
            "if" | "for" | "while" | "until" | "case" | "select" | "time" | "coproc" | "function"
        )
    };
    let keywords = text.split(|c: char| !c.is_ascii_lowercase()).filter(opens).count();
    keywords + text.bytes().filter(|byte| b"({[`!".contains(byte)).count()
}
