//! Start times as a FILETIME, or as PowerShell gives them: .NET ticks in local time, cut to whole
//! microseconds.

use crate::Answer;

/// From the year 1, where .NET counts from, to 1601. Both count in steps of 100 ns.
const TICKS_BEFORE_FILETIME: u64 = 504_911_232_000_000_000;
const MICROS_IN_QUARTER_HOUR: u64 = 15 * 60 * 1_000_000;
/// No time zone is more than 14 hours from UTC.
const MOST_QUARTER_HOURS: u64 = 14 * 4;

pub(super) fn matches(start: u64, text: &str) -> Answer {
    let written = text.parse::<u64>().ok();
    let is_same = |written: u64| match written.checked_sub(TICKS_BEFORE_FILETIME) {
        None => written == start,
        // The zone is not recorded, but each is a whole number of quarter hours from UTC.
        Some(local) => {
            let apart = (local / 10).abs_diff(start / 10);
            apart.is_multiple_of(MICROS_IN_QUARTER_HOUR)
                && apart / MICROS_IN_QUARTER_HOUR <= MOST_QUARTER_HOURS
        }
    };
    written.map(is_same).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_very_same_moment_counts() {
        for (text, expected) in [
            ("134329210033019891", Answer::Yes),
            ("134329210033019892", Answer::No),
            ("639240442033019890", Answer::Yes),
            ("639240640033019890", Answer::Yes),
            ("639240640033019900", Answer::No),
            ("639241306033019890", Answer::No),
            ("Tue Aug  4 05:43:19 2026", Answer::Unknown),
        ] {
            assert_eq!(matches(134_329_210_033_019_891, text), expected, "{text}");
        }
    }
}
