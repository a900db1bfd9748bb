//! A terminal to type into and read from: a session of the world's own tmux server.

use std::path::Path;
use std::process::Command;

use crate::{RunExt, World};

pub struct Terminal<'w> {
    world: &'w World,
    name: String,
}

impl<'w> Terminal<'w> {
    /// Runs `words` in a new terminal, which keeps its screen when they end.
    pub fn open(world: &'w World, name: &str, folder: &Path, words: &[&str]) -> Self {
        let terminal = Self { world, name: name.to_owned() };
        let mut tmux =
            terminal.tmux(&["start-server", ";", "set-option", "-g", "remain-on-exit", "on", ";"]);
        tmux.args(["new-session", "-d", "-x", "160", "-y", "50", "-s", name, "-c"]).arg(folder);
        tmux.arg("--").args(words).run().ok();
        terminal
    }

    fn tmux(&self, args: &[&str]) -> Command {
        let mut command = self.world.command("tmux");
        command.args(["-u", "-f", "/dev/null", "-S"]).arg(self.world.root.join("tmux")).args(args);
        command
    }

    fn target(&self) -> String {
        format!("={}:", self.name)
    }

    pub fn screen(&self) -> String {
        self.tmux(&["capture-pane", "-p", "-J", "-S", "-", "-t", &self.target()]).run().stdout
    }

    pub fn type_text(&self, text: &str) {
        self.tmux(&["send-keys", "-t", &self.target(), "-l", "--", text]).run().ok();
    }

    /// A key by tmux's name for it: `Enter`, `Up`, `C-z`.
    pub fn press(&self, key: &str) {
        self.tmux(&["send-keys", "-t", &self.target(), key]).run().ok();
    }

    /// Polls the screen, and prints it if the wait is given up.
    #[track_caller]
    pub fn wait_until(&self, what: &str, mut condition: impl FnMut(&str) -> bool) {
        struct ShowOnPanic<'t>(&'t Terminal<'t>);
        impl Drop for ShowOnPanic<'_> {
            fn drop(&mut self) {
                if std::thread::panicking() {
                    eprintln!("The screen:\n{}", self.0.screen().trim_end());
                }
            }
        }
        let _shown = ShowOnPanic(self);
        crate::wait_until(what, || {
            std::thread::sleep(std::time::Duration::from_millis(60));
            condition(&self.screen())
        });
    }

    #[track_caller]
    pub fn wait_for(&self, text: &str) {
        self.wait_until(&format!("the screen shows {text:?}"), |screen| screen.contains(text));
    }

    /// Closes it, as a person closes a window.
    pub fn close(&self) {
        self.tmux(&["kill-session", "-t", &self.target()]).run().ok();
    }
}
