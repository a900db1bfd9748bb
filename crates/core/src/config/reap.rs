//! Settings of the reaper.

use std::collections::BTreeMap;
use std::time::Duration;

use mopup_base::text::quote;
use mopup_base::time::{HOUR, MINUTE};

use super::process_kind::Kind;
use super::{Bytes, Raw, Value};

section!(Reap, "reap.", at reap, {
    /// How long a session that has lost its window may stay idle.
    idle_after: Duration = 2 * HOUR,
    /// How long an MCP server or browser that is known only by its signature may stay an orphan.
    helper_grace: Duration = 5 * MINUTE,
    /// The same for a build tool, such as Vite or webpack, or a script in an agent tool's own folder.
    build_grace: Duration = 24 * HOUR,
    /// The same for anything that VS Code started.
    editor_grace: Duration = 48 * HOUR,
    /// Above this, an orphan is flagged before its grace is over.
    memory: Bytes = Bytes(500_000_000),
    /// true: automatic passes also end what is only likely abandoned.
    likely: bool = false,
    /// A tree is never ended if a command line in it contains one of these texts.
    protect: Vec<String> = Vec::new(),
    /// An automatic pass that would end more trees than this ends none, and asks.
    max_trees: usize = 50,
    /// More programs of each kind, such as { mcp-server = ["my-bridge"], daemon = ["my-cache*"] }.
    signatures: UserSignatures = UserSignatures::default(),
});

#[derive(Clone, Debug, Default)]
pub struct UserSignatures(pub BTreeMap<Kind, Vec<String>>);

impl Value for UserSignatures {
    fn parse(raw: &Raw) -> Result<Self, String> {
        let list = |(name, patterns): (String, Vec<String>)| {
            let kind = Kind::ALL.iter().find(|kind| kind.name() == name).ok_or_else(|| {
                let kinds: Vec<_> = Kind::ALL.iter().map(|kind| kind.name()).collect();
                format!("{} is not a kind; the kinds are {}", quote(&name), kinds.join(", "))
            })?;
            let names_nothing = |pattern: &&String| {
                !pattern
                    .split_whitespace()
                    .next()
                    .is_some_and(|program| program.contains(char::is_alphanumeric))
            };
            match patterns.iter().find(names_nothing) {
                Some(pattern) => {
                    Err(format!("{} must begin with a program's name", quote(pattern)))
                }
                None => Ok((*kind, patterns)),
            }
        };
        BTreeMap::parse(raw)?.into_iter().map(list).collect::<Result<_, _>>().map(Self)
    }

    fn show(&self) -> String {
        let named =
            self.0.iter().map(|(kind, patterns)| (kind.name().to_owned(), patterns.clone()));
        named.collect::<BTreeMap<_, _>>().show()
    }
}
