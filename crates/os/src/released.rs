//! What releases made public, for code that was written against them. mopup's own code does not use it.

use crate::{Answer, ProcessId, System};

impl System {
    pub fn matches_status_file(&self, id: &ProcessId, start: &str, domain: Option<&str>) -> Answer {
        let own = self.domain().unwrap_or_default();
        let is_ours = |named: &str| match named.split(':').collect::<Vec<_>>()[..] {
            _ if self.is_simulated() => named == own,
            ["darwin"] => cfg!(target_os = "macos"),
            ["win32", ..] => cfg!(windows),
            ["linux", machine, "pid", namespace] => {
                let here = std::fs::read_to_string("/etc/machine-id").unwrap_or_default();
                let is_this_machine = ["", machine].contains(&here.trim()) || machine.is_empty();
                is_this_machine && own.ends_with(&format!("/pid:{namespace}"))
            }
            _ => false,
        };
        if domain.is_none_or(is_ours) { self.began_at(id, start) } else { Answer::Unknown }
    }
}
