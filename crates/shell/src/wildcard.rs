//! Shell patterns, as in `fnmatch` with no flags: `*`, `?`, `[…]` and backslash escapes.

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Wildcard {
    tokens: Vec<Token>,
    ignore_case: bool,
}

#[derive(Clone, Debug, PartialEq)]
enum Token {
    Char(char),
    One,
    Many,
    Set { negated: bool, ranges: Vec<(char, char)> },
}

/// A bracket expression longer than this is taken as plain text, which keeps reading linear.
const LONGEST_SET: usize = 128;

impl Wildcard {
    pub fn new(pattern: &str, ignore_case: bool) -> Self {
        let chars: Vec<char> = fold(pattern, ignore_case);
        let mut tokens = Vec::new();
        let mut at = 0;
        while let Some(&c) = chars.get(at) {
            at += 1;
            tokens.push(match c {
                '*' => Token::Many,
                '?' => Token::One,
                '\\' if at < chars.len() => {
                    at += 1;
                    Token::Char(chars[at - 1])
                }
                '[' => match set(&chars[at..chars.len().min(at + LONGEST_SET)]) {
                    Some((token, length)) => {
                        at += length;
                        token
                    }
                    None => Token::Char('['),
                },
                _ => Token::Char(c),
            });
        }
        Wildcard { tokens, ignore_case }
    }

    /// The one text that the pattern matches, if it has no wildcard.
    pub fn literal(&self) -> Option<String> {
        self.tokens
            .iter()
            .map(|token| if let Token::Char(c) = token { Some(*c) } else { None })
            .collect()
    }

    pub fn size(&self) -> usize {
        self.tokens.len()
    }

    pub fn matches(&self, text: &str) -> bool {
        let text = fold(text, self.ignore_case);
        let (mut token, mut at, mut retry) = (0, 0, None);
        while let Some(&c) = text.get(at) {
            let fits = match self.tokens.get(token) {
                Some(Token::Many) => {
                    token += 1;
                    retry = Some((token, at + 1));
                    continue;
                }
                Some(Token::One) => true,
                Some(Token::Char(wanted)) => *wanted == c,
                Some(Token::Set { negated, ranges }) => {
                    ranges.iter().any(|(low, high)| (*low..=*high).contains(&c)) != *negated
                }
                None => false,
            };
            if fits {
                (token, at) = (token + 1, at + 1);
            } else if let Some(next) = retry {
                (token, at) = next;
                retry = Some((token, at + 1));
            } else {
                return false;
            }
        }
        self.tokens[token..].iter().all(|token| *token == Token::Many)
    }
}

/// A pattern that matches `text` alone.
pub(crate) fn escape(text: &str) -> String {
    let mut pattern = String::with_capacity(text.len());
    for c in text.chars() {
        if matches!(c, '*' | '?' | '[' | ']' | '\\') {
            pattern.push('\\');
        }
        pattern.push(c);
    }
    pattern
}

fn fold(text: &str, ignore_case: bool) -> Vec<char> {
    if ignore_case { text.to_lowercase().chars().collect() } else { text.chars().collect() }
}

/// Reads what follows a `[`, and says how many characters that took.
fn set(chars: &[char]) -> Option<(Token, usize)> {
    let negated = matches!(chars.first()?, '!' | '^');
    let mut at = usize::from(negated);
    let mut ranges = Vec::new();
    loop {
        match chars.get(at..)? {
            [']', ..] if !ranges.is_empty() => {
                return Some((Token::Set { negated, ranges }, at + 1));
            }
            ['[', ':', rest @ ..] => {
                let name: String = rest.iter().take_while(|c| c.is_ascii_lowercase()).collect();
                ranges.extend_from_slice(match name.as_str() {
                    "digit" => &[('0', '9')],
                    "lower" => &[('a', 'z')],
                    "upper" => &[('A', 'Z')],
                    "alpha" => &[('a', 'z'), ('A', 'Z')],
                    "alnum" => &[('a', 'z'), ('A', 'Z'), ('0', '9')],
                    "space" | "blank" => &[(' ', ' '), ('\t', '\r')],
                    _ => return None,
                });
                at += name.len() + 4;
            }
            ['\\', c, ..] => {
                ranges.push((*c, *c));
                at += 2;
            }
            [low, '-', high, ..] if *high != ']' => {
                ranges.push((*low, *high));
                at += 3;
            }
            [c, ..] => {
                ranges.push((*c, *c));
                at += 1;
            }
            [] => return None,
        }
    }
}
