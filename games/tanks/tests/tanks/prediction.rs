use pulsegate_client::tanks::Predictor;
use pulsegate_shared::tanks::{Controls, TankRow};
use pulsegate_tests::Setup;

#[test]
fn the_clients_predictor_is_ahead_of_the_view_and_the_server_comes_to_agree() {
    let mut server = Setup::default().start();
    server.player_in("tanks", "open");
    server.run_seconds(5);
    let own_tank = |server: &pulsegate_tests::TestServer| {
        let tank: TankRow = server.players[0].frame().row(server.players[0].seat()).unwrap();
        (tank.x, tank.y)
    };
    let room = server.players[0].connection.session.room_mut().unwrap();
    (0..2).for_each(|_| _ = room.input(Controls { drive: Some(2), fire: false }.into()).unwrap());
    let predicted = Predictor::default().pose(room).map(|pose| (pose.x, pose.y)).unwrap();
    assert_ne!(predicted, own_tank(&server));
    server.run_ticks(5);
    assert_eq!(predicted, own_tank(&server));
}
