//! Edits a JSON text by splicing, so that every byte outside the edit stays as it was.
//!
//! Removing what was just added gives back the same bytes, except for the white space inside a
//! container that was empty: [`Document::raw`] and [`Document::replace_raw`] can carry that over.
//! Places are named by JSON Pointers, which must exist unless a method says otherwise.

use std::ops::Range;

use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ast};
use mopup_base::text::split_mark;
use serde::Serialize;
use serde_json::Value;
use serde_json::ser::PrettyFormatter;

/// Why a text cannot be edited, and where.
#[derive(Debug, thiserror::Error)]
#[error("line {line}, column {column}: {problem}")]
pub struct Malformed {
    pub line: usize,
    pub column: usize,
    pub problem: String,
}

#[derive(Clone)]
pub struct Document {
    bom: String,
    text: String,
    value: Value,
    has_comments: bool,
}

/// The byte ranges of a value, and of its members with their keys.
struct Node {
    span: Range<usize>,
    members: Vec<Range<usize>>,
    is_object: bool,
}

impl Document {
    /// Accepts strict JSON after an optional byte order mark. A blank text counts as `{}`.
    pub fn parse(text: &str) -> Result<Self, Malformed> {
        Self::read(text, false)
    }

    /// Also accepts comments, and keeps them.
    pub fn parse_with_comments(text: &str) -> Result<Self, Malformed> {
        Self::read(text, true)
    }

