//! Settings. Later wins: defaults, the user's `config.toml`, the repository's `.mopup.toml`, the environment.
//!
//! Each key is declared once, with `section!`. Reading, the environment variable, the commented
//! config that `init` writes and `mopup config` all follow from that declaration.

pub use mopup_git::REPOSITORY_FILE;

/// Declares a table of settings: a struct, its defaults and its keys. A field's doc comment is its
/// help in the config file. A table is either `at` a field of [`Settings`], whose fields are fixed
/// since code written against a release may list them all, or `beside` that in [`Loaded`].
macro_rules! section {
    ($name:ident, $prefix:literal, $(at $field:ident,)? $(beside $added:ident,)? { $($(#[doc = $help:literal])+ $key:ident: $kind:ty = $default:expr,)+ } $(+ { $($table:ident: $table_kind:ty,)+ })?) => {
        #[derive(Clone, Debug)]
        pub struct $name {
            $($(#[doc = $help])+ pub $key: $kind,)+
            $($(pub $table: $table_kind,)+)?
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($key: $default,)+ $($($table: Default::default(),)+)? }
            }
        }

        impl $name {
            fn among(_settings: &$crate::config::Settings) -> Self {
                let _section = &(*_settings)$(.$field)?;
                $(let _section = &$crate::config::Loaded::default().$added;)?
                _section.clone()
            }

            fn of(loaded: &$crate::config::Loaded) -> &Self {
                let _section = &loaded.settings$(.$field)?;
                $(let _section = &loaded.$added;)?
                _section
            }

            fn of_mut(loaded: &mut $crate::config::Loaded) -> &mut Self {
                let _section = &mut loaded.settings$(.$field)?;
                $(let _section = &mut loaded.$added;)?
                _section
            }

            pub(super) const KEYS: &[$crate::config::Key] = &[$($crate::config::Key {
                name: concat!($prefix, stringify!($key)),
                help: concat!($($help, "\n"),+),
                set: |loaded, raw| {
                    Self::of_mut(loaded).$key = $crate::config::Value::parse(raw)?;
                    Ok(())
                },
                show: |settings| $crate::config::Value::show(&Self::among(settings).$key),
                show_loaded: |loaded| $crate::config::Value::show(&Self::of(loaded).$key),
            },)+];
        }
    };
}

mod agents;
mod board;
mod guards;
mod history;
mod load;
mod machine;
pub mod process_kind;
mod reap;
mod repair;
mod schedule;
mod sweep;
mod value;

pub use agents::*;
pub use board::*;
pub use guards::*;
pub use history::*;
pub use load::{Loaded, Problem, Source};
pub use machine::*;
pub use reap::*;
pub use repair::*;
pub use schedule::*;
pub use sweep::*;
pub use value::{Bytes, Raw, Value};

/// A cloned repository is not trusted: it may set nothing that kills, deletes, merges or connects.
const REPOSITORY_KEYS: &[&str] = &["policy", "claims.ttl", "claims.ignore"];

section!(Settings, "", {
    /// "one-folder" refuses new worktrees, "worktrees" refuses changes to the main checkout on its
    /// default branch, and "either" allows both. A repository's .mopup.toml overrides this.
    policy: Policy = Policy::Either,
    /// true: automatic passes only write down what they would do.
    dry_run: bool = false,
} + {
    claims: Claims,
    gate: Gate,
    reap: Reap,
    agents: Agents,
    sweep: Sweep,
    repair: Repair,
    schedule: Schedule,
    board: Board,
});

pub struct Key {
    /// With its table: `reap.idle_after`.
    pub name: &'static str,
    pub help: &'static str,
    set: fn(&mut Loaded, &Raw) -> Result<(), String>,
    /// The value as TOML. For a key that [`Settings`] does not hold, its default.
    pub show: fn(&Settings) -> String,
    pub show_loaded: fn(&Loaded) -> String,
}

impl Key {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        let tables = [
            History::KEYS,
            Claims::KEYS,
            Gate::KEYS,
            Reap::KEYS,
            Agents::KEYS,
            Sweep::KEYS,
            Turns::KEYS,
            Park::KEYS,
            Clean::KEYS,
            Repair::KEYS,
            Schedule::KEYS,
            Board::KEYS,
        ];
        Settings::KEYS.iter().chain(tables.into_iter().flatten())
    }

    /// `MOPUP_REAP_IDLE_AFTER`.
    pub fn variable(&self) -> String {
        self.variable_bytes().map(char::from).collect()
    }

    fn variable_bytes(&self) -> impl Iterator<Item = u8> {
        let spell = |byte: u8| if byte == b'.' { b'_' } else { byte.to_ascii_uppercase() };
        "MOPUP_".bytes().chain(self.name.bytes().map(spell))
    }
}

/// A config file in which every key is explained and commented out at its default.
pub fn template() -> String {
    let mut text =
        format!("# mopup's settings. Each is shown at its default.\nversion = {}\n", load::VERSION);
    let (defaults, mut current_table) = (Settings::default(), "");
    for key in Key::all() {
        let (table, name) = key.name.split_once('.').unwrap_or(("", key.name));
        if table != std::mem::replace(&mut current_table, table) {
            text += &format!("\n[{table}]");
        }
        text.extend(key.help.lines().map(|line| format!("\n#{line}")));
        text += &format!("\n# {name} = {}\n", (key.show)(&defaults));
    }
    text
}
