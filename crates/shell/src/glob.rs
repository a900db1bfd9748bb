//! Filename expansion, with Bash's default options.

use std::path::Path;

use crate::shell::{STEP, Shell};
use crate::value::Value;
use crate::wildcard::Wildcard;

const MOST_FOLDER_ENTRIES: usize = 20_000;
const MOST_PATTERN_BYTES: usize = 1024;

impl Shell<'_> {
    /// The matching paths, sorted and spelt as the pattern spells them. A last value that is unknown
    /// stands for those that a limit cut off.
    pub fn glob(&mut self, pattern: &str) -> Vec<Value> {
        if pattern.len() > MOST_PATTERN_BYTES {
            return vec![Value::UNKNOWN];
        }
        let parts: Vec<_> =
            pattern.split('/').map(|part| (part, Wildcard::new(part, false))).collect();
        if parts.iter().all(|(_, wildcard)| wildcard.literal().is_some()) {
            return Vec::new();
        }
        if self.blind {
            self.missed_files = true;
            return Vec::new();
        }
        let (mut found, mut complete, mut listed) = (vec![String::new()], true, false);
        for (position, (part, wildcard)) in parts.iter().enumerate() {
            if position > 0 {
                found.iter_mut().for_each(|path| path.push('/'));
            }
            if let Some(name) = wildcard.literal() {
                found.iter_mut().for_each(|path| path.push_str(&name));
                listed = false;
                continue;
            }
            listed = true;
            for prefix in std::mem::take(&mut found) {
                let Some(folder) =
                    self.absolute(&format!("{prefix}.")).filter(|_| self.spend(STEP * 32))
                else {
                    complete = false;
                    break;
                };
                let mut names = self.world.list(Path::new(&folder), MOST_FOLDER_ENTRIES);
                complete &= names.len() < MOST_FOLDER_ENTRIES && self.spend(names.len() * STEP);
                names.retain(|name| {
                    (part.starts_with('.') || !name.starts_with('.')) && wildcard.matches(name)
                });
                found.extend(names.iter().map(|name| format!("{prefix}{name}")));
            }
        }
        if !listed {
            found.retain(|path| self.exists_as_spelt(path));
        }
        found.sort_unstable();
        found.into_iter().map(Value::Text).chain((!complete).then_some(Value::UNKNOWN)).collect()
    }

    fn exists_as_spelt(&mut self, path: &str) -> bool {
        let Some(whole) = self.absolute(path) else { return false };
        if path.ends_with('/') { self.is_folder(&whole) } else { self.entry(&whole).is_some() }
    }
}
