//! The gem battle's rules, from `gems/` in the game data, and what each hero brings to it.

use std::collections::BTreeMap;

use pulsegate::catalog::{Loader, Table};
use pulsegate::world::Spec;
use pulsegate_heroes::{self as heroes, HeroFile, Milli, ONE};
use pulsegate_wire::protocol::encode;
use pulsegate_wire::protocol::login::HeroOffer;
use schemars::JsonSchema;
use serde::Deserialize;
use xxhash_rust::xxh3::xxh3_64;

use super::fight::Hero;
use crate::wire::{Colour, Effect, Rules, SIDE_CELLS_MAX};

const RULES_PATH: &str = "gems/rules.toml";
/// What heroes without an effect of their own get, by code.
const EFFECTS: [Effect; 5] = [Effect::Strike, Effect::Blast, Effect::Drain, Effect::Heal, Effect::Shield];

/// The numbers of the gem battle.
#[derive(Deserialize, JsonSchema)]
struct RulesFile {
    /// The most players in a team.
    #[schemars(range(min = 1, max = 3))]
    team_seats: u8,
    /// The board's width, in gems.
    #[schemars(range(min = 3, max = SIDE_CELLS_MAX))]
    columns: u8,
    /// The board's height, in gems.
    #[schemars(range(min = 3, max = SIDE_CELLS_MAX))]
    rows: u8,
    /// The colours in play.
    #[schemars(length(min = 2), extend("uniqueItems" = true))]
    colours: Vec<Colour>,
    /// The fewest gems that make a line.
    #[schemars(range(min = 2, max = 5))]
    line_min: u8,
    /// The fewest gems of a line that leaves a bomb.
    #[schemars(range(min = 2, max = 99))]
    bomb_line: u8,
    /// The fewest gems of a line that leaves a star instead.
    #[schemars(range(min = 2, max = 99))]
    star_line: u8,
    /// The weight of a colour that the leader's `pool` does not name.
    #[schemars(range(min = 1, max = 100))]
    weight: u32,
    /// The weight of the leader's own colour, if its `pool` does not name it.
    #[schemars(range(min = 1, max = 100))]
    leader_colour_weight: u32,
    /// A hero's health, as a percentage of its `hp`.
    #[schemars(range(min = 1, max = 10_000))]
    health_percent: u32,
    /// What each gem of a line past `line_min` adds to its damage.
    #[schemars(range(min = 0, max = 100))]
    bonus_percent: u32,
    /// The share of an attack that a gem is worth if no standing hero of the team has its colour.
    #[schemars(range(min = 0, max = 100))]
    off_colour_percent: u32,
    /// The attack and health that a hero of the smaller team gains for each enemy too many that it faces.
    #[schemars(range(min = 0, max = 200))]
    outnumbered_percent: u32,
    /// In a practice, the attack, health and skill power of a team of bots, beside the usual.
    #[serde(default = "full_strength")]
    #[schemars(range(min = 10, max = 200))]
    practice_percent: u32,
    /// For a hero that sets no `power_percent`.
    #[schemars(range(min = 1, max = 5000))]
    skill_power_percent: u32,
    /// For a hero that sets no `charge`.
    #[schemars(range(min = 1, max = 200))]
    skill_charge: u32,
    /// The pause before the first turn.
    #[schemars(range(min = 0, max = 60))]
    countdown_seconds: f64,
    /// How long a player has for a line.
    #[schemars(range(min = 1, max = 600))]
    turn_seconds: f64,
    /// From a line until the next turn opens.
    #[schemars(range(min = 0.1, max = 10))]
    fall_seconds: f64,
    /// The time limit.
    #[schemars(range(min = 1, max = 3600))]
    battle_seconds: f64,
    /// How long the result shows before the room closes.
    #[schemars(range(min = 0.1, max = 60))]
    result_seconds: f64,
}

fn full_strength() -> u32 {
    100
}

pub struct GemData {
    pub rules: Rules,
    pub team_seats: u8,
    /// By the hero's code.
    pub kits: BTreeMap<u32, Kit>,
    /// Changes with anything that [`GemData::hero`] or a pool depends on.
    pub kits_stamp: u64,
    outnumbered_percent: u32,
    practice_percent: u32,
}

pub struct Kit {
    pub offer: HeroOffer,
    /// Against a team of its own size.
    hero: Hero,
    /// By colour, for a team that it leads.
    pub weights: Vec<u32>,
}

impl GemData {
    /// `None` if there are faults, which the loader then holds.
    pub fn load(loader: &mut Loader) -> Option<Self> {
        loader.faultless(|loader| {
            let table = loader.table::<RulesFile>(RULES_PATH);
            check_rules(&table, loader);
            let colours = table.field::<Vec<Colour>>("colours");
            let heroes = heroes::load(loader, |hero, loader| check_hero(hero, colours.as_deref(), loader));
            let (file, heroes) = (table.whole?, heroes?);
            let kits: BTreeMap<_, _> = heroes.iter().map(|(code, hero)| (*code, Kit::new(hero, &file))).collect();
            let stamped: Vec<_> = kits.values().map(|kit| (&kit.hero, &kit.weights)).collect();
            Some(Self {
                kits_stamp: xxh3_64(&encode(&(stamped, file.outnumbered_percent, file.practice_percent))),
                kits,
                team_seats: file.team_seats,
                outnumbered_percent: file.outnumbered_percent,
                practice_percent: file.practice_percent,
                rules: file.in_ticks(loader),
            })
        })
    }

