//! A mode of bodies that wander, for interest management and busy scenes.

use pulsegate::prelude::*;

pub const SIGHT: i32 = 4000;

/// Bodies are seen by distance if `NEAR`, and else by all. With `OPEN`, spectators may follow a seat.
pub struct Swarm<const NEAR: bool, const BUDGET: u32 = 200_000, const OPEN: bool = false>;

#[derive(Component)]
pub struct Field;

saved! {
    /// It circles on a square of this side, at 37 a tick.
    pub struct Body { pub x: i32, pub y: i32, pub side: u32, pub age: u32, pub is_cloaked: bool }
    pub struct Bag { pub coins: u32 }
}

row! { pub struct BodyRow = "body" { x: i32 = Number(6), y: i32 = Number(6), age: u32 = Number(2), spin: u32 = Number(10), ticks: u32 = Counter(8), } }
row! { pub struct BagRow = "bag" { coins: u32 = Number(4), } }

message! {
    /// Puts the asker's own body somewhere.
    pub struct Move { pub x: i32, pub y: i32, pub is_cloaked: bool }
    /// Spawns bodies on a line from the origin.
    pub struct Spawn { pub count: i32, pub apart: i32, pub side: u32 }
    pub struct SeeFrom(pub UnitId);
    pub struct End {}
}
command!(Move, FIGHT, "move", Empty);
command!(Spawn, FIGHT, "spawn", Empty);
command!(SeeFrom, FIGHT, "see_from", Empty);
command!(End, FIGHT, "end", Empty);

impl<const NEAR: bool, const BUDGET: u32, const OPEN: bool> Mode for Swarm<NEAR, BUDGET, OPEN> {
    const NAME: &str = "swarm";
    const RULES: u32 = 1;

    type Data = ();
    type Setup = Field;

    fn load(_: &mut Loader) -> Option<()> {
        Some(())
    }

    fn maps(_: &()) -> Vec<MapOffer> {
        vec![MapOffer { name: "field".into(), title: "Field".into(), seats: 8, in_rotation: true }]
    }

    fn setup(_: &Arc<()>, _: &Spec) -> Option<Field> {
        Some(Field)
    }

    fn briefing(_: &Field) -> serde_json::Value {
        json!({})
    }

    fn plugin(app: &mut App) {
        let row = |&Body { x, y, age, .. }: &Body| BodyRow { x, y, age, spin: age * age % 4096, ticks: age };
        app.save::<Body>("swarm.body").save::<Bag>("swarm.bag").budget(BytesPerSecond(BUDGET));
        if NEAR {
            let spot = |body: &Body| Spot::from((body.x, body.y)).concealed(body.is_cloaked);
            app.replicate_near(Sight(SIGHT as f32), move |body: &Body| (spot(body), row(body)));
            app.replicate_own(|bag: &Bag| BagRow { coins: bag.coins });
        } else {
            app.replicate(row);
        }
        if OPEN {
            app.open_seats_to_spectators();
        }
        app.on_notice(equip).handle(move_body).handle(spawn).handle(see_from).handle(end).add_rules(Phase::Act, wander);
    }
}

fn equip(In((_, notice)): In<(Entity, Notice)>, units: Query<&Unit>, mut commands: Commands) {
    if let Notice::Seated(seat) = notice {
        commands.entity(seat).insert((Body::default(), Bag { coins: 100 + units.get(seat).unwrap().id }));
    }
}

fn move_body(In(request): In<Request<Move>>, mut bodies: Query<&mut Body>) -> Result<Empty, Refusal> {
    let Move { x, y, is_cloaked } = request.command;
    *bodies.get_mut(request.seat).unwrap() = Body { x, y, is_cloaked, ..Body::default() };
    Ok(Empty {})
}

fn spawn(
    In(request): In<Request<Spawn>>,
    mut rooms: Query<&mut Room>,
    mut commands: Commands,
) -> Result<Empty, Refusal> {
    let (Spawn { count, apart, side }, mut room) = (request.command, rooms.get_mut(request.room).unwrap());
    for number in 1..=count {
        room.spawn(&mut commands, Body { x: number * apart, side, ..Body::default() });
    }
    Ok(Empty {})
}

fn see_from(In(request): In<Request<SeeFrom>>, mut commands: Commands) -> Result<Empty, Refusal> {
    commands.entity(request.seat).insert(Eye(request.command.0));
    Ok(Empty {})
}

fn end(In(request): In<Request<End>>, mut rooms: Query<&mut Room>) -> Result<Empty, Refusal> {
    rooms.get_mut(request.room).unwrap().finish(MatchResult::default());
    Ok(Empty {})
}

fn wander(mut bodies: Query<&mut Body>) {
    for mut body in bodies.iter_mut().filter(|body| body.side > 0) {
        let (dx, dy) = [(0, 37), (37, 0), (0, -37), (-37, 0)][(body.age / body.side % 4) as usize];
        (body.x, body.y, body.age) = (body.x + dx, body.y + dy, body.age + 1);
    }
}
