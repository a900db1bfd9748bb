//! Points in time, and durations as people write and read them.

use std::ops::{Add, Sub};
use std::sync::LazyLock;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use crate::env;
use crate::text::quote;

pub const MINUTE: Duration = Duration::from_secs(60);
pub const HOUR: Duration = Duration::from_secs(60 * 60);
pub const DAY: Duration = Duration::from_secs(24 * 60 * 60);

/// Tests move the clock with `MOPUP_TEST_CLOCK_MS`. It counts only under `MOPUP_SCOPE`, where no
/// real agent can be hurt by it.
static TEST_OFFSET_MS: LazyLock<i64> = LazyLock::new(|| {
    env::text("MOPUP_SCOPE")
        .and(env::text("MOPUP_TEST_CLOCK_MS"))
        .and_then(|ms| ms.parse().ok())
        .unwrap_or(0)
});

/// Milliseconds since the Unix epoch.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(transparent)]
pub struct Timestamp(pub i64);

impl Timestamp {
    pub fn now() -> Self {
        Self::of_file(SystemTime::now())
    }

    /// A file's time, to compare with times that mopup recorded.
    pub fn of_file(time: SystemTime) -> Self {
        Self(Self::from(time).0.saturating_add(*TEST_OFFSET_MS))
    }

    /// Zero if `earlier` is in fact later, as after the clock was set back.
    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_millis(u64::try_from(self.0.saturating_sub(earlier.0)).unwrap_or(0))
    }

    pub fn elapsed(self) -> Duration {
        Self::now().since(self)
    }

    /// Whether now is within `span` of this time, on either side. Use it for limits that must
    /// lapse even if the clock is set back.
    pub fn is_within(self, span: Duration) -> bool {
        u128::from(Self::now().0.abs_diff(self.0)) <= span.as_millis()
    }

    /// "3 min ago".
    pub fn ago(self) -> String {
        format!("{} ago", rough(self.elapsed()))
    }

    pub fn of_rfc3339(text: &str) -> Option<Self> {
        chrono::DateTime::parse_from_rfc3339(text).ok().map(|time| Self(time.timestamp_millis()))
    }

    /// "2026-03-01 14:05:09", in the local time zone.
    pub fn local(self) -> String {
        chrono::DateTime::from_timestamp_millis(self.0)
            .map(|time| time.with_timezone(&chrono::Local).format("%F %T").to_string())
            .unwrap_or_default()
    }
}

impl From<SystemTime> for Timestamp {
    fn from(time: SystemTime) -> Self {
        Self(0) + time.duration_since(UNIX_EPOCH).unwrap_or_default()
    }
}

impl Add<Duration> for Timestamp {
    type Output = Self;
    fn add(self, span: Duration) -> Self {
        Self(self.0.saturating_add(millis(span)))
    }
}

impl Sub<Duration> for Timestamp {
    type Output = Self;
    fn sub(self, span: Duration) -> Self {
        Self(self.0.saturating_sub(millis(span)))
    }
}

fn millis(span: Duration) -> i64 {
    i64::try_from(span.as_millis()).unwrap_or(i64::MAX)
}

/// A duration in its largest fitting unit: "45 s", "3 min", "5 h", "2 d".
pub fn rough(span: Duration) -> String {
    match span.as_secs() {
        seconds @ 0..60 => format!("{seconds} s"),
        seconds @ 60..7_200 => format!("{} min", seconds / 60),
        seconds @ 7_200..172_800 => format!("{} h", (seconds + 1_800) / 3_600),
        seconds => format!("{} d", seconds.saturating_add(43_200) / 86_400),
    }
}

/// Reads "4h", "4H", "90 min" or "1h 30m". `M` is minutes, as `m` is.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    humantime::parse_duration(&text.trim().to_lowercase()).map_err(|_| {
        format!("{} is not a duration; write it like \"90m\", \"4h\" or \"2d\"", quote(text))
    })
}
