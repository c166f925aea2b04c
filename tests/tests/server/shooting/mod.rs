//! Typed input, rows of floats and lag compensation, in one small mode that uses them all.

mod history;
mod typed_input;

use pulsegate::prelude::*;

struct Gallery;

#[derive(Component)]
struct Hall;

input! {
    struct Pad {
        stick: Vec2 = Fixed(0.01),
        aim: f32 = Angle(12),
        cursor: Vec3 = Fixed(0.5, -100.0..=2000.0),
        weapon: u8 = Range(1..=3),
        fire: bool,
    }
}

saved! {
    struct Body { at: Vec2, aim: f32, cursor: Vec3, weapon: u8 }
    /// What a seat's last shot saw: each unit with its place.
    struct Seen { bodies: Vec<(UnitId, Vec2)>, own: Option<Vec2> }
}

row! { struct BodyRow = "body" { at: Vec2 = Fixed(0.01), aim: f32 = Angle(12), cursor: Vec3 = Fixed(0.5), weapon: u8 } }

impl Mode for Gallery {
    const NAME: &str = "gallery";
    const RULES: u32 = 1;
    const STEADY: bool = true;
    const BRAINS: &[BrainKind] = &[BrainKind { name: "spinner", make: |_| Ok(Box::new(Spinner)) }];
    type Data = ();
    type Setup = Hall;

    fn load(_: &mut Loader) -> Option<()> {
        Some(())
    }

    fn maps(_: &()) -> Vec<MapOffer> {
        vec![MapOffer { name: "hall".into(), title: "Hall".into(), seats: 4, in_rotation: true }]
    }

    fn setup(_: &Arc<()>, _: &Spec) -> Option<Hall> {
        Some(Hall)
    }

    fn briefing(_: &Hall) -> serde_json::Value {
        json!(null)
    }

    fn plugin(app: &mut App) {
        app.input::<Pad>().save::<Body>("gallery.body").save::<Seen>("gallery.seen").history::<Body>(Seconds(0.2));
        app.replicate(|&Body { at, aim, cursor, weapon }: &Body| BodyRow { at, aim, cursor, weapon });
        app.on_notice(enter).add_rules(Phase::Act, act);
    }
}

fn modes() -> Modes {
    pulsegate::modes::lobby().with::<Gallery>()
}

fn enter(In((_, notice)): In<(Entity, Notice)>, mut commands: Commands) {
    if let Notice::Seated(seat) = notice {
        commands.entity(seat).insert((Body::default(), Seen::default()));
    }
}

fn act(
    rooms: Query<(Entity, &Room), With<Hall>>,
    mut seats: Query<(&Unit, &mut Body, &mut Seen)>,
    past: History<Body>,
) {
    for (entity, room) in rooms {
        for (seat, input) in room.inputs_as::<Pad>() {
            let Pad { stick, aim, cursor, weapon, fire } = input.controls;
            let (unit, mut body, mut seen) = seats.get_mut(seat).unwrap();
            *body = Body { at: body.at + stick, aim, cursor, weapon };
            if fire {
                seen.bodies = past.all_at(input.seen_tick, entity).map(|(id, body)| (id, body.at)).collect();
                seen.own = past.at(input.seen_tick, unit).map(|body| body.at);
            }
        }
    }
}

struct Spinner;

impl TypedBrain for Spinner {
    type Input = Pad;

    fn decide(&mut self, frame: &Frame) -> Pad {
        let aim = frame.tick as f32 / 10.0;
        Pad { stick: Vec2::from_angle(aim), aim, cursor: Vec3::splat(1999.5), weapon: 3, fire: true }
    }
}
