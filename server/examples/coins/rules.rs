//! The rules of coin rush, which never ask how many teams there are, except to tell co-op.

use pulsegate::prelude::*;

const SIDE: i32 = 900;
const COINS: usize = 4;
/// Nobody is sent into a match with less than this share of its time or its goal left.
const LAST_PERCENT: u32 = 25;

/// Whoever first has enough coins wins.
pub struct CoinRush;

impl Mode for CoinRush {
    const NAME: &str = "coins";
    const RULES: u32 = 1;
    const STEADY: bool = true;
    const BRAINS: &[BrainKind] = &[BrainKind { name: "runner", make: |start| Ok(Box::new(Bot(start.seat))) }];
    const DATA: Brought = files!("data": "rules.toml");
    const PAGE: Brought = files!("page": "mode.js");

    type Data = Rules;
    type Setup = Field;

    fn load(loader: &mut Loader) -> Option<Rules> {
        loader.table("coins/rules.toml").whole
    }

    fn queues(_: &Rules) -> Vec<QueueOffer> {
        vec![QueueOffer::teams(2..=8, 1).backfill(), QueueOffer::teams(3, 2), QueueOffer::teams(1, 2..=4).backfill()]
    }

    fn options(rules: &Rules) -> Vec<MatchOption> {
        vec![
            MatchOption::number("goal", "Coins to win", 1..=99, rules.goal),
            MatchOption::choice("pace", "Pace", &[("walk", "Walk"), ("run", "Run")]),
            MatchOption::toggle("magnets", "Magnets", false),
        ]
    }

    fn setup(rules: &Arc<Rules>, spec: &Spec) -> Option<Field> {
        let speed = if spec.option::<String>("pace")? == "run" { 360 } else { 180 };
        let reach = if spec.option("magnets")? { 90 } else { 30 };
        Some(Field { seconds: rules.match_seconds, goal: spec.option("goal")?, speed, reach })
    }

    fn briefing(field: &Field) -> serde_json::Value {
        json!({ "width": SIDE, "height": SIDE, "goal": field.goal, "speed": field.speed })
    }

    fn plugin(app: &mut App) {
        app.save::<Runner>("coins.runner").save::<Coin>("coins.coin").save::<Tally>("coins.tally");
        app.replicate(|&Runner { x, y, team }: &Runner| RunnerRow { x, y, team })
            .replicate(|slot: &Slot| NameRow { name: slot.name.clone() })
            .replicate(|&Coin { x, y }: &Coin| CoinRow { x, y })
            .replicate(|tally: &Tally| ScoreRow {
                scores: tally.scores.clone(),
                teams: tally.scores.len() as u8,
                ends_tick: tally.ends_tick,
            });
        app.on_notice(enter).add_rules(Phase::Act, run).add_rules(Phase::Conclude, conclude);
    }
}

table! {
    /// The rules of coin rush.
    pub struct Rules {
        #[schemars(range(min = 1, max = 3600))]
        match_seconds: u32,
        /// The coins that win a match, unless its host sets another number.
        #[schemars(range(min = 1, max = 99))]
        goal: i32,
    }
}

/// On the room's entity: the data and the options together.
#[derive(Component)]
#[require(Tally)]
pub struct Field {
    seconds: u32,
    goal: u32,
    speed: i32,
    reach: i32,
}

saved! {
    /// On the room's entity.
    struct Tally { scores: Vec<u32>, ends_tick: u32 }
    /// On a seat.
    struct Runner { x: i32, y: i32, team: u8 }
    struct Coin { x: i32, y: i32 }
}

row! { struct RunnerRow = "runner" { x: i32 = Number(4), y: i32 = Number(4), team: u8 = Number(3), } }
row! { struct NameRow = "name" { name: String = Text(7, 24), } }
row! { struct CoinRow = "coin" { x: i32 = Number(10), y: i32 = Number(10), } }
row! { struct ScoreRow = "score" { scores: Vec<u32> = List(2, 8), teams: u8, ends_tick: u32 = Tick(12), } }

fn anywhere(room: &mut Room) -> Coin {
    Coin { x: room.roll(SIDE as u32) as i32, y: room.roll(SIDE as u32) as i32 }
}

fn enter(
    In((room, notice)): In<(Entity, Notice)>,
    mut rooms: Query<(&mut Room, &mut Tally, &Field)>,
    slots: Query<&Slot>,
    mut commands: Commands,
) {
    let (mut room, mut tally, field) = rooms.get_mut(room).unwrap();
    match notice {
        Notice::Opened => {
            tally.ends_tick = room.ticks(field.seconds);
            for _ in 0..COINS {
                let coin = anywhere(&mut room);
                room.spawn(&mut commands, coin);
            }
        }
        // A late joiner's new seat may bring a new team. One who takes a bot's seat carries on from where it was.
        Notice::Seated(seat) => {
            tally.scores.resize(room.teams().into(), 0);
            let Coin { x, y } = anywhere(&mut room);
            commands.entity(seat).insert(Runner { x, y, team: slots.get(seat).unwrap().team });
        }
        _ => {}
    }
}

fn run(
    rooms: Query<(&mut Room, &mut Tally, &Field, &Units)>,
    mut runners: Query<&mut Runner>,
    mut coins: Query<&mut Coin>,
) {
    for (mut room, mut tally, field, units) in rooms {
        for (seat, input) in room.inputs() {
            let ((dx, dy), stride) = (Controls::from(input.controls).step(), field.speed / room.tick_rate() as i32);
            let mut runner = runners.get_mut(*seat).unwrap();
            (runner.x, runner.y) = ((runner.x + dx * stride).clamp(0, SIDE), (runner.y + dy * stride).clamp(0, SIDE));
        }
        for unit in units.iter() {
            let Ok(mut coin) = coins.get_mut(unit) else { continue };
            let distance = |runner: &Runner| (runner.x - coin.x).abs().max((runner.y - coin.y).abs());
            let nearest = runners.iter_many(units.seats()).flatten().min_by_key(|runner| distance(runner));
            if let Some(runner) = nearest.filter(|runner| distance(runner) <= field.reach) {
                tally.scores[usize::from(runner.team)] += 1;
                *coin = anywhere(&mut room);
            }
        }
    }
}

fn conclude(rooms: Query<(&mut Room, &Tally, &Field)>) {
    for (mut room, Tally { scores, ends_tick }, field) in rooms {
        let best = scores.iter().copied().max().unwrap_or(0);
        if (room.tick() * 100 / ends_tick).max(best * 100 / field.goal) > 100 - LAST_PERCENT {
            room.stop_backfill();
        }
        let is_reached = best >= field.goal;
        if is_reached || room.tick() >= *ends_tick {
            let result = match room.teams() {
                1 => MatchResult { scores: scores.clone(), ..MatchResult::against_game(is_reached) },
                _ => MatchResult::by_scores(scores),
            };
            room.finish(MatchResult { timed_out: !is_reached, ..result });
            room.close();
        }
    }
}

/// Heads for the nearest coin.
struct Bot(UnitId);

impl Brain for Bot {
    fn think(&mut self, frame: &Frame) -> u32 {
        let Some(me) = frame.row::<RunnerRow>(self.0) else { return 0 };
        let ways = frame.rows::<CoinRow>().map(|(_, coin)| (coin.x - me.x, coin.y - me.y));
        let (dx, dy) = ways.min_by_key(|(dx, dy)| dx.abs().max(dy.abs())).unwrap_or_default();
        Controls::towards(dx / 24, dy / 24).into()
    }
}
