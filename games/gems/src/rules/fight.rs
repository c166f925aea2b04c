//! Heroes: their attacks, their skills and whom they aim at.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use pulsegate::world::{ModeApp, Request, Room, Units};
use pulsegate_wire::protocol::login::Empty;
use pulsegate_wire::protocol::{Refusal, UnitId};
use serde::{Deserialize, Serialize};

use super::battle::Battle;
use super::teams::{Player, Team};
use crate::wire::{Aim, AimRow, Cast, Effect, Gem, HeroRow, Rules, TallyRow, VitalsRow, refused};

pub fn plugin(app: &mut App) {
    app.save::<Hero>("gems.hero")
        .save::<Vitals>("gems.vitals")
        .save::<Tally>("gems.tally")
        .save::<Target>("gems.target")
        .replicate(|hero: &Hero| HeroRow {
            code: hero.code,
            name: hero.name.clone(),
            colour: hero.colour,
            attack: hero.attack,
            defence: hero.defence,
            health_max: hero.health_max,
            skill: hero.skill.clone(),
            effect: hero.effect as u8,
            power: hero.power,
            charge_max: hero.charge_max,
        })
        .replicate(|&Vitals { health, shield, charge, attacks, casts }: &Vitals| VitalsRow {
            health,
            shield,
            charge,
            attacks,
            casts,
        })
        .replicate(|&Tally { lines, gems, longest, damage }: &Tally| TallyRow { lines, gems, longest, damage })
        .replicate(|target: &Target| AimRow { target: target.seat })
        .handle(cast)
        .handle(aim);
}

/// On a seat: its hero's numbers in this battle.
#[derive(Debug, Clone, Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Hero {
    pub code: u32,
    pub name: String,
    pub colour: u8,
    pub attack: u32,
    pub defence: i32,
    pub health_max: u32,
    pub skill: String,
    pub effect: Effect,
    pub power: u32,
    pub charge_max: u32,
}

#[derive(Debug, Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Vitals {
    pub health: u32,
    pub shield: u32,
    pub charge: u32,
    pub attacks: u32,
    pub casts: u32,
}

/// On a seat: what its player's lines and casts have done.
#[derive(Debug, Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Tally {
    pub lines: u32,
    pub gems: u32,
    pub longest: u32,
    pub damage: u32,
}

/// On a team: the enemy that it attacks, who stands as long as any does.
#[derive(Debug, Default, Component, Serialize, Deserialize)]
#[serde(default)]
pub struct Target {
    pub seat: UnitId,
}

/// A battle as one player sees it, with only the heroes who stand.
pub struct Sides {
    player: Entity,
    team: Entity,
    allies: Vec<(UnitId, Entity)>,
    enemies: Vec<(UnitId, Entity)>,
}

#[derive(SystemParam)]
pub struct Fight<'w, 's> {
    heroes: Query<'w, 's, (&'static Hero, &'static mut Vitals)>,
    players: Query<'w, 's, (&'static Player, &'static mut Tally)>,
    teams: Query<'w, 's, (&'static Team, &'static mut Target)>,
}

impl Fight<'_, '_> {
    pub fn sides(&self, player: Entity, battle: &Battle, units: &Units) -> Sides {
        let own = self.players.get(player).expect("a player").0.team;
        let [allies, enemies] = [own, 1 - own].map(|number| {
            let seats = self.teams.get(battle.team(number, units)).expect("a team").0.seats.iter();
            let heroes = seats.map(|seat| (*seat, units.get(*seat).expect("a seat")));
            heroes.filter(|(_, hero)| self.hero(*hero).1.health > 0).collect()
        });
        Sides { player, team: battle.team(own, units), allies, enemies }
    }

    /// Each hero attacks with the gems of its colour. The first who stands also takes those of nobody's colour.
    pub fn attack(&mut self, sides: &Sides, line_length: usize, destroyed: &[Gem], rules: &Rules) {
        let mut tally = self.players.get_mut(sides.player).expect("a player").1;
        (tally.lines, tally.gems) = (tally.lines + 1, tally.gems + destroyed.len() as u32);
        tally.longest = tally.longest.max(line_length as u32);

        let colours: Vec<u8> = sides.allies.iter().map(|(_, ally)| self.hero(*ally).0.colour).collect();
        let mut off_colour = destroyed.iter().filter(|gem| !colours.contains(&gem.colour)).count() as u32;
        for &(_, ally) in &sides.allies {
            let (hero, mut vitals) = self.heroes.get_mut(ally).expect("a hero");
            let own = destroyed.iter().filter(|gem| gem.colour == hero.colour).count() as u32;
            let gems_percent = own * 100 + std::mem::take(&mut off_colour) * rules.off_colour_percent;
            if gems_percent == 0 {
                continue;
            }
            (vitals.charge, vitals.attacks) = ((vitals.charge + own).min(hero.charge_max), vitals.attacks + 1);
            let attack = i64::from(hero.attack);
            let Some(target) = self.target(sides) else { continue };
            let per_gem = (attack - i64::from(self.hero(target).0.defence)).max(1);
            let damage = per_gem * i64::from(gems_percent) * i64::from(rules.strength_percent(line_length)) / 10_000;
            self.hurt(sides, target, damage.clamp(1, u32::MAX.into()) as u32);
        }
    }

