//! What a Bevy developer reaches for, and a room cannot do: each message names the call to use.

use std::collections::HashSet;
use std::panic::catch_unwind;

use pulsegate::prelude::bevy_app::{AppExit, FixedUpdate, Startup, Update};
use pulsegate::prelude::bevy_ecs::schedule::ScheduleLabel;
use pulsegate::world::Shard;

use super::*;

#[track_caller]
fn assert_says(message: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

#[track_caller]
fn assert_refused(plugin: fn(&mut App), parts: &[&str]) {
    let start = || drop(Shard::new(&Modes::default().with::<Blank<0>>().extend::<Blank<0>>("test", plugin)));
    assert_says(catch_unwind(start).unwrap_err().downcast_ref::<String>().unwrap(), parts);
}

#[track_caller]
fn assert_diagnosed(plugin: fn(&mut App), parts: &[&str]) {
    assert_says(&play(plugin, 5).try_check().unwrap_err(), parts);
}

#[derive(Default, Resource)]
struct Score(u32);

#[derive(Message)]
struct Spark;

message! { struct Poke {} }
command!(Poke, FIGHT, "poke", Empty);

#[test]
fn bevys_schedules_are_refused_and_a_modes_own_runs() {
    #[derive(Debug, Clone, PartialEq, Eq, Hash, ScheduleLabel)]
    struct OnEnter(u8);
    #[derive(Debug, Clone, PartialEq, Eq, Hash, ScheduleLabel)]
    struct Substep;
    assert_refused(|app| _ = app.add_systems(Update, || {}), &["mode `one`", "`Update` never runs", "app.add_rules"]);
    assert_refused(|app| _ = app.add_systems(FixedUpdate, || {}), &["`FixedUpdate`", "app.add_rules"]);
    assert_refused(|app| _ = app.add_systems(Startup, || {}), &["`Startup`", "Notice::Opened"]);
    assert_refused(|app| _ = app.add_systems(OnEnter(1), || {}), &["`OnEnter(1)`", "app.save"]);

    let plugin = |app: &mut App| {
        app.add_systems(Substep, |logs: Query<&mut Log>| logs.into_iter().for_each(|mut log| log.notes.push(1)));
        app.add_rules(Phase::Act, |world: &mut World| (0..2).for_each(|_| world.run_schedule(Substep)));
    };
    assert_eq!(notes(&play(plugin, 2)).len(), 4);
}

#[test]
fn state_in_a_resource_is_refused_or_else_diagnosed() {
    fn count(mut score: ResMut<Score>) {
        score.0 += 1;
    }
    fn poke(_: In<Request<Poke>>, _: ResMut<Score>) -> Result<Empty, Refusal> {
        Ok(Empty {})
    }
    fn count_unseen(world: &mut World, logs: &mut QueryState<&mut Log>) {
        world.resource_mut::<Score>().0 += 1;
        let score = world.resource::<Score>().0;
        logs.iter_mut(world).for_each(|mut log| log.notes.push(score));
    }
    let says = ["::Score`", "component on the room's entity", "app.save"];
    assert_refused(|app| _ = app.init_resource::<Score>().add_rules(Phase::Act, count), &says);
    assert_refused(|app| _ = app.init_resource::<Score>().handle(poke), &says);
    assert_diagnosed(|app| _ = app.init_resource::<Score>().add_rules(Phase::Act, count_unseen), &says);
}

#[test]
fn a_resource_that_no_room_has_is_refused() {
    mod bevy_time {
        #[derive(pulsegate::prelude::Resource)]
        pub struct Time;
        use pulsegate::prelude::bevy_ecs;
    }
    assert_refused(|app| _ = app.add_rules(Phase::Act, |_: Res<Score>| {}), &["::Score`", "app.insert_resource"]);
    assert_refused(|app| _ = app.add_rules(Phase::Act, |_: Res<bevy_time::Time>| {}), &["room.tick()"]);
    assert_refused(|app| _ = app.add_rules(Phase::Act, |_: MessageWriter<AppExit>| {}), &["room.close()"]);
    assert_refused(|app| _ = app.add_rules(Phase::Act, |_: MessageWriter<Spark>| {}), &["app.add_message::<modes::"]);
}

#[test]
fn a_reader_that_comes_before_its_writer_is_refused() {
    fn catch(_: MessageReader<Spark>) {}
    fn strike(_: MessageWriter<Spark>) {}
    assert_refused(
        |app| _ = app.add_message::<Spark>().add_rules(Phase::Resolve, strike).add_rules(Phase::Act, catch),
        &["::catch` reads the message", "::strike` writes it", "later `Phase`"],
    );
}

#[test]
fn an_error_handler_and_a_briefing_of_another_component_are_refused() {
    assert_refused(|app| _ = app.set_error_handler(bevy_ecs::error::ignore), &["`Refusal`"]);
    assert_refused(|app| _ = app.brief(|log: &Log| log.clone()), &["`Setup`", "::Log`"]);
}

#[test]
#[should_panic(expected = "`modes::Fire` lies on an entity that is in no room. Spawn it with `room.spawn(")]
fn a_spawn_outside_any_room_fails_in_its_tick() {
    play(|app| _ = app.add_rules(Phase::Act, |mut commands: Commands| _ = commands.spawn(Fire::default())), 1);
}

#[test]
fn an_observer_that_runs_again_on_a_restore_is_diagnosed() {
    fn light(In((room, notice)): In<(Entity, Notice)>, mut commands: Commands) {
        commands.entity(room).insert_if(Fire::default(), || notice == Notice::Opened);
    }
    fn flare(added: On<Add<Fire>>, mut fires: Query<&mut Fire>) {
        fires.get_mut(added.entity).unwrap().heat += 1;
    }
    assert_diagnosed(
        |app| _ = app.on_notice(light).add_observer(flare),
        &["loading a checkpoint changes the room", "`heat` 2 instead of 1", "observers of `Add`"],
    );
}

#[test]
fn a_single_and_an_unordered_set_are_diagnosed() {
    saved! { struct Seen { ids: HashSet<u32> } }
    fn count(mut log: Single<&mut Log>) {
        log.notes.push(1);
    }
    fn see(In((room, _)): In<(Entity, Notice)>, mut commands: Commands) {
        commands.entity(room).insert_if_new(Seen { ids: (0..40).collect() });
    }
    assert_diagnosed(
        |app| _ = app.add_rules(Phase::Act, count),
        &["another room", "`notes[0]` missing instead of 1", "`Single`", "`RoomQuery`"],
    );
    assert_diagnosed(|app| _ = app.save::<Seen>("seen").on_notice(see), &["`HashMap`"]);
}
