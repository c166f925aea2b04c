//! Says why a value does not fit its type in words for people, where serde would say "expected u32".
//!
//! Every format's error ends up as one of serde's few standard messages, so those are what is reworded.

use std::fmt::{self, Display};

use serde::{Deserialize, Deserializer};
use serde_path_to_error::Segment;

use crate::protocol::Refusal;

/// The most characters that are repeated of a field's path or a value, and the most of a whole reason.
const QUOTE_CHARS_MAX: usize = 60;
const REASON_CHARS_MAX: usize = 300;

/// Why something could not be read as a type. It displays as a clause, such as "`hp` must be a number, not a list".
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub struct Misfit {
    /// The dotted path of the value at fault. Empty if that is the whole, or is not known.
    pub field: String,
    message: String,
}

impl Misfit {
    /// From any deserializer's error.
    pub fn new(error: impl Display) -> Self {
        Self { field: String::new(), message: error.to_string() }
    }

    /// Reads a `T`, or says which of its fields does not fit.
    pub fn read<'de, T: Deserialize<'de>>(source: impl Deserializer<'de>) -> Result<T, Self> {
        serde_path_to_error::deserialize(source).map_err(|error| {
            let steps = error.path().iter().filter_map(|step| match step {
                Segment::Seq { index } => Some(index.to_string()),
                Segment::Map { key: name } | Segment::Enum { variant: name } => Some(name.clone()),
                Segment::Unknown => None,
            });
            Self { field: steps.collect::<Vec<_>>().join("."), ..Self::new(error.inner()) }
        })
    }

    fn reworded(&self) -> String {
        let field = Some(format!("`{:.QUOTE_CHARS_MAX$}`", self.field)).filter(|_| !self.field.is_empty());
        let subject = field.as_deref().unwrap_or("a value");
        let (problem, wanted) = self.message.rsplit_once(", expected ").unwrap_or((&self.message, ""));
        let after = |prefix| problem.strip_prefix(prefix).map(|rest| format!("{rest:.QUOTE_CHARS_MAX$}"));
        if let Some(found) = after("invalid type: ").or_else(|| after("invalid value: ")) {
            format!("{subject} must be {}, not {}", wanted_in_words(wanted), found_in_words(&found))
        } else if let Some(length) = after("invalid length ") {
            format!("{subject} has the wrong number of items ({length})")
        } else if let Some(name) = after("unknown variant ") {
            format!("{subject} must be {wanted}, not {name}")
        } else if let Some(name) = after("missing field ") {
            format!("{name} is missing{}", field.map(|field| format!(" from {field}")).unwrap_or_default())
        } else if problem.starts_with("data did not match any variant") {
            format!("{subject} has none of the forms that it may have")
        } else if let Some(name) = after("unknown field ") {
            format!("unknown field {name}").replace(", there are no fields", "")
                + &if wanted.is_empty() { String::new() } else { format!("; use {wanted}") }
        } else {
            // A type's own words.
            field.map_or_else(|| self.message.clone(), |field| format!("{field}: {}", self.message))
        }
    }
}

impl Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:.REASON_CHARS_MAX$}", self.reworded())
    }
}

impl From<Misfit> for Refusal {
    fn from(misfit: Misfit) -> Self {
        let mut reason = format!("{misfit}.");
        reason.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        Self::new(Self::MALFORMED, reason)
    }
}

