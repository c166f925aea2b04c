//! Spreadsheets capitalise what people type, so `Strike` or `Over Time` stand for the choices `strike` and `over_time`.

use serde_json::Value;

use super::columns::folded;
use crate::schema::Shape;

/// Respells each text that is one choice of its field, however deep it lies. `shapes` are all that the value may have.
pub fn respell(value: &mut Value, shapes: Vec<Shape>) {
    let shapes: Vec<Shape> = shapes.into_iter().flat_map(variants_of).collect();
    match value {
        Value::String(text) => {
            let loose = |name: &str| folded(&name.replace(['_', '-'], " "));
            let takes_any = shapes.iter().any(|shape| shape.kind() == Some("string") && shape.names().is_empty());
            let mut meant = shapes.iter().flat_map(Shape::names).filter(|name| loose(name) == loose(text));
            if let Some(name) = meant.next().filter(|name| !takes_any && meant.all(|other| other == *name)) {
                *text = name.to_owned();
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter_mut().enumerate() {
                respell(item, shapes.iter().map(|shape| shape.item(index)).collect());
            }
        }
        Value::Object(fields) => {
            for (name, field) in fields {
                respell(field, shapes.iter().filter_map(|shape| shape.field(name).or_else(|| shape.entry())).collect());
            }
        }
        _ => {}
    }
}

fn variants_of(mut shape: Shape) -> Vec<Shape> {
    let Some(variants) = shape.take_choice() else { return vec![shape] };
    let merged = variants.into_iter().map(|variant| {
        let mut whole = shape.clone();
        whole.merge(variant);
        whole
    });
    merged.flat_map(variants_of).collect()
}
