//! Splits a word into quoted text, plain text and expansions. Never fails: an unclosed construct
//! runs to the end of the input.

use super::{Part, Word, is_name_char};

/// Deeper expansions are skipped by counting brackets.
const MOST_LEVELS: usize = 12;

const OPERATORS: [&str; 14] =
    [":-", ":=", ":+", ":?", "-", "=", "+", "?", "##", "#", "%%", "%", "//", "/"];

pub(super) struct Scanner<'a> {
    pub text: &'a str,
    pub at: usize,
    pub depth: usize,
    /// Where the heredocs that were opened on the current line end.
    pub after_heredocs: Option<usize>,
    /// The offsets of each `)` that shares its line with a heredoc's closing delimiter.
    pub glued_parens: Vec<usize>,
}

/// What ends a run of unquoted text.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Until {
    Operator,
    Brace,
    End,
}

/// All of `text` as one word.
pub(super) fn whole(text: &str) -> Word {
    Scanner::new(text).word(Until::End)
}

pub(super) fn heredoc(body: &str, expands: bool, strip_tabs: bool, depth: usize) -> Word {
    let body: String = if strip_tabs {
        body.split_inclusive('\n').map(|line| line.trim_start_matches('\t')).collect()
    } else {
        body.to_owned()
    };
    if !expands || depth > MOST_LEVELS {
        return vec![Part::Text { text: body, quoted: true }];
    }
    let mut word = Vec::new();
    Scanner { depth, ..Scanner::new(&body) }.double_quoted(&mut word, false);
    word
}

