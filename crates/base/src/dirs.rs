//! Where the user's files are.

use std::path::PathBuf;

use crate::{Result, env, failure};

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
        let native =
            mopup_os::folders().ok_or_else(|| failure!("cannot find the home folder; set HOME"))?;
        let (config, state) = match env::path("MOPUP_HOME") {
            Some(both) => (both.clone(), both.join("state")),
            None => (native.config, native.state),
        };
        let home = native.home;
        let claude = env::path("CLAUDE_CONFIG_DIR").unwrap_or_else(|| home.join(".claude"));
        Ok(Self { home, config_file: config.join("config.toml"), state, claude })
    }
}
