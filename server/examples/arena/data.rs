//! What designers edit. Lengths are in metres, from the middle of the map.

use pulsegate::prelude::*;

/// How far a player sees. The server sends nobody what lies much beyond.
pub const SIGHT: f32 = 16.0;
/// A fighter's radius, and half the width of a crate or a barrel.
pub const RADIUS: f32 = 0.6;

table! {
    /// On the room's entity, unsaved. It is also the briefing.
    #[derive(Component)]
    pub struct Field { pub rules: Rules, pub map: Map, pub sight: f32, pub radius: f32 }

    /// The rules of a match.
    pub struct Rules {
        #[schemars(range(min = 1, max = 99))]
        pub frags_to_win: u8,
        #[schemars(range(min = 1, max = 3600))]
        pub match_seconds: u16,
        /// Metres a second.
        #[schemars(range(min = 1, max = 20))]
        pub speed: f32,
        /// How quickly a fighter reaches the speed that it wants.
        #[schemars(range(min = 1, max = 30))]
        pub grip: f32,
        #[schemars(range(min = 20, max = 40))]
        pub dash_speed: f32,
        /// The rest between two dashes.
        pub dash_ms: u16,
        pub respawn_ms: u16,
        /// How long nothing hurts a fighter who has just returned, unless it fires.
        pub shield_ms: u16,
        /// How long loot lies, and how long a broken crate or barrel stays away.
        pub loot_seconds: u16,
        pub medkit_hp: u8,
        #[schemars(range(min = 1, max = 12))]
        pub blast_radius: f32,
        /// At the barrel. It falls to nothing at the blast's edge.
        pub blast_damage: u8,
        /// The first needs no ammunition.
        #[schemars(length(equal = 4))]
        pub weapons: Vec<Weapon>,
    }

    pub struct Weapon {
        pub name: String,
        /// Of each pellet. A fighter has 100.
        pub damage: u8,
        #[schemars(range(min = 1, max = 12))]
        pub pellets: u8,
        /// Radians between two pellets.
        #[schemars(range(min = 0, max = 0.5))]
        pub spread: f32,
        #[schemars(range(min = 1, max = SIGHT))]
        pub range: f32,
        pub reload_ms: u16,
        /// How many shots a crate holds.
        pub ammo: u8,
    }

    /// The map. A wall around it is added.
    #[derive(PartialEq)]
    pub struct Map {
        #[schemars(range(min = 10, max = 200))]
        pub width: f32,
        #[schemars(range(min = 10, max = 200))]
        pub height: f32,
        #[schemars(length(max = 200))]
        pub walls: Vec<Wall>,
        #[schemars(length(min = 1, max = 50))]
        pub spawns: Vec<[i8; 2]>,
        #[schemars(length(max = 100))]
        pub crates: Vec<[i8; 2]>,
        #[schemars(length(max = 100))]
        pub barrels: Vec<[i8; 2]>,
    }

    /// Its middle and its size.
    #[derive(PartialEq)]
    pub struct Wall {
        #[schemars(range(min = -100, max = 100))]
        pub x: f32,
        #[schemars(range(min = -100, max = 100))]
        pub y: f32,
        #[schemars(range(min = 0.5, max = 200))]
        pub width: f32,
        #[schemars(range(min = 0.5, max = 200))]
        pub height: f32,
    }
}

impl Field {
    pub fn new(rules: Rules, mut map: Map) -> Self {
        let (width, height) = (map.width + 2.0, map.height + 2.0);
        for side in [-0.5, 0.5] {
            map.walls.push(Wall { x: side * width, y: 0.0, width: 2.0, height: height + 2.0 });
            map.walls.push(Wall { x: 0.0, y: side * height, width: width + 2.0, height: 2.0 });
        }
        Self { rules, map, sight: SIGHT, radius: RADIUS }
    }
}

impl Map {
    pub fn is_open(&self, at: Vec2) -> bool {
        let is_within = |way: Vec2, width, height| way.abs().cmple(Vec2::new(width, height) / 2.0).all();
        let is_in = |wall: &Wall| is_within(at - Vec2::new(wall.x, wall.y), wall.width, wall.height);
        is_within(at, self.width, self.height) && !self.walls.iter().any(is_in)
    }
}

pub fn point(&[x, y]: &[i8; 2]) -> Vec2 {
    Vec2::new(x.into(), y.into())
}
