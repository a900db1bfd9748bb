//! The one place that reads environment variables. An empty variable counts as unset.
#![allow(clippy::disallowed_methods)]

use std::path::PathBuf;

pub fn text(name: &str) -> Option<String> {
    std::env::var_os(name)
        .filter(|value| !value.is_empty())
        .map(|value| value.to_string_lossy().into_owned())
}

/// A variable that holds a path, made absolute so that it survives a change of folder.
pub fn path(name: &str) -> Option<PathBuf> {
    let value = std::env::var_os(name).filter(|value| !value.is_empty())?;
    std::path::absolute(value).ok()
}

/// The name of the user who runs this.
pub fn user() -> Option<String> {
    ["USER", "USERNAME", "LOGNAME"].into_iter().find_map(text)
}

/// Every `MOPUP_*` variable that is set.
pub fn own_variables() -> Vec<(String, String)> {
    std::env::vars_os()
        .filter(|(name, value)| name.as_encoded_bytes().starts_with(b"MOPUP_") && !value.is_empty())
        .map(|(name, value)| {
            (name.to_string_lossy().into_owned(), value.to_string_lossy().into_owned())
        })
        .collect()
}
