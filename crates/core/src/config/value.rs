//! The types that a setting can have, read from TOML or from an environment variable.

use std::collections::BTreeMap;
use std::time::Duration;

use mopup_base::text::quote;
use mopup_base::time::{DAY, parse_duration};
use toml::de::DeValue;

/// A value before it has a type. An environment variable is always `Text`.
#[derive(Clone, Debug)]
pub enum Raw {
    Text(String),
    /// A boolean, a number or a date, as it was written.
    Bare(String),
    List(Vec<Raw>),
    Table(Vec<(String, Raw)>),
}

impl Raw {
    pub(super) fn from_toml(value: &DeValue) -> Self {
        match value {
            DeValue::String(text) => Self::Text(text.to_string()),
            DeValue::Boolean(flag) => Self::Bare(flag.to_string()),
            DeValue::Integer(number) => Self::Bare(number.to_string()),
            DeValue::Float(number) => Self::Bare(number.to_string()),
            DeValue::Datetime(date) => Self::Bare(date.to_string()),
            DeValue::Array(items) => {
                Self::List(items.iter().map(|item| Self::from_toml(item.get_ref())).collect())
            }
            DeValue::Table(table) => Self::Table(
                table
                    .iter()
                    .map(|(key, value)| {
                        (key.get_ref().to_string(), Self::from_toml(value.get_ref()))
                    })
                    .collect(),
            ),
        }
    }

    /// A list or table written as TOML inside a variable.
    fn embedded(text: &str) -> Option<Self> {
        DeValue::parse(text.trim()).ok().map(|value| Self::from_toml(value.get_ref()))
    }

    pub(crate) fn scalar(&self) -> Result<&str, String> {
        match self {
            Self::Text(text) | Self::Bare(text) => Ok(text),
            Self::List(_) => Err("expected one value, not a list".into()),
            Self::Table(_) => Err("expected one value, not a table".into()),
        }
    }
}

pub trait Value: Sized {
    /// The error says what is wrong and what would be right.
    fn parse(raw: &Raw) -> Result<Self, String>;
    /// As TOML.
    fn show(&self) -> String;
}

impl Value for String {
    fn parse(raw: &Raw) -> Result<Self, String> {
        raw.scalar().map(str::to_owned)
    }

    fn show(&self) -> String {
        serde_json::Value::from(self.as_str()).to_string()
    }
}

impl Value for bool {
    fn parse(raw: &Raw) -> Result<Self, String> {
        match raw.scalar()?.trim().to_lowercase().as_str() {
            "true" | "yes" | "on" | "1" => Ok(true),
            "false" | "no" | "off" | "0" => Ok(false),
            other => Err(format!("{} is neither true nor false", quote(other))),
        }
    }

    fn show(&self) -> String {
        self.to_string()
    }
}

impl Value for usize {
    fn parse(raw: &Raw) -> Result<Self, String> {
        let text = raw.scalar()?;
        text.trim()
            .parse()
            .map_err(|_| format!("{} is not a whole number of 0 or more", quote(text)))
    }

    fn show(&self) -> String {
        self.to_string()
    }
}

impl Value for Duration {
    fn parse(raw: &Raw) -> Result<Self, String> {
        parse_duration(raw.scalar()?)
    }

    fn show(&self) -> String {
        match self.as_millis() / DAY.as_millis() {
            days if days > 0 && self.as_millis().is_multiple_of(DAY.as_millis()) => {
                format!("\"{days}d\"")
            }
            _ => format!("\"{}\"", humantime::format_duration(*self)),
        }
    }
}

/// A size, written with its unit: "500MB".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bytes(pub u64);

impl Value for Bytes {
    fn parse(raw: &Raw) -> Result<Self, String> {
        let text = raw.scalar()?.trim();
        match text.parse::<bytesize::ByteSize>() {
            Ok(size) if size.0 == 0 || text.ends_with(char::is_alphabetic) => Ok(Self(size.0)),
            _ => Err(format!("{} is not a size; write it like \"500MB\" or \"2GB\"", quote(text))),
        }
    }

    fn show(&self) -> String {
        format!("\"{}\"", mopup_base::text::size(self.0).replace(".0 ", " ").replace(' ', ""))
    }
}

/// In a variable: a TOML list, or items between commas.
impl<T: Value> Value for Vec<T> {
    fn parse(raw: &Raw) -> Result<Self, String> {
        match raw {
            Raw::List(items) => items.iter().map(T::parse).collect(),
            Raw::Text(text) => match Raw::embedded(text) {
                Some(list @ Raw::List(_)) => Self::parse(&list),
                _ => split_at_commas(text)
                    .map(|item| T::parse(&Raw::Text(item.to_owned())))
                    .collect(),
            },
            _ => Err("expected a list, such as [\"one\", \"two\"]".into()),
        }
    }

    fn show(&self) -> String {
        format!("[{}]", self.iter().map(T::show).collect::<Vec<_>>().join(", "))
    }
}

/// A comma inside braces belongs to a glob.
fn split_at_commas(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let separates = move |character| {
        depth += i32::from(character == '{') - i32::from(character == '}');
        character == ',' && depth <= 0
    };
    text.split(separates).map(str::trim).filter(|item| !item.is_empty())
}

impl<T: Value> Value for BTreeMap<String, T> {
    fn parse(raw: &Raw) -> Result<Self, String> {
        let entry = |(name, raw): &(String, Raw)| match T::parse(raw) {
            Ok(value) => Ok((name.clone(), value)),
            Err(problem) => Err(format!("{}: {problem}", quote(name))),
        };
        match raw {
            Raw::Table(entries) => entries.iter().map(entry).collect(),
            _ => match raw.scalar().ok().and_then(Raw::embedded) {
                Some(table @ Raw::Table(_)) => Self::parse(&table),
                _ => Err("expected a table, such as { name = \"value\" }".into()),
            },
        }
    }

    fn show(&self) -> String {
        let entries: Vec<_> = self
            .iter()
            .map(|(name, value)| format!(" {} = {} ", name.show(), value.show()))
            .collect();
        format!("{{{}}}", entries.join(","))
    }
}
