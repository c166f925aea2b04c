mod boards;
mod bots;
mod data;
mod fight;
mod moves;
mod secrets;
mod turns;

use pulsegate::catalog::Files;
use pulsegate::offline::{Game, Scenario};
use pulsegate::world::Modes;
use pulsegate::world::Units;
use pulsegate_wire::protocol::{Refusal, UnitId};
use pulsegate_wire::snapshot::Row;

use super::board::{Board, Placed};
use super::fight::Vitals;
use crate::wire::{BattleRow, BoardRow, Gem, HeroRow, Link, Rules, Special, TurnRow, VitalsRow, board_of, refused};

const COUNTDOWN_TICKS: u32 = 90;
const TURN_TICKS: u32 = 360;
const FALL_TICKS: u32 = 30;

/// Red, yellow, green, blue and purple. No two neighbours match below the top row.
const REDS_ON_TOP: &str = "rrrrrrr gbgbgbg ypypypy gbgbgbg ypypypy gbgbgbg";

/// Heroes with round numbers, in place of the shipped ones. All have 100 attack, 20 defence and 5,000 health, and a
/// skill of 900 that takes 6 gems.
const STRIKER: u32 = 1;
const BLASTER: u32 = 2;
const DRAINER: u32 = 3;
const HEALER: u32 = 4;
const SHIELDER: u32 = 5;

fn hero_file(code: u32, gems: &str) -> String {
    format!(
        "code = {code}\nname = \"Hero {code}\"\nunlock_level = 1\nattack = 100\ndefense = 20\nhp = 500\nmana = 0\n\
         attack_growth = 0\ndefense_growth = 0\nhp_growth = 0\nmana_growth = 0\nmove_speed = 300\nattack_speed = 1\n\
         attack_range = 100\nsight_range = 1000\nskills = [\"a\", \"b\", \"c\", \"d\"]\n{gems}"
    )
}

const RULES: &str = r#"
team_seats = 3
columns = 7
rows = 6
colours = ["red", "yellow", "green", "blue", "purple"]
line_min = 3
bomb_line = 6
star_line = 9
weight = 10
leader_colour_weight = 16
health_percent = 1000
bonus_percent = 10
off_colour_percent = 25
outnumbered_percent = 50
skill_power_percent = 900
skill_charge = 6
countdown_seconds = 3
turn_seconds = 12
fall_seconds = 1
battle_seconds = 240
result_seconds = 10
"#;

fn plain_files() -> Files {
    let mut files = Files::default();
    files.insert("gems/rules.toml", RULES);
    for (code, gems) in [
        (STRIKER, "colour = \"red\"\neffect = \"strike\"\npool = { red = 37, green = 3 }"),
        (BLASTER, "colour = \"yellow\"\neffect = \"blast\""),
        (DRAINER, "colour = \"green\"\neffect = \"drain\""),
        (HEALER, "colour = \"blue\"\neffect = \"heal\""),
        (SHIELDER, "colour = \"red\"\neffect = \"shield\""),
    ] {
        files.insert(format!("heroes/h{code}.toml"), hero_file(code, &format!("[gems]\n{gems}")));
    }
    files
}

fn replace(files: &mut Files, path: &str, old: &str, new: &str) {
    let text = files.get(path).unwrap();
    assert!(text.contains(old), "{path} lacks {old}");
    files.insert(path, text.replacen(old, new, 1));
}

/// Players are numbered through team 0, then team 1.
fn scenario(teams: [&[u32]; 2]) -> Scenario {
    let empty = Scenario::new(&built_in(), "gems").files(|files| *files = plain_files());
    let slots = (0..).zip(teams).flat_map(|(team, heroes)| heroes.iter().map(move |hero| (team, *hero)));
    slots.fold(empty, |scenario, (team, hero)| scenario.player(team, Some(hero)))
}

/// At the first turn.
fn begun(teams: [&[u32]; 2]) -> Game {
    let mut game = scenario(teams).start();
    game.run_ticks(COUNTDOWN_TICKS);
    game
}

fn three_a_side() -> Game {
    begun([&[STRIKER, BLASTER, DRAINER], &[HEALER, SHIELDER, STRIKER]])
}

