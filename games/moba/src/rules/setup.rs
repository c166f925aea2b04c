//! What one match needs of the data, and the briefing that is made from it.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use pulsegate::world::Spec;
use pulsegate_heroes::{Hero, ONE};

use super::body::{whole, whole_up};
use super::data::{Effect, Map, MobaData, Skill, flattened, tooltip};
use super::deaths::Deaths;
use super::field::Field;
use crate::wire::{
    Aim, Briefing, CampInfo, HeroInfo, ItemInfo, Kind, MapInfo, Point, RulesInfo, SKILL_SLOTS, SkillInfo,
    TEAM_SEATS_MAX, UnitInfo,
};

/// How far above or below the fountain each of a team's heroes appears, in units.
const SPAWN_OFFSETS: [i32; TEAM_SEATS_MAX] = [0, -80, 80, -160, 160];

/// On a MOBA room's entity.
#[derive(Component)]
#[require(Field, Deaths)]
pub struct Arena {
    pub data: Arc<MobaData>,
    pub map: Arc<Map>,
    /// In practice: the team that has only bots, which holds back.
    pub sparring_team: Option<u8>,
    /// Of the heroes in the match, in order of code.
    kits: Vec<Kit>,
}

pub struct Kit {
    code: u32,
    pub hero: Arc<Hero>,
    pub skills: [Arc<Skill>; SKILL_SLOTS],
}

impl Arena {
    /// None unless the data has the map and the heroes, and the lineup is of two teams that fit.
    pub fn new(data: &Arc<MobaData>, spec: &Spec) -> Option<Self> {
        let sizes = [0, 1].map(|team| spec.lineup.iter().filter(|slot| slot.team == team).count());
        if spec.lineup.is_empty() || sizes[0] + sizes[1] < spec.lineup.len() || sizes[0].max(sizes[1]) > TEAM_SEATS_MAX
        {
            return None;
        }
        let kit = |code: Option<u32>| {
            let hero = data.heroes.get(&code?)?.clone();
            Some(Kit { code: hero.code, skills: hero.skills.each_ref().map(|code| data.skills[code].clone()), hero })
        };
        let mut kits = spec.lineup.iter().map(|slot| kit(slot.hero)).collect::<Option<Vec<_>>>()?;
        kits.sort_by_key(|kit| kit.code);
        kits.dedup_by_key(|kit| kit.code);
        let has_people = |team| spec.lineup.iter().any(|slot| slot.team == team && slot.account.is_some());
        let sparring_team = (0..2).find(|team| spec.practice && !has_people(*team));
        Some(Self { data: data.clone(), map: data.maps.get(&spec.map)?.clone(), sparring_team, kits })
    }

    #[inline]
    pub fn kit(&self, hero: u32) -> &Kit {
        self.kits.iter().find(|kit| kit.code == hero).expect("a hero of the lineup")
    }

    pub fn skill(&self, hero: u32, slot: u8) -> &Skill {
        &self.kit(hero).skills[usize::from(slot)]
    }

    pub fn spawn_point(&self, team: u8, place: u8) -> Point {
        let offset = Point(0, SPAWN_OFFSETS[usize::from(place)]).scaled(ONE, 1);
        self.map.terrain.footing(self.map.fountains[usize::from(team)] + offset)
    }

    pub fn is_at_fountain(&self, team: u8, at: Point) -> bool {
        at.is_within(self.data.rules.fountain_radius.0, self.map.fountains[usize::from(team)])
    }

    pub fn briefing(&self) -> Briefing {
        let data = &self.data;
        Briefing {
            map: map_info(&self.map),
            rules: rules_info(data),
            units: (Kind::HERO..=Kind::BASE).map(|kind| unit_info(data, kind)).collect(),
            heroes: self.kits.iter().map(|kit| hero_info(data, kit)).collect(),
            items: item_infos(data),
            practice: self.sparring_team.is_some(),
        }
    }
}

