//! Versions of Claude Code, and what older ones lack.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u32, pub u32, pub u32);

impl Version {
    /// The first with the worktree events, and so the oldest that `init` registers with.
    pub const OLDEST: Self = Self(2, 1, 50);
    /// Before this, one unknown event voids the whole settings file.
    pub const SKIPS_UNKNOWN_EVENTS: Self = Self(2, 1, 101);
    pub const POST_TOOL_BATCH: Self = Self(2, 1, 121);
    /// Before this, `args` is ignored and a shell reads the command.
    pub const EXEC_FORM: Self = Self(2, 1, 139);
    pub const LISTS_TASKS: Self = Self(2, 1, 145);
    pub const TAGS_CHILDREN: Self = Self(2, 1, 214);
    pub const ON_FAILURE: Self = Self(2, 1, 295);
    /// The first that has all that mopup uses. It is assumed where no client is found.
    pub const COMPLETE: Self = Self::ON_FAILURE;

    /// The first word of `text` that begins like `2.1.81`.
    pub fn find(text: &str) -> Option<Self> {
        text.split_whitespace().find_map(|word| {
            let mut parts = word.split(['.', '-', '+']).map(|part| part.parse().ok());
            Some(Self(parts.next()??, parts.next()??, parts.next()??))
        })
    }

    pub fn knows_event(self, event: &str) -> bool {
        self >= match event {
            "PostToolBatch" => Self::POST_TOOL_BATCH,
            _ => Self::OLDEST,
        }
    }

    /// What mopup cannot do under it, each as a clause.
    pub fn lacks(self) -> Vec<&'static str> {
        let costs = [
            (
                Self::POST_TOOL_BATCH,
                "it has no PostToolBatch, so a second write in the turn that was stopped goes through",
            ),
            (
                Self::EXEC_FORM,
                "it runs hooks through a shell, which takes an emptied executable for a success",
            ),
            (Self::LISTS_TASKS, "it does not list scheduled tasks, so no session is ended unasked"),
            (
                Self::TAGS_CHILDREN,
                "it does not mark its children, so only those on record are cleaned up",
            ),
            (Self::ON_FAILURE, "it has no onFailure, so --strict blocks nothing"),
        ];
        costs.into_iter().filter(|(since, _)| self < *since).map(|(_, cost)| cost).collect()
    }
}

impl fmt::Display for Version {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}.{}.{}", self.0, self.1, self.2)
    }
}

#[test]
fn versions_are_found_and_compared_by_number() {
    for (text, version) in [
        ("2.1.81 (Claude Code)", Some(Version(2, 1, 81))),
        ("codex-cli 0.130.0-alpha.2\n", Some(Version(0, 130, 0))),
        ("claude 2.1", None),
        ("", None),
    ] {
        assert_eq!(Version::find(text), version, "{text}");
    }
    assert!(Version(2, 1, 81) < Version::SKIPS_UNKNOWN_EVENTS);
}
