//! What one step of an automatic pass works with.

use std::cell::{Cell, RefCell};

use mopup_base::journal::Entry;
use mopup_base::time::Timestamp;
use mopup_core::Context;
use mopup_os::ProcessId;

pub(crate) struct Pass<'a> {
    pub context: &'a Context,
    /// The clients that asked for this pass.
    pub launched_by: Vec<ProcessId>,
    pub again_at: Cell<Option<Timestamp>>,
    pub lines: RefCell<Vec<String>>,
}

impl Pass<'_> {
    /// Asks for another pass, for something that is not yet due.
    pub fn again_at(&self, time: Timestamp) {
        self.again_at.set(Some(self.again_at.get().map_or(time, |earlier| earlier.min(time))));
    }

    /// A line for whoever runs the pass in a terminal or reads the scheduler's log.
    pub fn say(&self, line: String) {
        self.lines.borrow_mut().push(line);
    }

    /// Journals `entry`, and says it too.
    pub fn report(&self, entry: Entry) {
        self.say(format!("{}: {}", entry.kind, entry.reason));
        self.context.log(entry);
    }
}
