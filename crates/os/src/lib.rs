//! Process table, process identity and signals for mopup.
