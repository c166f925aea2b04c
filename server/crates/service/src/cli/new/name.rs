//! A new game's name, which must do for a package, a binary, a mode, a folder and a part of an address.

use anyhow::ensure;

const LENGTH_MAX: usize = 32;
/// Cargo keeps these for folders beside the binary. Rust's keywords do no harm to a binary.
const RESERVED: [&str; 4] = ["build", "deps", "examples", "incremental"];

pub struct Name(String);

impl Name {
    /// `My Game (2)` becomes `my-game-2`.
    pub fn new(wanted: &str, is_taken: impl Fn(&str) -> bool) -> anyhow::Result<Self> {
        let lower = wanted.to_lowercase().replace('\'', "");
        let words = lower.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
        let refusal = |why: &str| format!("a game cannot be named `{wanted}`: {why}. Give it a name with `--name`");
        ensure!(name.is_ascii(), refusal("its letters must be from a to z"));
        ensure!(name.starts_with(|first: char| first.is_alphabetic()), refusal("it must begin with a letter"));
        ensure!(name.len() <= LENGTH_MAX, refusal(&format!("it is longer than {LENGTH_MAX} characters")));
        ensure!(!RESERVED.contains(&name.as_str()), refusal("Cargo keeps that name for itself"));
        ensure!(!is_taken(&name), refusal("a part of Pulsegate has that name"));
        Ok(Self(name))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// `my-game` as "My game".
    pub fn title(&self) -> String {
        self.0[..1].to_uppercase() + &self.0[1..].replace(['-', '_'], " ")
    }

    /// Puts this where a template's text names its mode: as a string, at the start of a data path or of a saved name,
    /// and in an address. Rows keep their names, which the page and the bots read.
    pub fn replace(&self, old: &str, text: &str) -> String {
        let rename = |line: &str| {
            if line.starts_with("row!") {
                return line.to_owned();
            }
            let patterns = ["\"{}\"", "\"{}/", "\"{}.", "/games/{}/"];
            patterns.iter().fold(line.to_owned(), |line, pattern| {
                line.replace(&pattern.replace("{}", old), &pattern.replace("{}", &self.0))
            })
        };
        text.split_inclusive('\n').map(rename).collect()
    }
}
