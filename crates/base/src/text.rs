//! Puts other people's text into messages without letting it act: no control characters, bounded length.

use std::borrow::Cow;
use std::path::Path;

use bstr::ByteSlice;
use encoding_rs::{Encoding, UTF_8};

const LONGEST_NAME_CHARS: usize = 60;
const LONGEST_PATH_CHARS: usize = 200;

fn is_unsafe(character: char) -> bool {
    // Besides controls: line separators and the marks that reorder what a terminal shows.
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with each control character replaced by `?`.
pub fn clean(text: &str) -> String {
    text.chars().map(|character| if is_unsafe(character) { '?' } else { character }).collect()
}

/// Cleans `text` and cuts it to `limit` characters, keeping both ends.
pub fn cut(text: &str, limit: usize) -> String {
    let length = text.chars().count();
    if length <= limit {
        return clean(text);
    }
    let head = limit / 3;
    let tail = limit.saturating_sub(head + 1);
    let kept: String =
        text.chars().take(head).chain(['…']).chain(text.chars().skip(length - tail)).collect();
    clean(&kept)
}

/// A name, in double quotes.
pub fn quote(name: &str) -> String {
    quoted(name, LONGEST_NAME_CHARS)
}

/// A path, in double quotes.
pub fn quote_path(path: impl AsRef<Path>) -> String {
    quoted(&path.as_ref().to_string_lossy(), LONGEST_PATH_CHARS)
}

fn quoted(text: &str, limit: usize) -> String {
    format!("\"{}\"", cut(text, limit).replace('"', "\\\""))
}

/// Quoted paths, at most `most` of them: `"a", "b" and 3 more`.
pub fn list_paths(paths: impl IntoIterator<Item = impl AsRef<Path>>, most: usize) -> String {
    let mut paths = paths.into_iter();
    let shown = paths.by_ref().take(most).map(quote_path).collect::<Vec<_>>().join(", ");
    match paths.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// "1 file", "2 files".
pub fn count(number: usize, noun: &str) -> String {
    let ending = match number {
        1 => "",
        _ if noun.ends_with('s') || noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{number} {noun}{ending}")
}

/// "1.2 GB".
pub fn size(bytes: u64) -> String {
    bytesize::ByteSize(bytes).display().si().to_string()
}

/// One word of a command to paste into a shell. Unprintable bytes are spelt as escapes.
pub fn shell_word(word: impl AsRef<Path>) -> String {
    let bytes = word.as_ref().as_os_str().as_encoded_bytes();
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-+./:@,".contains(byte);
    match bytes.to_str() {
        Ok(text) if !bytes.is_empty() && bytes.iter().all(is_plain) => text.to_owned(),
        Ok(text) if !text.chars().any(is_unsafe) => format!("'{}'", text.replace('\'', r"'\''")),
        _ => format!("$'{}'", bytes.escape_ascii()),
    }
}

/// Which encodings a file may have. Another program's file gets those that this program takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Accept {
    Utf8,
    Utf8OrUtf16,
}

/// A file's text, without its byte-order mark. `None` if it is not well-formed.
pub fn decode(bytes: &[u8], accept: Accept) -> Option<Cow<'_, str>> {
    let (text, encoding, is_malformed) = UTF_8.decode(bytes);
    (!is_malformed && (encoding == UTF_8 || accept == Accept::Utf8OrUtf16)).then_some(text)
}

/// The byte-order mark, if any, and the rest: for a text that is edited and must keep its mark.
pub fn split_mark(text: &str) -> (&str, &str) {
    text.split_at(Encoding::for_bom(text.as_bytes()).map_or(0, |(_, length)| length))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_text_is_short_and_inert() {
        assert_eq!(quote("a\u{1b}[2J\n\"b\u{202e}"), r#""a?[2J?\"b?""#);
        assert_eq!(cut("abcdefghijklmnop", 9), "abc…lmnop");
    }

    #[test]
    fn shell_words_stay_one_word() {
        assert_eq!(shell_word("src/a.rs"), "src/a.rs");
        assert_eq!(shell_word("it's $(x)"), r"'it'\''s $(x)'");
        assert_eq!(shell_word("a\nb'"), r"$'a\nb\''");
        assert_eq!(shell_word(""), "''");
    }
}
