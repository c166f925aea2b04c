mod editing;
mod files;
mod game;

mod live;
mod loading;
#[cfg(feature = "sheets")]
mod sheets;
mod tables;

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Fault, Faults, Files, Loader};

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
struct Hero {
    #[schemars(length(min = 1, max = 8))]
    name: String,
    /// Health at level one.
    #[schemars(range(min = 1, max = 500))]
    hp: u32,
    speed: Option<f32>,
    gold: Option<u32>,
    role: Option<Role>,
    home: Option<(i8, i8)>,
    address: Option<std::net::Ipv4Addr>,
    aim: Option<Aim>,
    #[serde(default)]
    tags: BTreeSet<String>,
    #[serde(default)]
    resists: BTreeMap<String, u8>,
    #[serde(default)]
    skill: Vec<Skill>,
}

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Role {
    Carry,
    Support,
}

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Aim {
    /// The caster.
    Itself,
    Circle {
        radius: u8,
    },
    Line(u8),
}

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
struct Skill {
    cost: Cost,
    #[serde(flatten)]
    effect: Effect,
}

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(untagged)]
enum Cost {
    Flat(u8),
    ByLevel(Vec<u8>),
}

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Effect {
    Damage { amount: u16 },
    Stun { seconds: f64 },
    Chain { then: Vec<Effect> },
}

fn files(texts: &[(&str, &str)]) -> Files {
    let mut files = Files::default();
    texts.iter().for_each(|(path, text)| files.insert(*path, text));
    files
}

fn load(text: &str) -> Result<Hero, Faults> {
    let files = files(&[("hero.toml", text)]);
    let mut loader = Loader::new(&files, 30);
    let hero = loader.table::<Hero>("hero.toml").whole;
    loader.finish().map(|()| hero.expect("a table without faults is whole"))
}

#[track_caller]
fn only(faults: Faults) -> Fault {
    assert_eq!(faults.len(), 1, "{faults}");
    faults.iter().next().unwrap().clone()
}
