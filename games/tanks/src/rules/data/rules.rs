//! The rules as designers write them, and the ways in which they can clash with a map.

use std::collections::BTreeMap;

use pulsegate::catalog::{Fault, Loader, Table};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::MapFile;
use super::grid::Grid;
use crate::wire::Rules;

/// The most missiles that rules may let a room have in the air, which bounds its snapshots and its tick.
const MISSILES_IN_FLIGHT_MAX: f64 = 1000.0;

/// The numbers of the tank battle, in seconds and field units.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct RulesFile {
    /// Tanks in a room, both teams together.
    #[schemars(range(min = 2, max = 10))]
    seats: u32,
    /// Units that a tank drives in a second.
    #[schemars(range(min = 10, max = 1000))]
    tank_speed: u32,
    /// Half a tank's width, as walls and other tanks see it.
    #[schemars(range(min = 0, max = 100))]
    tank_radius: i32,
    /// A new tank's health.
    #[schemars(range(min = 1, max = 10_000))]
    tank_hp: u32,
    /// Units that a missile flies in a second.
    #[schemars(range(min = 30, max = 3000))]
    missile_speed: u32,
    /// The health that a hit takes.
    #[schemars(range(min = 1, max = 10_000))]
    missile_damage: u32,
    /// How close to an enemy's centre a missile must come to hit.
    #[schemars(range(min = 1, max = 100))]
    hit_radius: i32,
    /// The hits that break a brick.
    #[schemars(range(min = 1, max = 100))]
    brick_hits: u8,
    /// The time between a tank's shots.
    #[schemars(range(min = 0.1, max = 60))]
    reload_seconds: f64,
    /// How long a destroyed tank is gone.
    #[schemars(range(min = 0, max = 60))]
    respawn_seconds: f64,
    /// How long a tank cannot be hurt after it appears.
    #[schemars(range(min = 0, max = 60))]
    shield_seconds: f64,
    /// How far back a shot is tested against what its shooter saw. In seconds: 0.2 is 200 ms.
    #[schemars(range(min = 0, max = 0.2))]
    lag_compensation_seconds: f64,
    /// The kills with which a team wins at once, or 0 for no limit.
    #[schemars(range(min = 0, max = 10_000))]
    score_limit: u32,
    /// The longest that a round lasts.
    #[schemars(range(min = 1, max = 3600))]
    round_seconds: f64,
    /// How long the scoreboard shows between rounds.
    #[schemars(range(min = 0.1, max = 60))]
    scoreboard_seconds: f64,
    /// How long a player may leave the controls as they are before the seat is freed.
    #[serde(default = "usual_idle_seconds")]
    #[schemars(range(min = 5, max = 3600))]
    pub idle_seconds: f64,
    /// The share of the time in which bots play. For the rest they stand still, which makes them easier to beat.
    #[serde(default = "Rules::full_effort")]
    #[schemars(range(min = 1, max = 100))]
    bot_effort_percent: u32,
}

fn usual_idle_seconds() -> f64 {
    60.0
}

impl RulesFile {
    pub fn in_ticks(&self, loader: &Loader) -> Rules {
        Rules {
            tick_rate: loader.tick_rate(),
            seats: self.seats,
            tank_speed: self.tank_speed,
            tank_radius: self.tank_radius,
            tank_hp: self.tank_hp,
            missile_speed: self.missile_speed,
            missile_damage: self.missile_damage,
            hit_radius: self.hit_radius,
            brick_hits: self.brick_hits,
            reload_ticks: loader.ticks(self.reload_seconds),
            respawn_ticks: loader.ticks(self.respawn_seconds),
            shield_ticks: loader.ticks(self.shield_seconds),
            lag_compensation_ticks: loader.ticks_within(self.lag_compensation_seconds),
            score_limit: self.score_limit,
            round_ticks: loader.ticks(self.round_seconds),
            scoreboard_ticks: loader.ticks(self.scoreboard_seconds),
            bot_effort_percent: self.bot_effort_percent,
        }
    }
}

/// A rule that is in range but cannot work on some map.
pub struct Clash<'a> {
    map: &'a str,
    /// The rule, unless the map sets it itself.
    inherited: Option<&'static str>,
    /// Placed in the map's file.
    fault: Fault,
}

impl<'a> Clash<'a> {
    pub fn find(name: &'a str, map: &Table<MapFile>, grid: Option<&Grid>, rules: &Table<RulesFile>) -> Vec<Self> {
        let own = |rule: &str| Some(format!("rules.{rule}")).filter(|field| map.sets(field));
        let number = |rule: &str| own(rule).map_or_else(|| rules.field::<f64>(rule), |field| map.field(&field));
        let clash = |rule: &'static str, map_field: &str, message: String, allowed: String| Self {
            map: name,
            inherited: own(rule).is_none().then_some(rule),
            fault: map.at(own(rule).as_deref().unwrap_or(map_field)).fault(message).allowed(allowed),
        };
        let too_wide = || {
            let (width, cell) = (2.0 * number("tank_radius")?, map.field::<f64>("cell")?);
            let message = format!("a tank is {width} units wide, which is wider than a cell of {cell}");
            let allowed = format!("a `tank_radius` up to {}, or a `cell` from {width} up", (cell / 2.0).floor());
            (width > cell).then(|| clash("tank_radius", "cell", message, allowed))
        };
        let through_walls = || {
            let message = "with a `tank_radius` of 0, tanks would drive through walls and water".to_owned();
            let allowed = "a `tank_radius` from 1 up, or a map without obstacles".to_owned();
            (number("tank_radius")? == 0.0 && grid?.has_obstacles())
                .then(|| clash("tank_radius", "grid", message, allowed))
        };
        let too_many_missiles = || {
            let longest_flight = grid?.columns.max(grid?.rows()) as f64 * map.field::<f64>("cell")?;
            let shots_per_second = number("seats")? / number("reload_seconds")?;
            let missiles = (shots_per_second * longest_flight / number("missile_speed")?).ceil();
            let message = format!("{missiles} missiles could be in the air at once");
            let allowed =
                format!("{MISSILES_IN_FLIGHT_MAX}: raise `missile_speed` or `reload_seconds`, or shrink the map");
            (missiles > MISSILES_IN_FLIGHT_MAX).then(|| clash("missile_speed", "cell", message, allowed))
        };
        [too_wide(), through_walls(), too_many_missiles()].into_iter().flatten().collect()
    }

    /// A common rule that clashes with several maps is one fault, at the rule.
    pub fn report(clashes: Vec<Self>, rules: &Table<RulesFile>, loader: &mut Loader) {
        let mut by_rule = BTreeMap::<_, Vec<Self>>::new();
        for clash in clashes {
            match clash.inherited {
                Some(rule) => by_rule.entry((rule, clash.fault.message.clone())).or_default().push(clash),
                None => loader.report(clash.fault),
            }
        }
        for ((rule, _), mut clashes) in by_rule {
            let maps = clashes.iter().map(|clash| clash.map).collect::<Vec<_>>().join(", ");
            let fault = clashes.swap_remove(0).fault;
            loader.report(match clashes.is_empty() {
                true => fault
                    .hint(format!("`{rule}` comes from {}; a map can set its own under [rules]", super::RULES_PATH)),
                false => Fault { place: rules.at(rule), ..fault }.hint(format!("this is so on the maps {maps}")),
            });
        }
    }
}
