//! Bash's expansions, from a word to arguments: braces, `~`, parameters, substitutions, splitting, globs.

use std::mem::take;

use crate::braces;
use crate::shell::{STEP, Shell, cost};
use crate::syntax::{Part, Word};
use crate::value::Value;
use crate::wildcard::{Wildcard, escape};

/// Stands in a script's text for a part that is not known, and is unknown when the script is run.
const HOLE: &str = "${__unknown__}";
/// Longer values are not matched against patterns, which could take quadratic time or worse.
const MOST_MATCHED_BYTES: usize = 512;

/// A word's value, piece by piece.
enum Piece {
    Quoted(Value),
    /// Written without quotes: may hold wildcards.
    Bare(String),
    /// Expanded without quotes: may hold wildcards, and is split.
    Split(Value),
    /// Between the elements of `"$@"` or of an array.
    Boundary,
}

/// An argument that is being put together.
#[derive(Default)]
struct Field {
    value: Option<Value>,
    pattern: String,
    wild: bool,
}

impl Field {
    fn add(&mut self, value: Value, quoted: bool) {
        if quoted {
            self.pattern.push_str(&escape(value.start()));
        } else {
            self.pattern.push_str(value.start());
            self.wild |= value.start().contains(['*', '?', '[']);
        }
        self.value = Some(self.value.take().unwrap_or(Value::EMPTY).then(value));
    }
}