    pub fn note_victory(&self, sides: &Sides, battle: &mut Mut<Battle>) {
        if self.target(sides).is_none() {
            battle.decided = true;
        }
    }

    fn cast(&mut self, sides: &Sides) -> Result<(), Refusal> {
        let (hero, mut vitals) = self.heroes.get_mut(sides.player).expect("a hero");
        if vitals.health == 0 {
            return Err(Refusal::new(refused::HERO_DOWN, "Your hero is down."));
        }
        if vitals.charge < hero.charge_max {
            let reason = format!("{} has {} of the {} gems that it needs.", hero.skill, vitals.charge, hero.charge_max);
            return Err(Refusal::new(refused::NOT_CHARGED, reason));
        }
        (vitals.charge, vitals.casts) = (0, vitals.casts + 1);
        let (effect, power) = (hero.effect, hero.power);
        match effect {
            Effect::Strike | Effect::Drain => {
                let taken = self.target(sides).map_or(0, |target| self.hurt(sides, target, power));
                if effect == Effect::Drain {
                    self.heal(sides.player, taken);
                }
            }
            Effect::Blast => sides.enemies.iter().for_each(|(_, enemy)| _ = self.hurt(sides, *enemy, power)),
            Effect::Heal => sides.allies.iter().for_each(|(_, ally)| self.heal(*ally, power)),
            Effect::Shield => {
                for (_, ally) in &sides.allies {
                    let mut vitals = self.heroes.get_mut(*ally).expect("a hero").1;
                    vitals.shield = vitals.shield.max(power);
                }
            }
        }
        Ok(())
    }

    /// Gives the health and shield that it took. When a target falls, the team turns on the weakest enemy left.
    fn hurt(&mut self, sides: &Sides, enemy: Entity, damage: u32) -> u32 {
        let mut vitals = self.heroes.get_mut(enemy).expect("a hero").1;
        let blocked = damage.min(vitals.shield);
        let lost = (damage - blocked).min(vitals.health);
        (vitals.shield, vitals.health) = (vitals.shield - blocked, vitals.health - lost);
        let mut tally = self.players.get_mut(sides.player).expect("a player").1;
        tally.damage = tally.damage.saturating_add(blocked + lost);
        if self.target(sides).is_none() {
            let healths = sides.enemies.iter().map(|(seat, enemy)| (self.hero(*enemy).1.health, *seat));
            if let Some((_, weakest)) = healths.filter(|(health, _)| *health > 0).min() {
                self.teams.get_mut(sides.team).expect("a team").1.seat = weakest;
            }
        }
        blocked + lost
    }

    fn heal(&mut self, ally: Entity, amount: u32) {
        let (hero, mut vitals) = self.heroes.get_mut(ally).expect("a hero");
        vitals.health = vitals.health.saturating_add(amount).min(hero.health_max);
    }

    fn target(&self, sides: &Sides) -> Option<Entity> {
        let aimed_at = self.teams.get(sides.team).expect("a team").1.seat;
        let target = sides.enemies.iter().find(|(seat, _)| *seat == aimed_at)?.1;
        (self.hero(target).1.health > 0).then_some(target)
    }

    fn hero(&self, seat: Entity) -> (&Hero, &Vitals) {
        self.heroes.get(seat).expect("a hero")
    }
}

type Rooms<'w, 's> = Query<'w, 's, (&'static Room, &'static Units, &'static mut Battle)>;

fn cast(In(request): In<Request<Cast>>, mut rooms: Rooms, mut fight: Fight) -> Result<Empty, Refusal> {
    let (room, units, mut battle) = rooms.get_mut(request.room).expect("a gem room");
    battle.check_running(room.tick())?;
    let sides = fight.sides(request.seat, &battle, units);
    fight.cast(&sides)?;
    fight.note_victory(&sides, &mut battle);
    Ok(Empty {})
}

fn aim(In(request): In<Request<Aim>>, rooms: Rooms, mut fight: Fight) -> Result<Empty, Refusal> {
    let (_, units, battle) = rooms.get(request.room).expect("a gem room");
    battle.check_unfinished()?;
    let (sides, target) = (fight.sides(request.seat, battle, units), request.command.target);
    if sides.enemies.iter().all(|(seat, _)| *seat != target) {
        return Err(Refusal::new(refused::BAD_TARGET, "Aim at an enemy hero who still stands."));
    }
    fight.teams.get_mut(sides.team).expect("a team").1.seat = target;
    Ok(Empty {})
}
