//! A table that is costly to read, shared by the questions that follow one scan.

use std::sync::{Arc, Mutex};

pub(crate) struct Recent<T>(Mutex<Option<Option<Arc<T>>>>);

impl<T> Recent<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(None))
    }

    /// A reading that failed is remembered too, so that a slow failure is waited for only once.
    pub fn get(&self, read: impl FnOnce() -> Option<T>) -> Option<Arc<T>> {
        self.0.lock().ok()?.get_or_insert_with(|| read().map(Arc::new)).clone()
    }

    /// Makes the next question read the table again.
    pub fn forget(&self) {
        if let Ok(mut kept) = self.0.lock() {
            *kept = None;
        }
    }
}
