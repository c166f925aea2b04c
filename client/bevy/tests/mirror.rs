//! Entities follow the snapshots that a client without a server is fed.

use std::sync::Arc;

use bevy_app::App;
use bevy_ecs::prelude::*;
use pulsegate_bevy::*;
use pulsegate_wire::bytes::{put_block, put_varint};
use pulsegate_wire::protocol::{Refusal, encode};
use pulsegate_wire::row;
use pulsegate_wire::snapshot::{FrameHeader, Kind, Layout, Span, View, encode_view};
use serde_json::json;

row! { struct Body = "body" { x: i32 } }
row! { struct Wreck = "wreck" { x: i32 } }

fn layout() -> Layout {
    Layout(vec![Kind::of::<Body>(), Kind::of::<Wreck>()])
}

fn enter(app: &mut App) {
    let message = json!({
        "mode": "m", "map": "m", "incarnation": 1, "seat": 2, "last_input": 0, "tick_rate": 30,
        "layout": layout(), "briefing": null,
    });
    let envelope = encode(&json!({ "type": 2, "area": 1, "command": "entered", "message": message }));
    app.world_mut().non_send_mut::<PolledClient>().session_mut().receive_envelope(envelope);
}

/// The ids and the `x` of the bodies, then of the wrecks. Two audiences have them all.
fn show(app: &mut App, tick: u32, tables: [&[(u32, i32)]; 2]) {
    let (mut view, mut snapshot, mut block) = (View::empty(&layout()), Vec::new(), Vec::new());
    for (table, rows) in view.0.iter_mut().zip(tables) {
        rows.iter().for_each(|(id, x)| Arc::make_mut(table).set(*id, &[*x]));
    }
    FrameHeader { incarnation: 1, tick, age: 0, last_input: 0 }.encode(&mut snapshot);
    encode_view(&layout(), None, &view, Span { tick, age: 0 }, true, &mut block);
    for audience in 0..2 {
        put_varint(&mut snapshot, audience);
        put_block(&mut snapshot, &block);
    }
    app.world_mut().non_send_mut::<PolledClient>().session_mut().receive_snapshot(&snapshot).unwrap();
    app.update();
}

fn units<F: bevy_ecs::query::QueryFilter>(app: &mut App) -> Vec<u32> {
    let mut ids: Vec<_> = app.world_mut().query_filtered::<&Unit, F>().iter(app.world()).map(|unit| unit.0).collect();
    ids.sort();
    ids
}

#[derive(Resource, Default)]
struct Moved(Vec<(u32, i32)>);

#[test]
fn entities_come_change_and_go_with_their_rows_and_their_stay() {
    let mut app = App::new();
    app.add_plugins(PulsegatePlugin).mirror::<Body>().mirror::<Wreck>().init_non_send::<PolledClient>();
    let note = |bodies: Query<(&Unit, Ref<Mirrored<Body>>)>, mut moved: ResMut<Moved>| {
        moved.0 = bodies.iter().filter(|(_, body)| body.is_changed()).map(|(unit, body)| (unit.0, body.x)).collect();
    };
    app.init_resource::<Moved>().add_systems(bevy_app::Update, note);
    enter(&mut app);
    show(&mut app, 1, [&[(1, 10), (2, 20), (3, 30), (4, 40), (5, 50)], &[]]);
    assert_eq!((units::<()>(&mut app), units::<With<Own>>(&mut app)), (vec![1, 2, 3, 4, 5], vec![2]));

    let entity = |app: &App, id| app.world().resource::<Units>().get(id).unwrap();
    let (third, fifth) = (entity(&app, 3), entity(&app, 5));
    app.world_mut().despawn(fifth);
    show(&mut app, 2, [&[(1, 10), (2, 21)], &[(3, 30), (5, 50)]]);
    assert_eq!(app.world().resource::<Moved>().0, [(2, 21)]);
    assert_eq!((units::<()>(&mut app), units::<With<Mirrored<Body>>>(&mut app)), (vec![1, 2, 3], vec![1, 2]));
    assert_eq!(app.world().get::<Mirrored<Wreck>>(third).map(|wreck| wreck.x), Some(30));

    enter(&mut app);
    show(&mut app, 1, [&[(3, 0)], &[]]);
    assert!(units::<()>(&mut app) == [3] && entity(&app, 3) != third);
    app.world_mut().remove_non_send::<PolledClient>();
    app.update();
    assert!(units::<()>(&mut app).is_empty());
}

#[test]
fn a_failed_sign_in_is_told_once() {
    let mut app = App::new();
    app.add_plugins(PulsegatePlugin).insert_non_send(PolledClient::new(|| Err(Refusal::new("banned", "No."))));
    let mut told = Vec::new();
    let mut update = |app: &mut App| {
        app.update();
        told.extend(app.world_mut().resource_mut::<Messages<SessionEnded>>().drain().map(|end| end.0.code));
    };
    while app.world().non_send::<PolledClient>().ended().is_none() {
        update(&mut app);
    }
    update(&mut app);
    assert_eq!(told, ["banned"]);
}