fn wanted_in_words(wanted: &str) -> String {
    let whole = |least: i64, most: i64| format!("a whole number from {least} to {most}");
    let (is_non_zero, name) = wanted.strip_prefix("a nonzero ").map_or((false, wanted), |name| (true, name));
    let least = i64::from(is_non_zero);
    match name {
        "u8" => whole(least, u8::MAX.into()),
        "u16" => whole(least, u16::MAX.into()),
        "u32" => whole(least, u32::MAX.into()),
        "u64" | "u128" | "usize" => format!("a whole number from {least} up, of at most 19 digits"),
        "i8" | "i16" | "i32" | "i64" | "i128" | "isize" if is_non_zero => "a whole number other than 0".into(),
        "i8" => whole(i8::MIN.into(), i8::MAX.into()),
        "i16" => whole(i16::MIN.into(), i16::MAX.into()),
        "i32" => whole(i32::MIN.into(), i32::MAX.into()),
        "i64" | "i128" | "isize" => "a whole number of at most 18 digits".into(),
        "f32" | "f64" => "a number".into(),
        "a boolean" => "true or false".into(),
        "a string" | "a borrowed string" => "text".into(),
        "a sequence" | "byte array" => "a list".into(),
        "a map" => "an object".into(),
        "unit" => "null".into(),
        "variant identifier" | "string or map" => "the name of a choice".into(),
        "field identifier" => "the name of a field".into(),
        _ if name.starts_with("a tuple") || name.starts_with("an array") || name.starts_with("tuple ") => {
            "a list".into()
        }
        _ if name.starts_with("struct ") || name.contains("tagged enum ") => "an object".into(),
        _ if name.starts_with("enum ") => "the name of a choice".into(),
        _ => wanted.into(),
    }
}

fn found_in_words(found: &str) -> &str {
    let literal =
        ["integer ", "floating point ", "boolean ", "character "].iter().find_map(|it| found.strip_prefix(it));
    match found {
        "sequence" | "byte array" => "a list",
        "map" => "an object",
        "unit value" => "null",
        "unit variant" => "a name alone",
        _ => literal.map(|literal| literal.trim_matches('`')).or(found.strip_prefix("string ")).unwrap_or(found),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use serde::Deserialize;

    use crate::lenient_json::parse;
    use crate::protocol::{Refusal, decode, encode};

    #[derive(Debug, Default, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    struct Order {
        units: u32,
        at: (f32, f32),
        side: Option<Side>,
        cost: Option<Cost>,
        to: Vec<Port>,
        by_code: BTreeMap<u8, bool>,
    }

    #[derive(Debug, Deserialize)]
    enum Side {
        Buy,
        Sell,
    }

    #[derive(Debug, Deserialize)]
    #[serde(untagged)]
    enum Cost {
        Free {},
    }

    #[derive(Debug, Deserialize)]
    struct Port {
        #[serde(rename = "name")]
        _name: String,
    }

    #[test]
    fn a_refusal_names_the_field_and_no_rust_type() {
        for (json, reason) in [
            (r#"{"units": -1}"#, "`units` must be a whole number from 0 to 4294967295, not -1."),
            (r#"{"units": 1.5}"#, "`units` must be a whole number from 0 to 4294967295, not 1.5."),
            (r#"{"at": [1, "a, expected b"]}"#, "`at.1` must be a number, not \"a, expected b\"."),
            (r#"{"at": [1]}"#, "`at` has the wrong number of items (1)."),
            (r#"{"at": null}"#, "`at` must be a list, not null."),
            (r#"{"side": "Keep"}"#, "`side` must be `Buy` or `Sell`, not `Keep`."),
            (r#"{"side": 3}"#, "`side` must be the name of a choice, not 3."),
            (r#"{"cost": 3}"#, "`cost` has none of the forms that it may have."),
            (r#"{"to": [{}]}"#, "`name` is missing from `to.0`."),
            (r#"{"to": [true]}"#, "`to.0` must be an object, not true."),
            (r#"{"by_code": {"7": []}}"#, "`by_code.7` must be true or false, not a list."),
            (r#"{"unit": 1}"#, "Unknown field `unit`; use one of `units`, `at`, `side`, `cost`, `to`, `by_code`."),
            ("7", "A value must be an object, not 7."),
            ("{", "This is not JSON: it is empty or cut short."),
            ("{\n'units': 1}", "This is not JSON: look at line 2, column 1."),
        ] {
            assert_eq!(Refusal::from(parse::<Order>(json.as_bytes()).unwrap_err()).reason, reason);
        }
        let packed = decode::<u16>(&encode(&-1)).unwrap_err().reason;
        assert_eq!(packed, "The message could not be read: a value must be a whole number from 0 to 65535, not -1.");
    }
}
