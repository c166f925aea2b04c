//! A small map and two plain heroes, with no waves, income, regeneration or scaled damage and rewards unless a test
//! asks for them.

use pulsegate::catalog::Files;
use pulsegate::offline::{Game, Scenario};
use pulsegate::world::Units;
use pulsegate_moba::{Body, Champion};
pub use pulsegate_shared::moba::*;
use pulsegate_shared::protocol::{Command, UnitId};
use pulsegate_shared::snapshot::Row;

pub const RULES: &str = "moba/rules.toml";
pub const UNITS: &str = "moba/units.toml";
pub const MAP: &str = "moba/maps/yard.toml";
/// Team 0 plays the reference hero, and team 1 its twin.
pub const HEROES: [&str; 2] = ["heroes/cpp.toml", "heroes/twin.toml"];
pub const SKILL: &str = "moba/skills/tested.toml";

/// The lane runs along y = 250, through the towers. No structure sees as far down as this line.
pub const OPEN_Y: i32 = 1800;
pub const OUTER_TOWERS: [Point; 2] = [Point(2250, 250), Point(3850, 250)];
pub const CAMP: Point = Point(5050, 1750);

pub struct Yard(pub Files);

impl Yard {
    pub fn new() -> Self {
        let (built_in, mut files) = (pulsegate_tests::built_in_data(), Files::default());
        let kept =
            ["cpp", "rules", "units", "keyboard", "memory-stick", "template-bloat", "zero-cost", "undefined-behavior"];
        for (path, text) in built_in.iter().filter(|(path, _)| path.starts_with("moba/") || path.starts_with("heroes/"))
        {
            if kept.iter().any(|name| path.ends_with(&format!("/{name}.toml"))) {
                files.insert(path, text.replace("pointer-strike", "tested"));
            }
        }
        files.insert(HEROES[1], files.get(HEROES[0]).unwrap().replace("code = 1", "code = 2").replace("C++", "Twin"));
        files.insert(SKILL, built_in.get("moba/skills/pointer-strike.toml").unwrap());
        // One wall, from (1000, 1400) to (1100, 2000).
        let row =
            |row| format!("{}{}{}\n", ".".repeat(10), if (14..20).contains(&row) { '#' } else { '.' }, ".".repeat(50));
        let grid: String = (0..21).map(row).collect();
        let places = "fountains = [[1, 2], [59, 2]]\nbases = [[5, 2], [55, 2]]\ncamps = [{ at = [50, 17], count = 2 }]";
        let lane = "[[lanes]]\ntowers = [[[22, 2], [16, 2], [10, 2]], [[38, 2], [44, 2], [50, 2]]]";
        files.insert(
            MAP,
            format!("title = 'Yard'\nteam_sizes = [1]\ncell = 100\n{places}\ngrid = '''\n{grid}'''\n{lane}\n"),
        );
        let quiet = ["hp_regen_percent", "mana_regen_percent", "gold_per_second"];
        let plain = ["structure_damage_percent_per_minute", "lead_bounty_percent"];
        let yard = quiet.into_iter().chain(plain).fold(Self(files), |yard, rule| yard.rule(rule, 0));
        let yard = yard.rule("first_wave_seconds", 7200).rule("structure_damage_percent", 100);
        // Round numbers, whatever the built-in ones are tuned to.
        yard.replace(UNITS, "hp = 1800", "hp = 1000")
    }

    /// Sets the first line that has this field.
    pub fn set(mut self, path: &str, field: &str, value: impl std::fmt::Display) -> Self {
        let text = self.0.get(path).unwrap();
        let line = text.lines().find(|line| line.starts_with(&format!("{field} = "))).unwrap();
        self.0.insert(path, format!("\n{text}").replacen(&format!("\n{line}\n"), &format!("\n{field} = {value}\n"), 1));
        self
    }

    pub fn replace(mut self, path: &str, from: &str, to: &str) -> Self {
        let text = self.0.get(path).unwrap();
        assert!(text.contains(from), "{path} has no {from}");
        self.0.insert(path, text.replacen(from, to, 1));
        self
    }

    pub fn rule(self, field: &str, value: impl std::fmt::Display) -> Self {
        self.set(RULES, field, value)
    }

