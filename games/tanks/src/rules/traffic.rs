//! Which tanks are near a point. They are filed by the map's cells, so a tank's move costs the same in a room of any size.

use bevy_ecs::entity::Entity;

use crate::wire::{Arena, Briefing};

/// Scratch space, filled anew for each room and tick.
#[derive(Default)]
pub struct Traffic {
    cells: Vec<Vec<Obstacle>>,
    /// The cells that may have something in them.
    used: Vec<usize>,
}

/// A tank on the field.
#[derive(Clone, Copy)]
pub struct Obstacle {
    pub tank: Entity,
    pub team: u8,
    pub at: (i32, i32),
}

impl Traffic {
    pub fn clear(&mut self) {
        self.used.drain(..).for_each(|cell| self.cells[cell].clear());
    }

    pub fn add(&mut self, arena: &Arena, obstacle: Obstacle) {
        let cell = arena.cell_at(obstacle.at);
        self.cells.resize_with(self.cells.len().max(arena.tiles.len()), Vec::new);
        self.cells[cell].push(obstacle);
        self.used.push(cell);
    }

    pub fn remove(&mut self, arena: &Arena, obstacle: Obstacle) {
        self.cells[arena.cell_at(obstacle.at)].retain(|other| other.tank != obstacle.tank);
    }

    /// At least those that one input could bring a tank at `(x, y)` up against, or make it slide around.
    pub fn near(&self, Briefing { arena, rules }: &Briefing, (x, y): (i32, i32)) -> impl Iterator<Item = &Obstacle> {
        let reach = 3 * rules.tank_radius + rules.tank_speed.div_ceil(rules.tick_rate) as i32;
        let span = |at: i32, count: i32| (at - reach).max(0) / arena.cell..=((at + reach) / arena.cell).min(count - 1);
        let (columns, rows, width) = (span(x, arena.columns), span(y, arena.rows), arena.columns);
        let cells = rows.flat_map(move |row| columns.clone().map(move |column| (row * width + column) as usize));
        cells.flat_map(|cell| &self.cells[cell])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::data::TankData;
    use crate::wire::{Controls, Pose, drive_among};

    #[test]
    fn the_few_tanks_that_are_near_decide_a_move_as_all_of_a_full_field_would() {
        let files = crate::rules::test_data();
        let data = TankData::load(&mut pulsegate::catalog::Loader::new(&files, 30)).unwrap();
        let (briefing, mut traffic) = (&data.maps["citadel"].briefing, Traffic::default());
        let (arena, terrain) = (&briefing.arena, briefing.terrain(&[]));
        let scatter =
            |count, step| (0..count).map(move |it: i32| (it * step % arena.width(), it * 53 % arena.height()));
        let all: Vec<_> = scatter(250, 137).collect();
        all.iter().for_each(|&at| traffic.add(arena, Obstacle { tank: Entity::PLACEHOLDER, team: 0, at }));
        for ((x, y), dir) in scatter(2000, 211).filter(|at| terrain.fits_tank(*at)).zip((0..8).cycle()) {
            let near: Vec<_> = traffic.near(briefing, (x, y)).map(|other| other.at).collect();
            let (pose, controls) = (Pose { x, y, ..Pose::default() }, Controls { drive: Some(dir), fire: false });
            assert_eq!(drive_among(pose, controls, &terrain, &near), drive_among(pose, controls, &terrain, &all));
            assert!(near.len() < 25, "{} of 250", near.len());
        }
    }
}
