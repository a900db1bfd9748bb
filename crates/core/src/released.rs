//! The paths and signatures that releases made public, for code that was written against them.
//! mopup's own code does not use them.

use std::path::PathBuf;

use mopup_base::journal::{Entry, Logged};
pub use mopup_base::{dirs, env, paths, program, store, text, time};
pub use mopup_git as checkout;
pub use mopup_git as git;
use mopup_os::ProcessId;

use crate::Context;
pub use crate::{collisions as guard, commands as shell, config as settings, policy as gate};

pub mod hook {
    pub use crate::protocol::{
        BackgroundTask, Call, Denial, Event, Fields, Hook, Kind, Outcome, Product, Reply, Tool,
    };
    pub use crate::{Handler, run_hook as run};
}

pub mod journal {
    pub use mopup_base::journal::Entry;

    use crate::{Context, Result};

    pub fn append(context: &Context, entry: &Entry) -> Result<()> {
        mopup_base::journal::append(context.store(), entry)
    }

    pub fn read(context: &Context) -> Result<Vec<Entry>> {
        mopup_base::journal::read(context.store())
    }
}

pub(crate) mod in_worktrees {
    pub use mopup_git::{self as git, Contents, may_be_handmade};
}

// Each of these is poured into the module of today that it is named after.

pub(crate) mod in_agents {
    pub use crate::ledger::identity::{AgentKind, Ending, How, Identity};
}

pub(crate) mod in_claims {
    pub use crate::briefing;
    pub use crate::claims::ClaimFolder as Board;
    pub const BOARD: &str = "board";
    pub mod compare {
        use mopup_base::time::Timestamp;
        use mopup_git::Checkout;

        use crate::history::{self, Watch};
        use crate::protocol::Writer;
        use crate::{Context, Result};

        pub fn at_once(
            context: &Context,
            writer: &Writer,
            checkout: &Checkout,
            from: Timestamp,
        ) -> Result<Timestamp> {
            let until = Timestamp::now();
            Watch::of_program(context, writer, &checkout.root, from).finish(context).map(|()| until)
        }

        pub fn work(context: &Context, queue: char) -> Result<()> {
            history::work(context, &queue.to_string())
        }
    }
    pub mod record {}
}

pub(crate) mod in_ledger {
    pub const CLIENTS: &str = "clients";
    pub use crate::protocol::{
        CLAUDE_PID, CLAUDE_PROJECT, CLAUDE_SESSION, CODEX_SESSION, RUN_SESSION, Writer,
    };
}

pub(crate) mod in_processes {
    pub const RECORDS: &str = "processes";
    pub use crate::config::process_kind::Kind;
    pub use crate::ledger::{Source, Tags, is_tool_shell};
}

pub(crate) mod in_remote {
    pub mod briefing {
        pub use crate::briefing::catch_up;
        pub use crate::remote::shards::Overview;
    }
}

impl crate::ledger::Client {
    pub fn path(context: &Context, process: &ProcessId) -> PathBuf {
        Self::slot(context, process).path
    }
}

impl crate::processes::Record {
    pub fn path(context: &Context, client: &ProcessId) -> PathBuf {
        Self::slot(context, client).path
    }
}

impl crate::ledger::identity::Identity {
    pub fn entry(&self, kind: &str, sentence: String) -> Entry {
        Entry { kind: kind.to_owned(), ..self.entry_of(Logged::Fault, sentence) }
    }
}
