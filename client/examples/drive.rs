//! Joins a tank battle as a guest, and for ten seconds drives in a ring with the trigger held.
//!
//! `cargo run -p pulsegate-client --example drive -- http://127.0.0.1:8080`

use pulsegate_client::tanks::Predictor;
use pulsegate_client::{Client, Options, Server};
use pulsegate_shared::protocol::LOBBY;
use pulsegate_shared::protocol::matches::Play;
use pulsegate_shared::tanks::{Controls, DIRECTIONS, MODE, TankRow};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let url = std::env::args().nth(1).ok_or("give the address that the server printed")?;
    let mut client = Client::guest(&Server::new(&url)?, Options::default())?;
    client.call(LOBBY, &Play { mode: MODE.into(), map: None })?;
    println!("playing as {}", client.connection().account().name);

    let mut predictor = Predictor::default();
    for second in 0..10 {
        for _ in 0..client.session().tick_rate() {
            // There is no room between rounds, or while the client resumes.
            if let Some(room) = client.session_mut().room_mut() {
                room.input(Controls { drive: Some(second % DIRECTIONS), fire: true }.into());
            }
            client.tick()?;
        }
        let pose = client.session().room().and_then(|room| predictor.pose(room));
        if let Some((pose, frame)) = pose.zip(client.session().frame()) {
            println!("at {}, {} among {} tanks", pose.x, pose.y, frame.rows::<TankRow>().count());
        }
    }
    client.quit();
    Ok(())
}
