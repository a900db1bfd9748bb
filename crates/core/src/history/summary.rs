//! What is stored of a command: enough to know it again, and as little as may be of its secrets.

use mopup_base::text::cut;

const LONGEST_CHARS: usize = 120;
/// After a word with one of these in it, a secret may follow.
const HINTS: &[&str] =
    &["auth", "bearer", "cookie", "credential", "key", "pass", "secret", "token"];

/// Its first line, without the variables that it sets, and only up to the first hint of a secret.
pub fn of(command: &str) -> String {
    let mut lines = command.trim().lines();
    let mut kept = Vec::new();
    for word in lines.next().unwrap_or_default().split_whitespace().take(LONGEST_CHARS) {
        let (name, value) = word.split_at(word.find(['=', ':']).map_or(word.len(), |at| at + 1));
        let is_variable = name.ends_with('=') && !name.starts_with('-');
        let has_hint = HINTS.iter().any(|hint| word.to_lowercase().contains(hint));
        let has_login = value.starts_with("//") && value.contains('@');
        // A quoted value may go on in the next word.
        if is_variable && !word.contains(['"', '\'', '(', '`', '\\']) {
            kept.push(format!("{name}…"));
        } else if is_variable || has_hint || has_login {
            kept.push(format!("{name} …"));
            return cut(&kept.join(" "), LONGEST_CHARS);
        } else {
            kept.push(word.to_owned());
        }
    }
    kept.extend(lines.next().map(|_| "…".to_owned()));
    cut(&kept.join(" "), LONGEST_CHARS)
}

#[test]
fn a_summary_stops_where_a_secret_may_begin() {
    for (command, summary) in [
        ("git reset --hard && rm -rf src", "git reset --hard && rm -rf src"),
        ("A=hunter2 make --jobs=2", "A=… make --jobs=2"),
        ("A='hunter2 hunter2' make", "A= …"),
        ("deploy --token hunter2", "deploy --token …"),
        ("deploy --API-KEY=hunter2", "deploy --API-KEY= …"),
        ("curl -H 'Authorization: hunter2'", "curl -H 'Authorization: …"),
        ("git clone https://me:hunter2@example.org/x", "git clone https: …"),
        ("cat > .env <<EOF\nhunter2\nEOF", "cat > .env <<EOF …"),
    ] {
        assert_eq!(of(command), summary);
    }
}
