//! The word-level reading, for text that the parser rejects. It also finds where a substitution ends.
//!
//! It knows quotes, comments, heredocs, redirections, pipes, lists and subshells. It steps over
//! keywords, so every command in a condition, a loop or a function counts as run once.

use std::mem::take;

use super::word::{Scanner, Until, heredoc};
use super::{Assign, Assigned, Link, Node, Part, Redirect, RedirectKind, Word, is_name};

/// Subshells deeper than this share the scope of the one around them.
const MOST_SUBSHELLS: usize = 8;

pub(super) const KEYWORDS: [&str; 20] = [
    "if", "then", "else", "elif", "fi", "do", "done", "while", "until", "!", "{", "}", "time",
    "coproc", "esac", "case", "for", "select", "function", "[[",
];

const REDIRECTS: [(&str, RedirectKind); 10] = [
    ("<<<", RedirectKind::Here),
    ("&>>", RedirectKind::Append),
    ("&>", RedirectKind::Overwrite),
    (">>", RedirectKind::Append),
    (">|", RedirectKind::Overwrite),
    (">&", RedirectKind::Duplicate),
    ("<>", RedirectKind::ReadWrite),
    ("<&", RedirectKind::Input),
    (">", RedirectKind::Overwrite),
    ("<", RedirectKind::Input),
];

/// A list of commands that is being collected.
#[derive(Default)]
struct List {
    done: Vec<(Link, Node)>,
    link: Option<Link>,
    pipe: Vec<Node>,
    group: Option<Node>,
    assigns: Vec<Assign>,
    words: Vec<Word>,
    redirects: Vec<Redirect>,
}

impl List {
    fn end_command(&mut self) {
        let (assigns, words) = (take(&mut self.assigns), take(&mut self.words));
        let empty = assigns.is_empty() && words.is_empty() && self.redirects.is_empty();
        let node = self.group.take().or((!empty).then_some(Node::Simple { assigns, words }));
        self.pipe.extend(node.map(|node| node.redirected(take(&mut self.redirects))));
    }

    fn end_pipeline(&mut self, background: bool) {
        self.end_command();
        let node = if self.pipe.len() > 1 {
            Some(Node::Pipe(take(&mut self.pipe)))
        } else {
            self.pipe.pop()
        };
        if let Some(node) = node {
            let node = if background { Node::Background(Box::new(node)) } else { node };
            self.done.push((self.link.take().unwrap_or(Link::Always), node));
        }
    }

    fn finish(mut self) -> Node {
        self.end_pipeline(false);
        Node::Chain(self.done)
    }

    fn add(&mut self, mut word: Word) {
        if self.words.is_empty()
            && let Some(Part::Text { text, quoted: false }) = word.first_mut()
            && let Some((target, value)) = text.split_once('=')
            && is_name(target.trim_end_matches('+'))
        {
            let (name, append) = (target.trim_end_matches('+').to_owned(), target.ends_with('+'));
            *text = value.to_owned();
            self.assigns.push(Assign { name, append, value: Assigned::Scalar(word) });
        } else {
            self.words.push(word);
        }
    }
}

