//! King of the hill: a team scores while it has the hill to itself.

use pulsegate::prelude::*;

#[global_allocator]
static ALLOCATOR: pulsegate::Allocator = pulsegate::Allocator;

fn main() -> std::process::ExitCode {
    pulsegate::cli::main(&modes())
}

fn modes() -> Modes {
    pulsegate::modes::lobby().with::<KingOfTheHill>()
}

struct KingOfTheHill;

impl Mode for KingOfTheHill {
    const NAME: &str = "hill";
    const RULES: u32 = 1;
    const STEADY: bool = true;
    const BRAINS: &[BrainKind] = &[BrainKind { name: "climber", make: |start| Ok(Box::new(Bot::new(start)?)) }];
    const DATA: Brought = files!("data");
    const PAGE: Brought = files!("page");

    type Data = Rules;
    type Setup = Field;

    fn load(loader: &mut Loader) -> Option<Rules> {
        loader.table("hill/rules.toml").whole
    }

    fn queues(rules: &Rules) -> Vec<QueueOffer> {
        vec![QueueOffer::versus(rules.team_seats, "field")]
    }

    fn setup(rules: &Arc<Rules>, _: &Spec) -> Option<Field> {
        Some(Field(rules.clone()))
    }

    fn briefing(Field(rules): &Field) -> serde_json::Value {
        let Rules { width, height, speed, shove_reach, .. } = **rules;
        json!({ "width": width, "height": height, "speed": speed, "reach": shove_reach, "orders": ["shove"] })
    }

    fn plugin(app: &mut App) {
        app.save::<Climber>("hill.climber").save::<Hill>("hill.hill");
        app.replicate(|&Climber { x, y, team, .. }: &Climber| ClimberRow { x, y, team })
            .replicate(|slot: &Slot| NameRow { name: slot.name.clone() })
            .replicate(|&Hill { x, y, radius, .. }: &Hill| HillRow { x, y, radius })
            .replicate(|&Hill { scores, ends_tick, .. }: &Hill| ScoreRow { scores, ends_tick });
        app.on_notice(enter).handle(shove);
        app.add_rules(Phase::Prepare, move_hill).add_rules(Phase::Act, walk).add_rules(Phase::Conclude, score);
    }
}

table! {
    /// The rules of king of the hill.
    struct Rules {
        #[schemars(range(min = 1, max = 5))]
        team_seats: u8,
        #[schemars(range(min = 400, max = 4000))]
        width: i32,
        #[schemars(range(min = 400, max = 4000))]
        height: i32,
        /// Units a second.
        #[schemars(range(min = 60, max = 1000))]
        speed: i32,
        #[schemars(range(min = 20, max = 190))]
        hill_radius: i32,
        /// How long the hill stays in one place.
        #[schemars(range(min = 1, max = 3600))]
        hill_seconds: u32,
        /// How long a team must hold it in all.
        win_seconds: u16,
        match_seconds: u16,
        shove_reach: u16,
        shove_distance: u16,
        /// The rest between two shoves.
        shove_seconds: u16,
    }
}

/// On the room's entity. It is made again from the data, and so is not saved.
#[derive(Component)]
#[require(Hill)]
struct Field(Arc<Rules>);

saved! {
    /// On the room's entity.
    struct Hill { x: i32, y: i32, radius: i32, held_ticks: [u32; 2], scores: [u32; 2], ends_tick: u32 }
    /// On a seat.
    struct Climber { x: i32, y: i32, team: u8, rested_tick: u32, pushed: (i32, i32) }
}

// What clients see. The number is how many bits a usual change needs.
row! { struct ClimberRow = "climber" { x: i32 = Number(4), y: i32 = Number(4), team: u8 = Number(1), } }
row! { struct NameRow = "name" { name: String = Text(7, 24), } }
row! { struct HillRow = "hill" { x: i32 = Number(10), y: i32 = Number(10), radius: i32 = Number(8), } }
row! { struct ScoreRow = "score" { scores: [u32; 2] = List(2, 2), ends_tick: u32 = Tick(12), } }

message! { struct Shove {} }
command!(Shove, FIGHT, "shove", Empty);

impl Climber {
    /// `page/mode.js` predicts this.
    fn step(&mut self, (dx, dy): (i32, i32), units: i32, rules: &Rules) {
        self.x = (self.x + dx * units).clamp(0, rules.width);
        self.y = (self.y + dy * units).clamp(0, rules.height);
    }
}

fn is_within(dx: i32, dy: i32, reach: i32) -> bool {
    (dx * dx + dy * dy).isqrt() <= reach
}

fn enter(In((room, notice)): In<(Entity, Notice)>, fields: Query<&Field>, slots: Query<&Slot>, mut commands: Commands) {
    let Notice::Seated(seat) = notice else { return };
    let (Field(rules), team) = (fields.get(room).unwrap(), slots.get(seat).unwrap().team);
    let x = rules.width * i32::from(team);
    commands.entity(seat).insert(Climber { x, y: rules.height / 2, team, ..Climber::default() });
}

fn move_hill(rooms: Query<(&mut Room, &mut Hill, &Field)>) {
    for (mut room, mut hill, Field(rules)) in rooms {
        hill.radius = rules.hill_radius;
        if (room.tick() - 1).is_multiple_of(room.ticks(rules.hill_seconds)) {
            let mut along = |length: i32| rules.hill_radius + room.roll((length - 2 * rules.hill_radius) as u32) as i32;
            (hill.x, hill.y) = (along(rules.width), along(rules.height));
        }
    }
}

