//! Export and import.

use std::fs;
use std::io::{self, Cursor, Write};

use clap::Parser;
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};
use serde_json::{Value, json};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use super::game::{ASH, Game, SHOP};
use super::*;
use crate::sheet::{Export, ImportOptions, Report, import};

#[derive(Parser)]
struct Flags {
    #[command(flatten)]
    options: ImportOptions,
}

impl Game {
    fn import(&self, table: &str, sheet: impl AsRef<[u8]>, flags: &str) -> Result<(Files, Report), Faults> {
        fs::write(self.beside("sheet"), sheet).unwrap();
        let options = Flags::parse_from(["import"].into_iter().chain(flags.split_whitespace())).options;
        import(&self.catalog, self.catalog.table(table).unwrap(), &self.files(), &self.beside("sheet"), &options)
    }

    fn export(&self, table: &str) -> Export {
        Export::new(self.catalog.table(table).unwrap(), &self.files()).unwrap()
    }

    fn unit(&self, files: &Files, id: &str) -> Value {
        self.catalog.table("units").unwrap().rows(files).unwrap().into_iter().find(|row| row.id == id).unwrap().fields
    }
}

const CLEAN: &str = "name,hp,hp_growth,role\nZoë,1200,114,carry\nDr. O'Hara & Co,7.5,-0.25,support\n";

#[test]
fn export_has_a_column_for_each_field() {
    let expected = "code,name,hp,hp_growth,role,skills,flies,look.size,file\n\
        1,Ash,1000,2,carry,\"[\"\"jab\"\", \"\"zap\"\"]\",,3,ash\n2,Zoë,1.125,-3,support,[],,,abe\n";
    assert_eq!(String::from_utf8(Game::new().export("units").csv().unwrap()).unwrap(), expected);
}

#[test]
fn a_round_trip_changes_nothing_in_any_layout() {
    let game = Game::new();
    for table in game.catalog.tables() {
        let export = game.export(&table.name);
        for sheet in [export.csv().unwrap(), export.xlsx().unwrap()] {
            let (files, report) = game.import(&table.name, sheet, "").unwrap();
            let unchanged = table.rows(&files).unwrap().len();
            assert_eq!((files, report), (game.files(), Report { unchanged, ..Report::default() }));
        }
    }
}

#[test]
fn a_name_stays_text_and_comes_back_whole() {
    let (game, other) = (Game::new(), Game::new());
    for name in ["=1+1", "+1", "-x", "@SUM(A1)", "'=x", "'tis", "007", "a,\"b\";\nc"] {
        game.write("units/ash.toml", ASH.replace("'Ash'", &json!(name).to_string()));
        let export = game.export("units");
        let csv = export.csv().unwrap();
        let cell = csv::Reader::from_reader(csv.as_slice()).records().next().unwrap().unwrap()[1].to_owned();
        assert!(!cell.starts_with(['=', '+', '-', '@']), "{cell}");
        for sheet in [csv, export.xlsx().unwrap()] {
            assert_eq!(other.unit(&other.import("units", sheet, "").unwrap().0, "ash")["name"], name);
        }
    }
}

#[test]
fn import_updates_adds_and_says_so() {
    let game = Game::new();
    let sheet = "Code,Hero,HP,HP+,hp_grwth,Lore\n1,,55,+9,0,x\n,Dr. O'Hara & Co,7.5,,0,y\n,ZOË,1.125,-3,0,z\n";
    let (files, report) = game.import("units", sheet, "--column Hero=name --column HP+=hp_growth").unwrap();
    assert_eq!(files.get("units/ash.toml").unwrap(), ASH.replace("1_000", "55").replace("2.0", "9"));
    let new = json!({
        "code": 3, "name": "Dr. O'Hara & Co", "hp": 7.5, "hp_growth": 2, "role": "carry", "skills": ["jab", "zap"],
        "look": { "size": 3 },
    });
    assert_eq!(game.unit(&files, "dr-ohara-co"), new);
    let printed = "update Ash (units/ash.toml): hp 1000 -> 55, hp_growth 2 -> 9\n\
        add Dr. O'Hara & Co (units/dr-ohara-co.toml): code 3, name \"Dr. O'Hara & Co\", hp 7.5\n\
        new rows take from the template Ash (units/ash.toml): role, skills, look.size\n\
        columns not imported (map them with --column THEIRS=OURS): hp_grwth, Lore\n\
        note: row 3, column D (HP+) is empty, so `hp_growth` takes the template's 2\n\
        1 added, 1 updated, 1 unchanged";
    assert_eq!(report.to_string(), printed);
}

#[test]
fn new_rows_follow_the_chosen_template_and_get_files_of_their_own() {
    let game = Game::new();
    let (files, report) = game.import("units", "name\nC\nC#\n李白\nCon\nAbe", "--template zoë").unwrap();
    let names: Vec<_> = report.added.iter().map(|row| row.file.as_str()).collect();
    assert_eq!(names, ["c", "c-2", "5", "con-2", "abe-2"].map(|id| format!("units/{id}.toml")));
    assert_eq!(game.unit(&files, "5")["role"], "support");
}

