//! mopup under the real Claude Code client, after `install/install.sh`. See docs/testing.md.
#![cfg(unix)]

mod claims;
mod install;
mod interrupts;
mod leaks;
mod old;
mod parking;
mod policies;

#[track_caller]
fn assert_holds(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}
