//! What the last scheduled pass could not do. Nobody reads its output, so `mopup doctor` tells.

use mopup_base::time::{DAY, Timestamp};
use mopup_core::{Context, Result};
use serde::{Deserialize, Serialize};

use super::Report;

const MOST_KEPT: usize = 10;

#[derive(Serialize, Deserialize)]
#[non_exhaustive]
pub struct LastScheduled {
    pub at: Timestamp,
    pub problems: Vec<String>,
}
mopup_base::stored!(LastScheduled, in "", version 1);

impl LastScheduled {
    /// One that is older than the longest interval is of a timer that has been removed.
    pub fn load(context: &Context) -> Option<Self> {
        context
            .store()
            .slot("last-scheduled")
            .load_or_warn()
            .filter(|it: &Self| it.at.is_within(31 * DAY))
    }

    pub fn note(context: &Context, report: &Report) -> Result<()> {
        let unreached = report.lines.iter().filter_map(|line| line.strip_prefix("fault: "));
        let problems =
            unreached.map(String::from).chain(report.failures.clone()).take(MOST_KEPT).collect();
        context.store().slot("last-scheduled").save(&Self { at: Timestamp::now(), problems })
    }
}
