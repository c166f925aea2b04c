//! Who may list, spectate and replay a match. A private one is for its players and for holders of its code.

use std::collections::BTreeMap;

use pulsegate_store::store::Vetting;
use pulsegate_wire::protocol::matches::Listing;
use pulsegate_wire::protocol::profile::DELETED_NAME;
use pulsegate_wire::protocol::{AccountId, Refusal};
use pulsegate_world::journal::{Ending, Summary};
use pulsegate_world::world::Privacy;

use super::area::Area;
use super::seating::Seating;

/// Past these, an account's oldest code makes way, and the codes of the oldest account.
const CODES_PER_ACCOUNT_MAX: usize = 8;
const ACCOUNTS_MAX: usize = 10_000;
const CODE_BYTES_MAX: usize = 16;
/// Trying a code is no quicker here than in the lobby.
const CODES_BURST: u64 = 30;
const CODES_PER_SECOND: u32 = 3;

/// A running match or a replay, as it is before anything is hidden.
pub struct Show {
    pub listing: Listing,
    /// Of its players, first those whom the listing names.
    pub accounts: Vec<AccountId>,
    pub private: Option<Privacy>,
}

impl From<(&Area, &Seating)> for Show {
    fn from((area, seating): (&Area, &Seating)) -> Self {
        let roster = seating.roster(area.span.area());
        let accounts = roster.iter().chain(&area.people).map(|person| person.account).collect();
        Self { listing: area.listing(roster), accounts, private: area.privacy().cloned() }
    }
}

impl From<Summary> for Show {
    fn from(Summary { mut listing, accounts, private, ending, .. }: Summary) -> Self {
        listing.abandoned |= ending == Ending::Abandoned;
        Self { listing, accounts, private }
    }
}

impl Show {
    pub fn masked(mut self, vetting: &Vetting) -> Listing {
        for (name, account) in self.listing.players.iter_mut().zip(&self.accounts) {
            if vetting.deleted.contains(account) {
                *name = DELETED_NAME.into();
            } else if let Some(present) = vetting.names.get(account) {
                name.clone_from(present);
            }
        }
        self.listing
    }
}

/// Someone who asks to watch, with the codes that they have shown.
#[derive(Clone)]
pub struct Visitor {
    pub account: AccountId,
    codes: Vec<String>,
}

impl Visitor {
    /// A code does nothing for one who was kicked, or who has a block with a player. Blocks are in the store, so this
    /// is asked twice: first with none, to leave out what need not be vetted.
    pub fn may_see(&self, private: Option<&Privacy>, players: &[AccountId], blocked: &[AccountId]) -> bool {
        private.is_none_or(|Privacy { code, kicked }| {
            let is_welcome = !kicked.contains(&self.account) && !players.iter().any(|player| blocked.contains(player));
            players.contains(&self.account) || (self.codes.contains(code) && is_welcome)
        })
    }

    pub fn is_let_into(&self, show: &Show, blocked: &[AccountId]) -> bool {
        self.may_see(show.private.as_ref(), &show.accounts, blocked)
    }
}

/// By account, so that they outlast a dropped link.
#[derive(Default)]
pub struct ShownCodes(BTreeMap<AccountId, Shown>);

#[derive(Default)]
struct Shown {
    codes: Vec<String>,
    /// The step by which all tries have been earned back.
    earned_back: u64,
}

impl ShownCodes {
    pub fn add(&mut self, account: AccountId, typed: &str, step: u64, tick_rate: u32) -> Result<(), Refusal> {
        let code = Privacy::code_of(typed);
        if !(1..=CODE_BYTES_MAX).contains(&code.len()) {
            return Err(Refusal::new(Refusal::MALFORMED, "That is not a code."));
        }
        if self.0.len() >= ACCOUNTS_MAX && !self.0.contains_key(&account) {
            self.0.pop_first();
        }
        let (shown, cost) = (self.0.entry(account).or_default(), u64::from(tick_rate.div_ceil(CODES_PER_SECOND)));
        let earned_back = shown.earned_back.max(step) + cost;
        if earned_back > step + CODES_BURST * cost {
            return Err(Refusal::new(Refusal::TOO_FAST, "That is too fast. Wait a moment."));
        }
        shown.earned_back = earned_back;
        shown.codes.retain(|other| *other != code);
        shown.codes.insert(0, code);
        shown.codes.truncate(CODES_PER_ACCOUNT_MAX);
        Ok(())
    }

    pub fn visitor(&self, account: AccountId) -> Visitor {
        Visitor { account, codes: self.0.get(&account).map(|shown| shown.codes.clone()).unwrap_or_default() }
    }
}
