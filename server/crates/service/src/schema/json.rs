//! JSON Schema, of the draft 2020-12.

use pulsegate_wire::inputs::{InputField, InputKind};
use pulsegate_wire::snapshot::Shape;
use serde_json::{Map, Value, json};

use super::model::{Definition, Field, Message, Mode, Row, RowField, Type};

/// Every type under `$defs`, and under `x-modes` which of them each mode uses for what. The root itself takes any
/// envelope of these modes: a request, an answer or an event.
pub fn json_schema(modes: &[Mode]) -> String {
    let (mut definitions, mut index, mut envelopes) = (Map::new(), Map::new(), Vec::new());
    for mode in modes {
        definitions.extend(mode.types.iter().map(|(name, definition)| (name.clone(), defined(definition))));
        definitions.extend(mode.rows.iter().map(|of| (of.type_name.clone(), row(of))));
        definitions.extend(mode.input.iter().map(|(name, fields)| (name.clone(), input(fields))));
        for set in &mode.numbers {
            let values = set.values.iter().map(|(name, value)| json!({ "const": value, "title": name }));
            definitions.insert(set.name.clone(), json!({ "anyOf": values.collect::<Value>() }));
        }
        envelopes.extend(mode.requests.iter().chain(&mode.events).map(envelope));
        index.insert(mode.name.into(), entry(mode));
    }
    let draft = "https://json-schema.org/draft/2020-12/schema";
    // `anyOf` may not be empty.
    let envelopes = if envelopes.is_empty() { vec![false.into()] } else { envelopes };
    format!("{:#}\n", json!({ "$schema": draft, "anyOf": envelopes, "$defs": definitions, "x-modes": index }))
}

fn entry(mode: &Mode) -> Value {
    let message = |Message { module, name, in_room, body, reply }: &Message| {
        let mut entry = json!({ "type": module, "command": name, "in_room": in_room, "message": of(body) });
        reply.iter().for_each(|reply| entry["reply"] = of(reply));
        entry
    };
    let word = Type::Integer { signed: false, bits: 32 };
    json!({
        "requests": mode.requests.iter().map(message).collect::<Value>(),
        "events": mode.events.iter().map(message).collect::<Value>(),
        "rows": mode.rows.iter().map(|row| (&row.name, named(&row.type_name))).collect::<Value>(),
        "input": mode.input.as_ref().map_or(of(&word), |(name, _)| named(name)),
        "briefing": of(&mode.briefing),
        "choice": mode.choice.as_ref().map(of),
        "records": mode.records.iter().map(|(name, record)| (*name, of(record))).collect::<Value>(),
        "numbers": mode.numbers.iter().map(|set| named(&set.name)).collect::<Value>(),
    })
}

fn envelope(Message { module, name, body, reply, .. }: &Message) -> Value {
    let text = || of(&Type::Text);
    let message = reply.as_ref().map_or(of(body), |reply| {
        let refusal = object([("code", text()), ("reason", text())]);
        json!({ "anyOf": [of(body), object([("ok", of(reply))]), object([("refused", refusal)])] })
    });
    let number = || of(&Type::Integer { signed: false, bits: 32 });
    let header = [("type", json!({ "const": module })), ("area", number()), ("command", json!({ "const": name }))];
    object(header.into_iter().chain([("message", message)]).chain(reply.iter().map(|_| ("id", number()))))
}

fn defined(definition: &Definition) -> Value {
    match definition {
        Definition::Struct(fields) => with_fields(object([]), fields),
        Definition::Enum(variants) if variants.iter().all(|(_, content)| content.is_none()) => {
            json!({ "type": "string", "enum": variants.iter().map(|(name, _)| *name).collect::<Value>() })
        }
        Definition::Enum(variants) => {
            let variant = |(name, content): &(&str, Option<Type>)| {
                content.as_ref().map_or(json!({ "const": name }), |content| object([(*name, of(content))]))
            };
            json!({ "anyOf": variants.iter().map(variant).collect::<Value>() })
        }
        Definition::Tagged(tag, variants) => {
            let variant =
                |(name, fields): &(&str, Vec<Field>)| with_fields(object([(*tag, json!({ "const": name }))]), fields);
            json!({ "oneOf": variants.iter().map(variant).collect::<Value>() })
        }
    }
}

fn with_fields(mut object: Value, fields: &[Field]) -> Value {
    for field in fields {
        object["properties"][&field.name] = of(&field.of);
        if !field.optional {
            object["required"].as_array_mut().expect("a list").push(field.name.as_str().into());
        }
    }
    object
}

/// One that has all of these keys.
fn object<'a>(properties: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    let properties: Map<_, _> = properties.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
    json!({ "type": "object", "required": properties.keys().collect::<Vec<_>>(), "properties": properties })
}

fn named(name: &str) -> Value {
    json!({ "$ref": format!("#/$defs/{name}") })
}

fn of(value: &Type) -> Value {
    match value {
        Type::Any => json!({}),
        Type::Bool => json!({ "type": "boolean" }),
        Type::Integer { signed: true, bits } => {
            json!({ "type": "integer", "minimum": i64::MIN >> (64 - bits), "maximum": i64::MAX >> (64 - bits) })
        }
        Type::Integer { bits, .. } => json!({ "type": "integer", "minimum": 0, "maximum": u64::MAX >> (64 - bits) }),
        Type::Float(_) => json!({ "type": "number" }),
        Type::Text => json!({ "type": "string" }),
        Type::Nullable(inner) => json!({ "anyOf": [of(inner), { "type": "null" }] }),
        Type::List(item) => json!({ "type": "array", "items": of(item) }),
        Type::Tuple(items) => {
            let each: Value = items.iter().map(of).collect();
            json!({ "type": "array", "prefixItems": each, "minItems": items.len(), "maxItems": items.len() })
        }
        Type::Map(value) => json!({ "type": "object", "additionalProperties": of(value) }),
        Type::Named(name) => named(name),
    }
}

fn row(row: &Row) -> Value {
    let field = |RowField { layout, item, is_list, doc }: &RowField| {
        let axes = if matches!(layout.shape, Shape::Vec2 | Shape::Vec3) { layout.shape.words() } else { 1 };
        let (value, capacity) = (vector(axes, of(item)), usize::from(layout.len) / layout.shape.words());
        let mut value = if *is_list { json!({ "type": "array", "items": value, "maxItems": capacity }) } else { value };
        value["x-layout"] = json!(layout);
        described(value, doc)
    };
    described(object(row.fields.iter().map(|each| (&*each.layout.name, field(each)))), &row.doc)
}

fn input(fields: &[InputField]) -> Value {
    let field = |field: &InputField| {
        let item = match field.kind {
            InputKind::Flag => of(&Type::Bool),
            InputKind::Number => json!({ "type": "integer", "minimum": field.min, "maximum": field.max }),
            InputKind::Fixed | InputKind::Angle => of(&Type::Float(32)),
        };
        let mut value = vector(field.axes.into(), item);
        value["x-layout"] = json!(field);
        value
    };
    object(fields.iter().map(|each| (&*each.name, field(each))))
}

fn vector(axes: usize, item: Value) -> Value {
    if axes == 1 { item } else { object(["x", "y", "z"][..axes].iter().map(|axis| (*axis, item.clone()))) }
}

fn described(mut schema: Value, doc: &str) -> Value {
    if !doc.is_empty() {
        schema["description"] = doc.into();
    }
    schema
}
