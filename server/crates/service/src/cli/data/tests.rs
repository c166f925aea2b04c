use clap::Parser;
use pulsegate_heroes as heroes;
use pulsegate_tanks::data::TankData;
use tempfile::TempDir;

use super::*;

#[derive(Parser)]
struct Command {
    #[command(subcommand)]
    data: DataCommand,
}

/// A data folder of heroes and tanks, with room for sheets beside it.
struct Fixture {
    temp: TempDir,
    catalog: Catalog,
}

impl Fixture {
    fn new() -> Self {
        let catalog = Catalog::new(30, &crate::built_in::data(), &Files::default(), |loader| {
            TankData::load(loader);
            heroes::load(loader, |_, _| {});
        });
        let fixture = Self { temp: TempDir::new().unwrap(), catalog };
        fixture.run("init @data").0.unwrap();
        fixture
    }

    fn path(&self, name: &str) -> PathBuf {
        self.temp.path().join(name)
    }

    fn files(&self) -> Files {
        Files::read(self.path("data")).unwrap()
    }

    /// `@name` stands for a path on the fixture.
    fn run(&self, line: &str) -> (anyhow::Result<()>, String) {
        let words = line.split(' ').map(|word| word.strip_prefix('@').map_or(word.into(), |name| self.path(name)));
        let mut out = Vec::new();
        let command = Command::parse_from(["data".into()].into_iter().chain(words)).data;
        let result = command.run_to(&self.catalog, &|_| BTreeMap::new(), &mut out);
        (result, String::from_utf8(out).unwrap())
    }

    fn json(&self, line: &str) -> Value {
        let (result, out) = self.run(&format!("{line} --json"));
        let report: Value = serde_json::from_str(&out).unwrap();
        assert_eq!(report["ok"], result.is_ok());
        report
    }
}

#[test]
fn every_shipped_table_comes_back_from_a_spreadsheet_unchanged() {
    let fixture = Fixture { temp: TempDir::new().unwrap(), catalog: crate::built_in::modes().catalog(30) };
    fixture.run("init @data").0.unwrap();
    let before = fixture.files();
    for (table, file) in fixture.catalog.tables().iter().flat_map(|table| [(table, "@t.csv"), (table, "@t.xlsx")]) {
        fixture.run(&format!("export @data --table {} -o {file}", table.name)).0.unwrap();
        let (result, out) = fixture.run(&format!("import {file} --into @data --table {}", table.name));
        result.unwrap();
        let unchanged = format!("0 added, 0 updated, {} unchanged\n", table.rows(&before).unwrap().len());
        assert_eq!((out, &fixture.files()), (unchanged, &before), "{} in {file}", table.name);
    }
}

#[test]
fn a_shipped_row_is_told_what_still_uses_it_and_who_has_its_code() {
    let catalog = crate::built_in::modes().catalog(30);
    let files = catalog.built_in();
    let faults = |table: &str, edit: Value| match catalog.edited(files, table, serde_json::from_value(edit).unwrap()) {
        Err(pulsegate_data::SaveError::Faulty(faults)) => faults,
        other => panic!("{table}: {:?}", other.map(|(id, _)| id)),
    };
    let rows = |table: &str| catalog.table(table).unwrap().rows(files).unwrap();
    for (table, id, field) in [("moba/skills", "promise", "skills"), ("galaxy/items", "iron", "needs")] {
        let seen = rows(table).into_iter().find(|row| row.id == id).unwrap().hash;
        let told = faults(table, json!({ "action": "remove", "id": id, "seen": seen })).to_string();
        assert!(told.contains(&format!("`{field}` still uses `{id}`")) && !told.contains("there is no"), "{told}");
    }
    for table in ["heroes", "galaxy/buildings"] {
        let rows = rows(table);
        for (own, other) in [(&rows[0], &rows[1]), (&rows[1], &rows[0])] {
            let fields = json!({ "code": other.fields["code"] });
            let edit = json!({ "action": "set", "id": own.id, "seen": own.hash, "fields": fields });
            let place = faults(table, edit).iter().next().unwrap().place.clone();
            let field = pulsegate_data::internals::join(&catalog.table(table).unwrap().path_of(&own.id), "code");
            assert_eq!((&place.file, place.field), (&own.file, Some(field)));
        }
    }
}

#[test]
fn an_import_gives_no_code_that_the_server_has_had_in_use() {
    let fixture = Fixture::new();
    let (history, mut past) =
        (crate::admin::LiveData::history(&fixture.path("data"), &fixture.path("state")), fixture.files());
    past.insert("heroes/gone.toml", "code = 70");
    history.record(&past, std::time::UNIX_EPOCH).unwrap();
    history.keep_codes(fixture.catalog.tables()).unwrap();
    fs::write(fixture.path("new.csv"), "name,hp\nAda,500\n").unwrap();
    fixture.run("import @new.csv --into @data --table heroes --state @state").0.unwrap();
    assert!(fixture.files().get("heroes/ada.toml").unwrap().contains("\ncode = 71\n"));
}

