//! Reads clients' JSON. Some engines, such as Godot, keep every number as a float and write `7` as `7.0`.

use serde::de::DeserializeOwned;
use serde_json::Value;

/// Above this, a float no longer tells which whole number was meant.
const EXACT_MAX: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// With whole floats as integers. A field that wants a float takes those too.
pub fn parse<T: DeserializeOwned>(text: &[u8]) -> serde_json::Result<T> {
    let mut value = serde_json::from_slice(text)?;
    make_whole(&mut value);
    serde_json::from_value(value)
}

/// The parser's own depth limit keeps this recursion shallow.
fn make_whole(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_whole),
        Value::Object(fields) => fields.values_mut().for_each(make_whole),
        Value::Number(number) if number.is_f64() => {
            if let Some(whole) = number.as_f64().filter(|float| float.fract() == 0.0 && float.abs() <= EXACT_MAX) {
                *value = (whole as i64).into();
            }
        }
        _ => {}
    }
}