    fn read(text: &str, has_comments: bool) -> Result<Self, Malformed> {
        let (bom, text) = split_mark(text);
        let text = if is_blank(text) { "{}\n" } else { text };
        let value = value_of(text, has_comments).map_err(|error| {
            let message = error.to_string();
            let problem = message.rsplit_once(" at line ").map_or(&*message, |(start, _)| start);
            Malformed { line: error.line(), column: error.column(), problem: problem.to_owned() }
        })?;
        if let Err(error) =
            jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default())
        {
            let (line, column) = (error.line_display(), error.column_display());
            return Err(Malformed { line, column, problem: error.kind().to_string() });
        }
        Ok(Self { bom: bom.to_owned(), text: text.to_owned(), value, has_comments })
    }

    pub fn text(&self) -> String {
        format!("{}{}", self.bom, self.text)
    }

    pub fn get(&self, pointer: &str) -> Option<&Value> {
        self.value.pointer(pointer)
    }

    /// The value as it is spelt in the text.
    pub fn raw(&self, pointer: &str) -> String {
        self.text[self.node(pointer).span].to_owned()
    }

    pub fn malformed_at(&self, pointer: &str, problem: String) -> Malformed {
        let before = &self.text[..self.node(pointer).span.start];
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        Malformed { line, column, problem }
    }

    /// Adds a last member, laid out like the one before it. An object's member needs a `key`.
    pub fn append(&mut self, pointer: &str, key: Option<&str>, value: &impl Serialize) {
        let Node { span, members, .. } = self.node(pointer);
        let newline = self.newline();
        let member = |indent: Option<&str>| {
            let colon = if indent.is_some() { ": " } else { ":" };
            let label = key.map(|key| format!("{}{colon}", Value::from(key))).unwrap_or_default();
            label + &self.render(value, indent)
        };
        let inside = span.start + 1..span.end - 1;
        let (range, text) = match members.last() {
            Some(last) if self.text[span.start..members[0].start].contains('\n') => {
                let indent = self.indent_at(last.start);
                (last.end..last.end, format!(",{newline}{indent}{}", member(Some(indent))))
            }
            Some(last) => (last.end..last.end, format!(",{}", member(None))),
            None if !is_blank(&self.text[inside.clone()]) => {
                (inside.start..inside.start, member(None))
            }
            None if pointer.is_empty() || self.is_laid_out() => {
                let outer = self.indent_at(span.start);
                let inner = format!("{outer}{}", self.indent_unit());
                (inside, format!("{newline}{inner}{}{newline}{outer}", member(Some(&inner))))
            }
            None => (inside, member(None)),
        };
        self.splice(range, &text);
    }

    pub fn replace(&mut self, pointer: &str, value: &impl Serialize) {
        let span = self.node(pointer).span;
        let spans_lines = self.text[span.clone()].contains('\n');
        let text = self.render(value, spans_lines.then(|| self.indent_at(span.start)));
        self.splice(span, &text);
    }

    /// Puts back what [`Self::raw`] gave. Does nothing if that is not JSON.
    pub fn replace_raw(&mut self, pointer: &str, raw: &str) {
        if value_of(raw, self.has_comments).is_ok() {
            self.splice(self.node(pointer).span, raw);
        }
    }

    /// Takes a member out of its container, with one comma and the white space that came with it.
    pub fn remove(&mut self, pointer: &str) {
        let end = self.node(pointer).span.end;
        let Node { span, members, is_object } = self.node(parent(pointer));
        let index = members.iter().position(|member| member.end == end).expect("a member");
        // A comment beside it is the user's, so then only the member and its comma go.
        let gaps = [
            index.checked_sub(1).map_or(span.start + 1, |before| members[before].end)
                ..members[index].start,
            end..members.get(index + 1).map_or(span.end - 1, |next| next.start),
        ];
        let taken = if index == 0 { &gaps[..] } else { &gaps[..1] };
        if taken.iter().any(|gap| self.text[gap.clone()].contains('/')) {
            let (gap, plain) = (&gaps[usize::from(index == 0)], blank_comments(&self.text));
            if let Some(comma) = plain[gap.clone()].find(',').map(|at| gap.start + at) {
                self.text.replace_range(comma..=comma, " ");
            }
            return self.splice(members[index].clone(), "");
        }
        match (index, members.get(1)) {
            (0, None) => self.splice(span, if is_object { "{}" } else { "[]" }),
            (0, Some(next)) => self.splice(members[0].start..next.start, ""),
            _ => self.splice(members[index - 1].end..end, ""),
        }
    }

    fn splice(&mut self, range: Range<usize>, text: &str) {
        self.text.replace_range(range, text);
        self.value = value_of(&self.text, self.has_comments).expect("an edit keeps the text valid");
    }

    fn node(&self, pointer: &str) -> Node {
        let parsed =
            jsonc_parser::parse_to_ast(&self.text, &Default::default(), &Default::default());
        let root = parsed.ok().and_then(|parsed| parsed.value).expect("the text is valid");
        let found = pointer.split('/').skip(1).try_fold(&root, |value, step| match value {
            // Of two equal keys the later one counts, as in JavaScript.
            ast::Value::Object(object) => {
                let mut members = object.properties.iter();
                members.rfind(|member| escape(member.name.as_str()) == step).map(|m| &m.value)
            }
            ast::Value::Array(array) => array.elements.get(step.parse::<usize>().ok()?),
            _ => None,
        });
        let found = found.expect("the pointer names a value");
        let members = match found {
            ast::Value::Object(object) => object.properties.iter().map(span).collect(),
            ast::Value::Array(array) => array.elements.iter().map(span).collect(),
            _ => Vec::new(),
        };
        Node { span: span(found), members, is_object: found.as_object().is_some() }
    }

    /// On several lines that continue at `indent`, or else on one.
    fn render(&self, value: &impl Serialize, indent: Option<&str>) -> String {
        let Some(indent) = indent else {
            return serde_json::to_string(value).expect("plain data");
        };
        let mut bytes = Vec::new();
        let formatter = PrettyFormatter::with_indent(self.indent_unit().as_bytes());
        let mut serializer = serde_json::Serializer::with_formatter(&mut bytes, formatter);
        value.serialize(&mut serializer).expect("plain data");
        String::from_utf8_lossy(&bytes).replace('\n', &format!("{}{indent}", self.newline()))
    }

    fn newline(&self) -> &'static str {
        if self.text.contains("\r\n") { "\r\n" } else { "\n" }
    }

    fn is_laid_out(&self) -> bool {
        self.text.trim().contains('\n')
    }

    fn indent_at(&self, offset: usize) -> &str {
        let line = &self.text[self.text[..offset].rfind('\n').map_or(0, |at| at + 1)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    fn indent_unit(&self) -> &str {
        let first = self.node("").members.first().map(|member| self.indent_at(member.start));
        first.filter(|indent| !indent.is_empty()).unwrap_or("  ")
    }
}

fn value_of(text: &str, has_comments: bool) -> serde_json::Result<Value> {
    if has_comments {
        serde_json::from_str(&blank_comments(text))
    } else {
        serde_json::from_str(text)
    }
}

/// The text with spaces in place of its comments, so that every position stays as it was.
fn blank_comments(text: &str) -> String {
    let (mut scanner, mut plain) =
        (Scanner::new(text, &Default::default()), text.as_bytes().to_vec());
    while let Ok(Some(token)) = scanner.scan() {
        if matches!(token, Token::CommentLine(_) | Token::CommentBlock(_)) {
            let comment = &mut plain[scanner.token_start()..scanner.token_end()];
            comment.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        }
    }
    String::from_utf8_lossy(&plain).into_owned()
}

fn span(node: &impl Ranged) -> Range<usize> {
    node.start()..node.end()
}

pub fn is_blank(text: &str) -> bool {
    split_mark(text).1.trim().is_empty()
}

/// A key as one step of a pointer.
pub fn escape(key: &str) -> String {
    key.replace('~', "~0").replace('/', "~1")
}

pub fn parent(pointer: &str) -> &str {
    pointer.rsplit_once('/').map_or("", |(parent, _)| parent)
}
