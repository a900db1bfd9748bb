//! Bash text to a small tree that keeps only what decides effects.
//!
//! shuck-parser finds the structure. Words are taken from the source and split into parts here, so
//! that the parser and the fallback agree on them. A substitution stays text until it is run.

mod loose;
mod lower;
mod parse;
mod word;

use std::sync::Arc;

pub(crate) use parse::Parser;

#[derive(Debug)]
pub(crate) enum Node {
    Simple {
        assigns: Vec<Assign>,
        words: Vec<Word>,
    },
    /// `export`, `local`, `declare` and their kin.
    Declare {
        local: bool,
        export: bool,
        assigns: Vec<Assign>,
        names: Vec<String>,
    },
    Chain(Vec<(Link, Node)>),
    Pipe(Vec<Node>),
    Not(Box<Node>),
    Subshell(Box<Node>),
    Background(Box<Node>),
    Redirected(Box<Node>, Vec<Redirect>),
    If {
        condition: Box<Node>,
        then: Box<Node>,
        otherwise: Box<Node>,
    },
    Case {
        word: Word,
        arms: Vec<(Vec<Word>, Node)>,
    },
    /// No words stand for `"$@"`.
    For {
        name: String,
        words: Option<Vec<Word>>,
        body: Box<Node>,
    },
    While {
        condition: Box<Node>,
        body: Box<Node>,
    },
    Function {
        name: String,
        body: Arc<Node>,
    },
    /// `[[ word == pattern ]]`
    Match {
        word: Word,
        pattern: Word,
    },
    /// Runs the word's substitutions, and makes the named variables unknown.
    Opaque {
        word: Word,
        changes: Vec<String>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Link {
    Always,
    And,
    Or,
}

#[derive(Debug)]
pub(crate) struct Assign {
    pub name: String,
    pub append: bool,
    pub value: Assigned,
}

#[derive(Debug)]
pub(crate) enum Assigned {
    Scalar(Word),
    Array(Vec<Word>),
}

#[derive(Debug)]
pub(crate) struct Redirect {
    pub fd: Option<i32>,
    pub kind: RedirectKind,
    pub word: Word,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum RedirectKind {
    Overwrite,
    Append,
    ReadWrite,
    /// `>&`: a descriptor, or else a file.
    Duplicate,
    Input,
    /// A heredoc or here-string: the word is the input.
    Here,
}

pub(crate) type Word = Vec<Part>;

#[derive(Clone, Debug)]
pub(crate) enum Part {
    Text {
        text: String,
        quoted: bool,
    },
    /// `${name[index]OP operand}`; the last three may be empty.
    Parameter {
        name: String,
        index: String,
        op: &'static str,
        operand: Word,
        quoted: bool,
    },
    Command {
        script: String,
        quoted: bool,
    },
    /// `<(…)` or `>(…)`
    Process {
        script: String,
    },
    /// Its value is unknown, but the substitutions inside it run.
    Opaque(Word),
}

impl Node {
    fn nothing() -> Node {
        Node::Chain(Vec::new())
    }

    fn redirected(self, redirects: Vec<Redirect>) -> Node {
        if redirects.is_empty() { self } else { Node::Redirected(Box::new(self), redirects) }
    }

    /// Arithmetic, which may assign to any name in it.
    fn arithmetic(text: &str) -> Node {
        let names = text.split(|c: char| !is_name_char(c)).filter(|name| is_name(name));
        Node::Opaque { word: word::whole(text), changes: names.map(String::from).collect() }
    }
}

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit()) && text.chars().all(is_name_char)
}
