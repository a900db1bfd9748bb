//! A Windows process gets one string, which its C runtime splits into words.

const QUOTE: u16 = b'"' as u16;
const BACKSLASH: u16 = b'\\' as u16;

/// In UTF-16, which can hold any Windows path.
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

#[test]
fn quotes_and_the_backslashes_before_them_are_escaped() {
    let words =
        [r"C:\my tools\x.exe", "", r#"a\"b"#, r"c\"].map(|word| word.encode_utf16().collect());
    assert_eq!(
        String::from_utf16(&join(words)).unwrap(),
        r#""C:\my tools\x.exe" "" "a\\\"b" "c\\""#
    );
}
