//! A Windows process gets one string, which its C runtime splits by these rules.

const QUOTE: u16 = b'"' as u16;
const BACKSLASH: u16 = b'\\' as u16;

pub(super) fn split(line: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut is_quoted = false;
    let mut letters = line.chars().peekable();
    while let Some(letter) = letters.next() {
        if matches!(letter, ' ' | '\t') && !is_quoted {
            words.extend(word.take());
            continue;
        }
        // In the program's name a backslash is never an escape.
        let has_escapes = !words.is_empty();
        let word = word.get_or_insert_default();
        match letter {
            '\\' if has_escapes => {
                let mut count = 1;
                while letters.next_if_eq(&'\\').is_some() {
                    count += 1;
                }
                let is_before_quote = letters.peek() == Some(&'"');
                word.push_str(&r"\".repeat(if is_before_quote { count / 2 } else { count }));
                if is_before_quote && count % 2 == 1 {
                    word.extend(letters.next());
                }
            }
            '"' if has_escapes && is_quoted && letters.next_if_eq(&'"').is_some() => word.push('"'),
            '"' => is_quoted = !is_quoted,
            _ => word.push(letter),
        }
    }
    words.extend(word);
    words
}

/// The inverse of [`split`], in UTF-16, which can hold any Windows path.
pub(super) fn join(words: impl IntoIterator<Item = Vec<u16>>) -> Vec<u16> {
    let mut line = Vec::new();
    for word in words {
        line.push(QUOTE);
        let mut backslashes = 0;
        for unit in word {
            if unit == QUOTE {
                line.extend(vec![BACKSLASH; backslashes + 1]);
            }
            backslashes = if unit == BACKSLASH { backslashes + 1 } else { 0 };
            line.push(unit);
        }
        line.extend(vec![BACKSLASH; backslashes]);
        line.extend([QUOTE, b' '.into()]);
    }
    line.pop();
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_as_the_c_runtime_does() {
        for (line, words) in [
            (r#""C:\Program Files\node.exe"  a.js"#, &[r"C:\Program Files\node.exe", "a.js"][..]),
            (r#"x "a b c" d e"#, &["x", "a b c", "d", "e"]),
            (r#"x "ab\"c" "\\" d"#, &["x", "ab\"c", r"\", "d"]),
            (r#"x a\\\b d"e f"g h"#, &["x", r"a\\\b", "de fg", "h"]),
            (r#"x a\\\"b c d"#, &["x", r#"a\"b"#, "c", "d"]),
            (r#"x a\\\\"b c" d e"#, &["x", r"a\\b c", "d", "e"]),
            (r#"x a"b"" c d"#, &["x", "ab\" c d"]),
            (r#"x "" "#, &["x", ""]),
            ("", &[]),
        ] {
            assert_eq!(split(line), words, "{line}");
        }
    }

    proptest::proptest! {
        #[test]
        fn any_words_survive_joining(mut words in proptest::collection::vec("[a é\t\"\\\\]{0,6}", 0..5)) {
            words.insert(0, r"C:\my tools\mopup.exe".to_owned());
            let line = join(words.iter().map(|word| word.encode_utf16().collect()));
            assert_eq!(split(&String::from_utf16(&line).unwrap()), words);
        }
    }
}
