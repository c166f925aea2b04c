//! Matches of any shape in a scenario: bots for any number of teams, options and late joiners.

use pulsegate_wire::protocol::LOBBY;
use pulsegate_wire::protocol::options::OptionValue;

use super::players::person;
use super::{Game, Scenario};
use crate::world::{Item, Note, Person, RoomMessage, Slot};

impl Scenario {
    /// Adds bots to the lineup until there are this many teams, each with this many seats.
    pub fn fill(mut self, teams: u8, team_seats: u8) -> Self {
        for team in 0..teams {
            let taken = self.spec.lineup.iter().filter(|slot| slot.team == team).count();
            self.spec.lineup.extend((taken..team_seats.into()).map(|_| Slot::bot(team)));
        }
        self
    }

    /// [`Scenario::fill`] for two teams.
    pub fn fill_teams(self, team_seats: u8) -> Self {
        self.fill(2, team_seats)
    }

    /// Sets one of the mode's options, as a private match's host does. Starting panics if the lobby would refuse it.
    pub fn option(mut self, name: &str, value: impl Into<OptionValue>) -> Self {
        self.spec.options.insert(name.into(), value.into());
        self
    }
}

impl Game {
    /// Sends a player into the running match, as backfill does, and connects them. After the next tick they have the
    /// seat of one of the team's bots, or else a new one.
    pub fn backfill(&mut self, player: u32, team: u8) -> &mut Self {
        let Person { account, name } = person(player);
        self.last_number += 1;
        let message = RoomMessage::Joiners(vec![Slot { account: Some(account), name, team, ..Slot::default() }]);
        self.item(&Item::Note(Note::RoomMessage { from: LOBBY, sequence: self.last_number.into(), message }));
        self.join(player)
    }
}
