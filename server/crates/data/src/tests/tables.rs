//! One file against its type.

use proptest::prelude::*;

use super::*;
use crate::fault::FAULTS_MAX;

const SOUND: &str = "name = 'Ash'\nhp = 100\n";

#[test]
fn every_kind_of_field_loads() {
    let text = "name = 'Zoe\u{308}'\nhp = 2.0\nspeed = 3\ngold = 0x1_0\nrole = 'carry'\nhome = [-1, +2]\n\
        aim.circle.radius = 4\ntags = ['a']\nresists = { fire = 5 }\n\
        [[skill]]\ncost = [1, 2]\nkind = 'chain'\nthen = [{ kind = 'stun', seconds = 1 }]\n\
        [[skill]]\ncost = 7\nkind = 'damage'\namount = 9.0";
    let expected = Hero {
        name: "Zoë".into(),
        hp: 2,
        speed: Some(3.0),
        gold: Some(16),
        role: Some(Role::Carry),
        home: Some((-1, 2)),
        address: None,
        aim: Some(Aim::Circle { radius: 4 }),
        tags: ["a".into()].into(),
        resists: [("fire".into(), 5)].into(),
        skill: vec![
            Skill {
                cost: Cost::ByLevel(vec![1, 2]),
                effect: Effect::Chain { then: vec![Effect::Stun { seconds: 1.0 }] },
            },
            Skill { cost: Cost::Flat(7), effect: Effect::Damage { amount: 9 } },
        ],
    };
    assert_eq!(load(text), Ok(expected));
}

#[test]
fn one_slip_is_one_fault_on_its_line() {
    let slips = [
        ("gold = -1", 3, "a whole number from 0 to 4294967295"),
        ("gold = 4294967296", 3, "`gold` is out of range"),
        ("gold = 99999999999999999999999", 3, "`gold` is out of range"),
        ("gold = 1.5", 3, "not a whole number"),
        ("gold = '5'", 3, "leave out the quotes"),
        ("gold = 2024-01-01", 3, "cannot be a date"),
        ("speed = nan", 3, "not a finite number"),
        ("speed = -inf", 3, "not a finite number"),
        ("speed = 1e300", 3, "out of range"),
        ("Speed = 1", 3, "did you mean `speed`?"),
        ("colour = 1", 3, "unknown field `colour`"),
        ("role = 'suport'", 3, "did you mean `support`?"),
        ("home = [1]", 3, "a [list] of 2 items"),
        ("home = [\n1,\n300]", 5, "an entry of `home` is out of range"),
        ("tags = ['a', 'a']", 3, "has \"a\" twice"),
        ("[resists]\nfire = 256", 4, "`fire` is out of range"),
        ("address = 'here'", 3, "invalid IPv4 address"),
        ("aim = 'itslef'", 3, "did you mean `itself`?"),
        ("aim = { circel = { radius = 1 } }", 3, "did you mean `circle`?"),
        ("aim = { circle = { raduis = 1 } }", 3, "did you mean `radius`?"),
        ("aim = { line = 'far' }", 3, "`line` cannot be text"),
        ("[[skill]]\ncost = 1\nkind = 'stunn'\nseconds = 1", 5, "did you mean `stun`?"),
        ("[[skill]]\ncost = 1\nknid = 'stun'\nseconds = 1", 5, "did you mean `kind`?"),
        ("[[skill]]\ncost = 1\nkind = 'stun'", 3, "`seconds` is missing"),
        ("[[skill]]\ncost = 1\nkind = 'stun'\nseconds = 1\namount = 1", 7, "unknown field `amount`"),
        ("[[skill]]\ncost = [1, 999]\nkind = 'stun'\nseconds = 1", 4, "an entry of `cost` is out of range"),
        ("[[skill]]\ncost = 1\nkind = stun\nseconds = 1", 5, "put text in \"quotes\""),
        ("hp = 5", 3, "this name is used twice"),
        ("speed = 0,5", 3, "with no comma"),
        ("speed: 1", 3, "`name = value`"),
        ("speed\u{a0}= 1", 3, "special space"),
        ("speed =\ngold = 1", 3, "`speed` has no value"),
        ("speed = 1\rgold = 1", 3, "line ends"),
        ("role = “carry”", 3, "straight quotes"),
        ("role =\n...\n...\n'''", 3, "`role` has no value"),
        ("role = '''\ncarry\n\ngold = 1\n", 3, "never closed"),
        ("[[skill\ncost = 1\nkind = 'stun'\nseconds = 1", 3, "a ] is missing"),
    ];
    for (slip, line, words) in slips {
        let fault = only(load(&format!("{SOUND}{slip}")).unwrap_err());
        assert!(fault.place.line == Some(line) && fault.to_string().contains(words), "{slip}\n{fault}");
    }
}

