//! A weak player, who follows the page's lessons slowly. It never times a last hit, picks a target, dodges or defends.

use pulsegate::offline::Game;
use pulsegate_shared::moba::*;

const SECONDS_TO_REACT: u32 = 2;
/// It remembers its skills once in this many reactions.
const REACTIONS_TO_CAST: u32 = 3;

/// Plays as player 0 of team 0, to the end. Gives whether it won.
pub fn wins(game: &mut Game) -> bool {
    let briefing: Briefing = game.read_briefing();
    let mut reactions = 0;
    while game.run_ticks(SECONDS_TO_REACT * briefing.rules.tick_rate).result().is_none() {
        reactions += 1;
        react(game, &briefing, reactions);
    }
    game.result().unwrap().winner == Some(0)
}

/// Many of its orders are refused, as a newcomer's are.
fn react(game: &mut Game, briefing: &Briefing, reactions: u32) {
    let (frame, seat, home) = (game.frame(0), game.seat(0), briefing.map.fountains[0]);
    let (me, own) = (frame.row::<BodyRow>(seat).unwrap(), frame.row::<OwnRow>(seat).unwrap());
    let units: Vec<_> = frame.rows::<BodyRow>().filter(|(_, unit)| unit.hp > 0).collect();
    let is_near = |unit: &BodyRow| unit.position().is_within(600, me.position());
    let foes = || units.iter().filter(|(_, unit)| unit.team == 1 && is_near(unit));
    let slot = (reactions % 4) as u8;
    game.send(0, &Raise { slot });
    if let Some(item) = briefing.items.iter().rfind(|item| item.price <= own.gold) {
        game.send(0, &Buy { item: item.code });
    }

    let shoots_me = |id| frame.row::<StrikeRow>(id).is_some_and(|strike| strike.target == seat);
    let is_shot = foes().any(|(id, unit)| Kind::is_structure(unit.kind) && shoots_me(*id));
    let health_wanted = if me.position().is_within(400, home) { 90 } else { 35 };
    let is_hurt = 100 * me.hp < health_wanted * me.hp_max;
    if frame.row::<TaskRow>(seat).unwrap().doing == Doing::RECALLING {
        return;
    }
    if is_hurt && foes().count() == 0 && !me.position().is_within(1500, home) {
        game.send(0, &Recall {});
    } else if is_hurt || is_shot {
        game.send(0, &Move { to: home });
    } else {
        // The middle lane's foremost minion.
        let wave = units.iter().filter(|(_, unit)| unit.team == 0 && Kind::is_minion(unit.kind));
        let front =
            wave.map(|(_, unit)| unit.position()).filter(|at| (at.1 - home.1).abs() < 600).max_by_key(|at| at.0);
        game.send(0, &AttackMove { to: front.unwrap_or(home) });
        let rival = foes().find(|(_, unit)| unit.kind == Kind::HERO);
        if let Some((id, rival)) = rival.filter(|_| reactions.is_multiple_of(REACTIONS_TO_CAST)) {
            game.send(0, &Cast { slot, target: Some(*id), at: Some(rival.position()) });
        }
    }
}
