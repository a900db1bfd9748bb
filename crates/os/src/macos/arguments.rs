//! The block that `KERN_PROCARGS2` gives: a count, the executable's path, padding, the arguments,
//! and then the environment, with nothing but the count to part the last two.

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Arguments {
    pub argv: Vec<String>,
    /// For a restricted program the kernel silently ends the block early, which is `None` here.
    pub environment: Option<Vec<u8>>,
}

pub(super) fn parse(block: &[u8]) -> Option<Arguments> {
    let (count, strings) = block.split_first_chunk()?;
    let count = usize::try_from(i32::from_le_bytes(*count)).ok()?;
    let words: Vec<&[u8]> =
        strings.split(|&byte| byte == 0).skip(1).skip_while(|word| word.is_empty()).collect();
    // A title, such as `npm exec vite`, is written over all the arguments while the count stays,
    // so counting on would run into the environment.
    let first = words.first()?;
    let is_title = first.contains(&b' ') && !first.starts_with(b"/");
    let taken = words.iter().take(count).take_while(|word| !(is_title && is_variable(word)));
    let (argv, rest) = words.split_at(taken.count());
    let argv = &argv[..=argv.iter().rposition(|word| !word.is_empty())?];
    let variables = rest.iter().filter(|word| is_variable(word));
    let environment: Vec<u8> = variables.flat_map(|word| word.iter().copied().chain([0])).collect();
    Some(Arguments {
        argv: argv.iter().map(|word| String::from_utf8_lossy(word).into_owned()).collect(),
        environment: Some(environment).filter(|block| !block.is_empty()),
    })
}

fn is_variable(word: &[u8]) -> bool {
    let name =
        word.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_').count();
    name > 0 && word.get(name) == Some(&b'=')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(count: i32, strings: &str, argv: &[&str], environment: Option<&str>) {
        let block = [&count.to_le_bytes(), &b"/opt/bin/x\0\0\0\0\0\0"[..], strings.as_bytes()];
        let found = parse(&block.concat()).unwrap();
        assert_eq!(found.argv, argv);
        assert_eq!(found.environment.as_deref(), environment.map(str::as_bytes));
    }

    #[test]
    fn the_count_parts_arguments_from_variables() {
        check(
            4,
            "make\0\0CC=cc\0all\0A=1\0B=2\0",
            &["make", "", "CC=cc", "all"],
            Some("A=1\0B=2\0"),
        );
        check(2, "/My App/x\0A=1\0B=2\0", &["/My App/x", "A=1"], Some("B=2\0"));
    }

    #[test]
    fn a_hidden_environment_is_unknown_and_not_empty() {
        check(2, "sleep\x00600\0", &["sleep", "600"], None);
    }

    #[test]
    fn a_title_does_not_draw_secrets_into_the_command_line() {
        check(4, "npm exec vite\0KEY=secret\0B=2\0", &["npm exec vite"], Some("KEY=secret\0B=2\0"));
        check(3, "npm\0\0\0\0\0\0\0A=1\0", &["npm"], Some("A=1\0"));
    }

    #[test]
    fn a_short_block_is_unknown() {
        assert_eq!((parse(&[1, 0]), parse(&[1, 0, 0, 0, b'x', 0, 0])), (None, None));
    }
}
