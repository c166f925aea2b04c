//! Kicks, bans and mutes as they act on links. The store owns the sanctions, and no journal holds them.

use std::collections::BTreeMap;

use pulsegate_shared::protocol::chat::Say;
use pulsegate_shared::protocol::login::Goodbye;
use pulsegate_shared::protocol::moderation::{Measure, Moderated};
use pulsegate_shared::protocol::{AccountId, Envelope, Header, LOBBY, Refusal};
use rand::RngExt;

use super::Host;
use crate::store::{Sanction, SanctionKind};
use crate::stream::{Conn, Outgoing, Sends};
use crate::world::News;

#[derive(Default)]
pub(super) struct Moderation {
    sanctions: BTreeMap<(AccountId, SanctionKind), Sanction>,
    /// The last session of each account whose password was reset. It may still hold a ticket.
    revoked: BTreeMap<AccountId, u32>,
    /// Links that have been told why they end, each with its greeting and its last step. A goodbye has no words,
    /// and does not wait for messages that are on their way.
    leaving: Vec<(Conn, u32, u64)>,
}

impl Moderation {
    fn refusal(&self, account: AccountId, kind: SanctionKind, unix_s: i64) -> Option<Refusal> {
        self.sanctions.get(&(account, kind))?.refusal(unix_s)
    }

    pub fn check_request(&self, account: AccountId, header: &Header, unix_s: i64) -> Result<(), Refusal> {
        let mute = header.is_command::<Say>().then(|| self.refusal(account, SanctionKind::Mute, unix_s));
        mute.flatten().map_or(Ok(()), Err)
    }
}

impl Host {
    /// For a start, when nobody has a link.
    pub fn recall(&mut self, sanctions: Vec<Sanction>) {
        self.moderation.sanctions.extend(sanctions.into_iter().map(|each| ((each.account, each.kind), each)));
    }

    pub fn impose(&mut self, sanction: Sanction, sends: &mut Sends) {
        let (account, kind, refusal) = (sanction.account, sanction.kind, sanction.refusal(self.unix_s));
        self.recall(vec![sanction]);
        match (kind, refusal) {
            (SanctionKind::Ban, Some(why)) => self.expel(account, Measure::Banned, why.reason, sends),
            (SanctionKind::Mute, Some(why)) => self.tell_of(account, Measure::Muted, why.reason, sends),
            (_, None) => {}
        }
    }

    pub fn lift(&mut self, account: AccountId, kind: SanctionKind, sends: &mut Sends) {
        if self.moderation.sanctions.remove(&(account, kind)).is_some() && kind == SanctionKind::Mute {
            self.tell_of(account, Measure::Unmuted, "You can chat again.".into(), sends);
        }
    }

    /// Ends the account's link, and gives up its seat, ticket and party. False if it has neither link nor seat.
    pub fn kick(&mut self, account: AccountId, reason: &str, sends: &mut Sends) -> bool {
        let is_here = self.links.of(account).is_some() || self.links.is_assigned(account);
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
        if let Some(why) = self.moderation.refusal(account, SanctionKind::Ban, self.unix_s) {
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
