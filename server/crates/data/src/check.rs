//! Holds a TOML tree against a schema, and turns it into JSON for serde.
//!
//! TOML has no null, so a null in the result marks a value whose fault has been reported.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde_json::{Map, Value};
use toml::Spanned;
use toml::de::{DeArray, DeTable, DeValue};
use unicode_normalization::UnicodeNormalization;

use super::fault::{closest, shortened};
use super::schema::{Shape, describe_variants, listed, tag_of};
use super::source::Source;
use super::{Fault, Faults, Place};

/// Up to here a float holds every whole number exactly.
pub const EXACT_FLOAT_MAX: f64 = (1u64 << 53) as f64;

type Node<'i> = Spanned<DeValue<'i>>;

pub struct Checker<'c> {
    pub source: &'c Source<'c>,
    /// Fields on lines with a syntax error, which are not to be missed as well.
    pub lost: &'c BTreeSet<&'c str>,
    /// Where each value is, by its dotted path.
    pub spans: &'c mut BTreeMap<String, Range<usize>>,
    pub faults: &'c mut Faults,
}

impl Checker<'_> {
    pub fn value(&mut self, node: &Node, mut shape: Shape, path: &str) -> Value {
        if self.faults.is_truncated() {
            return Value::Null;
        }
        self.spans.insert(path.to_owned(), node.span());
        while let Some(variants) = shape.take_choice() {
            let Some(variant) = self.choose(node, &variants, path) else { return Value::Null };
            shape.merge(variant.clone());
        }
        let checked = match node.get_ref() {
            value if !is_kind(value, &shape) => Err(format!("cannot be {}", kind_in_words(value))),
            DeValue::Table(table) => Ok(self.table(table, &shape, path)),
            DeValue::Array(items) => self.array(items, &shape, path),
            DeValue::String(text) => check_text(text, &shape),
            DeValue::Boolean(flag) => Ok(Value::Bool(*flag)),
            value => check_number(value, &shape),
        };
        checked.unwrap_or_else(|complaint| {
            let fault = self.at(path).fault(format!("{} {complaint}", label(path))).allowed(shape.describe());
            let fault = Fault { hint: shape.description(), ..fault };
            self.faults.push(match node.get_ref().as_str() {
                Some(text) if reads_unquoted(text, &shape) => fault.hint("leave out the quotes"),
                Some(text) => fault.did_you_mean(text, shape.names()),
                None => fault,
            });
            Value::Null
        })
    }

    fn array(&mut self, items: &DeArray, shape: &Shape, path: &str) -> Result<Value, String> {
        let values =
            items.iter().enumerate().map(|(index, item)| self.value(item, shape.item(index), &join(path, index)));
        let values: Vec<Value> = values.collect();
        if !within(values.len() as f64, shape.length()) {
            return Err(format!("has {} items", values.len()));
        }
        if shape.get("uniqueItems").is_some_and(|unique| *unique == true) {
            let mut seen = BTreeSet::new();
            if let Some(again) = values.iter().find(|value| !value.is_null() && !seen.insert(value.to_string())) {
                return Err(format!("has {} twice", shortened(&again.to_string())));
            }
        }
        Ok(Value::Array(values))
    }

    fn table(&mut self, table: &DeTable, shape: &Shape, path: &str) -> Value {
        let mut values = Map::new();
        for (key, node) in table {
            let name: &str = key.get_ref();
            if let Some(field) = shape.field(name).or_else(|| shape.entry()) {
                values.insert(name.to_owned(), self.value(node, field, &join(path, name)));
            } else if !self.faults.is_truncated() {
                let names = || shape.fields().map(|(name, _)| name);
                let fault = self.source.place(key.span()).fault(format!("unknown field `{}`", shortened(name)));
                let absent = names().filter(|name| !table.contains_key(*name));
                // The field that was meant is at fault already, and is not missing as well.
                let meant =
                    closest(name, absent).inspect(|meant| drop(values.insert((*meant).to_owned(), Value::Null)));
                let fault = fault.allowed(listed(names()));
                self.faults.push(match meant.or_else(|| closest(name, names())) {
                    Some(meant) => fault.hint(format!("did you mean `{meant}`?")),
                    None => fault,
                });
            }
        }
        for (name, schema) in shape.fields() {
            if values.contains_key(name) {
                continue;
            }
            if self.lost.contains(name) {
                values.insert(name.to_owned(), Value::Null);
            } else if shape.required().any(|required| required == name) {
                let field = shape.inner(schema);
                let fault = self.at(path).fault(format!("`{name}` is missing")).allowed(field.describe());
                self.faults.push(Fault { hint: field.description(), ..fault });
                values.insert(name.to_owned(), Value::Null);
            }
        }
        Value::Object(values)
    }

    /// The variant of an enum that a value is meant to be. Its faults are then that variant's alone.
    fn choose<'v, 's>(&mut self, node: &Node, variants: &'v [Shape<'s>], path: &str) -> Option<&'v Shape<'s>> {
        let value = node.get_ref();
        if let (Some(tag), Some(table)) = (tag_of(variants), value.as_table()) {
            return self.choose_by_tag(table, tag, variants, path);
        }
        let fits = variants.iter().rev().filter_map(|variant| Some((likeness(value, variant)?, variant)));
        if let Some((_, variant)) = fits.max_by_key(|(likeness, _)| *likeness) {
            return Some(variant);
        }
        let typed = value.as_str().or_else(|| Some(value.as_table()?.keys().next()?.get_ref())).unwrap_or_default();
        let names = variants.iter().flat_map(|variant| variant.names().into_iter().chain(variant.required()));
        let fault = self.at(path).fault(format!("{} is not one of the choices", label(path)));
        self.faults.push(fault.allowed(describe_variants(variants)).did_you_mean(typed, names.filter(|n| *n != typed)));
        None
    }

    fn choose_by_tag<'v, 's>(
        &mut self,
        table: &DeTable,
        tag: &str,
        variants: &'v [Shape<'s>],
        path: &str,
    ) -> Option<&'v Shape<'s>> {
        let names: Vec<&str> =
            variants.iter().flat_map(|variant| variant.field(tag)).flat_map(|tag| tag.names()).collect();
        let fault = if let Some(node) = table.get(tag) {
            let typed = node.get_ref().as_str().unwrap_or_default();
            if let Some(index) = names.iter().position(|name| *name == typed) {
                return variants.get(index);
            }
            let fault = self.source.place(node.span()).fault(format!("`{tag}` is not one of the choices"));
            fault.did_you_mean(typed, names.iter().copied())
        } else if self.lost.contains(tag) {
            return None;
        } else if let Some(key) = table.keys().find(|key| closest(key.get_ref(), [tag]).is_some()) {
            self.source.place(key.span()).fault(format!("`{tag}` is missing")).did_you_mean(key.get_ref(), [tag])
        } else {
            self.at(path).fault(format!("`{tag}` is missing"))
        };
        self.faults.push(fault.allowed(listed(names.iter().map(|name| format!("\"{name}\"")))));
        None
    }

    fn at(&self, path: &str) -> Place {
        match path {
            "" => Place::file(&self.source.path),
            _ => self.source.place(self.spans[path].clone()).of_field(path),
        }
    }
}