    /// Every hero's skill in slot 0.
    pub fn skill(mut self, fields: &str) -> Self {
        self.0.insert(SKILL, format!("name = 'Tested'\n{fields}"));
        self
    }

    /// A player for each team and place. They have stopped, and have learned the skill in slot 0.
    pub fn start(self, players: &[(u8, Point)]) -> Game {
        let scenario = Scenario::new(&pulsegate_tests::built_in(), MODE).files(|files| *files = self.0);
        let mut game = players
            .iter()
            .fold(scenario, |scenario, (team, _)| scenario.player(*team, Some(1 + u32::from(*team))))
            .start();
        for (player, (_, at)) in (0..).zip(players) {
            game.put(player, *at);
            game.send(player, &Stop {});
            game.send(player, &Raise { slot: 0 });
        }
        game.run_ticks(1);
        game
    }

    /// Two enemies in the open, the first at x = 3000.
    pub fn duel(self, distance: i32) -> Game {
        self.start(&[(0, open(3000)), (1, open(3000 + distance))])
    }
}

pub fn open(x: i32) -> Point {
    Point(x, OPEN_Y)
}

pub fn cast_on(target: UnitId) -> Cast {
    Cast { target: Some(target), ..Cast::default() }
}

pub fn cast_at(at: Point) -> Cast {
    Cast { at: Some(at), ..Cast::default() }
}

pub trait Play {
    fn game(&mut self) -> &mut Game;

    /// A row of the player's own hero.
    fn mine<R: Row>(&self, player: u32) -> R;

    /// The living units of a team and kind that the player sees.
    fn seen(&self, player: u32, team: u8, kind: u8) -> Vec<(UnitId, BodyRow)>;

    fn hp(&self, player: u32) -> u32 {
        self.mine::<BodyRow>(player).hp
    }

    fn at(&self, player: u32) -> Point {
        self.mine::<BodyRow>(player).position()
    }

    #[track_caller]
    fn order<C: Command>(&mut self, player: u32, order: &C) -> &mut Game {
        assert_eq!(self.game().request(player, order).err(), None);
        self.game()
    }

    /// The code of the refusal.
    #[track_caller]
    fn refused<C: Command>(&mut self, player: u32, order: &C) -> String {
        self.game().request(player, order).err().expect("a refusal").code.into()
    }

    fn edit_body(&mut self, unit: UnitId, edit: impl FnOnce(&mut Body)) {
        self.game().edit(|world, room| {
            let entity = world.get::<Units>(room).unwrap().get(unit).unwrap();
            edit(&mut world.get_mut(entity).unwrap());
        });
    }

    fn edit_hero(&mut self, player: u32, edit: impl FnOnce(&mut Champion)) {
        let seat = self.game().seat(player);
        self.game().edit(|world, room| {
            let entity = world.get::<Units>(room).unwrap().get(seat).unwrap();
            edit(&mut world.get_mut(entity).unwrap());
        });
        self.game().run_ticks(1);
    }

    fn put(&mut self, player: u32, at: Point) {
        let seat = self.game().seat(player);
        self.edit_body(seat, |body| body.at = at.scaled(1000, 1));
    }

    fn wound(&mut self, unit: UnitId, hp: i64) {
        self.edit_body(unit, |body| body.hp = hp * 1000);
    }

    /// Runs some ticks, and gives each new value with the tick, counted from now, in which it came.
    fn changes<T: PartialEq + Copy>(&mut self, ticks: u32, value: impl Fn(&Game) -> T) -> Vec<(u32, T)> {
        let mut last = value(self.game());
        let step = |tick| {
            let now = value(self.game().run_ticks(1));
            (std::mem::replace(&mut last, now) != now).then_some((tick, now))
        };
        (1..=ticks).filter_map(step).collect()
    }
}

impl Play for Game {
    fn game(&mut self) -> &mut Game {
        self
    }

    fn mine<R: Row>(&self, player: u32) -> R {
        self.frame(player).row(self.seat(player)).unwrap()
    }

    fn seen(&self, player: u32, team: u8, kind: u8) -> Vec<(UnitId, BodyRow)> {
        self.frame(player)
            .rows::<BodyRow>()
            .filter(|(_, row)| (row.team, row.kind) == (team, kind) && row.hp > 0)
            .collect()
    }
}
