//! Kicks and sanctions as they act on links. The store owns the sanctions, and a recovery takes them from there.

use std::collections::BTreeMap;

use pulsegate_base::clock::Now;
use pulsegate_base::stream::{Conn, Outgoing, Sends};
use pulsegate_store::store::{Sanction, SanctionKind};
use pulsegate_wire::protocol::chat::Say;
use pulsegate_wire::protocol::friends::AddFriend;
use pulsegate_wire::protocol::guilds::{ApplyToGuild, InviteToGuild};
use pulsegate_wire::protocol::login::Goodbye;
use pulsegate_wire::protocol::moderation::{Measure, Moderated};
use pulsegate_wire::protocol::parties::InviteToParty;
use pulsegate_wire::protocol::{AccountId, Envelope, Header, LOBBY, Refusal};
use pulsegate_world::world::News;
use rand::RngExt;

use super::Host;

#[derive(Default)]
pub(super) struct Moderation {
    now: Now,
    /// Each with whether it held when last looked at. One that the wall clock has ended may come to hold again.
    sanctions: BTreeMap<(AccountId, SanctionKind), (Sanction, bool)>,
    /// The last session of each account whose password was reset. It may still hold a ticket.
    revoked: BTreeMap<AccountId, u32>,
    /// Links that have been told why they end, each with its greeting and its last step. A goodbye has no words,
    /// and does not wait for messages that are on their way.
    leaving: Vec<(Conn, u32, u64)>,
}

impl Moderation {
    fn refusal(&self, account: AccountId, kind: SanctionKind) -> Option<Refusal> {
        self.sanctions.get(&(account, kind))?.0.refusal(self.now)
    }

    pub fn check_request(&self, account: AccountId, header: &Header) -> Result<(), Refusal> {
        let invites = header.is_command::<InviteToParty>()
            || header.is_command::<InviteToGuild>()
            || header.is_command::<ApplyToGuild>()
            || header.is_command::<AddFriend>();
        let barred_by: &[SanctionKind] = match header.is_command::<Say>() {
            true => &[SanctionKind::Mute, SanctionKind::Probation],
            false if invites => &[SanctionKind::Probation],
            false => &[],
        };
        barred_by.iter().find_map(|kind| self.refusal(account, *kind)).map_or(Ok(()), Err)
    }
}

impl Host {
    /// The time by which sanctions end. To be given before each step, and before anything else that is done for it.
    pub fn set_time(&mut self, now: Now) {
        self.moderation.now = now;
    }

    /// The date is the step's, also before the first [`Host::set_time`].
    pub(super) fn now(&self) -> Now {
        let mut now = self.moderation.now;
        now.unix_s = self.unix_s;
        now
    }

    /// For a start, when nobody has a link.
    pub fn recall(&mut self, sanctions: Vec<Sanction>) {
        for sanction in sanctions {
            let holds = sanction.holds(self.moderation.now);
            self.moderation.sanctions.insert((sanction.account, sanction.kind), (sanction, holds));
        }
    }

    /// Puts a sanction into force at once, in place of any of the same kind. The caller saves it in the store.
    pub fn impose(&mut self, sanction: Sanction, sends: &mut Sends) {
        let (account, kind) = (sanction.account, sanction.kind);
        self.recall(vec![sanction]);
        self.enforce(account, kind, sends);
    }

    /// Ends the account's sanction of this kind, if it has one. The caller removes it from the store.
    pub fn lift(&mut self, account: AccountId, kind: SanctionKind, sends: &mut Sends) {
        if self.moderation.sanctions.remove(&(account, kind)).is_some() {
            self.enforce(account, kind, sends);
        }
    }

    /// Acts on the sanctions that have ended, or that hold again.
    pub(super) fn review_sanctions(&mut self, sends: &mut Sends) {
        let (now, mut changed) = (self.moderation.now, Vec::new());
        self.moderation.sanctions.retain(|key, (sanction, held)| {
            if std::mem::replace(held, sanction.holds(now)) != *held {
                changed.push(*key);
            }
            sanction.ends.is_none_or(|ends| now.run_s < ends.run_s)
        });
        changed.into_iter().for_each(|(account, kind)| self.enforce(account, kind, sends));
    }

