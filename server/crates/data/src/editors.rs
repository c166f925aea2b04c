//! The JSON Schemas from which text editors give completion and help.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use schemars::Schema;
use schemars::consts::meta_schemas::DRAFT07;
use schemars::transform::{RecursiveTransform, RemoveRefSiblings, ReplacePrefixItems, Transform};
use serde_json::Value;

use super::loader::name_in;
use super::registry::stem;
use super::write::failed_at;
use super::{Catalog, Files, SaveError, save};

/// The comment by which TOML language servers find a file's schema.
pub const POINTER: &str = "#:schema ";
const SCHEMAS_DIR: &str = ".schemas";

/// Writes a schema for each kind of file, and points the files at them. Returns the number of schemas.
pub fn write_schemas(catalog: &Catalog, dir: &Path) -> Result<usize, SaveError> {
    let before = Files::read(dir)?;
    let mut after = before.clone();
    fs::create_dir_all(dir.join(SCHEMAS_DIR)).map_err(failed_at(dir))?;
    for (place, schema) in catalog.schemas.iter() {
        let path = dir.join(schema_path(place));
        fs::write(&path, format!("{:#}\n", for_editors(schema.clone()).as_value())).map_err(failed_at(&path))?;
        for (path, text) in before.iter().filter(|(path, _)| path == place || name_in(place, path).is_some()) {
            after.insert(path, pointing(place, text));
        }
    }
    save(dir, &before, &after).map(|()| catalog.schemas.len())
}

/// A file's text with a first line that names its schema.
pub fn pointing(place: &str, text: &str) -> String {
    let rest = text.strip_prefix(POINTER).map_or(text, |rest| rest.split_once('\n').unwrap_or_default().1);
    format!("{POINTER}{}{}\n{rest}", "../".repeat(place.matches('/').count()), schema_path(place))
}

fn schema_path(place: &str) -> String {
    format!("{SCHEMAS_DIR}/{}.json", stem(place).replace('/', "-"))
}

/// Draft 7 is the newest that all editors know.
fn for_editors(mut schema: Schema) -> Schema {
    refuse_unknown_fields(&mut schema);
    RemoveRefSiblings::default().transform(&mut schema);
    ReplacePrefixItems::default().transform(&mut schema);
    schema.insert("$schema".to_owned(), DRAFT07.into());
    schema
}

/// Closes each struct that is all there is to its table. One that shares a table with other fields, as a flattened
/// enum's variant does, must stay open.
fn refuse_unknown_fields(root: &mut Schema) {
    let mut shared = BTreeSet::new();
    RecursiveTransform(|schema: &mut Schema| {
        let parts = parts(schema.as_value());
        let is_mixed = schema.get("properties").is_some() || schema.get("allOf").is_some();
        let targets = parts.into_iter().chain([schema.as_value()]).filter_map(|part| part["$ref"].as_str());
        shared.extend(targets.filter(|_| is_mixed).map(str::to_owned));
    })
    .transform(root);
    let names = root.get("$defs").and_then(Value::as_object).into_iter().flat_map(|defs| defs.keys());
    let targets: Vec<String> = names.map(|name| format!("#/$defs/{name}")).chain(["#".to_owned()]).collect();
    for target in targets.iter().filter(|target| !shared.contains(*target)) {
        let is_whole = |schema: &&mut Value| {
            schema.get("properties").is_some() && schema.get("$ref").is_none() && parts(schema).is_empty()
        };
        if let Some(Value::Object(schema)) = root.pointer_mut(&target[1..]).filter(is_whole) {
            schema.entry("additionalProperties").or_insert(false.into());
        }
    }
}

fn parts(schema: &Value) -> Vec<&Value> {
    ["allOf", "anyOf", "oneOf"].into_iter().flat_map(|keyword| schema[keyword].as_array()).flatten().collect()
}
