//! The generator's table, as designers write it.

use std::collections::BTreeMap;
use std::f64::consts::PI;

use pulsegate::catalog::{Faults, Files, Loader, Table};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::placing::{CannotFit, check_room};

/// Where the table is, within the game data.
pub const FILE: &str = "galaxy/generator.toml";
/// The most stars that a galaxy may have.
pub const STARS_MAX: u32 = 500_000;
/// The most spiral arms that a galaxy may have.
pub const ARMS_MAX: u32 = 32;
/// The most that `twist` may be, in either direction.
pub const TWIST_MAX: f64 = 100.0;
/// The most that `spacing` and `min_distance` may be.
pub const DISTANCE_MAX: u32 = 10_000;
/// The most that a galaxy's fixed `radius` may be.
pub const RADIUS_MAX: u32 = 10_000_000;

/// How a galaxy is made from its seed.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Settings {
    /// How many stars the galaxy has, unless its map gives a count.
    #[schemars(range(min = 1, max = STARS_MAX))]
    pub stars: u32,
    /// With 0, the galaxy is an even disc.
    #[schemars(range(min = 0, max = ARMS_MAX))]
    pub arms: u32,
    /// Each unit bends an arm by 20 degrees between the centre and the rim. Below 0, it bends the other way.
    #[schemars(range(min = -TWIST_MAX, max = TWIST_MAX))]
    pub twist: f64,
    /// The core's share of the galaxy's radius.
    #[schemars(range(min = 0.05, max = 1))]
    pub core: f64,
    /// How ragged the arms are.
    #[schemars(range(min = 0, max = 1))]
    pub noise: f64,
    /// The galaxy has a square of this side for each star, and so grows with them.
    #[schemars(range(min = 10, max = DISTANCE_MAX))]
    pub spacing: u32,
    /// A fixed size for the galaxy, in place of `spacing`.
    #[schemars(range(min = 1, max = RADIUS_MAX))]
    pub radius: Option<u32>,
    /// No two stars are closer.
    #[schemars(range(min = 1, max = DISTANCE_MAX))]
    pub min_distance: u32,
    /// The share of spare links that is dropped: 0 keeps all, and 1 leaves one route between any two stars.
    #[schemars(range(min = 0, max = 1))]
    pub sparsity: f64,
    /// The radius of a zone where its layer is 0.
    #[schemars(range(min = 500, max = 10_000))]
    pub zone_radius_min: u32,
    /// The radius of a zone where its layer is 1.
    #[schemars(range(min = 500, max = 10_000))]
    pub zone_radius_max: u32,
    /// How stars, zone sizes and life vary across the galaxy.
    pub layers: Layers,
    /// How rich planets and belts are, by the key of the resource's item.
    #[schemars(extend("x-table" = "galaxy/items"))]
    pub resources: BTreeMap<String, Layer>,
}

/// The layers that every galaxy has.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Layers {
    /// Where stars lie.
    pub stars: Layer,
    /// How large their zones are.
    pub zone_radius: Layer,
    /// How many people they hold.
    pub life: Layer,
}

/// A value from 0 to 1 at each place in the galaxy.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Layer {
    /// The value everywhere.
    #[schemars(range(min = -1, max = 1))]
    pub base: f64,
    /// Added on an arm.
    #[schemars(range(min = -1, max = 1))]
    pub arms: f64,
    /// Added in the core.
    #[schemars(range(min = -1, max = 1))]
    pub core: f64,
    /// Added at the rim, and less towards the centre.
    #[schemars(range(min = -1, max = 1))]
    pub rim: f64,
    /// How far patches raise and lower the value: at 1, from nothing to double.
    #[schemars(range(min = 0, max = 1))]
    pub noise: f64,
    /// About how many patches span the galaxy.
    #[schemars(range(min = 1, max = 200))]
    pub patches: u32,
}

impl Default for Layer {
    fn default() -> Self {
        Self { base: 0.0, arms: 0.0, core: 0.0, rim: 0.0, noise: 0.0, patches: 8 }
    }
}

impl Settings {
    /// `None` if there are faults, which the loader then holds.
    pub fn check(table: &Table<Self>, loader: &mut Loader) -> Option<Self> {
        loader.faultless(|loader| {
            let settings = table.whole.as_ref()?;
            if let Err(why) = check_room(settings) {
                loader.report(table.at("stars").fault(why.to_string()));
            }
            if settings.zone_radius_min > settings.zone_radius_max {
                let fault = table.at("zone_radius_min").fault("`zone_radius_min` is above `zone_radius_max`");
                loader.report(fault.allowed(format!("up to {}", settings.zone_radius_max)));
            }
            for (name, _) in settings.layers.named().iter().filter(|(name, _)| settings.resources.contains_key(*name)) {
                let fault = table.at(&format!("resources.{name}")).fault(format!("`{name}` is the name of a layer"));
                loader.report(fault.hint("give the resource another key"));
            }
            Some(settings.clone())
        })
    }

    /// Checks the table's text alone, so that the rest of the game's data need not be in order.
    pub fn read(text: Option<&str>) -> Result<Self, Faults> {
        let mut files = Files::default();
        if let Some(text) = text {
            files.insert(FILE, text);
        }
        // The table holds no times, so any tick rate serves.
        let mut loader = Loader::new(&files, 1);
        let settings = Self::check(&loader.table(FILE), &mut loader);
        loader.finish().map(|()| settings.expect("a loader that fails reports a fault"))
    }

    /// The item keys of the resources that have a layer, in alphabetical order.
    pub fn resources(&self) -> impl Iterator<Item = &str> {
        self.resources.keys().map(String::as_str)
    }

    /// Every layer by name, resources included.
    pub fn named_layers(&self) -> impl Iterator<Item = (&str, &Layer)> {
        self.layers.named().into_iter().chain(self.resources.iter().map(|(name, layer)| (name.as_str(), layer)))
    }

    /// A galaxy of the same shape and density, with at most this many stars.
    pub fn reduced_to(&self, stars_max: u32) -> Self {
        let stars = self.stars.min(stars_max);
        let scale = (f64::from(stars) / f64::from(self.stars)).sqrt();
        Self { stars, radius: self.radius.map(|radius| (f64::from(radius) * scale).ceil() as u32), ..self.clone() }
    }

    /// Gives the stars more room. Done often enough, this makes any settings fit.
    pub fn make_room(&mut self, why: &CannotFit) {
        let radius = self.field_radius();
        if *why == CannotFit::NoDensity || radius == RADIUS_MAX {
            self.layers.stars.base += 0.1;
        } else {
            self.radius = Some((radius + radius.div_ceil(4)).min(RADIUS_MAX));
        }
    }

    pub(super) fn field_radius(&self) -> u32 {
        self.radius.unwrap_or_else(|| (f64::from(self.spacing) * (f64::from(self.stars) / PI).sqrt()).ceil() as u32)
    }
}

impl Layers {
    fn named(&self) -> [(&str, &Layer); 3] {
        [("stars", &self.stars), ("zone_radius", &self.zone_radius), ("life", &self.life)]
    }
}
