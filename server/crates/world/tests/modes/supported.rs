//! What a Bevy developer reaches for, and works: each game also passes the kit's check.

use pulsegate::rand::seq::SliceRandom;
use pulsegate::world::{RoomPulses, Shard, State};

use super::*;

fn kindle(rooms: Query<&mut Room>, mut commands: Commands) {
    for mut room in rooms {
        let heat = room.tick();
        let fire = room.spawn(&mut commands, Fire { heat, ..Fire::default() });
        // Moves every other one to another table, so that storage order is not id order.
        commands.entity(fire).insert_if(Log::default(), || heat % 2 == 1);
    }
}

#[test]
fn a_room_query_gives_one_rooms_units_in_order_of_id() {
    fn burn(rooms: Query<(&mut Room, &mut Log)>, mut fires: RoomQuery<&mut Fire>) {
        for (mut room, mut log) in rooms {
            log.notes = fires.read(&room).map(|fire| fire.heat % 100).collect();
            for mut fire in fires.of(&room) {
                fire.heat += 100 * room.rng().random_range(0..9);
            }
        }
    }
    let mut game = play(|app| _ = app.add_rules(Phase::Act, (kindle, burn).chain()), 9);
    assert_eq!(notes(&game), [1, 2, 3, 4, 5, 6, 7, 8, 9]);
    game.check_every_tick();
}

#[test]
fn a_reference_outlasts_a_restore_and_leads_nowhere_once_its_unit_is_gone() {
    fn feed(rooms: Query<(&Room, &mut Log)>, mut fires: RoomQuery<(Entity, &mut Fire)>, mut commands: Commands) {
        for (room, mut log) in rooms {
            let all: Vec<Entity> = fires.read(room).map(|(entity, _)| entity).collect();
            match room.tick() {
                3 => fires.get_mut(room, all[0]).unwrap().1.fed_by = fires.reference(all[2]),
                5 => commands.entity(all[2]).despawn(),
                _ => {}
            }
            let fed_by = fires.get(room, all[0]).unwrap().1.fed_by;
            log.notes.push(fires.get(room, fed_by).map_or(0, |(_, fire)| fire.heat));
        }
    }
    let mut game = play(|app| _ = app.add_rules(Phase::Act, (kindle, feed).chain()), 7);
    assert_eq!(notes(&game), [0, 0, 3, 3, 3, 0, 0]);
    game.check_every_tick();
}

#[test]
fn the_generator_goes_on_after_a_restore_and_leaves_the_rolls_alone() {
    fn roll(rooms: Query<(&mut Room, &mut Log)>) {
        rooms.into_iter().for_each(|(mut room, mut log)| log.notes.push(room.roll(1000)));
    }
    fn draw(rooms: Query<&mut Room>, mut commands: Commands) {
        for mut room in rooms {
            let (mut rng, mut bytes) = (room.rng(), [0_u8; 7]);
            rng.fill(&mut bytes);
            bytes.shuffle(&mut rng);
            let heat = (rng.random::<u64>() >> 40) as u32 + u32::from(bytes[0]) + (rng.random::<f32>() * 9.0) as u32;
            room.spawn(&mut commands, Fire { heat, ..Fire::default() });
        }
    }
    let mut game = play(|app| _ = app.add_rules(Phase::Act, (roll, draw).chain()), 40);
    assert_eq!(notes(&game), notes(&play(|app| _ = app.add_rules(Phase::Act, roll), 40)));
    let heats: std::collections::BTreeSet<u32> = (2..42).map(|id| game.get::<Fire>(id).unwrap().heat).collect();
    assert_eq!(heats.len(), 40);
    game.check_every_tick();
}

#[derive(Message)]
struct Spark(Entity, u32);

#[test]
fn a_message_is_read_in_its_tick_and_then_dropped() {
    fn strike(rooms: Query<&Room>, mut sparks: MessageWriter<Spark>) {
        sparks.write_batch(rooms.iter().filter(|room| room.tick() != 3).map(|room| Spark(room.entity(), room.tick())));
    }
    fn catch(mut sparks: MessageReader<Spark>, mut logs: Query<&mut Log>) {
        sparks.read().for_each(|Spark(room, tick)| logs.get_mut(*room).unwrap().notes.push(*tick));
    }
    let plugin = |app: &mut App| {
        app.add_message::<Spark>().add_rules(Phase::Act, strike).add_rules(Phase::Resolve, catch);
    };
    let mut game = play(plugin, 1);
    for _ in 0..4 {
        assert!(game.run_ticks(1).world().0.resource::<Messages<Spark>>().is_empty());
    }
    assert_eq!(notes(&game), [1, 2, 4, 5]);
    game.check_every_tick();
}