fn map_info(map: &Map) -> MapInfo {
    let (terrain, in_units) = (&map.terrain, |at: Point| at.scaled(1, ONE));
    MapInfo {
        title: map.title.clone(),
        cell: whole(terrain.cell.into()),
        columns: terrain.columns,
        rows: terrain.rows,
        tiles: terrain.tiles(),
        fountains: map.fountains.map(in_units),
        lanes: map.lanes.iter().map(|lane| lane.points.iter().copied().map(in_units).collect()).collect(),
        camps: map
            .camps
            .iter()
            .map(|camp| CampInfo { at: in_units(camp.at), kind: camp.kind, count: camp.count })
            .collect(),
    }
}

fn rules_info(data: &MobaData) -> RulesInfo {
    let rules = &data.rules;
    RulesInfo {
        tick_rate: data.tick_rate,
        fountain_radius: whole(rules.fountain_radius.0),
        recall_ticks: data.ticks(rules.recall_seconds.0),
        first_wave_tick: data.ticks(rules.first_wave_seconds.0),
        wave_ticks: data.ticks(rules.wave_seconds.0),
        time_limit_ticks: data.ticks(rules.time_limit_seconds.0),
        end_screen_ticks: data.ticks(rules.end_screen_seconds.0),
        level_xp: (1..=rules.level_max).map(|level| rules.xp_for(level)).collect(),
        rank_levels: rules.rank_levels,
        structure_damage_percent: rules.structure_damage_percent,
        structure_damage_percent_per_minute: rules.structure_damage_percent_per_minute,
    }
}

fn unit_info(data: &MobaData, kind: u8) -> UnitInfo {
    if kind == Kind::HERO {
        let radius = whole(data.rules.hero_radius.0);
        return UnitInfo { name: "Hero".into(), radius, attack_range: 0, sight_range: 0, defense: 0 };
    }
    let breed = data.breeds.of(kind);
    UnitInfo {
        name: breed.name.clone(),
        radius: whole(breed.radius.0),
        attack_range: if breed.attack.0 == 0 { 0 } else { whole(breed.attack_range.0) },
        sight_range: whole(breed.sight_range.0),
        defense: whole(breed.defense.0),
    }
}

fn hero_info(data: &MobaData, Kit { hero, skills, .. }: &Kit) -> HeroInfo {
    HeroInfo {
        code: hero.code,
        name: hero.name.clone(),
        about: hero.about.clone(),
        attack_range: whole(hero.attack_range),
        sight_range: whole(hero.sight_range),
        skills: std::array::from_fn(|slot| skill_info(data, &hero.skills[slot], &skills[slot])),
    }
}

fn skill_info(data: &MobaData, code: &str, skill: &Skill) -> SkillInfo {
    let (all, mut effects) = (flattened(&skill.effects), Vec::new());
    for kind in all.iter().filter_map(|effect| effect.kind()) {
        if !effects.contains(&kind) {
            effects.push(kind);
        }
    }
    let radius = all.iter().find_map(|effect| match effect {
        Effect::Projectile { radius, .. } if skill.aim() == Aim::Direction => Some(radius.0),
        Effect::Area { radius, .. } => Some(radius.0),
        _ => None,
    });
    SkillInfo {
        code: code.to_owned(),
        name: skill.name.clone(),
        about: skill.about.clone(),
        aim: skill.aim(),
        targets: skill.targets.filter(),
        mana: skill.mana.0.map(whole_up),
        cooldown_ticks: skill.cooldown_seconds.0.map(|seconds| data.ticks(seconds)),
        range: skill.range.0.map(whole),
        radius: radius.unwrap_or_default().map(whole),
        effects,
        tooltips: std::array::from_fn(|index| tooltip::of_skill(skill, index as u8 + 1)),
    }
}

fn item_infos(data: &MobaData) -> Vec<ItemInfo> {
    let name = |stat| serde_json::to_value(stat).ok().and_then(|name| name.as_str().map(str::to_owned));
    let items = data.items.values().map(|item| ItemInfo {
        code: item.code,
        name: item.name.clone(),
        price: item.price,
        refund: data.rules.refund(item),
        stats: item.stats.keys().filter_map(name).collect(),
        tooltip: tooltip::of_item(item),
    });
    let mut items: Vec<_> = items.collect();
    items.sort_by_key(|item| item.price);
    items
}
