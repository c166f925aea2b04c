//! The galaxy's numbers, from `galaxy/rules.toml`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::files::Needs;

/// The numbers of the galaxy.
#[derive(Deserialize, JsonSchema)]
pub struct Rules {
    /// From the quickest to the finest.
    #[schemars(length(min = 3, max = 3))]
    pub grades: Vec<GradeRules>,
    pub corporation: CorporationRules,
    pub colony: ColonyRules,
    pub market: MarketRules,
    pub haul: HaulRules,
    pub ship: ShipRules,
    pub aliens: AlienRules,
}

#[derive(Deserialize, JsonSchema)]
pub struct GradeRules {
    #[schemars(length(min = 1, max = 20))]
    pub name: String,
    /// Of a blueprint's work.
    #[schemars(range(min = 1, max = 10_000))]
    pub work_percent: u32,
    /// Of an item's price, and of gear's power.
    #[schemars(range(min = 1, max = 500))]
    pub worth_percent: u32,
}

/// What a new corporation is given.
#[derive(Deserialize, JsonSchema)]
pub struct CorporationRules {
    #[schemars(range(min = 0, max = 1_000_000))]
    pub credits: u32,
    #[schemars(range(min = 1, max = 10_000))]
    pub people: u32,
    #[schemars(extend("x-table" = "galaxy/items"))]
    pub goods: Needs,
}

#[derive(Deserialize, JsonSchema)]
pub struct ColonyRules {
    /// The people that a barren star holds.
    #[schemars(range(min = 1, max = 10_000))]
    pub housing: u32,
    /// What the liveliest star adds to that.
    #[schemars(range(min = 0, max = 10_000))]
    pub life_housing: u32,
    /// People a cycle.
    #[schemars(range(min = 0, max = 1000))]
    pub growth: u32,
    /// Jobs that run at once, before any building.
    #[schemars(range(min = 0, max = 10))]
    pub factories: u32,
    /// The units that a hundred work gathers at the richest star.
    #[schemars(range(min = 1, max = 1000))]
    pub gather_percent: u32,
    /// Any resource is at least this rich, of 1000, in zones and belts.
    #[schemars(range(min = 1, max = 1000))]
    pub richness_min: u32,
    /// Gathering stops at this many units of a resource.
    #[schemars(range(min = 1, max = 1_000_000))]
    pub storage: u32,
    /// Integrity, of 1000, that a cycle of peace restores.
    #[schemars(range(min = 0, max = 1000))]
    pub repair: u32,
    #[schemars(range(min = 0, max = 1_000_000))]
    pub settle_credits: u32,
    #[schemars(range(min = 1, max = 10_000))]
    pub settlers: u32,
}

#[derive(Deserialize, JsonSchema)]
pub struct MarketRules {
    /// How far a colony's bids lie from an item's price: by its taste, or for a resource by how scarce it is there.
    #[schemars(range(min = 0, max = 90))]
    pub spread_percent: u32,
    /// The share of an item's demand that a hundred people use up each cycle.
    #[schemars(range(min = 1, max = 1000))]
    pub appetite_percent: u32,
    /// How long a contract stands.
    #[schemars(range(min = 1, max = 100_000))]
    pub contract_cycles: u32,
}

#[derive(Deserialize, JsonSchema)]
pub struct HaulRules {
    /// For each link and each hundred units.
    #[schemars(range(min = 0, max = 10_000))]
    pub credits: u32,
    /// For each link.
    #[schemars(range(min = 1, max = 1000))]
    pub cycles: u32,
    #[schemars(range(min = 1, max = 50))]
    pub links_max: u32,
}

#[derive(Default, Deserialize, JsonSchema)]
pub struct ShipRules {
    /// What a new pilot is given.
    #[schemars(range(min = 0, max = 1_000_000))]
    pub credits: u32,
    /// Its first gear by hardpoint, in two columns from the bow. "" is none.
    #[schemars(length(min = 6, max = 6))]
    #[schemars(extend("x-table" = "galaxy/items"))]
    pub gear: Vec<String>,
    #[schemars(range(min = 1, max = 100_000))]
    pub hull: u32,
    /// Units of goods.
    #[schemars(range(min = 1, max = 100_000))]
    pub hold: u32,
    /// Zone units a second, without engines.
    #[schemars(range(min = 1, max = 10_000))]
    pub speed: u32,
    /// To a dock, or the edge of a belt.
    #[schemars(range(min = 1, max = 10_000))]
    pub reach: u32,
    #[schemars(range(min = 1, max = 10_000))]
    pub weapon_range: u32,
    #[schemars(range(min = 1, max = 600))]
    pub jump_seconds: u32,
    /// A ship that is not steered for this long is towed to port.
    #[schemars(range(min = 1, max = 86_400))]
    pub tow_seconds: u32,
    /// The share of the difference in heat that passes between neighbours each second.
    #[schemars(range(min = 0, max = 25))]
    pub conduction_percent: u32,
    /// The share of its heat that any hardpoint sheds each second.
    #[schemars(range(min = 0, max = 25))]
    pub radiation_percent: u32,
}

#[derive(Deserialize, JsonSchema)]
pub struct AlienRules {
    /// How far hostility, of 1000, rises between raids on a colony.
    #[schemars(range(min = 1, max = 1000))]
    pub raid_gap: u32,
    /// A raid's hull at full hostility. It grows with the square of that.
    #[schemars(range(min = 1, max = 1_000_000))]
    pub raid_hull: u32,
    /// The share of the raiders' hull that a colony loses in integrity each cycle.
    #[schemars(range(min = 1, max = 1000))]
    pub siege_percent: u32,
    /// The chance of an alien in a zone without a colony.
    #[schemars(range(min = 0, max = 100))]
    pub prowl_percent: u32,
    /// At the start of an epoch. It ends four times as high.
    #[schemars(range(min = 1, max = 100_000))]
    pub prowler_hull: u32,
    /// To a ship, each second.
    #[schemars(range(min = 0, max = 1000))]
    pub damage: u32,
    #[schemars(range(min = 1, max = 10_000))]
    pub range: u32,
    /// Zone units a second.
    #[schemars(range(min = 1, max = 10_000))]
    pub speed: u32,
    /// What a pilot earns for each.
    #[schemars(range(min = 0, max = 1_000_000))]
    pub kill_credits: u32,
}
