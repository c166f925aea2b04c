//! Times a whole frame of a Bevy app that takes one snapshot and mirrors it, beside the Rust client alone.

mod stream;

use bevy_app::App;
use pulsegate_bevy::{MirrorApp, Mirrored, PolledClient, PulsegatePlugin};
use pulsegate_wire::protocol::encode;

use crate::stream::BodyRow;

fn main() {
    for rows in stream::SIZES {
        let (mut app, snapshots) = (App::new(), stream::snapshots(rows));
        app.add_plugins(PulsegatePlugin).mirror::<BodyRow>().init_non_send::<PolledClient>();
        let mut bodies = app.world_mut().query::<&Mirrored<BodyRow>>();
        stream::time_rust(rows, &snapshots);
        stream::time("Bevy", rows, || {
            app.world_mut().non_send_mut::<PolledClient>().session_mut().receive_envelope(encode(&stream::entered()));
            let frame = |snapshot: &Vec<u8>| {
                app.world_mut().non_send_mut::<PolledClient>().session_mut().receive_snapshot(snapshot);
                app.update();
                bodies.iter(app.world()).len()
            };
            snapshots.iter().map(frame).sum()
        });
    }
}
