//! The tools, on every table that the program ships.

use pulsegate::catalog::internals::Draft;
use pulsegate::catalog::sheet::{Export, ImportOptions, import};
use pulsegate::catalog::{Edit, Files};
use serde_json::Value;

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
    let (catalog, files) = (pulsegate::modes::built_in().catalog(30), pulsegate::modes::built_in_data());
    for table in catalog.tables() {
        for row in table.rows(&files).unwrap() {
            let mut own = Files::default();
            own.insert(&row.file, files.get(&row.file).unwrap());
            let with = |files: &Files, fields: &Value| {
                let (seen, fields) = (table.row(files, &row.id).unwrap().unwrap().hash, fields.as_object().unwrap());
                let mut draft = Draft::open(table, files).unwrap();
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
    let catalog = pulsegate::modes::built_in().catalog(30);
    let heroes = &catalog.table("heroes").unwrap().schema;
    let table = |name: &Value| catalog.table(name.as_str().unwrap()).unwrap();
    assert_eq!(table(&heroes["properties"]["skills"]["x-table"]).place, "moba/skills/");
    let (rules, field) = (table(&heroes["x-levels"][0]), heroes["x-levels"][1].as_str().unwrap());
    assert!(rules.rows(&pulsegate::modes::built_in_data()).unwrap()[0].fields[field].is_u64());
}

#[test]
fn the_built_in_files_are_those_of_the_repository() {
    let in_the_repository = Files::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../assets/data"));
    assert_eq!(in_the_repository, Ok(pulsegate::modes::built_in_data()));
}

#[test]
fn a_choice_may_be_in_another_case_wherever_it_lies() {
    let (folder, catalog) = (tempfile::tempdir().unwrap(), pulsegate::modes::built_in().catalog(30));
    for (table, old, new) in [
        ("heroes", ",strike,", ",Strike,"),
        ("moba/skills", ",self,", ",SELF,"),
        ("moba/skills", r#"""over_time"""#, r#"""Over Time"""#),
        ("moba/skills", r#"""damage"""#, r#"""Damage"""#),
        ("galaxy/items", ",weapon,", ",Weapon,"),
    ] {
        let (table, files) = (catalog.table(table).unwrap(), catalog.built_in());
        let sheet = String::from_utf8(Export::new(table, files).unwrap().csv().unwrap()).unwrap();
        assert!(sheet.contains(old), "{old}");
        std::fs::write(folder.path().join("sheet"), sheet.replace(old, new)).unwrap();
        let (after, _) =
            import(&catalog, table, files, &folder.path().join("sheet"), &ImportOptions::default()).unwrap();
        assert!(after == *files, "{new}");
    }
}
