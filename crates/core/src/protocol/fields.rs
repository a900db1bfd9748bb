//! The few fields of a JSON object that mopup reads. Everything else is skipped as it streams by.
//!
//! Fields are typed only when asked for, because another tool's input may use the same names for
//! other things.

use std::fmt;

use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess,
    Visitor,
};
use serde_json::value::RawValue;

/// Which fields to keep, and which objects to look into.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub keep: &'static [&'static str],
    pub enter: &'static [(&'static str, Shape)],
}

#[derive(Clone, Debug, Default)]
pub struct Fields {
    is_object: bool,
    values: Vec<(&'static str, Box<RawValue>)>,
    objects: Vec<(&'static str, Fields)>,
}

impl Fields {
    pub(crate) fn is_object(&self) -> bool {
        self.is_object
    }

    fn raw(&self, name: &str) -> Option<&str> {
        let (_, raw) = self.values.iter().rfind(|(kept, _)| *kept == name)?;
        Some(raw.get()).filter(|json| *json != "null")
    }

    /// Whether the field is there and is not null.
    pub(crate) fn has(&self, name: &str) -> bool {
        self.raw(name).is_some()
    }

    pub(super) fn tool_input(&self) -> Result<&Self, String> {
        let input = self.object("tool_input").filter(|input| input.is_object());
        input.ok_or_else(|| "the field tool_input is not an object".into())
    }

    /// `None` if the field is absent or null.
    pub(crate) fn text(&self, name: &str) -> Result<Option<String>, String> {
        let read = |json| serde_json::Deserializer::from_str(json).deserialize_bytes(LossyText);
        self.raw(name)
            .map(|json| read(json).map_err(|_| format!("the field {name} is not a string")))
            .transpose()
    }

    pub(crate) fn required_text(&self, name: &str) -> Result<String, String> {
        self.text(name)?
            .filter(|text| !text.is_empty())
            .ok_or_else(|| format!("the field {name} is missing or empty"))
    }

    /// `None` if the field is absent or is not a `T`.
    pub(crate) fn get<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_str(self.raw(name)?).ok()
    }

    pub(crate) fn object(&self, name: &str) -> Option<&Self> {
        self.objects.iter().rfind(|(kept, _)| *kept == name).map(|(_, fields)| fields)
    }
}

/// JavaScript writes half of a surrogate pair as an escape, which is no reason to refuse an event.
struct LossyText;

impl Visitor<'_> for LossyText {
    type Value = String;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
        Ok(String::from_utf8_lossy(bytes).into_owned())
    }
}

impl<'de> DeserializeSeed<'de> for Shape {
    type Value = Fields;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Fields, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! not_an_object {
    ($($method:ident($($kind:ty)?)),+) => {$(
        fn $method<E: de::Error>(self $(, _: $kind)?) -> Result<Fields, E> {
            Ok(Fields::default())
        }
    )+};
}

impl<'de> Visitor<'de> for Shape {
    type Value = Fields;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("any JSON value")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Fields, A::Error> {
        let mut fields = Fields { is_object: true, ..Fields::default() };
        while let Some(name) = map.next_key::<String>()? {
            if let Some(kept) = self.keep.iter().find(|kept| **kept == name) {
                fields.values.push((kept, map.next_value()?));
            } else if let Some((kept, shape)) = self.enter.iter().find(|(kept, _)| *kept == name) {
                fields.objects.push((kept, map.next_value_seed(*shape)?));
            } else {
                map.next_value::<IgnoredAny>()?;
            }
        }
        Ok(fields)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Fields, A::Error> {
        IgnoredAny.visit_seq(items).map(|_| Fields::default())
    }

    not_an_object!(
        visit_unit(),
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64),
        visit_str(&str)
    );
}
