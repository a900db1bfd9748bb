//! Turns shell command text into the effects that mopup judges.
