//! `pulsegate galaxy`: makes a galaxy without a server, to look at or to use elsewhere.

use std::io::Write;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::value_parser;
use pulsegate::catalog::Files;
use pulsegate::world::{DataSource, Modes, Tool};
use serde::Serialize;

use crate::rules::generator::{self, ARMS_MAX, DISTANCE_MAX, RADIUS_MAX, STARS_MAX, Settings, TWIST_MAX};

/// Make galaxies
#[derive(Debug, clap::Parser)]
pub enum GalaxyCommand {
    /// Make a galaxy from a seed. What no flag sets comes from galaxy/generator.toml
    Generate(Generate),
}

#[derive(Debug, clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Generate {
    /// The same seed and settings give the same galaxy
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Exactly this many
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(STARS_MAX)))]
    stars: Option<u32>,
    /// With 0, the galaxy is an even disc
    #[arg(long, value_name = "A", value_parser = value_parser!(u32).range(0..=i64::from(ARMS_MAX)))]
    arms: Option<u32>,
    /// Each unit bends an arm by 20 degrees
    #[arg(long, value_name = "T", value_parser = |text: &str| number_in(text, -TWIST_MAX..=TWIST_MAX))]
    twist: Option<f64>,
    /// The share of spare links to drop, from 0 to 1
    #[arg(long, value_name = "SHARE", value_parser = |text: &str| number_in(text, 0.0..=1.0))]
    sparsity: Option<f64>,
    /// No two stars are closer
    #[arg(long, value_name = "D", value_parser = value_parser!(u32).range(1..=i64::from(DISTANCE_MAX)))]
    min_distance: Option<u32>,
    /// A fixed size, for a galaxy that does not grow with its stars
    #[arg(long, value_name = "R", value_parser = value_parser!(u32).range(1..=i64::from(RADIUS_MAX)))]
    radius: Option<u32>,
    /// The folder of game data [default: assets/data if that is there, else the built-in copy]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Print the stars and links as one JSON object
    #[arg(long, conflicts_with_all = ["svg", "layer"])]
    json: bool,
    /// Write a picture
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Show a layer in the picture: stars, zone_radius, life or a resource
    #[arg(long, value_name = "NAME", requires = "svg")]
    layer: Option<String>,
}

#[derive(Serialize)]
struct Report<'a> {
    seed: u64,
    radius: u32,
    min_distance: u32,
    stars: Vec<(i32, i32)>,
    links: &'a [(u32, u32)],
}

impl Tool for GalaxyCommand {
    fn run(self, modes: &Modes) -> anyhow::Result<()> {
        let Self::Generate(flags) = self;
        let (settings, seed) = (flags.settings(modes)?, flags.seed);
        let galaxy = generator::generate(&settings, seed)?;
        if let Some(path) = &flags.svg {
            let picture = generator::svg(&settings, seed, &galaxy, flags.layer.as_deref())?;
            std::fs::write(path, picture).with_context(|| format!("cannot write {}", path.display()))?;
        }
        let (radius, min_distance, links) = (galaxy.radius, settings.min_distance, &galaxy.links);
        let line = if flags.json {
            let stars = galaxy.stars.iter().map(|star| (star.x, star.y)).collect();
            serde_json::to_string(&Report { seed, radius, min_distance, stars, links })?
        } else {
            let (stars, links) = (galaxy.stars.len(), links.len());
            format!("{stars} stars at least {min_distance} apart in a radius of {radius}, with {links} links")
        };
        Ok(writeln!(std::io::stdout(), "{line}")?)
    }
}

impl Generate {
    fn settings(&self, modes: &Modes) -> anyhow::Result<Settings> {
        let folder = DataSource::choose(self.data.as_deref(), &Default::default()).0;
        let files = folder.as_ref().map_or_else(|| Ok(modes.built_in_data()), Files::read)?;
        let table = Settings::read(files.get(generator::FILE));
        let table = table.map_err(|faults| faults.under(&folder.unwrap_or_default()))?;
        Ok(Settings {
            stars: self.stars.unwrap_or(table.stars),
            arms: self.arms.unwrap_or(table.arms),
            twist: self.twist.unwrap_or(table.twist),
            sparsity: self.sparsity.unwrap_or(table.sparsity),
            min_distance: self.min_distance.unwrap_or(table.min_distance),
            radius: self.radius.or(table.radius),
            ..table
        })
    }
}

fn number_in(text: &str, range: RangeInclusive<f64>) -> anyhow::Result<f64> {
    let number = text.parse()?;
    ensure!(range.contains(&number), "it is not from {} to {}", range.start(), range.end());
    Ok(number)
}
