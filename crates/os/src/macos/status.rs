//! On macOS the client records its start as `ps -o lstart=` prints it, in the C locale and in UTC.

use chrono::NaiveDateTime;

use crate::Answer;

pub(super) fn matches(start_micros: u64, proc_start: &str, pid_domain: Option<&str>) -> Answer {
    if pid_domain.is_some_and(|domain| domain != "darwin") {
        return Answer::Unknown;
    }
    let written = NaiveDateTime::parse_from_str(proc_start.trim(), "%a %b %e %H:%M:%S %Y").ok();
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
        for (proc_start, domain, expected) in [
            ("Tue Aug  4 05:43:19 2026", Some("darwin"), Answer::Yes),
            ("Tue Aug  4 05:43:19 2026", None, Answer::Yes),
            ("Tue Aug  4 05:43:20 2026", Some("darwin"), Answer::No),
            ("Tue Aug  4 14:43:19 2026", Some("darwin"), Answer::No),
            ("Tue Aug  4 05:43:19 2026", Some("linux:0:pid:[1]"), Answer::Unknown),
            ("Di  4 Aug 05:43:19 2026", Some("darwin"), Answer::Unknown),
            ("1785822199", None, Answer::Unknown),
        ] {
            assert_eq!(matches(start, proc_start, domain), expected, "{proc_start}");
        }
    }
}
