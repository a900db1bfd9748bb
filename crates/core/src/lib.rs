//! What mopup's hooks share: protocol, settings, ledger, claims and the gate.
