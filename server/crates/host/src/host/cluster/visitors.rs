//! Whom a room node lets in: whoever shows a pass.

use std::collections::{BTreeMap, BTreeSet};

use pulsegate_wire::protocol::login::Goodbye;
use pulsegate_wire::protocol::{AccountId, AreaId, Refusal};

use super::Action;
use crate::cluster::Admission;

#[derive(Default)]
pub struct Visitors {
    /// The room of each account's latest pass, and whether that is for watching.
    admitted: BTreeMap<AccountId, (AreaId, bool)>,
    /// The lobby's last word on who may watch. Until there is one, nobody may.
    spectators: BTreeSet<(AreaId, AccountId)>,
    /// The newest that each account has come to each room with.
    sessions: BTreeMap<AreaId, BTreeMap<AccountId, u32>>,
}

pub fn not_here() -> Refusal {
    Refusal::new(Refusal::NOT_FOUND, "That match is not running on this machine.")
}

impl Visitors {
    pub fn admit(&mut self, &Admission { ref who, area, watching }: &Admission) -> Result<(), Refusal> {
        if watching && !self.spectators.contains(&(area, who.id)) {
            return Err(Refusal::new(Refusal::NOT_ALLOWED, "The lobby does not list you as watching that match."));
        }
        let newest = self.sessions.entry(area).or_default().entry(who.id).or_default();
        if who.session < *newest {
            return Err(Refusal::new(Refusal::SUPERSEDED, Goodbye::Superseded.to_string()));
        }
        *newest = who.session;
        self.admitted.insert(who.id, (area, watching));
        Ok(())
    }

    /// A link to a node has no welcome: it is for one room, and enters it as soon as that has its seat.
    pub fn receive(&self, account: AccountId) -> Action {
        match self.admitted.get(&account) {
            Some(&(area, true)) => Action::Spectate(account, area),
            Some(&(area, false)) => Action::Assign(account, area),
            None => Action::Dismiss(account, Goodbye::BadTicket),
        }
    }

    pub fn set_spectators(&mut self, spectators: BTreeSet<(AreaId, AccountId)>, out: &mut Vec<Action>) {
        let unlisted = self
            .admitted
            .extract_if(.., |account, (area, watching)| *watching && !spectators.contains(&(*area, *account)));
        out.extend(unlisted.map(|(account, _)| Action::Dismiss(account, Goodbye::Removed)));
        self.spectators = spectators;
    }

    pub fn dismiss(&mut self, id: AreaId, out: &mut Vec<Action>) {
        self.sessions.remove(&id);
        let visitors = self.admitted.extract_if(.., |_, (area, _)| *area == id);
        out.extend(visitors.map(|(account, _)| Action::Dismiss(account, Goodbye::Stopping)));
    }
}