/// A letter for each colour. `*` before one makes it a bomb and `+` a star.
fn gems(picture: &str) -> Vec<Gem> {
    let mut special = Special::Plain;
    let gem = |symbol| {
        match symbol {
            '*' => special = Special::Bomb,
            '+' => special = Special::Star,
            _ => {}
        }
        Some(Gem { colour: "rygbp".find(symbol)? as u8, special: std::mem::take(&mut special) })
    };
    picture.chars().filter_map(gem).collect()
}

fn code<T: std::fmt::Debug>(answer: Result<T, Refusal>) -> String {
    answer.unwrap_err().code.into()
}

/// Reads a battle as a spectator would, and sets scenes.
trait Scene {
    fn battle(&self) -> BattleRow;
    fn team_unit(&self, team: u8) -> UnitId;
    fn of_team<R: Row>(&self, team: u8) -> R;
    fn of_player<R: Row>(&self, player: u32) -> R;
    fn rules(&self) -> Rules;
    fn board(&self, team: u8) -> Vec<Gem>;
    fn on_turn(&self, team: u8) -> Option<u32>;
    fn healths(&self) -> Vec<u32>;
    fn paint(&mut self, team: u8, picture: &str) -> &mut Self;
    fn set_vitals(&mut self, player: u32, edit: impl FnOnce(&mut Vitals));
    fn link_of(&self, team: u8, cells: &[i32]) -> Link;
    fn any_link(&self, team: u8) -> Link;
    /// For whoever is on turn, and waits for the gems to fall.
    fn play(&mut self, team: u8, cells: &[i32]);
}

impl Scene for Game {
    fn battle(&self) -> BattleRow {
        self.spectator_frame().row(0).unwrap()
    }

    fn team_unit(&self, team: u8) -> UnitId {
        self.battle().teams[usize::from(team)]
    }

    fn of_team<R: Row>(&self, team: u8) -> R {
        self.spectator_frame().row(self.team_unit(team)).unwrap()
    }

    fn of_player<R: Row>(&self, player: u32) -> R {
        self.spectator_frame().rows::<R>().nth(player as usize).unwrap().1
    }

    fn rules(&self) -> Rules {
        serde_json::from_value(self.briefing().clone()).unwrap()
    }

    fn board(&self, team: u8) -> Vec<Gem> {
        board_of(&self.spectator_frame(), team)
    }

    fn on_turn(&self, team: u8) -> Option<u32> {
        let seat = self.of_team::<TurnRow>(team).seat;
        self.spectator_frame().rows::<HeroRow>().position(|(unit, _)| unit == seat).map(|player| player as u32)
    }

    fn healths(&self) -> Vec<u32> {
        self.spectator_frame().rows::<VitalsRow>().map(|(_, vitals)| vitals.health).collect()
    }

    fn paint(&mut self, team: u8, picture: &str) -> &mut Self {
        let cells = self.get::<Board>(self.team_unit(team)).unwrap().gems.clone();
        assert_eq!(gems(picture).len(), cells.len());
        self.edit(|world, room| {
            for (unit, gem) in cells.into_iter().zip(gems(picture)) {
                let entity = world.get::<Units>(room).unwrap().get(unit).unwrap();
                world.get_mut::<Placed>(entity).unwrap().gem = gem;
            }
        });
        self
    }

    fn set_vitals(&mut self, player: u32, edit: impl FnOnce(&mut Vitals)) {
        let seat = self.seat(player);
        self.edit(|world, room| {
            let entity = world.get::<Units>(room).unwrap().get(seat).unwrap();
            edit(&mut world.get_mut::<Vitals>(entity).unwrap());
        });
    }

    fn link_of(&self, team: u8, cells: &[i32]) -> Link {
        Link { board: self.of_team::<BoardRow>(team).version, cells: cells.into() }
    }

    fn any_link(&self, team: u8) -> Link {
        let board = self.board(team);
        let line = self.rules().any_line(|cell| board[usize::from(cell)].colour).unwrap();
        self.link_of(team, &line.into_iter().map(i32::from).collect::<Vec<_>>())
    }

    fn play(&mut self, team: u8, cells: &[i32]) {
        self.request(self.on_turn(team).unwrap(), &self.link_of(team, cells)).unwrap();
        self.run_ticks(FALL_TICKS - 1);
    }
}

fn built_in() -> Modes {
    Modes::default().with_data(pulsegate::files!("../../../../../assets/data")).with::<super::Gems>()
}
