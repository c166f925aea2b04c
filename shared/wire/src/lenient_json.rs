//! Reads clients' JSON. Some engines, such as Godot, keep every number as a float and write `7` as `7.0`.

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::misfit::Misfit;

/// Above this, a float no longer tells which whole number was meant.
const EXACT_MAX: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

/// With whole floats as integers. A field that wants a float takes those too.
pub fn parse<T: DeserializeOwned>(text: &[u8]) -> Result<T, Misfit> {
    Misfit::read(&value(text).map_err(not_json)?)
}

/// What [`parse`] reads its type from.
pub fn value(text: &[u8]) -> serde_json::Result<Value> {
    let mut value = serde_json::from_slice(text)?;
    make_whole(&mut value);
    Ok(value)
}

/// Words an error of syntax.
pub fn not_json(error: serde_json::Error) -> Misfit {
    match error.is_eof() {
        true => Misfit::new("this is not JSON: it is empty or cut short"),
        false => {
            Misfit::new(format_args!("this is not JSON: look at line {}, column {}", error.line(), error.column()))
        }
    }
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
