//! Rows and inputs as structs that bind their members by name, and named numbers.

use pulsegate_wire::inputs::{InputField, InputKind};
use pulsegate_wire::snapshot::Shape;

use super::expressions::primitive;
use super::text::{Names, block, quote, summary};
use crate::schema::model::{Numbers, Row, Type};

pub(super) fn row(mode: &str, Row { name, type_name, doc, fields }: &Row) -> String {
    let mut names = Names::beside([type_name.as_str(), "Id"]);
    let (mut members, mut binds) = (vec!["public uint Id { get; set; }".to_string()], Vec::new());
    for field in fields {
        let (member, key, shape) = (names.take(&field.layout.name), quote(&field.layout.name), field.layout.shape);
        let item = match shape {
            Shape::Vec2 | Shape::Vec3 => floats(shape.words()),
            _ => primitive(&field.item),
        };
        members.push(format!(
            "{}public {item}{} {member};",
            summary(&field.doc),
            if field.is_list { "[]" } else { "" }
        ));
        let capacity = usize::from(field.layout.len) / shape.words();
        binds.push(match field.item {
            Type::Text => format!("fields.Text({key}, ref {member}, {capacity});"),
            _ if field.is_list => format!("fields.List({key}, ref {member}, {capacity});"),
            _ => format!("fields.Value({key}, ref {member});"),
        });
    }
    members.push(format!("string Pg::IModeRow.Mode => {};", quote(mode)));
    members.extend([format!("string Pg::IRow.Kind => {};", quote(name)), bind(binds)]);
    summary(doc) + &block(&format!("public struct {type_name} : Pg::IModeRow"), members)
}

pub(super) fn input(name: &str, fields: &[InputField]) -> String {
    let (mut names, mut members, mut binds) = (Names::beside([name]), Vec::new(), Vec::new());
    for field in fields {
        let of = match field.kind {
            InputKind::Flag => "bool",
            InputKind::Number if field.max > i32::MAX.into() => "uint",
            InputKind::Number => "int",
            InputKind::Fixed | InputKind::Angle => floats(field.axes.into()),
        };
        let member = names.take(&field.name);
        members.push(format!("public {of} {member};"));
        binds.push(format!("fields.Value({}, ref {member});", quote(&field.name)));
    }
    members.push(bind(binds));
    block(&format!("public struct {name} : Pg::IInput"), members)
}

/// Constants, not an enum: they compare with a row's field of any integer type.
pub(super) fn numbers(Numbers { name, values }: &Numbers) -> String {
    let mut names = Names::beside([name.as_str()]);
    let constant = |(member, value): &(String, i64)| {
        format!(
            "public const {} {} = {value};",
            if i32::try_from(*value).is_ok() { "int" } else { "long" },
            names.take(member)
        )
    };
    block(&format!("public static class {name}"), values.iter().map(constant))
}

fn bind(calls: Vec<String>) -> String {
    block("void Pg::IFields.Bind(ref Pg::Fields fields)", calls)
}

fn floats(axes: usize) -> &'static str {
    ["float", "Numerics::Vector2", "Numerics::Vector3"][axes - 1]
}
