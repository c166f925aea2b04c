//! From the result that a mode gives to the one that counts, whatever the shape of the match.

use pulsegate_base::result::{MatchResult, Participant, STARTING_POINTS};
use pulsegate_wire::protocol::profile::{Outcome, Remark};

use super::attendance::Moment;
use super::{Room, Seat, Slot};

impl Room {
    /// How many teams a made match has, late joiners' included. They are numbered from 0. A drop-in room has none.
    pub fn teams(&self) -> u8 {
        let slots = self.spec().lineup.iter().chain(self.backfill.slots());
        slots.map(|slot| slot.team.saturating_add(1)).max().unwrap_or(0)
    }

    /// A seat's person is out of the game for good. Leaving is then no escape, watching is not idling, and their team's
    /// place counts for them. It also stops backfill, which would hand the seat on.
    pub fn knock_out(&mut self, seat: &Seat) {
        self.stop_backfill();
        if let Some(account) = seat.account().filter(|account| !self.attendance.knocked_out.contains(account)) {
            self.attendance.knocked_out.push(account);
            self.attendance.leave(account, self.tick);
            self.tell_if_free_to_leave(seat);
        }
    }

    pub(super) fn judge(&self, result: &mut MatchResult) {
        if !self.spec().lineup.is_empty() {
            result.players = self.participants(std::mem::take(&mut result.players));
            result.challenge = (self.teams() == 1).then(|| result.challenge.unwrap_or(STARTING_POINTS));
        }
        for player in &mut result.players {
            player.idle |= self.attendance.has_idled(player.account, result.timed_out, self.now());
        }
        self.settle_places(result);
        let remarks: Vec<_> = result.players.iter().map(|player| self.remark(player, result)).collect();
        result.players.iter_mut().zip(remarks).for_each(|(player, remark)| player.remark = remark);
    }

    fn now(&self) -> Moment {
        Moment(self.tick, self.tick_rate)
    }

    fn participants(&self, mut given: Vec<Participant>) -> Vec<Participant> {
        let slots = self.spec().lineup.iter().chain(self.backfill.slots());
        let complete = |mut player: Participant| {
            if let Some(given) = given.iter_mut().find(|given| given.account == player.account) {
                (player.hero, player.stats) = (given.hero.or(player.hero), std::mem::take(&mut given.stats));
                player.idle = given.idle;
            }
            if let Some(stats) = self.kept_stats.get(&player.account) {
                player.stats.clone_from(stats);
            }
            player.idle |= self.is_abandoned_practice();
            player.escaped = self.escaped.contains(&player.account);
            player.late_seconds = self.backfill.late_tick(player.account, self.tick).map(|tick| tick / self.tick_rate);
            player
        };
        slots.filter_map(Slot::participant).map(complete).collect()
    }

    /// Makes `winner` and `places` agree, and takes out what bots have won for those who left.
    fn settle_places(&self, result: &mut MatchResult) {
        let teams = usize::from(self.teams()).max(result.places.len());
        if teams < 2 {
            return;
        }
        let is_deserted = |team: u8| {
            let mut people = result.players.iter().filter(|player| player.team == team).peekable();
            !self.spec().lineup.is_empty()
                && !self.began_with_bot(team)
                && people.peek().is_some()
                && people.all(|player| player.escaped)
        };
        let key = |team: u8| match is_deserted(team) {
            true => None,
            false => {
                Some((self.attendance.forfeited_to != Some(team), result.winner != Some(team), result.place(team)))
            }
        };
        let keys: Vec<_> = (0..=u8::MAX).take(teams).map(key).map(|key| (key.is_none(), key)).collect();
        result.rank(&keys);
    }

    fn began_with_bot(&self, team: u8) -> bool {
        self.spec().lineup.iter().any(|slot| slot.team == team && slot.account.is_none())
    }

    /// Whoever gives up or idles still loses, or that would be a free way out of a match.
    fn remark(&self, player: &Participant, result: &MatchResult) -> Option<Remark> {
        match result.outcome(player) {
            Outcome::Escaped => None,
            Outcome::Won | Outcome::Drew if player.idle && player.late_seconds.is_some() => Some(Remark::NotPlayed),
            Outcome::Lost | Outcome::Drew if player.late_seconds.is_some() => Some(Remark::JoinedLate),
            Outcome::Lost | Outcome::Drew if self.was_held_back_by_stand_ins(player, result) => {
                Some(Remark::OpponentLeft)
            }
            Outcome::Won | Outcome::Drew if player.idle || !self.was_opposed(player, result) => Some(Remark::NotPlayed),
            Outcome::Won if player.late_seconds.is_some() => Some(Remark::JoinedLate),
            Outcome::Won if self.attendance.forfeited_to.is_some() => Some(Remark::OpponentLeft),
            _ => None,
        }
    }

    /// Whether someone has left each team that the player's did not beat. A late joiner's leaving changes nothing, or
    /// a friend could join the other side and leave, to spare the player a loss.
    fn was_held_back_by_stand_ins(&self, player: &Participant, result: &MatchResult) -> bool {
        let was_left =
            |team| result.players.iter().any(|it| it.team == team && it.escaped && it.late_seconds.is_none());
        let is_ahead = |team: &u8| *team != player.team && result.place(*team) <= result.place(player.team);
        let mut ahead = (0..self.teams()).filter(is_ahead).peekable();
        ahead.peek().is_some() && ahead.all(was_left)
    }

    fn was_opposed(&self, player: &Participant, result: &MatchResult) -> bool {
        let rivals = || result.players.iter().filter(|other| other.team != player.team);
        // An idler among a team's bots could have thrown the match.
        let is_of_bots = |team: u8| {
            self.began_with_bot(team)
                && rivals().all(|rival| rival.team != team || rival.escaped || rival.late_seconds.is_some())
        };
        let faced_bots = match self.teams() {
            0 => self.attendance.have_bots_played(self.now()),
            teams => (0..teams).any(|team| team != player.team && is_of_bots(team)),
        };
        // A mode may leave idlers out of its result, and a match against them is not one without opponents.
        let is_listed = |account| result.players.iter().any(|other| other.account == account);
        let has_no_rivals = || rivals().next().is_none() && self.attendance.present().all(is_listed);
        faced_bots || rivals().any(|rival| !rival.idle) || has_no_rivals()
    }
}
