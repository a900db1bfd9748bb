//! What every hook and command works with.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use mopup_base::dirs::Dirs;
use mopup_base::pattern::Pattern;
use mopup_base::store::Store;
use mopup_base::{Warnings, env, journal};
use mopup_git::{CacheNames, Checkout};
use mopup_os::{Memory, System};

use crate::config::{Loaded, Problem, Settings};
use crate::protocol::Product;
use crate::{Result, failure};

pub struct Context {
    pub dirs: Dirs,
    pub system: System,
    /// The agent program whose events this process handles.
    pub product: Product,
    user_settings: OnceLock<Loaded>,
    repository_settings: Mutex<Vec<(PathBuf, Arc<Loaded>)>>,
    warnings: Warnings,
}

impl Context {
    pub fn from_env() -> Result<Self> {
        let table = env::path("MOPUP_PROCESS_TABLE");
        Ok(Self {
            dirs: Dirs::locate()?,
            system: System::open(table.as_deref(), env::text("MOPUP_SCOPE").as_deref())?
                .minding(crate::sandbox::is_inside),
            product: Product::Claude,
            user_settings: OnceLock::new(),
            repository_settings: Mutex::default(),
            warnings: Warnings::default(),
        })
    }

    pub fn under(self, product: Product) -> Self {
        Self { product, ..self }
    }

    pub fn store(&self) -> Store<'_> {
        Store::new(&self.dirs.state, &self.warnings)
    }

    /// The defaults, the user's file and the environment. What cannot be read keeps its default.
    pub fn settings(&self) -> &Loaded {
        self.user_settings.get_or_init(|| Loaded::for_user(&self.dirs.config_file))
    }

    /// The settings for anything that ends or removes. It fails if some of them could not be read,
    /// since they may have been there to protect something.
    pub fn require_settings(&self) -> Result<&Settings> {
        match self.settings().problems.iter().find(|problem| problem.is_error) {
            Some(problem) => {
                Err(failure!("nothing is ended or removed until this is fixed: {problem}"))
            }
            None => Ok(self.settings()),
        }
    }

    /// The settings in `checkout`, with its repository's `.mopup.toml`.
    pub fn settings_in(&self, checkout: &Checkout) -> Arc<Loaded> {
        let mut known = self.repository_settings.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, loaded)) = known.iter().find(|(root, _)| *root == checkout.root) {
            return loaded.clone();
        }
        let loaded = Arc::new(self.settings().with_repository(&checkout.config_file()));
        known.push((checkout.root.clone(), loaded.clone()));
        loaded
    }

    /// The machine's memory, and by how many bytes it is below `turns.reserve`, if it is.
    pub fn short_memory(&self) -> Option<(Memory, u64)> {
        let memory = self.system.memory()?;
        let shortfall = self.settings().turns.reserve.shortfall(memory.available, memory.total);
        (shortfall > 0).then_some((memory, shortfall))
    }

    /// What was wrong in the settings that have been read so far.
    pub fn settings_problems(&self) -> Vec<Problem> {
        let repositories = self.repository_settings.lock().unwrap_or_else(PoisonError::into_inner);
        let user = self.user_settings.get().into_iter();
        let all = user.chain(repositories.iter().map(|(_, loaded)| &**loaded));
        let mut problems = Vec::new();
        for problem in all.flat_map(|loaded| &loaded.problems) {
            if !problems.contains(problem) {
                problems.push(problem.clone());
            }
        }
        problems
    }

    /// Notes a fault that does not stop the work. The user is told when the hook or command ends.
    pub fn warn(&self, message: impl Into<String>) {
        self.warnings.add(message.into());
    }

    /// Turns a failure into a warning, so that one failed step does not stop the next.
    pub fn or_warn<T>(&self, result: Result<T>) -> Option<T> {
        self.warnings.or_warn(result)
    }

    pub fn take_warnings(&self) -> Vec<String> {
        self.warnings.take()
    }

    /// Writes to the journal, and warns if that fails.
    pub fn log(&self, entry: journal::Entry) {
        self.or_warn(journal::append(self.store(), &entry));
    }
}

impl CacheNames for Context {
    fn extra_caches(&self) -> &[Pattern] {
        &self.settings().sweep.caches
    }
}

/// Declares a kind of record, as [`mopup_base::stored!`] does, and gives it `all`.
macro_rules! listed {
    ($kind:ty, $($declaration:tt)+) => {
        mopup_base::stored!($kind, $($declaration)+);

        impl $kind {
            /// Every one that can be read, whether or not what it tells of is still there.
            pub fn all(context: &$crate::Context) -> $crate::Result<Vec<Self>> {
                context.store().all()
            }
        }
    };
}
