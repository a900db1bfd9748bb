//! Registers mopup's hooks and its timer.
