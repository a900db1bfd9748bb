//! Brings mopup's entries in a settings text to a wanted state, from any state.

use std::collections::BTreeMap;
use std::path::Path;

use mopup_core::claude::version::Version;
use mopup_core::protocol::Product;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::dialects::hooks_of;
use super::entries::{Registration, Role, registered};
use crate::json::{self, Document, Malformed};

const ISOLATION: &str = "/worktree/bgIsolation";
/// Background sessions refuse to write outside a worktree unless their isolation is this.
const NO_ISOLATION: &str = "none";

#[derive(Debug, Clone, Copy)]
pub struct Wanted<'a> {
    pub product: Product,
    /// The oldest Claude Code that will read the file.
    pub client: Version,
    /// The folder of the executables; empty for bare names.
    pub executables: &'a Path,
    /// Whether to register the five hooks. `None` leaves their entries as they are.
    pub hooks: Option<bool>,
    pub strict: bool,
    /// The two Worktree events and `worktree.bgIsolation`, which only work together.
    pub one_folder: bool,
}

impl Wanted<'_> {
    pub fn nothing() -> Self {
        Self {
            product: Product::Claude,
            client: Version::COMPLETE,
            executables: Path::new(""),
            hooks: Some(false),
            strict: false,
            one_folder: false,
        }
    }

    fn entries(&self) -> impl Iterator<Item = &'static Registration> {
        let known = hooks_of(self.product).iter().filter(|it| self.client.knows_event(it.event));
        known.filter(|registration| match registration.role {
            Role::Worktrees => self.one_folder,
            Role::Guard | Role::Observer => self.hooks == Some(true),
        })
    }
}

/// What mopup's edits displaced, and the text no longer shows.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Earlier {
    /// The file, if it was missing or blank.
    file: Option<Was>,
    /// The spelling of containers that were there but empty, by pointer.
    empty: BTreeMap<String, String>,
    isolation: Option<Was>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Was {
    Absent,
    Text(String),
}

impl Earlier {
    /// Also remembers what `older` does, for the moment when it is unsure which text is on disk.
    pub(crate) fn or(mut self, older: &Self) -> Self {
        self.file = self.file.or_else(|| older.file.clone());
        self.isolation = self.isolation.or_else(|| older.isolation.clone());
        self.empty = older.empty.clone().into_iter().chain(self.empty).collect();
        self
    }
}

/// Gemini CLI's settings may have comments. A file of unknown product is told by its entries.
pub fn parse(text: &str, product: Product) -> Result<Document, Malformed> {
    match product == Product::Gemini || text.contains(" --client gemini") {
        true => Document::parse_with_comments(text),
        false => Document::parse(text),
    }
}

/// The text with exactly the `wanted` entries. `None`, in or out, is a file that does not exist.
pub fn rewrite(
    text: Option<&str>,
    wanted: &Wanted,
    earlier: &mut Earlier,
) -> Result<Option<String>, Malformed> {
    let settings = parse(text.unwrap_or_default(), wanted.product)?;
    let unedited = settings.text();
    let mut editor = Editor { settings, earlier };
    for registration in wanted.entries() {
        editor.register(registration, wanted)?;
    }
    if wanted.one_folder {
        editor.lift_isolation()?;
    } else {
        editor.restore_isolation();
    }
    editor.remove_unwanted(wanted);

    let Editor { settings, earlier } = editor;
    if settings.text() == unedited {
        return Ok(text.map(str::to_owned));
    }
    if text.is_none_or(json::is_blank) {
        earlier.file = Some(text.map_or(Was::Absent, |text| Was::Text(text.to_owned())));
    }
    // With no member left, a slash can only be in a comment of the user's.
    if !settings.get("").is_some_and(is_empty) || settings.text().contains('/') {
        return Ok(Some(settings.text()));
    }
    Ok(match std::mem::take(earlier).file {
        Some(Was::Absent) => None,
        Some(Was::Text(blank)) => Some(blank),
        None => Some(settings.text()),
    })
}

struct Editor<'a> {
    settings: Document,
    earlier: &'a mut Earlier,
}

