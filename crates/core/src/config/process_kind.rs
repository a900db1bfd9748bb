//! The kinds of program that a signature can name.

use std::fmt;

use serde::{Deserialize, Serialize};

macro_rules! kinds {
    ($($kind:ident $name:literal $description:literal,)+) => {
        /// Where several signatures fit, the earliest kind wins.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum Kind {
            $(#[serde(rename = $name)] $kind,)+
        }

        impl Kind {
            pub(crate) const ALL: &[Self] = &[$(Self::$kind,)+];

            /// As in the config file and in `--json`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$kind => $name,)+
                }
            }
        }

        impl fmt::Display for Kind {
            fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str(match self {
                    $(Self::$kind => $description,)+
                })
            }
        }
    };
}

kinds! {
    Mopup "mopup" "part of mopup",
    Init "init" "init process",
    Multiplexer "multiplexer" "terminal multiplexer",
    Supervisor "supervisor" "process supervisor",
    Daemon "daemon" "shared daemon",
    Container "container" "container client",
    Companion "companion" "crash reporter or console host",
    Editor "editor" "editor",
    Terminal "terminal" "terminal",
    Browser "browser" "automation browser",
    Application "application" "desktop application",
    McpServer "mcp-server" "MCP server",
    Relay "relay" "editor relay",
    Agent "agent" "headless agent",
    Client "client" "agent client",
    Build "build" "dev server or build tool",
    DevServer "dev-server" "dev server or watcher",
    Launcher "launcher" "package runner",
    AgentScript "agent-script" "agent tool's script",
}

impl Kind {
    /// It is of no use without the agent that started it.
    pub fn is_helper(self) -> bool {
        matches!(self, Self::Browser | Self::McpServer | Self::Relay)
    }

    pub fn is_client(self) -> bool {
        matches!(self, Self::Agent | Self::Client)
    }

    /// It is kept, whoever started it.
    pub fn is_guarded(self) -> bool {
        let can_leak = matches!(
            self,
            Self::Agent | Self::Build | Self::DevServer | Self::Launcher | Self::AgentScript
        );
        !(can_leak || self.is_helper())
    }

    /// It hands a client's tags on to processes that the client never asked for.
    pub fn passes_tags_on(self) -> bool {
        self.is_client()
            || matches!(self, Self::Multiplexer | Self::Supervisor | Self::Editor | Self::Terminal)
    }
}
