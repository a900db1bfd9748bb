//! A progress bar on stderr, for runs that take long enough to need one.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use mopup_cleanup::sweep::Progress;

const SHOWN_AFTER: Duration = Duration::from_millis(300);

/// It draws only on a terminal, and clears itself when dropped.
pub struct Bar {
    bar: ProgressBar,
    began: Instant,
}

impl Bar {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}");
        let bar = ProgressBar::hidden()
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        Self { bar, began: Instant::now() }
    }

    fn show_if_slow(&self) {
        if self.bar.is_hidden() && self.began.elapsed() > SHOWN_AFTER {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
    }
}

impl Progress for Bar {
    fn begin(&self, doing: &str, steps: usize) {
        self.show_if_slow();
        self.bar.set_length(steps as u64);
        self.bar.set_position(0);
        self.bar.set_message(format!("{doing} worktrees"));
    }

    fn step(&self) {
        self.show_if_slow();
        self.bar.inc(1);
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