#[test]
fn an_observer_hears_a_rules_event_and_a_resource_holds_a_constant() {
    #[derive(EntityEvent)]
    struct Rung(Entity);
    #[derive(Resource)]
    struct Pitch(u32);
    fn ring(rooms: Query<Entity, With<Room>>, mut commands: Commands) {
        rooms.iter().for_each(|room| commands.trigger(Rung(room)));
    }
    fn hear(rung: On<Rung>, pitch: Res<Pitch>, mut logs: Query<&mut Log>) {
        logs.get_mut(rung.0).unwrap().notes.push(pitch.0);
    }
    let mut game = play(|app| _ = app.insert_resource(Pitch(7)).add_observer(hear).add_rules(Phase::Act, ring), 3);
    assert_eq!(notes(&game), [7, 7, 7]);
    game.check_every_tick();
}

#[test]
fn children_become_units_keep_their_order_and_go_with_their_parent() {
    fn fire(heat: u32) -> Fire {
        Fire { heat, ..Fire::default() }
    }
    fn grow(rooms: Query<&mut Room>, mut trees: RoomQuery<(Entity, &mut Children)>, mut commands: Commands) {
        for mut room in rooms {
            let tree = trees.of(&room).next();
            match (room.tick(), tree) {
                (1, _) => {
                    let tree = room.spawn(&mut commands, (fire(1), children![fire(2), (fire(3), children![fire(4)])]));
                    commands.entity(tree).with_child(fire(5)).with_child(());
                }
                (2, Some((_, mut children))) => children.swap(0, 2),
                (4, Some((_, children))) => commands.entity(children[1]).despawn(),
                (6, Some((tree, _))) => commands.entity(tree).despawn(),
                _ => {}
            }
        }
    }
    fn note(rooms: Query<(&Room, &mut Log)>, trees: RoomQuery<&Children>, fires: Query<&Fire>) {
        for (room, mut log) in rooms {
            let heat = |child| fires.get(child).map_or(0, |fire| fire.heat);
            log.notes = trees.read(room).flat_map(|children| children.iter().map(heat)).collect();
        }
    }
    let mut game = play(|app| _ = app.add_rules(Phase::Act, (grow, note).chain()), 3);
    assert_eq!(notes(&game), [5, 3, 2, 0, 4]);
    assert_eq!(notes(game.run_ticks(2)), [5, 2, 0]);
    assert_eq!(game.run_ticks(2).get::<Units>(0).unwrap().iter().len(), 2);
    game.check_every_tick();
}

#[test]
fn a_relationship_of_ones_own_is_saved() {
    #[derive(Component)]
    #[relationship(relationship_target = Warmed)]
    struct Warms(Entity);
    #[derive(Component)]
    #[relationship_target(relationship = Warms)]
    struct Warmed(Vec<Entity>);
    fn relate(
        rooms: Query<(&Room, &mut Log, Option<&Warmed>)>,
        fires: RoomQuery<Entity, With<Fire>>,
        mut commands: Commands,
    ) {
        for (room, mut log, warmed) in rooms {
            log.notes.push(warmed.map_or(0, |warmed| warmed.len() as u32));
            commands.entity(fires.read(room).last().unwrap()).insert(Warms(room.entity()));
        }
    }
    let plugin =
        |app: &mut App| _ = app.save_relationship::<Warms>("warms").add_rules(Phase::Act, (kindle, relate).chain());
    let mut game = play(plugin, 4);
    assert_eq!(notes(&game), [0, 1, 2, 3]);
    game.check_every_tick();
}

#[test]
fn two_modes_share_a_plugin_and_neither_sees_the_others_rooms() {
    struct Counting;
    impl Plugin for Counting {
        fn build(&self, _: &mut App) {}

        fn finish(&self, app: &mut App) {
            app.add_rules(Phase::Act, |logs: Query<&mut Log>| logs.into_iter().for_each(|mut log| log.notes.push(1)));
        }
    }
    let counting = |app: &mut App| _ = app.add_plugins(Counting);
    let modes = Modes::default().with::<Blank<0>>().with::<Blank<1>>();
    let modes = modes.extend::<Blank<0>>("test", counting).extend::<Blank<1>>("test", counting);
    let (mut shard, mut pulses) = (Shard::new(&modes), RoomPulses::default());
    for (area, data) in (1..).zip(modes.load(&modes.built_in_data(), 30).unwrap()) {
        shard.load(&State::opening(area, Spec::new(&data.offer.mode.name, "page"), 30, [0; 32]), &data).unwrap();
        pulses.push(area, &[]);
    }
    shard.step(&pulses);
    assert_eq!([1, 2].map(|area| shard.get::<Log>(area, 0).unwrap().notes.len()), [1, 1]);
}

#[test]
fn a_briefing_is_made_from_a_type_and_read_as_one() {
    message! { struct Briefing { width: u32 } }
    let game = play(|app| _ = app.brief(|_: &Page| Briefing { width: 640 }), 1);
    assert_eq!((game.briefing(), game.read_briefing()), (&json!({ "width": 640 }), Briefing { width: 640 }));
}
