//! The line to paste into a crontab where no scheduler answers.

use super::{Job, Mode};

/// cron counts from the full hour and from midnight, so the interval is rounded down to fit.
pub fn line(job: &Job) -> String {
    let times = match job.every.as_secs() / 60 {
        ..20 => "*/15 * * * *".to_owned(),
        20..30 => "*/20 * * * *".to_owned(),
        30..60 => "*/30 * * * *".to_owned(),
        60..120 => "0 * * * *".to_owned(),
        minutes @ 120..1440 => format!("0 */{} * * *", minutes / 60),
        1440.. => "0 12 * * *".to_owned(),
    };
    let mut words: Vec<String> =
        job.variables.iter().map(|(name, value)| format!("{name}={}", quote(value))).collect();
    words.push(quote(&job.program));
    words.extend(Mode::Timer.arguments().map(str::to_owned));
    format!("{times} {} >/dev/null", words.join(" "))
}

/// cron ends a command at a bare `%`, and its makes differ on what a backslash escapes. With both
/// kept outside the quotes and apart from each other, every make hands the shell the same word.
fn quote(word: &str) -> String {
    let escaped = word.chars().map(|character| match character {
        '\'' => r#"'"'"'"#.to_owned(),
        '%' => r"'\%'".to_owned(),
        '\\' => r"\''".to_owned(),
        other => other.to_string(),
    });
    format!("'{}'", escaped.collect::<String>())
}
