//! Heat on a ship's hardpoints: gear makes it, neighbours share it, space takes it, and it changes what gear can do.

use crate::wire::{Gear, GearKind, HARDPOINTS, NEIGHBOURS};

use super::data::ShipRules;

/// Heat is counted in this many parts of a degree.
pub const DEGREE: u32 = 1000;
const HEAT_MAX: u32 = 1000 * DEGREE;

/// The percentage of its power that gear has at a temperature.
pub fn performance(curve: &[(u32, u32)], degrees: u32) -> u32 {
    let above = curve.partition_point(|(at, _)| *at <= degrees);
    let ((low, from), (high, to)) = (curve[above.saturating_sub(1)], curve[above.min(curve.len() - 1)]);
    if low == high { from } else { (from * (high - degrees) + to * (degrees - low)) / (high - low) }
}

/// One tick. `made` is the degrees a second that each hardpoint's gear makes, and `shed` the percentage a second
/// that it radiates besides what any hardpoint does.
pub fn flow(
    heat: &mut [u32; HARDPOINTS],
    made: [u32; HARDPOINTS],
    shed: [u32; HARDPOINTS],
    rules: &ShipRules,
    tick_rate: u32,
) {
    let before = heat.map(i64::from);
    let (mut after, share) = (before, |heat: i64, percent: u32| heat * i64::from(percent) / i64::from(100 * tick_rate));
    for (one, other) in NEIGHBOURS {
        let passed = share(before[one] - before[other], rules.conduction_percent);
        (after[one], after[other]) = (after[one] - passed, after[other] + passed);
    }
    for (at, heat) in heat.iter_mut().enumerate() {
        let change = i64::from(made[at] * DEGREE / tick_rate) - share(before[at], rules.radiation_percent + shed[at]);
        *heat = (after[at] + change).clamp(0, HEAT_MAX.into()) as u32;
    }
}

/// What a ship's gear is asked to do in one tick.
#[derive(Clone, Copy)]
pub struct Duty {
    pub thrusts: bool,
    pub fires: bool,
    pub mines: bool,
    pub mends: bool,
}

impl Duty {
    pub fn uses(self, gear: &Gear) -> bool {
        match gear.kind {
            GearKind::Engine => self.thrusts,
            GearKind::Weapon => self.fires,
            GearKind::Miner => self.mines,
            GearKind::Shield => self.mends,
            GearKind::Radiator => true,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn performance_follows_its_curve_and_is_level_beyond_it() {
        let curve = [(20, 60), (100, 120), (200, 20)];
        assert_eq!([0, 20, 60, 100, 150, 200, 999].map(|at| performance(&curve, at)), [60, 60, 90, 120, 70, 20, 20]);
    }

    #[test]
    fn heat_spreads_by_neighbours_and_a_radiator_helps_most_beside_its_source() {
        let rules = ShipRules { conduction_percent: 20, radiation_percent: 4, ..ShipRules::default() };
        let after_a_minute = |shed| {
            let mut heat = [0; HARDPOINTS];
            (0..1800).for_each(|_| flow(&mut heat, [30, 0, 0, 0, 0, 0], shed, &rules, 30));
            heat
        };
        let bare = after_a_minute([0; HARDPOINTS]);
        assert!(bare[0] > bare[2] && bare[2] > bare[4] && bare[4] > 0, "{bare:?}");
        let (near, far) = (after_a_minute([0, 40, 0, 0, 0, 0]), after_a_minute([0, 0, 0, 0, 0, 40]));
        assert!(near[0] < far[0] && far[0] < bare[0], "{near:?}, {far:?}");
    }
}
