//! The field that opens a stored claim, from which a reader can tell that the rest does not concern it.
//!
//! It holds a short hash of each file that is written or reserved. A claim with holds has `*`
//! instead, since a glob may cover any file.

use memchr::memmem::Finder;
use mopup_base::store::{Stored, header};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Claim;

const FIELD: &[u8] = b"\"digest\":\"";
const ANY_FILE: &str = "*";

/// A space and 24 bits of the key's hash, in hexadecimal.
fn word(key: &str) -> [u8; 7] {
    let hash = xxhash_rust::xxh3::xxh3_64(key.as_bytes());
    std::array::from_fn(|place| match place {
        0 => b' ',
        _ => b"0123456789abcdef"[(hash >> (4 * place)) as usize % 16],
    })
}

impl Serialize for Claim {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Stored<'a> {
            digest: &'a str,
            #[serde(flatten, with = "Claim")]
            claim: &'a Claim,
        }
        let words: Vec<_> =
            self.files.keys().chain(self.reserved.keys().map(String::as_str)).map(word).collect();
        let words = str::from_utf8(words.as_flattened()).ok().filter(|_| self.holds.is_empty());
        Stored { digest: words.unwrap_or(ANY_FILE), claim: self }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Claim {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::deserialize(deserializer)
    }
}

/// Looks for some files in the digests of claims.
pub struct Search(Vec<Finder<'static>>);

impl Search {
    pub fn for_keys(keys: &[&str]) -> Self {
        Self(keys.iter().map(|key| Finder::new(&word(key)).into_owned()).collect())
    }

    /// Whether the stored claim that begins with `start` is sure not to concern any of the files.
    pub fn rules_out(&self, start: &[u8]) -> bool {
        let rest = header(start)
            .filter(|(version, _)| *version == Claim::VERSION)
            .and_then(|(_, rest)| rest.strip_prefix(FIELD));
        let digest = rest.and_then(|rest| Some(&rest[..memchr::memchr(b'"', rest)?]));
        digest.is_some_and(|digest| {
            digest != ANY_FILE.as_bytes() && self.0.iter().all(|word| word.find(digest).is_none())
        })
    }
}
