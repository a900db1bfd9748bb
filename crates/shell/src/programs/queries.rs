//! Programs that can write, in the forms in which they only answer a question.

use crate::options::listed;
use crate::value::Value;

/// Programs, and the words that ask for their version when they stand alone.
const VERSIONS: &[(&str, &str)] = &[
    ("node npm npx pnpm yarn bun ruby php perl docker tsc gcc clang make", "-v"),
    ("python python3 pip pip3 cargo rustc uv deno", "-V"),
    ("go docker kubectl terraform gh", "version"),
    ("java javac", "-version"),
];
/// Programs, their first words and their second. Empty: any.
const QUERIES: &[(&str, &str, &str)] = &[
    (
        "gh glab",
        "pr mr issue run ci repo release workflow label auth",
        "view list status diff checks watch",
    ),
    ("gh glab", "api search status", ""),
    ("docker podman", "ps images logs inspect info", ""),
    ("docker podman", "compose", "ps logs"),
    ("kubectl", "get describe logs", ""),
    ("npm pnpm", "ls list view outdated why", ""),
    ("pip pip3", "list show freeze", ""),
];

pub(super) fn only_asks(name: &str, args: &[Value]) -> bool {
    let is = |place: usize, words: &str| {
        args.get(place).and_then(Value::text).is_some_and(|it| listed(words, it))
    };
    let is_version = || VERSIONS.iter().any(|(names, word)| listed(names, name) && is(0, word));
    let is_query = |(names, first, second): &(&str, &str, &str)| {
        listed(names, name) && is(0, first) && (second.is_empty() || is(1, second))
    };
    (args.len() == 1 && (is(0, "--version --help") || is_version())) || QUERIES.iter().any(is_query)
}
