//! A round of the camps on the bot's own half of the map.

use crate::wire::Kind;

use super::scene::Scene;
use super::tactics::Intent;

/// How long a bot stays away from a camp that it has found empty.
const REVISIT_SECONDS: u32 = 60;

#[derive(Default)]
pub struct Jungle {
    /// By camp: the second from which it is worth a visit.
    due: Vec<u32>,
}

impl Jungle {
    /// None while no camp is due.
    pub fn roam(&mut self, scene: &Scene) -> Option<Intent> {
        let (map, now) = (&scene.briefing.map, scene.seconds());
        self.due.resize(map.camps.len(), 0);
        let enemy_fountain = map.fountains[usize::from(1 - scene.me.team)];
        let camps = map.camps.iter().zip(&mut self.due).filter(|(camp, due)| {
            camp.kind == Kind::MONSTER
                && **due <= now
                && camp.at.distance(scene.fountain()) < camp.at.distance(enemy_fountain)
        });
        let (camp, due) = camps.min_by_key(|(camp, _)| camp.at.distance_squared(scene.me.at))?;
        let monsters =
            scene.monsters.iter().filter(|monster| monster.kind == camp.kind && monster.is_within(700, camp.at));
        if let Some(monster) = monsters.min_by_key(|monster| monster.hp) {
            return Some(Intent::Hit(monster.id));
        }
        if scene.me.at.is_within(i64::from(scene.info.sight_range) / 2, camp.at) {
            *due = now + REVISIT_SECONDS;
        }
        Some(Intent::Go(camp.at))
    }
}