    /// For when a sanction has begun or ceased to hold.
    fn enforce(&mut self, account: AccountId, kind: SanctionKind, sends: &mut Sends) {
        match (kind, self.moderation.refusal(account, kind)) {
            (SanctionKind::Ban, Some(why)) => self.expel(account, Measure::Banned, why.reason, sends),
            (SanctionKind::Ban, None) => {}
            (SanctionKind::Mute, Some(why)) => self.tell_of(account, Measure::Muted, why.reason, sends),
            (SanctionKind::Mute, None) => self.tell_of(account, Measure::Unmuted, "You can chat again.".into(), sends),
            (SanctionKind::Probation, why) => self.tell_lobby(News::Probation { account, holds: why.is_some() }),
        }
    }

    /// Ends the account's link, and gives up its seat, ticket and party. False if it has neither link nor seat.
    pub fn kick(&mut self, account: AccountId, reason: &str, sends: &mut Sends) -> bool {
        let is_here = self.links.of(account).is_some() || self.seating.room_of(account).is_some();
        if is_here {
            self.expel(account, Measure::Kicked, format!("An operator has disconnected you. Reason: {reason}"), sends);
        }
        is_here
    }

    /// Ends the link of this session or an earlier one, now and if a ticket opens another.
    pub fn revoke(&mut self, account: AccountId, last_session: u32, sends: &mut Sends) {
        self.moderation.revoked.insert(account, last_session);
        if let Some((conn, _)) = self.links.of(account) {
            self.check_newcomer(conn, sends);
        }
    }

    /// A ticket may have been taken before its account was banned or signed out.
    pub(super) fn check_newcomer(&mut self, conn: Conn, sends: &mut Sends) {
        let Some((account, session)) = self.links.get(conn).map(|link| (link.who.id, link.who.session)) else { return };
        if self.moderation.refusal(account, SanctionKind::Probation).is_some() {
            self.enforce(account, SanctionKind::Probation, sends);
        }
        if let Some(why) = self.moderation.refusal(account, SanctionKind::Ban) {
            self.expel(account, Measure::Banned, why.reason, sends);
        } else if self.moderation.revoked.get(&account).is_some_and(|last| session <= *last) {
            self.stop_listening(conn);
            sends.push(conn, Outgoing::Dismiss(Goodbye::SignedOut));
        }
    }

    pub(super) fn dismiss_the_expelled(&mut self, sends: &mut Sends) {
        for (conn, greeting, _) in self.moderation.leaving.extract_if(.., |(.., last_step)| *last_step <= self.steps) {
            if self.links.get(conn).is_some_and(|link| link.greeting == greeting) {
                sends.push(conn, Outgoing::Dismiss(Goodbye::Removed));
            }
        }
    }

    fn expel(&mut self, account: AccountId, measure: Measure, text: String, sends: &mut Sends) {
        self.tell_of(account, measure, text, sends);
        self.tell_lobby(News::Expelled(account));
        if let Some((conn, _)) = self.links.of(account) {
            let greeting = self.stop_listening(conn);
            self.moderation.leaving.push((conn, greeting, self.steps + u64::from(self.tick_rate)));
        }
    }

    /// Gives the link a greeting that its client is never told, so that none of its requests is taken.
    fn stop_listening(&mut self, conn: Conn) -> u32 {
        let (greeting, link) = (self.random.random(), self.links.get(conn).expect("just found"));
        (link.greeting, link.greeted) = (greeting, false);
        greeting
    }

    fn tell_of(&self, account: AccountId, measure: Measure, text: String, sends: &mut Sends) {
        self.links.tell_account(account, &Envelope::event(LOBBY, &Moderated { measure, text }), sends);
    }
}