impl Shell<'_> {
    pub fn fields(&mut self, words: &[Word]) -> Vec<Value> {
        let mut fields = Vec::new();
        words.iter().for_each(|word| self.expand(word, true, &mut fields));
        fields
    }

    pub fn expand(&mut self, word: &Word, globs: bool, fields: &mut Vec<Value>) {
        if !braces::may_expand(word) {
            return self.split(word, globs, fields);
        }
        match braces::expand(word, &mut |bytes| self.spend(bytes)) {
            Some(words) => words.iter().for_each(|word| self.split(word, globs, fields)),
            None => fields.push(Value::UNKNOWN),
        }
    }

    fn split(&mut self, word: &Word, globs: bool, fields: &mut Vec<Value>) {
        let mut field = Field::default();
        for piece in self.pieces(word) {
            match piece {
                Piece::Bare(text) if text.is_empty() => {}
                Piece::Bare(text) => field.add(Value::Text(text), false),
                Piece::Boundary => self.finish(take(&mut field), globs, fields),
                Piece::Split(Value::Text(text)) => {
                    let separators = self.separators();
                    for (index, part) in text.split(|c| separators.contains(c)).enumerate() {
                        if index > 0 {
                            self.spend(STEP);
                            self.finish(take(&mut field), globs, fields);
                        }
                        if !part.is_empty() {
                            field.add(part.into(), false);
                        }
                    }
                }
                Piece::Quoted(value) | Piece::Split(value) => field.add(value, true),
            }
        }
        self.finish(field, globs, fields);
    }

    pub fn separators(&self) -> String {
        let set = self.scope.variable("IFS").and_then(|ifs| ifs.values.first()?.text());
        set.unwrap_or(" \t\n").chars().take(16).collect()
    }

    fn finish(&mut self, field: Field, globs: bool, fields: &mut Vec<Value>) {
        let Some(value) = field.value else { return };
        let found = if globs && field.wild && value.text().is_some() {
            self.glob(&field.pattern)
        } else {
            Vec::new()
        };
        if found.is_empty() { fields.push(value) } else { fields.extend(found) }
    }

    /// A word that is neither split nor globbed.
    pub fn scalar(&mut self, word: &Word) -> Value {
        self.piece_values(word).into_iter().fold(Value::EMPTY, Value::then)
    }

    /// The text of a heredoc, in which what is unknown does not hide the rest from a shell that reads it.
    pub fn script_text(&mut self, word: &Word) -> Value {
        let mut values = self.piece_values(word);
        if values.len() == 1 {
            return values.remove(0);
        }
        Value::Text(values.iter().map(|value| value.text().unwrap_or(HOLE)).collect())
    }

    fn piece_values(&mut self, word: &Word) -> Vec<Value> {
        let value = |piece| match piece {
            Piece::Quoted(value) | Piece::Split(value) => value,
            Piece::Bare(text) => Value::Text(text),
            Piece::Boundary => " ".into(),
        };
        self.pieces(word).into_iter().map(value).collect()
    }

    /// What `< word` supplies: known only for `< <(command)`.
    pub fn redirected_input(&mut self, word: &Word) -> Value {
        if let [Part::Process { script }] = &word[..] {
            return self.substitute(script);
        }
        self.scalar(word);
        Value::UNKNOWN
    }

    fn pattern(&mut self, word: &Word) -> Option<Wildcard> {
        let text = |piece| match piece {
            Piece::Quoted(value) => value.text().map(escape),
            Piece::Split(value) => value.owned(),
            // Extended patterns such as `@(a|b)` are not read.
            Piece::Bare(text) => Some(text).filter(|text| !text.contains('(')),
            Piece::Boundary => None,
        };
        let pattern: String = self.pieces(word).into_iter().map(text).collect::<Option<_>>()?;
        (pattern.len() <= MOST_MATCHED_BYTES).then(|| Wildcard::new(&pattern, false))
    }

    pub fn matches(&mut self, value: &Value, pattern: &Word) -> Option<bool> {
        let pattern = self.pattern(pattern)?;
        let text = value.text().filter(|text| self.spend(text.len() * pattern.size()))?;
        Some(pattern.matches(text))
    }

    fn pieces(&mut self, word: &Word) -> Vec<Piece> {
        let mut pieces = Vec::with_capacity(word.len());
        let piece = |value, quoted| if quoted { Piece::Quoted(value) } else { Piece::Split(value) };
        for (position, part) in word.iter().enumerate() {
            match part {
                Part::Text { text, quoted } => {
                    self.spend(text.len() / 4 + 1);
                    if *quoted {
                        pieces.push(Piece::Quoted(text.as_str().into()));
                    } else if position == 0
                        && text.starts_with('~')
                        && (word.len() == 1 || text.contains('/'))
                    {
                        let (prefix, rest) = text.split_at(text.find('/').unwrap_or(text.len()));
                        pieces.extend([
                            Piece::Quoted(self.tilde(prefix)),
                            Piece::Bare(rest.to_owned()),
                        ]);
                    } else {
                        pieces.push(Piece::Bare(text.clone()));
                    }
                }
                Part::Parameter { name, index, op, operand, quoted } => {
                    for (position, value) in
                        self.parameter(name, index, op, operand).into_iter().enumerate()
                    {
                        pieces.extend((position > 0).then_some(Piece::Boundary));
                        pieces.push(piece(value, *quoted));
                    }
                }
                Part::Command { script, quoted } => {
                    let mut output = self.substitute(script);
                    if let Value::Text(text) = &mut output {
                        text.truncate(text.trim_end_matches('\n').len());
                    }
                    pieces.push(piece(output, *quoted));
                }
                Part::Process { script } => {
                    self.substitute(script);
                    pieces.push(Piece::Quoted("/dev/fd/63".into()));
                }
                Part::Opaque(inner) => {
                    self.scalar(inner);
                    pieces.push(Piece::Quoted(Value::UNKNOWN));
                }
            }
        }
        pieces
    }

    fn tilde(&mut self, prefix: &str) -> Value {
        match prefix {
            "~" => self.home(),
            "~+" => self.lookup("PWD").remove(0),
            _ => Value::UNKNOWN,
        }
    }

    fn substitute(&mut self, script: &str) -> Value {
        let (input, shown) = (take(&mut self.input), self.asides.shown.len());
        let output = self.subshell(|shell| shell.run_text(&script.into()));
        self.asides.hide_from(shown);
        self.input = input;
        output
    }

    /// A variable's elements. There are none if it is known to be unset.
    pub fn lookup(&mut self, name: &str) -> Vec<Value> {
        let folder = |folder: Option<&str>| folder.map(String::from).into();
        if !self.spend(STEP) {
            return vec![Value::UNKNOWN];
        }
        let values = match (name, &self.scope.parameters, name.parse::<usize>()) {
            ("PWD", ..) => vec![folder(self.scope.cwd.as_deref())],
            ("OLDPWD", ..) => vec![folder(self.scope.previous_cwd.as_deref())],
            ("HOME", ..) => vec![self.home()],
            ("@" | "*", Some(parameters), _) => parameters.to_vec(),
            // An unknown parameter may be several, or none, which shifts those after it.
            (_, Some(parameters), Ok(position @ 1..)) => match parameters.get(position - 1) {
                None if parameters.last().is_some_and(|last| last.text().is_none()) => {
                    vec![Value::UNKNOWN]
                }
                value => value.cloned().into_iter().collect(),
            },
            _ => match self.scope.variable(name) {
                Some(variable) => variable.values.to_vec(),
                None => vec![match self.world.variable(name) {
                    Some(value) => Value::Text(value),
                    None if ["TMPDIR", "TMP", "TEMP"].contains(&name) => Value::temporary(),
                    // A script that was read in may have set it.
                    None if !self.has_sourced && self.world.is_unset(name) => Value::Unset,
                    None => Value::UNKNOWN,
                }],
            },
        };
        self.spend(cost(&values));
        values
    }

    fn parameter(&mut self, name: &str, index: &str, op: &str, operand: &Word) -> Vec<Value> {
        let mut values = self.lookup(name);
        if name == "*" || index == "*" {
            values = vec![Value::joined(&values)];
        } else if name != "@" && index != "@" {
            values = match if index.is_empty() { Ok(0) } else { index.parse() } {
                Ok(0) => values.into_iter().take(1).collect(),
                Ok(at) if values.iter().all(|value| value.text().is_some()) => {
                    values.into_iter().skip(at).take(1).collect()
                }
                _ => vec![Value::UNKNOWN],
            };
            if values.is_empty() && op.is_empty() {
                values.push(Value::EMPTY);
            }
        }
        let missing = values.is_empty()
            || values[0] == Value::Unset
            || (op.starts_with(':') && values[0].is(""));
        match op.trim_start_matches(':') {
            "" | "?" => values,
            "-" | "=" | "%" | "%%" if values.first().is_some_and(Value::is_made_up_name) => values,
            "-" | "=" | "+" if matches!(values.first(), Some(Value::Unknown(_))) => {
                self.scalar(operand);
                vec![Value::UNKNOWN]
            }
            "-" | "=" if !missing => values,
            "+" if missing => vec![Value::EMPTY],
            "=" => {
                let value = self.scalar(operand);
                self.scope.set(name, value.clone());
                vec![value]
            }
            "-" | "+" => vec![self.scalar(operand)],
            "/" | "//" => {
                let operand = self.scalar(operand);
                values.iter().map(|value| replaced(value, op, &operand).into()).collect()
            }
            _ => {
                let pattern = self.pattern(operand);
                values
                    .iter()
                    .map(|value| self.trimmed(value, op, pattern.as_ref()).into())
                    .collect()
            }
        }
    }

    /// `${value#pattern}` and its three kin.
    fn trimmed(&mut self, value: &Value, op: &str, pattern: Option<&Wildcard>) -> Option<String> {
        let (text, pattern) =
            (value.text().filter(|text| text.len() <= MOST_MATCHED_BYTES)?, pattern?);
        self.spend(text.len() * text.len() * pattern.size() / 16).then_some(())?;
        let mut cuts: Vec<_> = (0..=text.len()).filter(|&at| text.is_char_boundary(at)).collect();
        if op == "##" || op == "%" {
            cuts.reverse();
        }
        let halves = cuts.into_iter().map(|at| text.split_at(at));
        let mut choices = halves
            .map(|(head, tail)| if op.starts_with('#') { (head, tail) } else { (tail, head) });
        Some(
            choices.find(|(cut, _)| pattern.matches(cut)).map_or(text, |(_, kept)| kept).to_owned(),
        )
    }
}

/// `${value/old/new}`, where `old` is plain text.
fn replaced(value: &Value, op: &str, operand: &Value) -> Option<String> {
    let (text, operand) = (value.text()?, operand.text()?);
    let (old, new) = operand.split_once('/').unwrap_or((operand, ""));
    let plain =
        !old.is_empty() && !operand.contains(['*', '?', '[', '#', '%', '&']) && !new.contains('/');
    let times = if op == "//" { usize::MAX } else { 1 };
    (plain && text.len() + new.len() <= MOST_MATCHED_BYTES).then(|| text.replacen(old, new, times))
}
