//! `Notice::Leaving` comes once for each person, however they lose their seat.

use super::*;

message! { struct End {} }
command!(End, FIGHT, "end", Empty);

fn plugin(app: &mut App) {
    app.on_notice(note_leaver).handle(end).add_rules(Phase::Conclude, time_out);
}

fn note_leaver(In((room, notice)): In<(Entity, Notice)>, seats: Query<&Seat>, mut logs: Query<&mut Log>) {
    if let Notice::Leaving(seat) = notice {
        logs.get_mut(room).unwrap().notes.push(seats.get(seat).unwrap().account().unwrap());
    }
}

fn end(In(request): In<Request<End>>, mut rooms: Query<&mut Room>) -> Result<Empty, Refusal> {
    rooms.get_mut(request.room).unwrap().close();
    Ok(Empty {})
}

fn time_out(rooms: Query<&mut Room>) {
    rooms.into_iter().filter(|room| room.tick() == 10).for_each(|mut room| room.close());
}

#[test]
fn it_comes_to_one_who_leaves_and_to_the_rest_when_a_rule_closes_the_room() {
    let lineup = scenario(plugin).player(0, None).player(1, None).player(1, None).fill_teams(2);
    for scenario in [scenario(plugin).players(3), lineup] {
        let mut game = scenario.start();
        assert_eq!(notes(game.leave(1).disconnect(2).run_ticks(1)), [2]);
        assert_eq!(notes(game.run_ticks(20)), [2, 1, 3]);
        game.check_every_tick();
    }
}

#[test]
fn it_comes_when_a_handler_closes_the_room_and_when_the_last_person_goes() {
    let mut game = scenario(plugin).players(2).start();
    game.request(0, &End {}).unwrap();
    assert_eq!(notes(game.leave(0).run_ticks(3)), [1, 2]);

    let mut game = scenario(plugin).players(1).start();
    assert_eq!(notes(game.leave(0).run_ticks(3)), [1]);
    assert!(game.is_closed());
}