impl Scanner<'_> {
    /// Reads commands to the end or, in a substitution, up to its `)`.
    pub fn script(&mut self, in_substitution: bool) -> Node {
        let (mut list, mut outer) = (List::default(), Vec::new());
        let (mut parens, mut cases) = (0, 0_usize);
        while let Some(byte) = self.peek() {
            match byte {
                b' ' | b'\t' => self.at += 1,
                b'\\' if self.eat("\\\n") => {}
                b'#' => drop(self.take_while(|byte| byte != b'\n')),
                b'\n' => {
                    self.at = self.after_heredocs.take().unwrap_or(0).max(self.at + 1);
                    if !list.words.is_empty() || list.pipe.is_empty() {
                        list.end_pipeline(false);
                    }
                }
                b'&' | b'|' if self.eat("&&") || self.eat("||") => {
                    list.end_pipeline(false);
                    list.link = Some(if byte == b'&' { Link::And } else { Link::Or });
                }
                b'|' if self.eat("|&") || self.eat("|") => list.end_command(),
                b'0'..=b'9' | b'<' | b'>' | b'&'
                    if self.redirect(&mut list.redirects, in_substitution) => {}
                b';' | b'&' => {
                    self.at += 1;
                    list.end_pipeline(byte == b'&');
                }
                b'(' if self.eat("((") => list.group = Some(self.double_paren(&mut parens)),
                b'(' if self.text[..self.at].ends_with('=') => {
                    self.at += 1;
                    self.balanced(b'(', b')', 1);
                    if let Some(assign) = list.assigns.last_mut() {
                        assign.value = Assigned::Scalar(vec![Part::Opaque(Vec::new())]);
                    }
                }
                b'(' if self.eat("()") => list.words.clear(),
                b'(' => {
                    self.at += 1;
                    parens += 1;
                    if parens == outer.len() + 1 && parens <= MOST_SUBSHELLS {
                        outer.push(take(&mut list));
                    }
                }
                b')' if parens == 0 && cases == 0 && in_substitution => break,
                b')' => {
                    self.at += 1;
                    if parens == 0 && cases > 0 {
                        (list.words, list.pipe) = Default::default();
                    }
                    parens = parens.saturating_sub(1);
                    if parens < outer.len() {
                        close_subshell(&mut list, &mut outer);
                    } else {
                        list.end_pipeline(false);
                    }
                }
                _ => self.command_word(&mut list, &mut cases),
            }
        }
        while !outer.is_empty() {
            close_subshell(&mut list, &mut outer);
        }
        list.finish()
    }

    /// What follows `((`: arithmetic, or else two subshells, whose scope is then not kept.
    fn double_paren(&mut self, parens: &mut usize) -> Node {
        let start = self.at;
        let inner = self.take_while(|byte| byte != b'(' && byte != b')');
        if self.eat("))") {
            return Node::arithmetic(inner);
        }
        self.at = start;
        *parens += 2;
        Node::nothing()
    }

    fn command_word(&mut self, list: &mut List, cases: &mut usize) {
        let start = self.at;
        let word = self.word(Until::Operator);
        let raw = &self.text[start..self.at];
        if list.group.is_some() {
            list.end_pipeline(false);
        }
        if !list.words.is_empty() || !KEYWORDS.contains(&raw) {
            return list.add(word);
        }
        match raw {
            "esac" => *cases = cases.saturating_sub(1),
            "case" | "for" | "select" | "function" | "[[" => {
                *cases += usize::from(raw == "case");
                let mut words = Vec::new();
                let changes = self.header(raw, &mut words);
                list.done.push((Link::Always, Node::Opaque { word: words, changes }));
            }
            _ => {}
        }
    }

    /// Steps over the words after a keyword that are no command. Returns the variables they set.
    fn header(&mut self, keyword: &str, words: &mut Word) -> Vec<String> {
        let mut changes = Vec::new();
        loop {
            self.take_while(|byte| {
                byte == b' ' || byte == b'\t' || (keyword == "[[" && b"<>&|()".contains(&byte))
            });
            let start = self.at;
            words.extend(self.word(Until::Operator));
            let raw = &self.text[start..self.at];
            if raw.is_empty()
                || matches!((keyword, raw), ("function", _) | ("case", "in") | ("[[", "]]"))
            {
                return changes;
            }
            if changes.is_empty() && matches!(keyword, "for" | "select") {
                changes.push(raw.to_owned());
            }
        }
    }

    fn redirect(&mut self, redirects: &mut Vec<Redirect>, in_substitution: bool) -> bool {
        let start = self.at;
        let fd = self.take_while(|byte| byte.is_ascii_digit()).parse().ok();
        let rest = self.rest();
        if rest.starts_with("<<") && !rest.starts_with("<<<") {
            self.at += 2;
            redirects.push(Redirect {
                fd,
                kind: RedirectKind::Here,
                word: self.heredoc(in_substitution),
            });
            return true;
        }
        let is_word = rest.starts_with("<(")
            || rest.starts_with(">(")
            || (fd.is_some() && rest.starts_with('&'));
        let Some((_, kind)) = REDIRECTS.into_iter().find(|(op, _)| !is_word && self.eat(op)) else {
            self.at = start;
            return false;
        };
        self.take_while(|byte| byte == b' ' || byte == b'\t');
        redirects.push(Redirect { fd, kind, word: self.word(Until::Operator) });
        true
    }

    /// Reads the delimiter, and looks ahead for the body.
    fn heredoc(&mut self, in_substitution: bool) -> Word {
        let strip_tabs = self.eat("-");
        self.take_while(|byte| byte == b' ' || byte == b'\t');
        let raw = self.take_while(|byte| !b" \t\n;&|()<>".contains(&byte));
        let delimiter = raw.replace(['\'', '"', '\\'], "");
        let next_line =
            || self.rest().find('\n').map_or(self.text.len(), |offset| self.at + offset + 1);
        let start = self.after_heredocs.unwrap_or_else(next_line);
        let (mut end, mut resume) = (start, self.text.len());
        for line in self.text[start..].split_inclusive('\n') {
            let bare = if strip_tabs { line.trim_start_matches('\t') } else { line };
            if let Some(tail) = bare.strip_prefix(&delimiter) {
                let glued = in_substitution && tail.starts_with(')');
                if glued || tail.is_empty() || tail == "\n" {
                    resume = end + line.len() - if glued { tail.len() } else { 0 };
                    self.glued_parens.extend(glued.then_some(resume));
                    break;
                }
            }
            end += line.len();
        }
        self.after_heredocs = Some(resume);
        heredoc(&self.text[start..end], raw == delimiter, strip_tabs, self.depth + 1)
    }
}

fn close_subshell(list: &mut List, outer: &mut Vec<List>) {
    let inner = std::mem::replace(list, outer.pop().unwrap_or_default());
    list.end_command();
    list.group = Some(Node::Subshell(Box::new(inner.finish())));
}
