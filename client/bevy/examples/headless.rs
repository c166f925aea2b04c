//! Drives a tank for five seconds, in a Bevy app without a window.

use std::time::Duration;

use bevy_app::{App, AppExit, ScheduleRunnerPlugin, Update};
use bevy_ecs::prelude::*;
use pulsegate_bevy::*;
use pulsegate_shared::protocol::{LOBBY, matches::Play};
use pulsegate_shared::tanks::{Controls, TankRow};

fn main() -> AppExit {
    let url = std::env::args().nth(1).unwrap_or("http://127.0.0.1:8080".into());
    let mut client = PolledClient::new(move || Client::guest(&Server::new(&url)?, Options::default()));
    client.session_mut().request(LOBBY, &Play { mode: "tanks".into(), map: None });
    let mut app = App::new();
    app.add_plugins((ScheduleRunnerPlugin::run_loop(Duration::from_millis(16)), PulsegatePlugin));
    app.insert_non_send(client).mirror::<TankRow>().add_systems(InputTick, drive).add_systems(Update, (show, fail));
    app.run()
}

fn drive(mut client: NonSendMut<PolledClient>, mut ticks: Local<u8>, mut exit: MessageWriter<AppExit>) {
    *ticks += 1;
    client.session_mut().room_mut().unwrap().input(Controls { drive: Some(*ticks / 20), fire: true }.into());
    exit.write_batch((*ticks == 150).then_some(AppExit::Success));
}

fn show(own: Single<Ref<Mirrored<TankRow>>, With<Own>>, tanks: Query<&Unit>) {
    if own.is_changed() {
        println!("at {}, {} among {} tanks", own.x, own.y, tanks.count());
    }
}

fn fail(mut ends: MessageReader<SessionEnded>, mut exit: MessageWriter<AppExit>) {
    exit.write_batch(ends.read().inspect(|end| eprintln!("{}", end.0)).map(|_| AppExit::error()));
}
