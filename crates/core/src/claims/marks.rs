//! The files that a writer has written.
//!
//! Every write reads and rewrites them all, so each stays the line of text that it is stored as
//! until it is asked for: `AT STAMP BASE CERTAINTY KEY`, with `-` for no base.

use std::collections::BTreeMap;
use std::path::PathBuf;

use mopup_base::paths;
use mopup_base::time::Timestamp;
use serde::{Deserialize, Deserializer, Serialize, de};

use super::File;

/// A writer's last write to a file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark<'a> {
    pub at: Timestamp,
    /// Tells this write from the writer's others. A write keeps the stamp of its reservation, so
    /// that a neighbour is not stopped for both.
    pub stamp: i64,
    /// The start of the commit that HEAD was on.
    pub base: Option<&'a str>,
    /// The file changed while the writer's command ran, which a person's editor may also explain.
    pub inferred: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Marks {
    /// In the order of their keys.
    #[serde(deserialize_with = "whole_lines")]
    marks: Vec<String>,
    /// The paths as they were written, for keys that are in lower case.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    spellings: BTreeMap<String, String>,
}

fn key_of(line: &str) -> &str {
    memchr::memchr_iter(b' ', line.as_bytes()).nth(3).map_or("", |space| &line[space + 1..])
}

fn mark_of(line: &str) -> Option<Mark<'_>> {
    let mut fields = line.split_ascii_whitespace();
    Some(Mark {
        at: Timestamp(fields.next()?.parse().ok()?),
        stamp: fields.next()?.parse().ok()?,
        base: fields.next().filter(|base| *base != "-"),
        inferred: fields.next()? == "inferred",
    })
}

/// A damaged line would otherwise read as a file that was never written.
fn whole_lines<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    let lines = Vec::<String>::deserialize(deserializer)?;
    match lines.iter().all(|line| mark_of(line).is_some()) {
        true => Ok(lines),
        false => Err(de::Error::custom("a written file's line is damaged")),
    }
}

impl Marks {
    pub fn is_empty(&self) -> bool {
        self.marks.is_empty()
    }

    /// Each is a [`File::key`].
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.marks.iter().map(|line| key_of(line))
    }

    /// By key.
    pub(crate) fn all(&self) -> impl Iterator<Item = (&str, Mark<'_>)> {
        self.marks.iter().filter_map(|line| Some((key_of(line), mark_of(line)?)))
    }

    fn place_of(&self, key: &str) -> Result<usize, usize> {
        self.marks.binary_search_by_key(&key, |line| key_of(line))
    }

    pub fn get(&self, key: &str) -> Option<Mark<'_>> {
        mark_of(&self.marks[self.place_of(key).ok()?])
    }

    /// The files, relative to the claim's root, the latest write first.
    pub fn latest_first(&self) -> Vec<(PathBuf, Mark<'_>)> {
        let path = |key| paths::decode(self.spellings.get(key).map_or(key, String::as_str));
        let file = |line| Some((path(key_of(line)), mark_of(line)?));
        let mut files: Vec<_> = self.marks.iter().map(String::as_str).filter_map(file).collect();
        files.sort_by_key(|(_, mark)| std::cmp::Reverse(mark.at));
        files
    }

    pub(super) fn set(&mut self, file: &File, Mark { at, stamp, base, inferred }: Mark) {
        let certainty = if inferred { "inferred" } else { "known" };
        let line = format!("{} {stamp} {} {certainty} {}", at.0, base.unwrap_or("-"), file.key);
        match self.place_of(&file.key) {
            Ok(place) => self.marks[place] = line,
            Err(place) => self.marks.insert(place, line),
        }
        match paths::encode_with_slashes(&file.relative) {
            spelt if spelt == file.key => self.spellings.remove(&file.key),
            spelt => self.spellings.insert(file.key.clone(), spelt),
        };
    }

    /// Returns the keys that went.
    pub(super) fn remove_if(&mut self, goes: impl Fn(&str) -> bool) -> Vec<String> {
        self.spellings.retain(|key, _| !goes(key));
        let gone = self.marks.extract_if(.., |line| goes(key_of(line)));
        gone.map(|line| key_of(&line).to_owned()).collect()
    }

    pub(super) fn keep_latest(&mut self, most: usize) {
        if self.marks.len() > most {
            self.marks.sort_by_cached_key(|line| mark_of(line).map(|mark| mark.at));
            for line in self.marks.drain(..self.marks.len() - most) {
                self.spellings.remove(key_of(&line));
            }
            self.marks.sort_by(|one, other| key_of(one).cmp(key_of(other)));
        }
    }
}