fn push(word: &mut Word, more: &str, quoted: bool) {
    match word.last_mut() {
        Some(Part::Text { text, quoted: last }) if *last == quoted => text.push_str(more),
        _ => word.push(Part::Text { text: more.to_owned(), quoted }),
    }
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Scanner { text, at: 0, depth: 0, after_heredocs: None, glued_parens: Vec::new() }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    pub fn eat(&mut self, prefix: &str) -> bool {
        let found = self.text.as_bytes()[self.at..].starts_with(prefix.as_bytes());
        if found {
            self.at += prefix.len();
        }
        found
    }

    /// `keep` must treat all bytes beyond ASCII alike.
    pub fn take_while(&mut self, keep: impl Fn(u8) -> bool) -> &'a str {
        let start = self.at;
        while self.peek().is_some_and(&keep) {
            self.at += 1;
        }
        &self.text[start..self.at]
    }

    pub fn take_char(&mut self) -> &'a str {
        let start = self.at;
        self.at += self.rest().chars().next().map_or(0, char::len_utf8);
        &self.text[start..self.at]
    }

    pub fn word(&mut self, until: Until) -> Word {
        let mut word = Vec::new();
        while let Some(byte) = self.peek() {
            match byte {
                b'<' | b'>' if self.eat("<(") || self.eat(">(") => {
                    word.push(Part::Process { script: self.substitution().to_owned() });
                }
                b' ' | b'\t' | b'\n' | b';' | b'&' | b'|' | b'(' | b')' | b'<' | b'>'
                    if until == Until::Operator =>
                {
                    break;
                }
                b'}' if until == Until::Brace => break,
                b'\\' => {
                    self.at += 1;
                    if !self.eat("\n") {
                        push(&mut word, self.take_char(), true);
                    }
                }
                b'\'' => {
                    self.at += 1;
                    push(&mut word, self.take_while(|byte| byte != b'\''), true);
                    self.eat("'");
                }
                b'"' | b'$' if self.eat("\"") || self.eat("$\"") => {
                    self.double_quoted(&mut word, true)
                }
                b'$' if self.eat("$'") => push(&mut word, &self.ansi_quoted(), true),
                b'$' | b'`' => self.expansion(&mut word, false),
                _ => {
                    push(&mut word, self.take_char(), false);
                    push(&mut word, self.take_while(|byte| byte.is_ascii_alphanumeric()), false);
                }
            }
        }
        word
    }

    /// Reads up to the closing quote or, in a heredoc, which has none, to the end.
    fn double_quoted(&mut self, word: &mut Word, closes: bool) {
        if self.peek().is_none_or(|byte| byte == b'"') {
            push(word, "", true);
        }
        while let Some(byte) = self.peek() {
            match byte {
                b'"' if closes => {
                    self.at += 1;
                    return;
                }
                b'\\' => {
                    self.at += 1;
                    match self.peek() {
                        Some(b'\n') => self.at += 1,
                        Some(b'$' | b'`' | b'\\') => push(word, self.take_char(), true),
                        Some(b'"') if closes => push(word, self.take_char(), true),
                        _ => push(word, "\\", true),
                    }
                }
                b'$' | b'`' => self.expansion(word, true),
                _ => {
                    push(word, self.take_char(), true);
                    push(
                        word,
                        self.take_while(|byte| !matches!(byte, b'"' | b'\\' | b'$' | b'`')),
                        true,
                    );
                }
            }
        }
    }

    fn ansi_quoted(&mut self) -> String {
        let mut text = String::new();
        loop {
            match self.take_char() {
                "" | "'" => return text,
                "\\" => match self.take_char() {
                    "n" => text.push('\n'),
                    "t" => text.push('\t'),
                    "r" => text.push('\r'),
                    "e" | "E" => text.push('\x1b'),
                    "x" => text.extend(self.coded_char(16, 2)),
                    "u" => text.extend(self.coded_char(16, 4)),
                    "0" | "1" | "2" | "3" => {
                        self.at -= 1;
                        text.extend(self.coded_char(8, 3));
                    }
                    plain @ ("\\" | "'" | "\"") => text.push_str(plain),
                    other => text.extend(["\\", other]),
                },
                other => text.push_str(other),
            }
        }
    }

    fn coded_char(&mut self, radix: u32, most: usize) -> Option<char> {
        let rest = self.rest();
        let digits = rest.chars().take(most).take_while(|c| c.is_digit(radix)).count();
        self.at += digits;
        char::from_u32(u32::from_str_radix(&rest[..digits], radix).ok()?)
    }

    fn expansion(&mut self, word: &mut Word, quoted: bool) {
        let part = if self.eat("`") {
            Part::Command { script: self.backquoted(quoted), quoted }
        } else if self.eat("$((") {
            let inner = self.balanced(b'(', b')', 2);
            Part::Opaque(heredoc(inner, true, false, self.depth + 4))
        } else if self.eat("$(") {
            Part::Command { script: self.substitution().to_owned(), quoted }
        } else if self.eat("${") {
            self.braced(quoted)
        } else {
            self.at += 1;
            let name = match self.peek() {
                Some(b'0'..=b'9' | b'@' | b'*' | b'#' | b'?' | b'$' | b'!' | b'-') => {
                    self.take_char()
                }
                _ => self.take_while(|byte| is_name_char(byte.into())),
            };
            if name.is_empty() {
                return push(word, "$", quoted);
            }
            Part::Parameter {
                name: name.to_owned(),
                index: String::new(),
                op: "",
                operand: Vec::new(),
                quoted,
            }
        };
        word.push(part);
    }

    fn backquoted(&mut self, quoted: bool) -> String {
        let mut script = String::new();
        loop {
            match self.take_char() {
                "" | "`" => return script,
                "\\" => match self.take_char() {
                    plain @ ("`" | "$" | "\\") => script.push_str(plain),
                    "\"" if quoted => script.push('"'),
                    other => script.extend(["\\", other]),
                },
                other => script.push_str(other),
            }
        }
    }

    /// What follows `${`.
    fn braced(&mut self, quoted: bool) -> Part {
        if self.depth >= MOST_LEVELS {
            self.balanced(b'{', b'}', 1);
            return Part::Opaque(Vec::new());
        }
        let name = match self.peek() {
            Some(b'@' | b'*') => self.take_char(),
            _ => self.take_while(|byte| is_name_char(byte.into())),
        };
        let index = if self.eat("[") { self.balanced(b'[', b']', 1) } else { "" };
        let op = OPERATORS.into_iter().find(|op| self.eat(op)).unwrap_or("");
        self.depth += 1;
        let operand = self.word(Until::Brace);
        self.depth -= 1;
        self.eat("}");
        if name.is_empty() || (op.is_empty() && !operand.is_empty()) {
            return Part::Opaque(operand);
        }
        Part::Parameter { name: name.to_owned(), index: index.to_owned(), op, operand, quoted }
    }

    /// The script that follows `$(`, up to its `)`.
    fn substitution(&mut self) -> &'a str {
        if self.depth >= MOST_LEVELS {
            return self.balanced(b'(', b')', 1);
        }
        let (start, outer_heredocs) = (self.at, self.after_heredocs.take());
        self.depth += 1;
        self.script(true);
        self.depth -= 1;
        self.after_heredocs = outer_heredocs;
        let script = &self.text[start..self.at];
        self.eat(")");
        script
    }

    /// Skips past the end of `level` open brackets, and returns the text before the last one.
    pub fn balanced(&mut self, open: u8, close: u8, mut level: usize) -> &'a str {
        let start = self.at;
        while let Some(byte) = self.peek() {
            self.at += 1;
            level = level + usize::from(byte == open) - usize::from(byte == close);
            if level == 0 {
                return &self.text[start..self.at - 1];
            }
        }
        &self.text[start..]
    }
}
