//! A type's name, and the expressions that read and write it.

use super::File;
use crate::schema::model::{Definition, Type};

impl File<'_> {
    pub(super) fn is_plain_enum(&self, name: &str) -> bool {
        let found = self.modes.iter().flat_map(|mode| &mode.types).find(|(other, _)| other == name);
        matches!(found, Some((_, Definition::Enum(variants))) if variants.iter().all(|(_, content)| content.is_none()))
    }

    /// Whether it needs a `?` to be null.
    pub(super) fn is_value(&self, of: &Type) -> bool {
        match of {
            Type::Bool | Type::Integer { .. } | Type::Float(_) => true,
            Type::Tuple(items) => !items.is_empty() && item_of(of).is_none(),
            Type::Named(name) => self.is_plain_enum(name),
            _ => false,
        }
    }

    pub(super) fn name(&self, of: &Type) -> String {
        match of {
            _ if let Some(item) = item_of(of) => format!("List<{}>", self.name(item)),
            Type::Nullable(inner) => self.name(inner) + if self.is_value(inner) { "?" } else { "" },
            Type::Tuple(items) if !items.is_empty() => format!("({})", listed(items, |_, item| self.name(item))),
            Type::Map(value) => format!("Dictionary<string, {}>", self.name(value)),
            Type::Named(name) => name.clone(),
            other => primitive(other).into(),
        }
    }

    /// The expression that makes one from the `Json` in `json`.
    pub(super) fn read(&self, of: &Type, json: &str) -> String {
        match of {
            _ if let Some(item) = item_of(of) => format!("{json}.ToList(it => {})", self.read(item, "it")),
            Type::Bool => format!("{json}.AsBool"),
            Type::Integer { signed: false, bits: 64 } => format!("{json}.AsULong"),
            Type::Integer { .. } => format!("({}){json}.AsLong", primitive(of)),
            Type::Float(_) => format!("({}){json}.AsDouble", primitive(of)),
            Type::Text => format!("{json}.AsString"),
            Type::Nullable(inner) => format!("{json}.IsNull ? default({}) : {}", self.name(of), self.read(inner, json)),
            Type::Tuple(items) if !items.is_empty() => {
                format!("({})", listed(items, |at, item| self.read(item, &format!("{json}[{at}]"))))
            }
            Type::Map(value) => format!("{json}.ToDictionary(it => {})", self.read(value, "it")),
            Type::Named(name) => format!("Read{name}({json})"),
            _ => json.into(),
        }
    }

    /// The expression that makes a `Json` of `value`.
    pub(super) fn write(&self, of: &Type, value: &str) -> String {
        match of {
            _ if let Some(item) = item_of(of) => format!("Pg::Json.Array({value}, it => {})", self.write(item, "it")),
            Type::Integer { bits: ..32, .. } => format!("(int){value}"),
            Type::Nullable(inner) if self.is_value(inner) => {
                format!("{value} == null ? Pg::Json.Null : {}", self.write(inner, &format!("{value}.Value")))
            }
            Type::Nullable(inner) => self.write(inner, value),
            Type::Tuple(items) if !items.is_empty() => {
                format!(
                    "Pg::Json.Array({})",
                    listed(items, |at, item| self.write(item, &format!("{value}.Item{}", at + 1)))
                )
            }
            Type::Map(item) => format!("Pg::Json.Object({value}, it => {})", self.write(item, "it")),
            Type::Named(_) => format!("Write({value})"),
            _ => value.into(),
        }
    }
}

/// Of a list, or of a tuple whose items are all alike.
fn item_of(of: &Type) -> Option<&Type> {
    match of {
        Type::List(item) => Some(item),
        Type::Tuple(items) => items.first().filter(|first| items.iter().all(|item| item == *first)),
        _ => None,
    }
}

pub(super) fn primitive(of: &Type) -> &'static str {
    match *of {
        Type::Bool => "bool",
        Type::Integer { signed, bits } => {
            let widths = if signed { ["sbyte", "short", "int", "long"] } else { ["byte", "ushort", "uint", "ulong"] };
            widths[(bits / 8).ilog2().min(3) as usize]
        }
        Type::Float(32) => "float",
        Type::Float(_) => "double",
        Type::Text => "string",
        _ => "Pg::Json",
    }
}

fn listed(items: &[Type], each: impl Fn(usize, &Type) -> String) -> String {
    items.iter().enumerate().map(|(at, item)| each(at, item)).collect::<Vec<_>>().join(", ")
}