    /// A kit's hero, as strong as it is in this team of this battle.
    pub fn hero(&self, kit: &Kit, team: u8, spec: &Spec) -> Hero {
        let (allies, enemies): (Vec<_>, Vec<_>) = spec.lineup.iter().partition(|slot| slot.team == team);
        let too_many = enemies.len().saturating_sub(allies.len()) as u32;
        let mut percent = 100 + self.outnumbered_percent * too_many / allies.len() as u32;
        if spec.practice && allies.iter().all(|slot| slot.account.is_none()) {
            percent = percent * self.practice_percent / 100;
        }
        let scaled = |number: u32| (u64::from(number) * u64::from(percent) / 100).max(1) as u32;
        let Hero { attack, health_max, power, .. } = kit.hero;
        Hero { attack: scaled(attack), health_max: scaled(health_max), power: scaled(power), ..kit.hero.clone() }
    }
}

impl RulesFile {
    fn in_ticks(self, loader: &Loader) -> Rules {
        Rules {
            tick_rate: loader.tick_rate(),
            columns: self.columns,
            rows: self.rows,
            colours: self.colours,
            line_min: self.line_min,
            bomb_line: self.bomb_line,
            star_line: self.star_line,
            bonus_percent: self.bonus_percent,
            off_colour_percent: self.off_colour_percent,
            countdown_ticks: loader.ticks(self.countdown_seconds),
            turn_ticks: loader.ticks(self.turn_seconds),
            fall_ticks: loader.ticks(self.fall_seconds),
            battle_ticks: loader.ticks(self.battle_seconds),
            result_ticks: loader.ticks(self.result_seconds),
        }
    }
}

impl Kit {
    fn new(base: &heroes::Hero, rules: &RulesFile) -> Self {
        let (section, index) = (&base.gems, base.code as usize - 1);
        let colour = section.colour.unwrap_or(rules.colours[index % rules.colours.len()]);
        // Each round of the colours shifts the effects by one, so that every pairing comes up.
        let effect = section
            .effect
            .unwrap_or(EFFECTS[(index % rules.colours.len() + index / rules.colours.len()) % EFFECTS.len()]);
        let share = |number: Milli, percent: u32| ((number * Milli::from(percent) / 100 + ONE / 2) / ONE).max(1) as u32;
        let hero = Hero {
            code: base.code,
            name: base.name.clone(),
            colour: rules.colours.iter().position(|other| *other == colour).expect("checked") as u8,
            attack: share(base.attack.base, 100),
            defence: (base.defense.base + ONE / 2).div_euclid(ONE) as i32,
            health_max: share(base.hp.base, rules.health_percent),
            skill: section.skill.clone().unwrap_or_else(|| format!("{effect:?}")),
            effect,
            power: share(base.attack.base, section.power_percent.unwrap_or(rules.skill_power_percent)),
            charge_max: section.charge.unwrap_or(rules.skill_charge),
        };
        let usual = |other: &Colour| if *other == colour { rules.leader_colour_weight } else { rules.weight };
        let weights = rules.colours.iter().map(|other| section.pool.get(other).map_or(usual(other), |set| set.0));
        Self { offer: HeroOffer { about: describe(&hero, colour), ..base.offer() }, weights: weights.collect(), hero }
    }
}

fn describe(hero: &Hero, colour: Colour) -> String {
    let Hero { skill, power, charge_max, .. } = hero;
    let deed = match hero.effect {
        Effect::Strike => format!("hits the target for {power}"),
        Effect::Blast => format!("hits every enemy for {power}"),
        Effect::Drain => format!("drains {power} from the target"),
        Effect::Heal => format!("heals every ally by {power}"),
        Effect::Shield => format!("shields every ally against {power}"),
    };
    format!("{colour:?} gems. After {charge_max} of them, {skill} {deed}.")
}

fn check_rules(table: &Table<RulesFile>, loader: &mut Loader) {
    let number = |field| table.field::<usize>(field);
    let colours = table.field::<Vec<Colour>>("colours").map(|colours| colours.len());
    if let (Some(columns), Some(rows), Some(colours), Some(line)) =
        (number("columns"), number("rows"), colours, number("line_min"))
        && columns * rows <= colours * (line - 1)
    {
        let message = format!("{} gems in {colours} colours may not hold {line} of any one", columns * rows);
        let hint = "enlarge the board, or use fewer colours or a shorter line";
        loader.report(table.at("line_min").fault(message).hint(hint));
    }
    for (shorter, longer) in [("line_min", "bomb_line"), ("bomb_line", "star_line")] {
        if let Some(least) = number(shorter).filter(|least| number(longer).is_some_and(|length| length < *least)) {
            let fault = table.at(longer).fault(format!("`{longer}` is below `{shorter}`"));
            loader.report(fault.allowed(format!("{least} or more")));
        }
    }
}

fn check_hero(file: &Table<HeroFile>, colours: Option<&[Colour]>, loader: &mut Loader) {
    loader.check_line(file, "gems.skill");
    let Some(colours) = colours else { return };
    let name = |colour: &Colour| format!("{colour:?}").to_lowercase();
    let pool = file.field::<BTreeMap<Colour, serde::de::IgnoredAny>>("gems.pool").unwrap_or_default();
    let weighted = pool.into_keys().map(|colour| (format!("gems.pool.{}", name(&colour)), colour));
    let own = file.field::<Colour>("gems.colour").map(|colour| ("gems.colour".to_owned(), colour));
    for (field, colour) in own.into_iter().chain(weighted).filter(|(_, colour)| !colours.contains(colour)) {
        let fault = file.at(&field).fault(format!("there are no {} gems", name(&colour)));
        let allowed = colours.iter().map(name).collect::<Vec<_>>().join(", ");
        loader.report(fault.allowed(allowed).hint(format!("`colours` in {RULES_PATH} lists those in play")));
    }
}
