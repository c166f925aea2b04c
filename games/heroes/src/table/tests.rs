use pulsegate::catalog::Files;

use super::*;

/// The built-in heroes with one line of `cpp.toml` replaced, or their faults.
fn load_with(line: &str, replacement: &str) -> Result<Heroes, String> {
    let mut files = Files::default();
    for (path, text) in Files::embedded("", pulsegate::files!("../../../../assets/data"))
        .iter()
        .filter(|(path, _)| path.starts_with("heroes/"))
    {
        let edited = path == "heroes/cpp.toml";
        assert!(!edited || text.contains(line));
        files.insert(path, &if edited { text.replacen(line, replacement, 1) } else { text.to_owned() });
    }
    let mut loader = Loader::new(&files, 30);
    let heroes = load(&mut loader, |_, _| {});
    loader.finish().map(|()| heroes.unwrap()).map_err(|faults| faults.to_string())
}

#[test]
fn the_built_in_table_begins_with_the_reference_hero_and_lets_five_newcomers_pick() {
    let heroes = load_with("", "").unwrap();
    let names: Vec<_> = heroes.values().map(|hero| hero.name.as_str()).collect();
    assert_eq!((names.len(), &names[..4]), (10, &["C++", "Python", "Java", "PHP"][..]));
    let at = |level| [heroes[&1].attack, heroes[&1].defense, heroes[&1].hp, heroes[&1].mana].map(|n| n.at(level) / ONE);
    assert_eq!((at(1), at(3)), ([100, 20, 500, 300], [110, 24, 560, 320]));
    assert!(heroes.values().filter(|hero| hero.unlock_level == 1).count() >= 5);
}

#[test]
fn numbers_may_be_fractional_and_armour_negative() {
    assert_eq!(load_with("defense = 20", "defense = -2.05").unwrap()[&1].defense.at(2), -50);
}

#[test]
fn repeats_are_named() {
    for (line, replacement, message) in [
        ("code = 1", "code = 2", "`heroes/cpp.toml` has this code too"),
        ("\"C++\"", "\"python\"", "`heroes/cpp.toml` has this name too"),
        ("\"zero-cost\"", "\"pointer-strike\"", "`skills` has \"pointer-strike\" twice"),
    ] {
        let faults = load_with(line, replacement).unwrap_err();
        assert!(faults.contains(message), "{faults}");
    }
}