#[test]
fn rows_inside_a_file_are_imported_too() {
    let (files, _) = Game::new().import("item", "name,price\nBow,7\ncap,6", "").unwrap();
    assert_eq!(
        files.get("town/shop.toml").unwrap(),
        SHOP.replace('5', "6") + "\n[[item]]\nname = \"Bow\"\nprice = 7\n"
    );
}

#[test]
fn sheets_as_people_save_them_give_the_same_result() {
    let game = Game::new();
    let clean = game.import("units", CLEAN, "").unwrap();
    assert_eq!(
        (&game.unit(&clean.0, "abe")["hp"], &game.unit(&clean.0, "dr-ohara-co")["hp_growth"]),
        (&json!(1200), &json!(-0.25))
    );
    let european = CLEAN.replace(',', ";").replace("7.5", "7,5").replace("0.25", "0,25");
    let texts = [
        european.replace("1200", "1.200"),
        format!("sep=;\r\n{}", european.replace("1200", "1\u{a0}200,0").replace('\n', "\r\n")),
        CLEAN.replace(',', "\t").replace('\n', "\r"),
        format!("\u{feff}Units; by name, 2nd try,,,\n\n,,,\n{}", CLEAN.replace('\n', "\n\n,,,\n")),
        CLEAN.replace(',', " , ").replace("carry", "\"carry\""),
        CLEAN.replace("name,hp,hp_growth", "NAME,Hp,HP Growth").replace("Zoë", "zoe\u{308}").replace("carry", "Carry"),
        CLEAN.replace("114", "+114").replace("1200", "\"1,200.00\"").replace('-', "−"),
        CLEAN.replace("1200", "1.2E+03").replace("\nDr", "\nname,hp,hp_growth,role\nDr"),
        CLEAN.replace("114", "＋１１４").replace("role", "role,"),
        CLEAN.lines().map(|line| line.rsplit(',').collect::<Vec<_>>().join(",") + "\n").collect(),
        CLEAN.lines().map(|line| format!(",{line},,\n")).collect(),
    ];
    for text in texts {
        assert_eq!(game.import("units", &text, "").as_ref(), Ok(&clean), "{text}");
    }
    let legacy = encoding_rs::WINDOWS_1252.encode(CLEAN).0;
    assert_eq!(game.import("units", &legacy, "--encoding windows-1252").as_ref(), Ok(&clean));
    assert!(only(game.import("units", &legacy, "").unwrap_err()).hint.unwrap().contains("--encoding"));
    let utf16: Vec<u8> = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(game.import("units", utf16, ""), Ok(clean));
}

#[test]
fn what_is_wrong_or_ambiguous_is_named_by_row_and_column() {
    let game = Game::new();
    let sheets = [
        ("name;hp\r\n\r\nAsh;1.200", "", "row 3, column B (hp): `1.200` could be 1.2 or 1200"),
        ("name,hp\nAsh,\"1,200\"", "", "row 2, column B (hp): `1,200` could be 1200 or 1.2"),
        ("name;hp\nAsh;1.5", "--decimal comma", "is not written as --decimal says"),
        ("name,hp\n\"A\nB\",1\nAsh,5%", "", "row 3, column B (hp): `5%` is a percentage"),
        ("name,hp\nAsh,NaN", "", "`NaN` is not a number"),
        ("name,hp\nAsh,1,5", "", "row 2, column C: this row has more cells"),
        ("name,hp,hp_growth\nAsh,5", "", "row 2, column C (hp_growth): this row ends before"),
        ("hp,name\n5,Ash\n6,\"Bo\n7,Cy\n", "", "row 3, column B (name): this cell's quote is never closed"),
        ("name,hp\nAsh,5²", "", "is not a number"),
        ("name,hp\nBo,0", "", "row 2, column B (hp): `hp` is out of range (0)"),
        ("name,role\nAsh,suport", "", "did you mean `support`?"),
        ("name,flies\nAsh,maybe", "", "neither true nor false"),
        ("name,skills\nAsh,[jab", "", "is not valid TOML"),
        ("name,hp\nBo,1\nbo,2", "", "row 3: row 2 is Bo (units/bo.toml) too"),
        ("code,name\n1,Zoë", "", "the code `1` belongs to Ash (units/ash.toml), but the name `Zoë` to Zoë"),
        ("code,hp\n9,5", "", "needs a name"),
        ("name,hp\n,5", "", "nothing says which row"),
        ("name,hp\nAsh,5\nTotal,5", "", "row 3: `Total` looks like a note"),
        ("name,hp\nAsh,5\nFrom the wiki", "", "looks like a note"),
        ("name,hp,file\nBo,5,../x", "", "`../x` cannot be used as a name"),
        ("name,hp,HP\nAsh,5,6", "", "row 1, column C (HP): column B is `hp` too"),
        ("Hero,hp\nAsh,5", "", "row 1 has Hero, hp"),
        ("Heroes,hp\nAsh,5", "--column Heros=name", "did you mean `Heroes`?"),
        ("Hero,hp\nAsh,5", "--column Hero=nmae", "did you mean `name`?"),
        ("name,hp\nBo,5", "--template Asj", "did you mean `Ash`?"),
        ("name,hp\n", "", "0 rows follow"),
        ("\n,\n", "", "no heading"),
        ("", "", "this sheet is empty"),
        ("PK\u{3}\u{4}", "", "cannot read this sheet: it is damaged"),
    ];
    for (sheet, flags, words) in sheets {
        let fault = only(game.import("units", sheet, flags).unwrap_err()).to_string();
        assert!(fault.contains(words), "{sheet}\n{fault}");
    }
    let (files, _) = game.import("units", "name;hp\nAsh;1.200", "--decimal comma").unwrap();
    assert_eq!(game.unit(&files, "ash")["hp"], 1200);
}

