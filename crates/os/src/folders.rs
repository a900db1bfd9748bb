//! Where each system keeps a user's files.

use std::path::PathBuf;

pub struct Folders {
    pub home: PathBuf,
    /// mopup's own folder for settings.
    pub config: PathBuf,
    /// mopup's own folder for what belongs to this machine alone.
    pub state: PathBuf,
}

/// `None` if there is no home folder.
#[cfg(not(windows))]
pub fn folders() -> Option<Folders> {
    use etcetera::BaseStrategy;
    let native = etcetera::base_strategy::choose_native_strategy().ok()?;
    let state = native.state_dir().map(|state| state.join("mopup"));
    Some(Folders {
        home: native.home_dir().to_owned(),
        config: native.config_dir().join("mopup"),
        state: state.unwrap_or_else(|| native.data_dir().join("mopup/state")),
    })
}

/// `None` if there is no home folder. Asking the shell for these would make every hook load the
/// window system. State is local, since a roaming profile would carry it to other machines.
#[cfg(windows)]
#[allow(clippy::disallowed_methods, reason = "base's reader is built on this crate")]
pub fn folders() -> Option<Folders> {
    let home = std::env::home_dir()?;
    let folder = |variable, usual| {
        let named = std::env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
        named.unwrap_or_else(|| home.join("AppData").join(usual)).join("mopup")
    };
    let (config, state) =
        (folder("APPDATA", "Roaming"), folder("LOCALAPPDATA", "Local").join("state"));
    Some(Folders { home, config, state })
}