fn walk(rooms: Query<(&Room, &Field, &Units)>, mut climbers: Query<&mut Climber>) {
    for (room, Field(rules), units) in rooms {
        for seat in units.seats() {
            let mut climber = climbers.get_mut(seat).unwrap();
            let pushed = std::mem::take(&mut climber.pushed);
            climber.step(pushed, rules.shove_distance.into(), rules);
        }
        for (seat, input) in room.inputs() {
            let (way, stride) = (Controls::from(input.controls).step(), rules.speed / room.tick_rate() as i32);
            climbers.get_mut(*seat).unwrap().step(way, stride, rules);
        }
    }
}

fn shove(
    In(request): In<Request<Shove>>,
    rooms: Query<(&Room, &Field, &Units)>,
    mut climbers: Query<&mut Climber>,
) -> Result<Empty, Refusal> {
    let (room, Field(rules), units) = rooms.get(request.room).unwrap();
    let mut shover = climbers.get_mut(request.seat).unwrap();
    if room.tick() < shover.rested_tick {
        return Err(Refusal::new("resting", "You are still out of breath."));
    }
    shover.rested_tick = room.tick() + room.ticks(rules.shove_seconds);
    let Climber { x, y, team, .. } = *shover;
    // A query holds the climbers of every room, in no fixed order. `units` has this room's, by id.
    for seat in units.seats() {
        let mut other = climbers.get_mut(seat).unwrap();
        let (dx, dy) = (other.x - x, other.y - y);
        if other.team != team && is_within(dx, dy, rules.shove_reach.into()) {
            let home = if other.team == 0 { -1 } else { 1 };
            // It moves in `walk`, or the first of two shoves in one tick would put the second out of reach.
            other.pushed = (if dx == 0 { home } else { dx.signum() }, dy.signum());
        }
    }
    Ok(Empty {})
}

fn score(rooms: Query<(&mut Room, &mut Hill, &Field, &Units)>, climbers: Query<&Climber>) {
    for (mut room, mut hill, Field(rules), units) in rooms {
        let mut present = [false; 2];
        for climber in climbers.iter_many(units.seats()).flatten() {
            present[usize::from(climber.team)] |= is_within(climber.x - hill.x, climber.y - hill.y, hill.radius);
        }
        for team in 0..2 {
            hill.held_ticks[team] += u32::from(present[team] && !present[1 - team]);
            hill.scores[team] = hill.held_ticks[team] / room.tick_rate();
        }
        hill.ends_tick = room.ticks(rules.match_seconds);
        let is_won = hill.scores.iter().any(|score| *score >= rules.win_seconds.into());
        if is_won || room.tick() >= hill.ends_tick {
            room.finish(MatchResult { timed_out: !is_won, ..MatchResult::by_scores(&hill.scores) });
            room.close();
        }
    }
}

/// Sees only what a player sees. It fills empty seats, and plays for `bots` and `simulate`.
struct Bot {
    seat: UnitId,
    reach: i32,
    /// Differs from bot to bot, so that they stand apart.
    aim: (i32, i32),
    shoves: bool,
}

impl Bot {
    fn new(Start { seat, briefing, seed }: Start) -> serde_json::Result<Self> {
        let aim = ((seed % 9) as i32 - 4, (seed / 9 % 9) as i32 - 4);
        Ok(Self { seat, reach: serde_json::from_value(briefing["reach"].clone())?, aim, shoves: false })
    }
}

impl Brain for Bot {
    fn think(&mut self, frame: &Frame) -> u32 {
        let Some((me, hill)) = frame.row::<ClimberRow>(self.seat).zip(frame.row::<HillRow>(0)) else { return 0 };
        let mut enemies = frame.rows::<ClimberRow>().filter(|(_, other)| other.team != me.team);
        self.shoves = enemies.any(|(_, other)| is_within(other.x - me.x, other.y - me.y, self.reach));
        let (dx, dy) = (hill.x + self.aim.0 * hill.radius / 8 - me.x, hill.y + self.aim.1 * hill.radius / 8 - me.y);
        Controls::towards(dx / 16, dy / 16).into()
    }

    fn orders(&mut self) -> Vec<Order> {
        self.shoves.then(|| Order::new(&Shove {})).into_iter().collect()
    }
}

#[test]
fn it_replays_and_restores_at_every_tick() {
    check_mode(&modes(), "hill", 30);
}

#[test]
fn a_bot_beats_a_player_who_stands_still() {
    let mut game = Scenario::new(&modes(), "hill").player(0, None).fill_teams(1).bots_play().start();
    game.run_until(120 * 30, Game::is_closed);
    assert_eq!(game.result().unwrap().winner, Some(1));
}

#[test]
fn a_shove_pushes_an_enemy_away_and_needs_a_rest() {
    let mut game = Scenario::new(&modes(), "hill").player(0, None).player(1, None).start();
    for _ in 0..145 {
        game.input(0, Controls::towards(1, 0).into()).run_ticks(1);
    }
    game.request(1, &Shove {}).unwrap();
    assert_eq!(game.get::<Climber>(game.seat(0)).unwrap().x, 145 * 6 - 150);
    assert_eq!(game.request(1, &Shove {}).unwrap_err().code, "resting");
    game.check();
}