#[test]
fn all_faults_of_a_file_are_found_beside_syntax_errors() {
    let faults = load("nmae = 'Ash'\nhp = 1,5\nspeed =\ngold = -1\nrole = carry\ntags = 3").unwrap_err();
    assert_eq!(faults.iter().map(|fault| fault.place.line.unwrap()).collect::<Vec<_>>(), [1, 2, 3, 4, 5, 6]);
}

#[test]
fn an_empty_file_is_one_fault() {
    assert_eq!(only(load("# nothing yet\n").unwrap_err()).message, "this file is empty");
}

#[test]
fn faults_read_like_a_compilers_and_serialize() {
    let faults = load("name = 'Ash'\nhp = 900 # tough").unwrap_err();
    let shown = "the game data has 1 fault\n\nerror: `hp` is out of range\n --> hero.toml:2:6\n\
        2 | hp = 900 # tough\n  |      ^^^\n  = allowed: a whole number from 1 to 500\n  = hint: Health at level one.";
    assert_eq!(faults.to_string(), shown);
    let fault = serde_json::json!({
        "file": "hero.toml", "line": 2, "column": 6, "value": "900", "field": "hp", "message": "`hp` is out of range",
        "allowed": "a whole number from 1 to 500", "hint": "Health at level one.",
    });
    assert_eq!(serde_json::to_value(faults).unwrap(), serde_json::json!({ "faults": [fault], "truncated": false }));
}

#[test]
fn a_files_text_cannot_drive_or_flood_the_terminal() {
    let text = format!("{SOUND}\"\\u001b[2J\u{202e}\" = 1\nrole = '{}'\ngold = \u{1b}", "x".repeat(100_000));
    let shown = load(&text).unwrap_err().to_string();
    assert!(shown.contains(r"unknown field `\u{1b}[2J\u{202e}`"), "{shown}");
    assert!(!shown.contains(['\u{1b}', '\u{202e}']) && shown.len() < 2000, "{shown}");
}

#[test]
fn a_report_is_bounded_and_so_is_nesting() {
    let faults = load(&format!("{SOUND}tags = [{}]", "1,".repeat(10_000))).unwrap_err();
    assert_eq!(faults.len(), FAULTS_MAX);
    assert!(faults.to_string().starts_with("the game data has more than 200 faults"));
    let deep = format!("{SOUND}tags = {}{}", "[".repeat(10_000), "]".repeat(10_000));
    assert_eq!(only(load(&deep).unwrap_err()).place.line, Some(3));
}

proptest! {
    /// `load` panics if a table is dropped without a fault.
    #[test]
    fn any_text_loads_or_has_a_fault_that_can_be_shown(
        tail in r#"(hp|role|aim|tags|skill|kind| = |'''|"""|[\[\]{}'",.#=:\\\n\r é1-]){0,24}"#,
    ) {
        if let Err(faults) = load(&format!("{SOUND}{tail}")) {
            prop_assert!(faults.to_string().contains("--> hero.toml"));
        }
    }
}

#[test]
fn a_slip_of_syntax_is_told_without_the_grammars_words() {
    for (line, told) in [
        ("role = carry", "text needs quotes"),
        ("role = \"carry", "this text is not closed, or holds what it may not"),
        (r#"role = "a\q""#, "a backslash in text must be doubled"),
        ("gold 5", "an = is missing"),
        ("gold = 05", "unexpected leading zero"),
        ("hp = 2", "this name is used twice"),
        ("tags = ['a' 'b']", "a comma is missing"),
        ("[resists", "a ] is missing"),
    ] {
        let fault = only(load(&format!("name = 'Ash'\nhp = 1\n{line}\n")).unwrap_err());
        assert_eq!(fault.message, format!("this is not valid TOML: {told}"));
    }
}
