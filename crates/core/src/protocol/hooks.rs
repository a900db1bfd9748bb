//! The five hook executables, and the events that each answers.

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(prefix = "mopup-", serialize_all = "kebab-case")]
pub enum Hook {
    WorktreeGate,
    ClaimPoster,
    CollisionChecker,
    ReaperLauncher,
    SessionCleaner,
}

impl Hook {
    pub const ALL: [Self; 5] = [
        Self::WorktreeGate,
        Self::ClaimPoster,
        Self::CollisionChecker,
        Self::ReaperLauncher,
        Self::SessionCleaner,
    ];

    pub fn executable(self) -> &'static str {
        self.into()
    }

    /// The events that it answers. It ignores all others.
    pub fn events(self) -> &'static [&'static str] {
        match self {
            Self::WorktreeGate => &["PreToolUse", "WorktreeCreate", "WorktreeRemove"],
            Self::ClaimPoster => &[
                "SessionStart",
                "SubagentStart",
                "PostToolUse",
                "PostToolUseFailure",
                "PostToolBatch",
                "Stop",
            ],
            Self::CollisionChecker => &["PreToolUse"],
            Self::ReaperLauncher => &["SessionStart"],
            Self::SessionCleaner => &["SessionEnd", "SubagentStop", "TeammateIdle"],
        }
    }

    pub(crate) fn usage(self) -> String {
        let job = match self {
            Self::WorktreeGate => "enforces the repository's worktree policy",
            Self::ClaimPoster => "briefs a session on its neighbours and records what it writes",
            Self::CollisionChecker => "stops a call that would hit a neighbour's work",
            Self::ReaperLauncher => "starts a clean-up pass in the background",
            Self::SessionCleaner => "gives an ending to what a session started",
        };
        format!(
            "{name} is a Claude Code hook that {job}.\n\n\
             Usage: {name} [--client codex|gemini] < event.json\n\n\
             It reads one JSON event from stdin: {events}.\n\
             Exit 0: no objection. Exit 2: denied, with the reason on stderr. Exit 1: bad input.\n\
             With --client, it reads that program's events and answers in its way.\n\
             Run `mopup init` to register it with Claude Code.",
            name = self.executable(),
            events = self.events().join(", "),
        )
    }
}