#[test]
fn the_schemas_in_the_repository_are_current() {
    let fixture = Fixture { temp: TempDir::new().unwrap(), catalog: crate::built_in::modes().catalog(30) };
    fixture.run("init @data").0.unwrap();
    let remedy = "run `cargo run -- data schemas`";
    assert!(fixture.files() == crate::built_in::data(), "a file in assets/data does not name its schema: {remedy}");
    let schemas = |data: PathBuf| -> std::collections::BTreeMap<_, Value> {
        let entries = fs::read_dir(data.join(".schemas")).unwrap().map(Result::unwrap);
        entries
            .map(|entry| (entry.file_name(), serde_json::from_slice(&fs::read(entry.path()).unwrap()).unwrap()))
            .collect()
    };
    let committed = schemas(concat!(env!("CARGO_MANIFEST_DIR"), "/../../../assets/data").into());
    assert!(committed == schemas(fixture.path("data")), "a table's type has changed: {remedy}");
}

#[test]
fn init_writes_what_is_missing_keeps_what_is_there_and_points_at_schemas() {
    let fixture = Fixture::new();
    let open = fixture.files().get("tanks/maps/open.toml").unwrap().to_owned();
    fs::write(fixture.path("data/tanks/rules.toml"), "mine").unwrap();
    fs::remove_file(fixture.path("data/tanks/maps/open.toml")).unwrap();
    fixture.run("init @data").0.unwrap();
    assert_eq!(fixture.files().get("tanks/rules.toml"), Some("#:schema ../.schemas/tanks-rules.json\nmine"));
    assert_eq!(fixture.files().get("tanks/maps/open.toml"), Some(open.as_str()));
    let pointer = open.lines().next().unwrap().strip_prefix("#:schema ").unwrap();
    let schema: Value =
        serde_json::from_slice(&fs::read(fixture.path("data/tanks/maps").join(pointer)).unwrap()).unwrap();
    assert_eq!(
        (&schema["properties"]["cell"]["maximum"], &schema["additionalProperties"]),
        (&json!(200), &json!(false))
    );
}

#[test]
fn check_prints_one_object_whatever_the_outcome() {
    let fixture = Fixture::new();
    assert_eq!(fixture.json("check @nowhere")["faults"][0]["message"], "there is no such folder");
    let version = format!("{:016x}", fixture.files().version());
    assert_eq!(
        fixture.json("check @data"),
        json!({ "ok": true, "version": version, "mode_versions": {}, "faults": [], "truncated": false })
    );
    fs::write(fixture.path("data/tanks/rules.toml"), "").unwrap();
    assert_eq!(
        fixture.json("check @data")["faults"][0]["file"],
        fixture.path("data").join("tanks/rules.toml").to_str().unwrap()
    );
}

#[test]
fn a_round_trip_of_any_shipped_table_changes_nothing() {
    let fixture = Fixture::new();
    let before = fixture.files();
    for table in fixture.catalog.tables() {
        for file in ["sheet.csv", "sheet.xlsx"] {
            fixture.run(&format!("export @data --table {} --output @{file}", table.name)).0.unwrap();
            let (result, out) = fixture.run(&format!("import @{file} --into @data --table {}", table.name));
            result.unwrap();
            assert_eq!(out, format!("0 added, 0 updated, {} unchanged\n", table.rows(&before).unwrap().len()));
        }
    }
    assert_eq!(fixture.files(), before);
}

#[test]
fn import_writes_nothing_on_a_dry_run_or_a_fault() {
    let fixture = Fixture::new();
    let before = fixture.files();
    let import = "import @new.csv --into @data --table heroes --column Hero=name --column HP+=hp_growth";
    fs::write(fixture.path("new.csv"), "Hero,HP,HP+\nAda,610,+31.5\nPython,-1,+1\n").unwrap();
    let fault = &fixture.json(import)["faults"][0];
    assert_eq!((&fault["line"], &fault["column"]), (&json!(3), &json!(2)));
    fs::write(fixture.path("new.csv"), "Hero,HP,HP+\nAda,610,+31.5\n").unwrap();
    let changes = &fixture.json(&format!("{import} --dry-run"))["changes"];
    assert_eq!(changes["template"], "C++ (heroes/cpp.toml)");
    assert_eq!(fixture.files(), before);
    assert_eq!(fixture.json(import)["changes"], *changes);
    let ada = fixture.files().get("heroes/ada.toml").unwrap().to_owned();
    assert!(ada.starts_with("#:schema ../.schemas/heroes.json\n") && ada.contains("\nhp_growth = 31.5\n"), "{ada}");
    assert_eq!(fixture.json("check @data")["ok"], true);
}
