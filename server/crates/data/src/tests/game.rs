//! A small game with a table in each layout, in a folder.

#![expect(dead_code, reason = "only the schemas matter")]

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use super::*;
use crate::Catalog;

pub const ASH: &str = "# The first.\ncode = 1\nname = 'Ash' # short\n\n# Tough.\nhp = 1_000   # at level 1\n\
    hp_growth = 2.0\nrole = 'carry'\nskills = [\n  'jab', # opener\n  'zap',\n]\n\n[look] # art\nsize = 3\n";
pub const SHOP: &str =
    "tax = 1\n\n# Cheap.\n[[item]]\nname = 'Cap'\nprice = 5\n\n# Dear.\n[[item]]\nname = 'Axe'\nprice = 9\n";

#[derive(Deserialize, JsonSchema)]
struct Unit {
    code: u32,
    name: String,
    #[schemars(range(min = 1, max = 9000))]
    hp: f64,
    hp_growth: f64,
    role: Role,
    flies: Option<bool>,
    skills: Vec<String>,
    look: Option<Look>,
}

#[derive(Deserialize, JsonSchema)]
struct Look {
    size: u8,
}

#[derive(Deserialize, JsonSchema)]
struct Shop {
    tax: u8,
    item: Vec<Item>,
}

#[derive(Deserialize, JsonSchema)]
struct Item {
    name: String,
    price: u32,
}

#[derive(Deserialize, JsonSchema)]
struct Spell {
    cost: Cost,
    effects: Vec<Effect>,
}

pub struct Game {
    temp: TempDir,
    pub dir: PathBuf,
    pub catalog: Catalog,
}

impl Game {
    pub fn new() -> Self {
        let catalog = Catalog::new(30, &Files::default(), &Files::default(), |loader| {
            let units = loader.folder::<Unit>("units");
            loader.check_unique(&units, "code", |unit| unit.field::<u32>("code"));
            loader.table::<Shop>("town/shop.toml");
            loader.table::<BTreeMap<String, Spell>>("spells.toml");
        });
        let temp = TempDir::new().unwrap();
        let game = Self { dir: temp.path().join("data"), temp, catalog };
        game.write("units/ash.toml", ASH);
        game.write(
            "units/abe.toml",
            "code = 2\nname = 'Zoë'\nhp = 1.125\nhp_growth = -3\nrole = 'support'\nskills = []\n",
        );
        game.write("town/shop.toml", SHOP);
        game.write("spells.toml", "[jab]\ncost = [1, 2]\n\n[[jab.effects]]\nkind = 'stun' # brief\nseconds = 0.5\n");
        game
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.dir.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn text(&self, path: &str) -> String {
        fs::read_to_string(self.dir.join(path)).unwrap()
    }

    pub fn files(&self) -> Files {
        Files::read(&self.dir).unwrap()
    }

    /// A path outside the data folder.
    pub fn beside(&self, name: &str) -> PathBuf {
        self.temp.path().join(name)
    }
}