impl Editor<'_> {
    fn register(&mut self, registration: &Registration, wanted: &Wanted) -> Result<(), Malformed> {
        let present = registered(&self.settings).into_iter().find(|found| found.is(registration));
        if let Some(found) = present {
            let entry = registration.entry(wanted);
            if self.settings.get(&found.pointer) != Some(&json!(entry)) {
                self.settings.replace(&found.pointer, &entry);
            }
            return Ok(());
        }
        let groups = format!("/hooks/{}", registration.event);
        self.open(&groups, json!([]))?;
        self.settings.append(&groups, None, &registration.group(wanted));
        Ok(())
    }

    fn remove_unwanted(&mut self, wanted: &Wanted) {
        let mut kept = Vec::new();
        let mut unwanted = Vec::new();
        for found in registered(&self.settings) {
            if wanted.hooks.is_none() && !found.is_worktree_event() {
                continue;
            }
            match wanted.entries().find(|known| found.is(known)) {
                Some(registration) if !kept.contains(&registration) => kept.push(registration),
                _ => unwanted.push(found.pointer),
            }
        }
        // Last first, so that the remaining pointers stay true.
        for entry in unwanted.iter().rev() {
            let siblings = json::parent(entry);
            self.settings.remove(entry);
            if self.settings.get(siblings).is_some_and(is_empty) {
                self.remove_and_close(json::parent(siblings));
            }
        }
    }

    fn lift_isolation(&mut self) -> Result<(), Malformed> {
        match self.settings.get(ISOLATION) {
            Some(value) if value == NO_ISOLATION => {}
            Some(_) => {
                self.earlier.isolation = Some(Was::Text(self.settings.raw(ISOLATION)));
                self.settings.replace(ISOLATION, &NO_ISOLATION);
            }
            None => {
                self.open("/worktree", json!({}))?;
                self.earlier.isolation = Some(Was::Absent);
                self.settings.append("/worktree", Some("bgIsolation"), &NO_ISOLATION);
            }
        }
        Ok(())
    }

    /// A value that mopup did not set, or that was changed since, is the user's and stays.
    fn restore_isolation(&mut self) {
        let still_ours = self.settings.get(ISOLATION).is_some_and(|value| value == NO_ISOLATION);
        match self.earlier.isolation.take().filter(|_| still_ours) {
            Some(Was::Text(raw)) => self.settings.replace_raw(ISOLATION, &raw),
            Some(Was::Absent) => self.remove_and_close(ISOLATION),
            None => {}
        }
    }

    /// Sees to it that `pointer` is a container like `empty`, ready for a new member.
    fn open(&mut self, pointer: &str, empty: Value) -> Result<(), Malformed> {
        let (parent, key) = pointer.rsplit_once('/').unwrap_or(("", "the settings"));
        match self.settings.get(pointer) {
            None => {
                self.open(parent, json!({}))?;
                self.earlier.empty.remove(pointer);
                self.settings.append(parent, Some(key), &empty);
            }
            Some(value) if *value == empty => {
                self.earlier.empty.insert(pointer.to_owned(), self.settings.raw(pointer));
            }
            Some(value) if std::mem::discriminant(value) == std::mem::discriminant(&empty) => {}
            Some(_) => {
                let kind = if empty.is_array() { "an array" } else { "an object" };
                return Err(self.settings.malformed_at(pointer, format!("{key} must be {kind}")));
            }
        }
        Ok(())
    }

    /// Removes a member, and the containers that were only there to hold it.
    fn remove_and_close(&mut self, pointer: &str) {
        self.settings.remove(pointer);
        let container = json::parent(pointer);
        if !self.settings.get(container).is_some_and(is_empty) {
            return;
        }
        match self.earlier.empty.remove(container) {
            Some(raw) => self.settings.replace_raw(container, &raw),
            None if container.is_empty() => {}
            None => self.remove_and_close(container),
        }
    }
}

fn is_empty(value: &Value) -> bool {
    *value == json!({}) || *value == json!([])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Settings in which `_` stands for any white space.
    const SHAPES: &[&str] = &[
        "_",
        "_{_}_",
        "\u{feff}{_\"z\"_:_1.50_,_\"a\":\"\\u00e9é}\"_}_",
        r#"{_"hooks"_:_{_}_,_"worktree":{_}_}"#,
        r#"{_"hooks":{_"Stop":_[_]_,_"a/b~":[]},"worktree":{_"bgIsolation"_:_"work\u0074ree"_}}"#,
        r#"{"worktree":{_"bgIsolation":"none"_},_"hooks":{"PreToolUse":[_{"hooks":[_]}_]}}"#,
        r#"{"hooks":1,_"hooks":{"Stop":[_{_"hooks":[{"command":"echo mopup-claim-poster"}]}_]}_}"#,
        r#"{_"worktree":_{_"baseRef":"head"_}_}"#,
    ];

    fn settings() -> impl Strategy<Value = String> {
        let gap = prop::sample::select(vec!["", " ", "\n", "\n  ", "\r\n\t", "\n\n    "]);
        (prop::sample::select(SHAPES), prop::collection::vec(gap, 16)).prop_map(|(shape, gaps)| {
            shape.split('_').zip(gaps).flat_map(|(part, gap)| [part, gap]).collect()
        })
    }

    fn wanted() -> impl Strategy<Value = Wanted<'static>> {
        let folder = prop::sample::select(vec!["", "/old", "/new \"one\""]);
        (folder, any::<(Option<bool>, bool, bool)>()).prop_map(
            |(folder, (hooks, strict, one_folder))| Wanted {
                product: Product::Claude,
                client: if strict == one_folder { Version::COMPLETE } else { Version::OLDEST },
                executables: Path::new(folder),
                hooks,
                strict,
                one_folder,
            },
        )
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 96, failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_history_is_stable_at_each_step_and_undone_byte_for_byte(
            original in prop::option::weighted(0.9, settings()),
            history in prop::collection::vec(wanted(), 1..4),
        ) {
            let mut earlier = Earlier::default();
            let mut text = original.clone();
            for wanted in &history {
                text = rewrite(text.as_deref(), wanted, &mut earlier).unwrap();
                prop_assert_eq!(&rewrite(text.as_deref(), wanted, &mut earlier).unwrap(), &text);
                let found = registered(&Document::parse(text.as_deref().unwrap_or("")).unwrap());
                for known in wanted.entries() {
                    prop_assert_eq!(found.iter().filter(|found| found.is(known)).count(), 1);
                }
            }
            let undone = rewrite(text.as_deref(), &Wanted::nothing(), &mut earlier).unwrap();
            prop_assert_eq!(undone, original);
        }
    }
}
