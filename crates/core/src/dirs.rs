//! Where the user's files are.

use std::path::PathBuf;

use etcetera::BaseStrategy;

use crate::{Error, Result, env};

#[derive(Clone, Debug)]
pub struct Dirs {
    pub home: PathBuf,
    /// The user's `config.toml`, which need not exist.
    pub config_file: PathBuf,
    pub state: PathBuf,
    /// Claude Code's folder: `CLAUDE_CONFIG_DIR`, or `~/.claude`.
    pub claude: PathBuf,
}

impl Dirs {
    pub fn locate() -> Result<Self> {
        let native = etcetera::base_strategy::choose_native_strategy()
            .map_err(|_| Error::Failed("cannot find the home folder; set HOME".into()))?;
        let (config, state) = match env::path("MOPUP_HOME") {
            Some(both) => (both.clone(), both.join("state")),
            None => {
                let state = native.state_dir().map(|state| state.join("mopup"));
                (
                    native.config_dir().join("mopup"),
                    state.unwrap_or_else(|| native.data_dir().join("mopup/state")),
                )
            }
        };
        let home = native.home_dir().to_owned();
        let claude = env::path("CLAUDE_CONFIG_DIR").unwrap_or_else(|| home.join(".claude"));
        Ok(Self { home, config_file: config.join("config.toml"), state, claude })
    }
}