#[test]
fn a_workbook_is_read_from_the_worksheet_with_the_headings() {
    let (game, mut workbook) = (Game::new(), Workbook::new());
    workbook.add_worksheet().write(0, 0, "Notes").unwrap().write(1_048_575, 16_383, "far").unwrap();
    let sheet = workbook.add_worksheet().set_name("New").unwrap();
    sheet.write(0, 0, "Title").unwrap().write_row(2, 1, ["Name", "HP"]).unwrap();
    sheet.write(4, 1, "Ash").unwrap().write(4, 2, 12.5).unwrap();
    let (files, _) = game.import("units", workbook.save_to_buffer().unwrap(), "").unwrap();
    assert_eq!(game.unit(&files, "ash")["hp"], 12.5);

    let (day, as_date) = (ExcelDateTime::from_ymd(2026, 5, 1).unwrap(), Format::new().set_num_format("d.m"));
    let sheet = workbook.add_worksheet().set_name("Old").unwrap();
    sheet.write_row(0, 0, ["name", "hp"]).unwrap().write(1, 0, "Ash").unwrap();
    sheet.write_with_format(1, 1, &day, &as_date).unwrap();
    let fault = |flags| only(game.import("units", workbook.save_to_buffer().unwrap(), flags).unwrap_err());
    let [unsure, dated] = ["", "--sheet old"].map(fault);
    assert_eq!(unsure.allowed.unwrap(), "New, Old");
    assert_eq!(dated.message, "row 2, column B (hp): `a date or time` cannot be used");
}

/// Ash's `hp` is `=10+15`, saved as a library does it, after an `edit` of each part's XML.
fn with_formula(edit: impl Fn(String) -> String) -> Vec<u8> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().write_row(0, 0, ["name", "hp", "Notes"]).unwrap();
    sheet.write(1, 0, "Ash").unwrap().write_formula(1, 1, "=10+15").unwrap().write_formula(1, 2, "=B2*2").unwrap();
    let mut parts = ZipArchive::new(Cursor::new(workbook.save_to_buffer().unwrap())).unwrap();
    let mut zip = ZipWriter::new_stream(Vec::new());
    for index in 0..parts.len() {
        let part = parts.by_index(index).unwrap();
        zip.start_file(part.name().unwrap(), SimpleFileOptions::default()).unwrap();
        zip.write_all(edit(io::read_to_string(part).unwrap()).as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_formula_counts_only_once_it_has_been_calculated() {
    let game = Game::new();
    let saved = |setting: &str, value: &str| {
        let formula = format!("10+15</f>{value}");
        with_formula(|xml| xml.replace(r#"fullCalcOnLoad="1""#, setting).replace("10+15</f><v>0</v>", &formula))
    };
    for (setting, value) in [
        (r#"fullCalcOnLoad="1""#, "<v>0</v>"),
        (r#"fullCalcOnLoad="true""#, "<v>7</v>"),
        (r#"calcMode="manual" calcOnSave="0""#, "<v>7</v>"),
        ("", "<v></v>"),
        ("", ""),
    ] {
        let fault = only(game.import("units", saved(setting, value), "").unwrap_err());
        assert_eq!(fault.message, "row 2, column B (hp): `=10+15` is a formula that has not been calculated");
    }
    let (files, _) = game.import("units", saved("", "<v>25</v>"), "").unwrap();
    assert_eq!(game.unit(&files, "ash")["hp"], 25);
    game.import("units", with_formula(|xml| xml), "--column hp=").expect("neither column is imported");
}

#[test]
fn a_workbook_that_states_no_sizes_is_still_held_to_the_limit() {
    let mut zip = ZipWriter::new_stream(Vec::new());
    zip.start_file("xl/sharedStrings.xml", SimpleFileOptions::default().compression_level(Some(1))).unwrap();
    let spaces = vec![b' '; 1 << 20];
    (0..129).for_each(|_| zip.write_all(&spaces).unwrap());
    let bytes = zip.finish().unwrap().into_inner();
    assert_eq!(ZipArchive::new(Cursor::new(&bytes)).unwrap().decompressed_size(), None);
    let fault = only(Game::new().import("units", bytes, "").unwrap_err());
    assert_eq!(fault.message, "cannot read this sheet: it unpacks to more than 128 MiB");
}
