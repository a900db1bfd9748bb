//! `mopup explain PID`.

use mopup_base::Problem;
use mopup_base::text::size;
use mopup_base::time::rough;
use mopup_cleanup::reap::{self, Focus, Verdict};
use mopup_core::{Context, Result};
use serde::Serialize;

use crate::output;
use crate::trees::{self, Tree};

/// Shows the verdict on a process, the guard or rule that decided it, and the evidence.
pub fn explain_pid(context: &Context, pid: u32, json: bool) -> Result<()> {
    #[derive(Serialize)]
    struct Report<'a> {
        pid: u32,
        tree: Tree<'a>,
    }
    let plan = reap::plan(context, context.settings(), Focus::Process(pid), &[])?;
    let finding = plan.findings.first().ok_or(Problem::NoProcess(pid))?;
    if json {
        return output::json(&Report { pid, tree: Tree::new(finding, None) });
    }
    let verdict = match finding.verdict() {
        Verdict::Abandoned => "abandoned",
        Verdict::Likely => "likely abandoned",
        Verdict::Keep => "kept",
    };
    if finding.id.pid != pid {
        say!("{pid} shares the fate of its tree, which is that of {}.", finding.id.pid);
    }
    say!(
        "{} ({}) is {verdict}: {} [{}]",
        finding.what,
        finding.id.pid,
        finding.reason,
        finding.reason.code()
    );
    say!(
        "Owner: {}. Age: {}.\n\nEvidence:",
        trees::owner(finding.owner.as_ref()),
        rough(finding.age)
    );
    finding.evidence.iter().for_each(|line| say!("  - {line}"));
    say!();
    let rows = finding.members.iter().map(|member| {
        let memory = member.memory_bytes.map_or("?".to_owned(), size);
        vec![member.pid.to_string(), member.what.clone(), memory, trees::ports(&member.ports)]
    });
    output::table(&["PID", "WHAT", "MEMORY", "PORTS"], rows);
    if finding.verdict() != Verdict::Keep {
        say!("\nTo spare it: mopup keep {pid}");
    }
    Ok(())
}
