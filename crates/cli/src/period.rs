//! `--since` and `--until`, for the commands that read the journal or the history.

use chrono::{DateTime, Local, NaiveDateTime};
use mopup_base::time::{Timestamp, parse_duration};

#[derive(clap::Args)]
pub struct Period {
    /// From this time on: 2h, 3d, 2026-03-01 or "2026-03-01 14:05"
    #[arg(long, value_name = "WHEN", value_parser = parse_time)]
    pub since: Option<Timestamp>,
    /// Before this time
    #[arg(long, value_name = "WHEN", value_parser = parse_time)]
    pub until: Option<Timestamp>,
}

impl Period {
    pub fn holds(&self, time: Timestamp) -> bool {
        self.since.is_none_or(|since| time >= since) && self.until.is_none_or(|until| time < until)
    }
}

/// A duration before now, or a date and time, which is local unless it names its zone.
pub fn parse_time(text: &str) -> Result<Timestamp, &'static str> {
    let text = text.trim();
    if let Ok(span) = parse_duration(text.trim_end_matches(" ago")) {
        return Ok(Timestamp::now() - span);
    }
    let local = |missing: &str| {
        let whole = format!("{}{missing}", text.replacen('T', " ", 1));
        let time = NaiveDateTime::parse_from_str(&whole, "%F %T").ok()?;
        Some(time.and_local_timezone(Local).earliest()?.fixed_offset())
    };
    DateTime::parse_from_rfc3339(text)
        .ok()
        .or_else(|| ["", ":00", " 00:00:00"].into_iter().find_map(local))
        .map(|time| Timestamp(time.timestamp_millis()))
        .ok_or("write it like 2h, 3d, 2026-03-01 or \"2026-03-01 14:05\"")
}
