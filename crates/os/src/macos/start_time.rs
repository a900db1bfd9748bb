//! Start times as `ps -o lstart=` prints them, in the C locale and in UTC.

use chrono::NaiveDateTime;

use crate::Answer;

pub(super) fn matches(start_micros: u64, text: &str) -> Answer {
    let written = NaiveDateTime::parse_from_str(text.trim(), "%a %b %e %H:%M:%S %Y").ok();
    written
        .map(|time| u64::try_from(time.and_utc().timestamp()) == Ok(start_micros / 1_000_000))
        .into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_same_second_in_utc_counts() {
        let start = 1_785_822_199_999_999;
        for (text, expected) in [
            ("Tue Aug  4 05:43:19 2026", Answer::Yes),
            ("Tue Aug  4 05:43:20 2026", Answer::No),
            ("Tue Aug  4 14:43:19 2026", Answer::No),
            ("Di  4 Aug 05:43:19 2026", Answer::Unknown),
            ("1785822199", Answer::Unknown),
        ] {
            assert_eq!(matches(start, text), expected, "{text}");
        }
    }
}
