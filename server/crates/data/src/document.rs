//! Changes a TOML document to hold given values, and leaves its comments, order and spelling alone.

use serde_json::Value as Json;
use toml_edit::visit_mut::{self, VisitMut};
use toml_edit::{Array, Item, KeyMut, RawString, Table, TableLike, Value};

use super::check::EXACT_FLOAT_MAX;

/// Whole numbers come out alike however they were written, so that equal values compare equal.
pub fn to_json(item: &Item) -> Json {
    match item {
        Item::None => Json::Null,
        Item::Value(value) => value_to_json(value),
        Item::Table(table) => table_to_json(table),
        Item::ArrayOfTables(tables) => tables.iter().map(|table| table_to_json(table)).collect(),
    }
}

pub fn value_to_json(value: &Value) -> Json {
    match value {
        Value::String(text) => text.value().as_str().into(),
        Value::Integer(whole) => (*whole.value()).into(),
        Value::Float(float) => number(*float.value()),
        Value::Boolean(flag) => (*flag.value()).into(),
        Value::Datetime(time) => time.value().to_string().into(),
        Value::Array(items) => items.iter().map(value_to_json).collect(),
        Value::InlineTable(table) => table_to_json(table),
    }
}

fn table_to_json(table: &dyn TableLike) -> Json {
    table.iter().map(|(name, item)| (name, to_json(item))).collect()
}

/// A JSON integer if the float is whole and exact, so that 3.0 is written as `3`. Otherwise a JSON float.
pub fn number(float: f64) -> Json {
    if float.fract() == 0.0 && float.abs() <= EXACT_FLOAT_MAX { (float as i64).into() } else { float.into() }
}

/// TOML has no null, so nulls are left out.
pub fn to_toml(json: &Json) -> Option<Value> {
    Some(match json {
        Json::Null => return None,
        Json::Bool(flag) => (*flag).into(),
        Json::Number(number) => number.as_i64().map(Value::from).or(number.as_f64().map(Value::from))?,
        Json::String(text) => text.into(),
        Json::Array(items) => items.iter().filter_map(to_toml).collect(),
        Json::Object(fields) => fields.iter().filter_map(|(name, json)| Some((name, to_toml(json)?))).collect(),
    })
}

/// Makes `item` hold `new`, rewriting only the values that differ.
pub fn assign(item: &mut Item, new: &Json) {
    if to_json(item) == *new {
        return;
    }
    if let (Some(table), Some(fields)) = (item.as_table_like_mut(), new.as_object()) {
        return assign_fields(table, fields);
    }
    match (item, new) {
        (Item::ArrayOfTables(tables), Json::Array(new)) if !new.is_empty() && new.iter().all(Json::is_object) => {
            let items = assign_items(std::mem::take(tables).into_iter().map(Item::Table).collect(), new);
            tables.extend(items.into_iter().flat_map(Item::into_table));
        }
        (Item::Value(Value::Array(values)), Json::Array(new)) => {
            let items = assign_items(values.iter().cloned().map(Item::Value).collect(), new);
            values.clear();
            items.into_iter().flat_map(Item::into_value).for_each(|value| values.push_formatted(value));
        }
        (item, new) => {
            let mut value = to_toml(new);
            if let Some((value, old)) = value.as_mut().zip(item.as_value()) {
                *value.decor_mut() = old.decor().clone();
            }
            *item = value.map_or(Item::None, Item::Value);
        }
    }
}

fn assign_fields(table: &mut dyn TableLike, fields: &serde_json::Map<String, Json>) {
    let is_gone = |name: &&str| fields.get(*name).is_none_or(Json::is_null);
    let gone: Vec<String> = table.iter().map(|(name, _)| name).filter(is_gone).map(str::to_owned).collect();
    gone.iter().for_each(|name| drop(table.remove(name)));
    let section = table.iter().map(|(_, item)| item).find(|item| item.is_table()).map(bare);
    for (name, new) in fields.iter().filter(|(_, new)| !new.is_null()) {
        let model = || section.as_ref().filter(|_| new.is_object()).cloned().unwrap_or_default();
        assign(table.entry(name).or_insert_with(model), new);
    }
}

/// Items come and go just before the unchanged ones at the end, so that comments stay with their items.
fn assign_items(mut items: Vec<Item>, new: &[Json]) -> Vec<Item> {
    let unchanged = items.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| to_json(old) == **new).count();
    let model = items.last().map(bare).unwrap_or_default();
    let tail = items.split_off(items.len() - unchanged);
    items.resize(new.len() - unchanged, model);
    items.iter_mut().zip(new).for_each(|(item, new)| assign(item, new));
    items.extend(tail);
    items
}

/// A copy that lends its order and layout to something new, without the comments that were about the original.
pub fn bare(item: &Item) -> Item {
    let mut copy = item.clone();
    Uncomment.visit_item_mut(&mut copy);
    copy
}

struct Uncomment;

impl VisitMut for Uncomment {
    fn visit_table_mut(&mut self, table: &mut Table) {
        table.decor_mut().clear();
        table.set_position(None);
        visit_mut::visit_table_mut(self, table);
    }

    fn visit_table_like_kv_mut(&mut self, mut key: KeyMut<'_>, item: &mut Item) {
        key.leaf_decor_mut().clear();
        self.visit_item_mut(item);
    }

    fn visit_array_mut(&mut self, array: &mut Array) {
        array.set_trailing(spacing(array.trailing()));
        visit_mut::visit_array_mut(self, array);
    }

    fn visit_value_mut(&mut self, value: &mut Value) {
        let prefix = value.decor().prefix().map(spacing).filter(|prefix| prefix.contains('\n'));
        value.decor_mut().clear();
        if let Some(prefix) = prefix {
            value.decor_mut().set_prefix(prefix);
        }
        visit_mut::visit_value_mut(self, value);
    }
}

/// The last line break and the indent after it.
fn spacing(between: &RawString) -> String {
    let between = between.as_str().unwrap_or_default();
    between[between.rfind('\n').unwrap_or(0)..].to_owned()
}
