//! Which ignored files a build makes again. Whatever is not known to be a cache is precious.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use mopup_base::pattern::Pattern;
use mopup_base::{Result, paths, store};

/// Folders whose name says it all.
#[rustfmt::skip]
const FOLDERS: &[&str] = &[
    "node_modules", "bower_components", ".pnpm-store", ".next", ".nuxt", ".svelte-kit", ".astro", ".angular", ".turbo",
    ".vite", ".parcel-cache", ".nyc_output", "__pycache__", ".venv", ".tox", ".nox", ".pytest_cache", ".mypy_cache",
    ".ruff_cache", ".gradle", ".dart_tool", ".zig-cache", ".stack-work", "dist-newstyle", ".elixir_ls", ".ccls-cache",
];

/// Folders with an everyday name, and the files beside which they are a build's.
#[rustfmt::skip]
const BESIDE: &[(&str, &[&str])] = &[
    // `.git` stands for the root of the checkout.
    ("target", &["Cargo.toml", "pom.xml", "build.sbt", "project.clj", ".git"]),
    ("dist", &["package.json", "pyproject.toml", "setup.py"]),
    ("build", &["package.json", "pyproject.toml", "setup.py", "build.gradle", "build.gradle.kts", "pubspec.yaml"]),
    ("coverage", &["package.json"]),
    ("vendor", &["composer.lock"]),
    ("_build", &["mix.exs", "dune-project", "rebar.config"]),
    ("deps", &["mix.lock"]),
    (".build", &["Package.swift"]),
    ("Pods", &["Podfile.lock"]),
    ("zig-out", &["build.zig"]),
];

/// Files with which a tool marks a folder as its own.
const MARKERS: &[&str] = &["CACHEDIR.TAG", "pyvenv.cfg"];

const FILES: &[&str] = &[".DS_Store", "Thumbs.db", ".eslintcache", ".stylelintcache", ".coverage"];
const ENDINGS: &[&str] = &["pyc", "pyo", "o", "class", "tsbuildinfo"];

/// Caches in which people and agents also leave things of their own.
const OUTPUT_FOLDERS: &[&str] = &["target", "dist", "build", "coverage"];
/// What a virtualenv consists of. `python -m venv` takes a folder that holds other things too.
#[rustfmt::skip]
const VIRTUALENV: &[&str] = &[
    "pyvenv.cfg", "bin", "etc", "include", "lib", "lib64", "man", "share", "Include", "Lib", "Scripts", "CACHEDIR.TAG",
    ".lock",
];

/// The entries directly in the cache folder `relative` that a tool need not have made.
pub fn may_be_handmade(root: &Path, relative: &Path) -> Result<Vec<PathBuf>> {
    let is_among = |path: &Path, names: &[&str]| names.iter().any(|name| path.ends_with(name));
    let is_virtualenv = root.join(relative).join("pyvenv.cfg").is_file();
    if is_among(relative, FOLDERS) || !(is_virtualenv || is_among(relative, OUTPUT_FOLDERS)) {
        return Ok(Vec::new());
    }
    let mut entries = store::entries(&root.join(relative))?;
    entries.retain(|entry| !(is_virtualenv && is_among(entry, VIRTUALENV)));
    if entries.iter().all(|entry| entry.ends_with(".gitignore")) {
        return Ok(Vec::new());
    }
    Ok(entries.iter().filter_map(|entry| Some(relative.join(entry.file_name()?))).collect())
}

/// Whether the ignored file or folder `relative` can be rebuilt. `extra` is `sweep.caches`.
pub fn is_cache(root: &Path, relative: &Path, is_folder: bool, extra: &[Pattern]) -> bool {
    let path = root.join(relative);
    let name = relative.file_name().and_then(OsStr::to_str).unwrap_or_default();
    let ending = relative.extension().and_then(OsStr::to_str).unwrap_or_default();
    let has_beside = |file: &&str| fs::symlink_metadata(path.with_file_name(file)).is_ok();
    let is_known = match is_folder {
        true => {
            FOLDERS.contains(&name)
                || ending == "egg-info"
                || BESIDE
                    .iter()
                    .any(|(known, files)| *known == name && files.iter().any(has_beside))
                || MARKERS.iter().any(|marker| path.join(marker).is_file())
        }
        false => FILES.contains(&name) || ENDINGS.contains(&ending),
    };
    is_known || extra.iter().any(|glob| glob.matches(&paths::encode_with_slashes(relative)))
}