/// How well a value suits a variant, if at all. Looks one level deep, so nested enums cost nothing extra.
fn likeness(value: &DeValue, variant: &Shape) -> Option<i64> {
    match value {
        _ if !is_kind(value, variant) => None,
        DeValue::String(text) => check_text(text, variant).map_or(variant.names().is_empty().then_some(0), |_| Some(1)),
        DeValue::Table(table) if variant.entry().is_none() => {
            let known = variant.fields().filter(|(name, _)| table.contains_key(*name)).count() as i64;
            let missing = variant.required().filter(|name| !table.contains_key(*name)).count() as i64;
            (known > 0 || missing == 0).then_some(known - missing)
        }
        DeValue::Integer(_) | DeValue::Float(_) => Some(check_number(value, variant).is_ok().into()),
        _ => Some(0),
    }
}

fn is_kind(value: &DeValue, shape: &Shape) -> bool {
    match (value, shape.kind()) {
        (DeValue::Datetime(_), _) => false,
        (_, None) | (DeValue::Integer(_) | DeValue::Float(_), Some("integer" | "number")) => true,
        (DeValue::Table(_), Some(kind)) => kind == "object",
        (_, Some(kind)) => kind == value.type_str(),
    }
}

fn kind_in_words(value: &DeValue) -> &'static str {
    match value {
        DeValue::String(_) => "text",
        DeValue::Integer(_) | DeValue::Float(_) => "a number",
        DeValue::Boolean(_) => "true or false",
        DeValue::Datetime(_) => "a date or time",
        DeValue::Array(_) => "a list",
        DeValue::Table(_) => "a table",
    }
}

fn reads_unquoted(text: &str, shape: &Shape) -> bool {
    DeValue::parse(text).is_ok_and(|value| !value.get_ref().is_str() && is_kind(value.get_ref(), shape))
}

fn check_text(text: &str, shape: &Shape) -> Result<Value, String> {
    // An accent can be typed in two ways that look alike, and names must compare equal.
    let text: String = text.nfc().collect();
    let (names, length) = (shape.names(), text.chars().count());
    if !names.is_empty() && !names.contains(&text.as_str()) {
        return Err("is not one of the choices".to_owned());
    }
    if !within(length as f64, shape.length()) {
        return Err(format!("has {length} characters"));
    }
    Ok(text.into())
}

fn check_number(value: &DeValue, shape: &Shape) -> Result<Value, String> {
    let whole = value.as_integer().and_then(|number| i64::from_str_radix(number.as_str(), number.radix()).ok());
    let float = value.as_float().and_then(|number| number.as_str().parse::<f64>().ok());
    let number = whole.map(|whole| whole as f64).or(float).ok_or("is out of range")?;
    if !number.is_finite() {
        return Err("is not a finite number".to_owned());
    }
    let overflows = shape.get("format").is_some_and(|format| format == "float") && (number as f32).is_infinite();
    if overflows || !within(number, shape.range()) {
        return Err("is out of range".to_owned());
    }
    match whole {
        Some(whole) => Ok(whole.into()),
        None if shape.kind() != Some("integer") => Ok(number.into()),
        None if number.fract() != 0.0 => Err("is not a whole number".to_owned()),
        None if number.abs() > EXACT_FLOAT_MAX => Err("is out of range".to_owned()),
        None => Ok((number as i64).into()),
    }
}

fn within(number: f64, (least, most): (Option<f64>, Option<f64>)) -> bool {
    least.is_none_or(|least| number >= least) && most.is_none_or(|most| number <= most)
}

/// Adds a field's name or an index to a dotted path, which may be empty.
pub fn join(path: &str, step: impl std::fmt::Display) -> String {
    if path.is_empty() { step.to_string() } else { format!("{path}.{step}") }
}

/// What a message calls the value at a path.
fn label(path: &str) -> String {
    let mut steps = path.rsplit('.');
    let last = steps.next().unwrap_or_default();
    match (last.parse::<u32>(), steps.next()) {
        (Ok(_), Some(list)) => format!("an entry of `{}`", shortened(list)),
        _ if path.is_empty() => "this file".to_owned(),
        _ => format!("`{}`", shortened(last)),
    }
}
