//! The galaxy, played through its requests and seen through its rows.

mod bad_input;
mod data;
mod departures;
mod economy;
mod epochs;
mod grants;
mod names;
mod news;
mod pilots;
mod practice;
mod released;
mod results;

use pulsegate::catalog::Files;
use pulsegate::offline::{Game, Scenario};
use pulsegate::world::{Item, Note};
use pulsegate_galaxy::audit;
use pulsegate_shared::galaxy::*;
use pulsegate_shared::protocol::account::Identity;
use pulsegate_shared::protocol::{Command, UnitId};
use pulsegate_shared::snapshot::{Frame, Row};
use pulsegate_tests::built_in;
use pulsegate_tests::simulator::galaxy::{UNIVERSE, small_universe};
use pulsegate_tests::{Setup, TestServer, set};

const RULES: &str = "galaxy/rules.toml";
const SPRINT: &str = "galaxy/maps/sprint.toml";
const CYCLE_TICKS: u32 = 5;
const IRON: Good = 3;
const ALLOY: Good = 15;
const ALLOY_BLUEPRINT: Code = 1;

/// Like [`newcomers`], but with 50,000 credits each that are no grant, and so theirs to give away.
fn corporations(edit: impl FnOnce(&mut Files)) -> Game {
    let mut game = newcomers(|files| {
        set(files, RULES, "credits", 50_000);
        edit(files);
    });
    game.offer_data(|files| set(files, RULES, "credits", 0)).unwrap();
    game
}

/// Players 0 and 1 have a corporation each, and player 2 has nothing. No raid comes.
fn newcomers(edit: impl FnOnce(&mut Files)) -> Game {
    let files = |files: &mut Files| {
        small_universe(files, 1_000_000, 0);
        edit(files);
    };
    let mut game = Scenario::new(&built_in(), MODE).map("universe").files(files).tick_rate(10).players(3).start();
    for (player, name) in [(0, "Acme"), (1, "Bolt")] {
        game.request(player, &Found { name: name.into() }).unwrap();
    }
    game
}

fn server(edit: impl FnOnce(&mut Files)) -> TestServer {
    let mut setup = Setup { tick_rate: 10, ..Setup::default() };
    edit(&mut setup.files);
    setup.start()
}

fn epoch(game: &Game) -> EpochRow {
    game.spectator_frame().row(0).unwrap()
}

fn own<R: Row>(game: &Game, player: u32) -> (UnitId, R) {
    game.frame(player).rows().next().unwrap_or_else(|| panic!("player {player} has no {}", R::NAME))
}

fn count<R: Row>(game: &Game, player: u32) -> usize {
    game.frame(player).rows::<R>().count()
}

fn home(game: &Game, player: u32) -> (UnitId, StarId) {
    let (unit, colony) = own::<ColonyRow>(game, player);
    (unit, colony.star)
}

fn credits(game: &Game, player: u32) -> u64 {
    own::<PurseRow>(game, player).1.credits.into()
}

fn stored(frame: &Frame, star: StarId, good: Good) -> u32 {
    let depot = frame.rows::<DepotRow>().find(|(_, depot)| depot.star == star);
    depot.map_or(0, |(unit, _)| frame.row::<StockRow>(unit).unwrap().amounts[usize::from(good)])
}

/// So that stocks change only by what a test does.
fn stop_gathering(game: &mut Game, player: u32) {
    game.request(player, &Assign { colony: home(game, player).0, slot: 0, people: 0 }).unwrap();
}

fn free_neighbour(game: &mut Game, star: StarId) -> StarId {
    let links = game.request(0, &ReadChart { page: 0 }).unwrap().stars.remove(star as usize).links;
    let is_free = |star: &StarId| game.frame(0).rows::<SettlementRow>().all(|(_, colony)| colony.star != *star);
    links.into_iter().find(is_free).expect("a free neighbour")
}

/// The texts of a player's notices, oldest first.
fn inbox(game: &mut Game, player: u32) -> Vec<String> {
    let notices = game.run_ticks(1).meta().transact(|tx| tx.inbox(player + 1, None)).unwrap().notices;
    notices.into_iter().rev().map(|notice| notice.text).collect()
}

/// Connects a player whose account has this name now.
fn call(game: &mut Game, player: u32, name: &str) {
    let who = Identity { id: player + 1, name: name.into(), guest: false, session: 1 };
    game.item(&Item::Note(Note::Connected { who, greeting: 0 })).run_ticks(1);
}

fn names_of(standings: &[Standing]) -> Vec<&str> {
    standings.iter().map(|standing| &*standing.name).collect()
}

fn run_to_epoch(game: &mut Game, number: u32) {
    game.run_until(1000, |game| epoch(game).number == number && epoch(game).stars > 0);
}

#[track_caller]
fn refusal<C: Command>(game: &mut Game, player: u32, command: &C) -> String {
    game.request(player, command).err().expect("a refusal").code.into()
}

/// Everything adds up, and the game replays and restores.
fn finish(mut game: Game) {
    let (world, room) = game.world();
    audit(world, room).unwrap();
    game.check();
}
