//! Blocks and kicks. Whispers, invitations, and every way into a party or a private room are decided here.

use pulsegate_wire::protocol::{AccountId, Refusal};

use super::cached_profiles::CachedProfile;
use super::lobby_world::LobbyWorld;

/// Those whom someone would join.
pub struct Company<'a> {
    pub people: Vec<AccountId>,
    pub kicked: &'a [AccountId],
}

impl LobbyWorld<'_> {
    /// Whether `listener` gets what `speaker` says. Nobody does until their blocks have been read.
    pub fn hears(&self, listener: AccountId, speaker: AccountId) -> bool {
        self.of_member::<CachedProfile>(listener)
            .is_some_and(|cached_profile| !cached_profile.blocked.contains(&speaker))
    }

    /// Whoever made it. Refuses while that is not known.
    fn has_block(&self, one: AccountId, other: AccountId) -> Result<bool, Refusal> {
        Ok(self.cached_profile(one)?.blocked.contains(&other) || self.cached_profile(other)?.blocked.contains(&one))
    }

    /// Refuses unless `other` is someone else, who is online, with no block between the two.
    pub fn refuse_unless_reachable(&self, me: AccountId, other: AccountId) -> Result<(), Refusal> {
        if me == other {
            return Err(Refusal::new(Refusal::NOT_ALLOWED, "That is you."));
        }
        if !self.is_online(other) {
            return Err(Refusal::new(Refusal::OFFLINE, "That player is not online."));
        }
        if self.has_block(me, other)? {
            let reason = format!("There is a block between you and {}.", self.name(other));
            return Err(Refusal::new(Refusal::BLOCKED, reason));
        }
        Ok(())
    }

    /// Refuses if `account` has been kicked from the company or has a block with anyone in it, in words for `me`.
    pub fn refuse_unless_welcome(&self, me: AccountId, account: AccountId, company: &Company) -> Result<(), Refusal> {
        let who = || if account == me { "you".into() } else { self.name(account) };
        if company.kicked.contains(&account) {
            let reason = format!("After a kick, only the leader can invite {} back.", who());
            return Err(Refusal::new(Refusal::NOT_ALLOWED, reason));
        }
        for &other in &company.people {
            if self.has_block(account, other)? {
                let reason = format!("There is a block between {} and one of the players.", who());
                return Err(Refusal::new(Refusal::BLOCKED, reason));
            }
        }
        Ok(())
    }
}
