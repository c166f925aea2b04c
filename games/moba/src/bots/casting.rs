//! Which skill to use and to raise, judged from the kinds of effect that the briefing lists.

use crate::wire::{Aim, Cast, EffectKind, Filter, Raise, SkillInfo};

use super::scene::{Scene, Unit};
use super::tactics::Intent;

/// Skills are spent on minions only with this much mana left.
const SPARE_MANA_PERCENT: u32 = 65;

/// Evenly, with passive skills last.
pub fn raise(scene: &Scene) -> Option<Raise> {
    let is_open = |rank: u8| {
        scene.briefing.rules.rank_levels.get(usize::from(rank)).is_some_and(|level| scene.hero.level >= *level)
    };
    let slots = (0..)
        .zip(scene.own.ranks)
        .zip(&scene.info.skills)
        .filter(|((_, rank), _)| scene.own.points > 0 && is_open(*rank));
    slots.min_by_key(|((_, rank), skill)| (*rank, skill.aim == Aim::Passive)).map(|((slot, _), _)| Raise { slot })
}

pub fn cast(scene: &Scene, intent: Intent) -> Option<Cast> {
    (0..).zip(&scene.info.skills).find_map(|(slot, skill)| {
        let rank = usize::from(scene.own.ranks[usize::from(slot)].checked_sub(1)?);
        let is_affordable = scene.hero.mana_max == 0 || scene.hero.mana >= skill.mana[rank];
        let is_ready = scene.frame.tick >= scene.own.ready_ticks[usize::from(slot)];
        let aimed = if is_ready && is_affordable { aim(scene, skill, rank, intent) } else { None };
        aimed.map(|cast| Cast { slot, ..cast })
    })
}

fn aim(scene: &Scene, skill: &SkillInfo, rank: usize, intent: Intent) -> Option<Cast> {
    let has = |kind| skill.effects.contains(&kind);
    let (range, radius) = (i64::from(skill.range[rank]), i64::from(skill.radius[rank]));
    let harms = has(EffectKind::Damage) || has(EffectKind::Slow) || has(EffectKind::Stun);
    let on = |unit: &Unit| Cast { slot: 0, target: Some(unit.id), at: Some(unit.at) };
    match (skill.aim, intent) {
        (Aim::Passive, _) | (_, Intent::Recall) => None,
        (Aim::Direction, Intent::Flee(to)) if has(EffectKind::Dash) => {
            scene.any_near(&scene.enemies.heroes, 450).then(|| Cast { at: Some(to), ..Cast::default() })
        }
        (_, Intent::Fight(prey)) if has(EffectKind::Dash) => {
            let prey = scene.near(&scene.enemies.heroes, range).find(|foe| foe.id == prey)?;
            (harms && scene.tower_over(&scene.enemies.structures, prey.at).is_none()).then(|| on(prey))
        }
        _ if has(EffectKind::Dash) => None,
        (Aim::Target, _) if skill.targets.is_friendly() => needy_ally(scene, skill, range).map(on),
        (Aim::Point, _) if !harms => needy_ally(scene, skill, range - 50).map(on),
        (Aim::Caster, _) if !harms => {
            let is_busy = matches!(intent, Intent::Fight(_)) || scene.any_near(&scene.enemies.heroes, 400);
            (is_busy || (has(EffectKind::Heal) && scene.me.hp_percent() < 60)).then(Cast::default)
        }
        (Aim::Caster, _) => victim(scene, skill, if radius > 0 { radius - 60 } else { scene.range() }, radius).map(on),
        (Aim::Target | Aim::Point | Aim::Direction, _) => victim(scene, skill, range - 60, radius).map(on),
    }
}

fn needy_ally<'a>(scene: &'a Scene, skill: &SkillInfo, range: i64) -> Option<&'a Unit> {
    let is_pressed = |ally: &Unit| scene.enemies.heroes.iter().any(|foe| foe.is_within(550, ally.at));
    let can_be_healed = |ally: &Unit| skill.effects.contains(&EffectKind::Heal) && ally.hp_percent() < 65;
    let needy = scene
        .near(&scene.allies.heroes, range)
        .filter(|ally| can_be_healed(ally) || (is_pressed(ally) && ally.hp_percent() < 90));
    needy.min_by_key(|ally| ally.hp_percent())
}

/// The weakest enemy hero in range or else, with mana to spare, the middle of a crowd.
fn victim<'a>(scene: &'a Scene, skill: &SkillInfo, range: i64, radius: i64) -> Option<&'a Unit> {
    let provokes_tower = scene.tower_over(&scene.enemies.structures, scene.me.at).is_some();
    let hero = scene.near(&scene.enemies.heroes, range).filter(|_| !provokes_tower).min_by_key(|foe| foe.hp);
    let can_spare = 100 * scene.hero.mana >= SPARE_MANA_PERCENT * scene.hero.mana_max;
    let hits_creatures = skill.targets == Filter::Enemies && skill.effects.contains(&EffectKind::Damage);
    if hero.is_some() || !can_spare || !hits_creatures {
        return hero;
    }
    let minions = scene.near(&scene.enemies.minions, range);
    let is_crowded = |minion: &&Unit| minions.clone().filter(|other| other.is_within(radius, minion.at)).count() >= 3;
    minions
        .clone()
        .find(is_crowded)
        .or_else(|| scene.near(&scene.monsters, range).find(|monster| monster.id == scene.task.target))
}
