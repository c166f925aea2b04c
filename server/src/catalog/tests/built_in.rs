//! The tools, on every table that the program ships.

use serde_json::Value;

use crate::catalog::{Edit, Files};

/// The JSON pointer to each number in a value.
fn numbers_in(value: &Value, path: &str) -> Vec<String> {
    match value {
        Value::Number(_) => vec![path.into()],
        Value::Array(items) => {
            items.iter().enumerate().flat_map(|(index, item)| numbers_in(item, &format!("{path}/{index}"))).collect()
        }
        Value::Object(fields) => {
            fields.iter().flat_map(|(name, field)| numbers_in(field, &format!("{path}/{name}"))).collect()
        }
        _ => Vec::new(),
    }
}

#[test]
fn changing_any_number_of_any_row_changes_one_line_and_changing_it_back_leaves_the_text_as_it_was() {
    let (catalog, files) = (crate::modes::built_in().catalog(30), Files::built_in());
    for table in catalog.tables() {
        for row in table.rows(&files).unwrap() {
            let mut own = Files::default();
            own.insert(&row.file, files.get(&row.file).unwrap());
            let with = |files: &Files, fields: &Value| {
                let (seen, fields) = (table.row(files, &row.id).unwrap().unwrap().hash, fields.as_object().unwrap());
                let mut draft = crate::catalog::rows::Draft::open(table, files).unwrap();
                draft.edit(Edit::Set { id: row.id.clone(), seen, fields: fields.clone() }).unwrap();
                draft.finish()
            };
            for path in numbers_in(&row.fields, "") {
                let mut fields = row.fields.clone();
                *fields.pointer_mut(&path).unwrap() = 4321.into();
                let edited = with(&own, &fields);
                let [old, new] = [&own, &edited].map(|files| files.get(&row.file).unwrap());
                assert_eq!(table.row(&edited, &row.id).unwrap().unwrap().fields, fields, "{new}");
                assert_eq!(old.lines().zip(new.lines()).filter(|(old, new)| old != new).count(), 1, "{path}: {new}");
                assert_eq!(with(&edited, &row.fields), own, "{path}");
            }
        }
    }
}

#[test]
fn the_tables_that_schemas_name_exist() {
    let catalog = crate::modes::built_in().catalog(30);
    let heroes = &catalog.table("heroes").unwrap().schema;
    let table = |name: &Value| catalog.table(name.as_str().unwrap()).unwrap();
    assert_eq!(table(&heroes["properties"]["skills"]["x-table"]).place, "moba/skills/");
    let (rules, field) = (table(&heroes["x-levels"][0]), heroes["x-levels"][1].as_str().unwrap());
    assert!(rules.rows(&Files::built_in()).unwrap()[0].fields[field].is_u64());
}
