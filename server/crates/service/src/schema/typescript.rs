//! TypeScript, with values as the JavaScript client gives and takes them.

use pulsegate_wire::inputs::{InputField, InputKind};
use pulsegate_wire::snapshot::Shape;

use super::model::{Definition, Field, Message, Mode, Numbers, Row, RowField, Type};

const HEADER: &str = "// Written by `pulsegate schema`. Do not edit.\n\n";

/// Every type, and `Schema`, which has each mode under its name.
pub fn typescript(modes: &[Mode]) -> String {
    let mut text = HEADER.to_owned();
    for mode in modes {
        for (name, definition) in &mode.types {
            text += &format!("export type {name} ={};\n", defined(definition));
        }
        text.extend(mode.rows.iter().map(row));
        if let Some((name, fields)) = &mode.input {
            text += &format!("export type {name} = {};\n", object(fields.iter().map(input_field)));
        }
        text.extend(mode.numbers.iter().map(|set| format!("{} as const;\n", numbers(set))));
        text += "\n";
    }
    format!("{text}export interface Schema {{\n{}}}\n", modes.iter().map(entry).collect::<String>())
}

/// What of [`typescript`] is there at run time.
pub fn javascript(modes: &[Mode]) -> String {
    let sets = modes.iter().flat_map(|mode| &mode.numbers).map(|set| format!("{};\n", numbers(set)));
    HEADER.to_owned() + &sets.collect::<String>()
}

fn numbers(set: &Numbers) -> String {
    format!("export const {} = {}", set.name, object(set.values.iter().map(|(name, value)| format!("{name}: {value}"))))
}

fn entry(mode: &Mode) -> String {
    let messages = |messages: &[Message]| {
        let line = |Message { module, name, body, reply, .. }: &Message| {
            let reply = reply.iter().map(|reply| format!("reply: {}", of(reply)));
            let parts =
                [format!("type: {module}"), format!("command: {}", quoted(name)), format!("message: {}", of(body))];
            format!("\n      | {}", object(parts.into_iter().chain(reply)))
        };
        if messages.is_empty() { " never".into() } else { messages.iter().map(line).collect::<String>() }
    };
    let parts = [
        format!("name: {}", quoted(mode.name)),
        format!("requests:{}", messages(&mode.requests)),
        format!("events:{}", messages(&mode.events)),
        format!("rows: {}", object(mode.rows.iter().map(|row| format!("{}: {}", key(&row.name), row.type_name)))),
        format!("input: {}", mode.input.as_ref().map_or("number", |(name, _)| name)),
        format!("briefing: {}", of(&mode.briefing)),
        format!("choice: {}", mode.choice.as_ref().map_or("never".into(), of)),
        format!(
            "records: {}",
            object(mode.records.iter().map(|(name, record)| format!("{}: {}", key(name), of(record))))
        ),
    ];
    format!("  {}: {{\n{}  }};\n", quoted(mode.name), parts.map(|part| format!("    {part};\n")).concat())
}

fn defined(definition: &Definition) -> String {
    match definition {
        // `{}` would take any value at all.
        Definition::Struct(fields) if fields.is_empty() => " { [key: string]: never }".into(),
        Definition::Struct(fields) => format!(" {}", object(fields.iter().map(field))),
        Definition::Enum(variants) => {
            let variant = |(name, content): &(&str, Option<Type>)| {
                content.as_ref().map_or(quoted(name), |content| format!("{{ {}: {} }}", key(name), of(content)))
            };
            format!(" {}", variants.iter().map(variant).collect::<Vec<_>>().join(" | "))
        }
        Definition::Tagged(tag, variants) => {
            let variant = |(name, fields): &(&str, Vec<Field>)| {
                let tag = format!("{}: {}", key(tag), quoted(name));
                format!("\n  | {}", object([tag].into_iter().chain(fields.iter().map(field))))
            };
            variants.iter().map(variant).collect()
        }
    }
}

fn field(field: &Field) -> String {
    format!("{}{}: {}", key(&field.name), if field.optional { "?" } else { "" }, of(&field.of))
}

fn of(value: &Type) -> String {
    match value {
        Type::Any => "any".into(),
        Type::Bool => "boolean".into(),
        Type::Integer { .. } | Type::Float(_) => "number".into(),
        Type::Text => "string".into(),
        Type::Nullable(inner) => format!("{} | null", of(inner)),
        Type::List(item) if matches!(**item, Type::Nullable(_)) => format!("({})[]", of(item)),
        Type::List(item) => format!("{}[]", of(item)),
        Type::Tuple(items) => format!("[{}]", items.iter().map(of).collect::<Vec<_>>().join(", ")),
        Type::Map(value) => format!("{{ [key: string]: {} }}", of(value)),
        Type::Named(name) => name.clone(),
    }
}

fn row(row: &Row) -> String {
    let field = |RowField { layout, item, is_list, doc }: &RowField| {
        let value = match (layout.shape, item) {
            (Shape::Word, Type::Text) => "string",
            (Shape::Word, Type::Bool | Type::Integer { .. }) if *is_list => "Int32Array",
            (Shape::I64 | Shape::U64, _) => "bigint",
            (shape, _) => axes(shape.words()),
        };
        let list = if *is_list && value != "Int32Array" { "[]" } else { "" };
        format!("{}  {}: {value}{list};\n", comment("  ", doc), key(&layout.name))
    };
    let fields: String = row.fields.iter().map(field).collect();
    format!("{}export type {} = {{\n{fields}}};\n", comment("", &row.doc), row.type_name)
}

fn input_field(field: &InputField) -> String {
    format!("{}: {}", key(&field.name), if field.kind == InputKind::Flag { "boolean" } else { axes(field.axes.into()) })
}

fn axes(count: usize) -> &'static str {
    ["number", "{ x: number; y: number }", "{ x: number; y: number; z: number }"][count - 1]
}

fn comment(indent: &str, doc: &str) -> String {
    if doc.is_empty() { String::new() } else { format!("{indent}/** {} */\n", doc.replace("*/", "* /")) }
}

fn object(entries: impl Iterator<Item = String>) -> String {
    let entries: Vec<_> = entries.collect();
    if entries.is_empty() { "{}".into() } else { format!("{{ {} }}", entries.join(", ")) }
}

fn key(name: &str) -> String {
    let is_plain = name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    if is_plain && name.starts_with(|letter: char| !letter.is_ascii_digit()) { name.into() } else { quoted(name) }
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
