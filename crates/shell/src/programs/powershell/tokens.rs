//! PowerShell text to tokens. Never fails: an unclosed string runs to the end of the input.

use std::mem::take;

#[derive(Debug, PartialEq)]
pub(super) enum Token {
    /// `bare` if it starts without a quote or a `$`, so that it can be a command or a parameter.
    Word {
        parts: Vec<Part>,
        bare: bool,
    },
    /// `$name =`
    Assign(String),
    /// `(`, `$(` or `@(`
    Open,
    Close,
    BlockOpen,
    BlockClose,
    Comma,
    Pipe,
    /// `;`, a new line, `&&` or `||`
    End,
    /// `&`, which calls a command or, after one, puts it in the background.
    Ampersand,
    Redirect {
        append: bool,
    },
}

#[derive(Debug, PartialEq)]
pub(super) enum Part {
    Text(String),
    Variable(String),
    /// `"$(…)"`
    Script(String),
}

struct Lexer<'a> {
    rest: &'a str,
}

pub(super) fn tokens(text: &str) -> Vec<Token> {
    let (mut lexer, mut tokens) = (Lexer { rest: text }, Vec::new());
    while !lexer.rest.is_empty() {
        match lexer.token() {
            Some(Token::End) if matches!(tokens.last(), Some(Token::Pipe | Token::Comma)) => {}
            token => tokens.extend(token),
        }
    }
    tokens
}

impl<'a> Lexer<'a> {
    fn eat(&mut self, prefixes: &[&str]) -> bool {
        let rest = prefixes.iter().find_map(|prefix| self.rest.strip_prefix(prefix));
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn next(&mut self) -> Option<char> {
        let c = self.rest.chars().next()?;
        self.rest = &self.rest[c.len_utf8()..];
        Some(c)
    }

    /// The text before `end`, which is skipped too.
    fn until(&mut self, end: &str) -> &'a str {
        let (text, rest) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        self.rest = rest;
        text
    }

    fn token(&mut self) -> Option<Token> {
        let token = match self.rest.as_bytes() {
            [b'#', ..] => {
                self.until("\n");
                return Some(Token::End);
            }
            [b'<', b'#', ..] => {
                self.until("#>");
                return None;
            }
            [b'1'..=b'6' | b'*', b'>', ..] | [b'>', ..] => {
                self.until(">");
                let append = self.eat(&[">"]);
                return (!self.eat(&["&1", "&2"])).then_some(Token::Redirect { append });
            }
            _ if self.eat(&[" ", "\t", "\r", "`\n", "`\r\n"]) => return None,
            _ if self.eat(&["\n", ";", "&&", "||"]) => Token::End,
            _ if self.eat(&["(", "$(", "@("]) => Token::Open,
            _ if self.eat(&["{", "@{"]) => Token::BlockOpen,
            _ if self.eat(&[")"]) => Token::Close,
            _ if self.eat(&["}"]) => Token::BlockClose,
            _ if self.eat(&[","]) => Token::Comma,
            _ if self.eat(&["|"]) => Token::Pipe,
            _ if self.eat(&["&"]) => Token::Ampersand,
            _ => self.word(),
        };
        Some(token)
    }

    fn word(&mut self) -> Token {
        let bare = !self.rest.starts_with(['\'', '"', '$', '@']);
        let mut parts = Vec::new();
        if self.eat(&["@'\n", "@'\r\n"]) {
            parts.push(Part::Text(self.until("\n'@").to_owned()));
        } else if self.eat(&["@\"\n", "@\"\r\n"]) {
            Lexer { rest: self.until("\n\"@") }.expanding(&mut parts, false);
        } else if self.rest.starts_with('@') {
            // Splatting: `@name` stands for arguments that are held in a variable.
            self.next();
            parts.push(Part::Variable(String::new()));
        }
        while !self
            .rest
            .starts_with([' ', '\t', '\r', '\n', ';', '(', ')', '{', '}', ',', '|', '&'])
        {
            match self.next() {
                None => break,
                Some('\'') => {
                    push(&mut parts, self.until("'"));
                    if self.rest.starts_with('\'') {
                        push(&mut parts, "'");
                    }
                }
                Some('"') => self.expanding(&mut parts, true),
                Some('$') => {
                    let part = self.variable();
                    let after = self.rest.trim_start_matches(' ');
                    if let (Part::Variable(name), true, Some(rest)) =
                        (&part, parts.is_empty(), after.strip_prefix('='))
                    {
                        self.rest = rest;
                        return Token::Assign(name.clone());
                    }
                    parts.push(part);
                }
                Some(c) => {
                    let c = if c == '`' { self.next().unwrap_or(c) } else { c };
                    push(&mut parts, c.encode_utf8(&mut [0; 4]));
                }
            }
        }
        Token::Word { parts, bare }
    }

    fn expanding(&mut self, parts: &mut Vec<Part>, closes: bool) {
        let mut text = String::new();
        while let Some(c) = self.next() {
            match c {
                '"' if closes && !self.eat(&["\""]) => break,
                '`' => text.extend(self.next().map(|c| if c == 'n' { '\n' } else { c })),
                '$' => {
                    push(parts, &take(&mut text));
                    parts.push(self.variable());
                }
                _ => text.push(c),
            }
        }
        push(parts, &text);
    }

    /// What follows a `$`.
    fn variable(&mut self) -> Part {
        if self.eat(&["{"]) {
            return Part::Variable(self.until("}").to_owned());
        }
        if self.eat(&["("]) {
            let mut level = 1;
            let end = self.rest.find(|c| {
                level += i32::from(c == '(') - i32::from(c == ')');
                level == 0
            });
            let (script, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
            self.rest = rest.strip_prefix(')').unwrap_or(rest);
            return Part::Script(script.to_owned());
        }
        let end = self.rest.find(|c: char| !c.is_alphanumeric() && c != '_' && c != ':');
        let (name, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        if name.is_empty() { Part::Text("$".into()) } else { Part::Variable(name.to_owned()) }
    }
}

fn push(parts: &mut Vec<Part>, more: &str) {
    match parts.last_mut() {
        Some(Part::Text(text)) => text.push_str(more),
        _ => parts.push(Part::Text(more.to_owned())),
    }
}
