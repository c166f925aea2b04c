//! The console's calls under `players/`: finding a player, and what can be done to one.

use pulsegate_gateway::gateway::http::Role;
use pulsegate_host::host::Whereabouts;
use pulsegate_store::accounts::HashCost;
use pulsegate_store::store::{Found, Sanction, SanctionKind, StoreThread};
use pulsegate_wire::protocol::{AccountId, Refusal};
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::calls::{act, look};
use super::console::{done, failed, read, words};
use super::store_line::ask;
use super::{HostLine, Section};

const LISTED_MAX: usize = 100;
const SHARING_MAX: usize = 20;
const QUERY_CHARS_MAX: usize = 100;
const TERM_SECONDS_MAX: u32 = 10 * 365 * 24 * 60 * 60;
/// None of these is easily taken for another. Sixteen of them hold 79 bits.
const PASSWORD_LETTERS: &[u8] = b"abcdefghjkmnpqrstuvwxyz23456789";

pub struct Players {
    pub store: StoreThread,
    pub host: HostLine,
}

#[derive(Serialize)]
struct Listed {
    #[serde(flatten)]
    found: Found,
    #[serde(flatten)]
    whereabouts: Whereabouts,
    sanctions: Vec<Shown>,
}

#[derive(Serialize)]
struct Shown {
    account: AccountId,
    kind: SanctionKind,
    reason: String,
    ends_unix_s: Option<i64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Search {
    query: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Who {
    account: AccountId,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Kick {
    account: AccountId,
    reason: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Sentence {
    account: AccountId,
    reason: String,
    /// Without it, until it is lifted.
    seconds: Option<u32>,
}

impl Players {
    pub fn section(self) -> Section {
        let calls = vec![
            look("find", |it: &mut Self, body| it.find(read(body)?)),
            look("online", |it: &mut Self, _| {
                it.list(it.host.ask(|host| host.online().take(LISTED_MAX + 1).collect())?, LISTED_MAX)
            }),
            look("sanctioned", |it: &mut Self, _| it.sanctioned()),
            look("show", |it: &mut Self, body| it.show(read(body)?)),
            act("kick", |it: &mut Self, body| it.kick(read(body)?)),
            act("mute", |it: &mut Self, body| it.impose(SanctionKind::Mute, read(body)?)),
            act("unmute", |it: &mut Self, body| it.lift(SanctionKind::Mute, read(body)?)),
            act("ban", |it: &mut Self, body| it.impose(SanctionKind::Ban, read(body)?)),
            act("unban", |it: &mut Self, body| it.lift(SanctionKind::Ban, read(body)?)),
            act("end_probation", |it: &mut Self, body| it.lift(SanctionKind::Probation, read(body)?)),
            act("reset_password", |it: &mut Self, body| it.reset_password(read(body)?)),
        ];
        Section::new("players", Role::Operator, self, calls)
    }

    fn find(&self, Search { query }: Search) -> Result<Value, Refusal> {
        if !(1..=QUERY_CHARS_MAX).contains(&query.trim().chars().count()) {
            return Err(Refusal::new(Refusal::MALFORMED, format!("A query has 1 to {QUERY_CHARS_MAX} characters.")));
        }
        self.list(ask(&self.store, move |store| store.search(&query, LISTED_MAX as u32 + 1))?, LISTED_MAX)
    }

    fn sanctioned(&self) -> Result<Value, Refusal> {
        let (sanctions, now) = (ask(&self.store, |store| store.sanctions())?, self.store.now());
        // One ban can bring about any number of probations, which would crowd out the rest.
        let imposed =
            sanctions.iter().filter(|sanction| sanction.kind != SanctionKind::Probation && sanction.holds(now));
        let mut accounts: Vec<AccountId> = imposed.rev().map(|sanction| sanction.account).collect();
        accounts.dedup();
        self.list(accounts, LISTED_MAX)
    }

    fn list(&self, mut accounts: Vec<AccountId>, count_max: usize) -> Result<Value, Refusal> {
        let more = accounts.len() > count_max;
        accounts.truncate(count_max);
        Ok(json!({ "players": self.describe(accounts)?, "more": more }))
    }

    /// Deleted accounts are left out.
    fn describe(&self, accounts: Vec<AccountId>) -> Result<Vec<Listed>, Refusal> {
        let places: Vec<_> =
            self.host.ask(|host| accounts.into_iter().map(|account| (account, host.whereabouts(account))).collect())?;
        let now = self.store.now();
        let shown = move |Sanction { account, kind, reason, ends }| Shown {
            account,
            kind,
            reason,
            ends_unix_s: ends.map(|ends| now.date_of(ends)),
        };
        ask(&self.store, move |store| {
            let mut listed = Vec::new();
            for (account, whereabouts) in places {
                let sanctions = store.sanctions_of(account, now)?.into_iter().map(shown).collect();
                listed.extend(store.found(account)?.map(|found| Listed { found, whereabouts, sanctions }));
            }
            Ok(listed)
        })
    }

    fn show(&self, Who { account }: Who) -> Result<Value, Refusal> {
        let player = self.describe(vec![account])?.pop().ok_or_else(no_such_player)?;
        let found = player.found.clone();
        let (profile, matches) = ask(&self.store, move |store| store.career(found))?;
        let record = json!({
            "experience": profile.experience,
            "wins": profile.wins,
            "losses": profile.losses,
            "escapes": profile.escapes,
            "ratings": profile.ratings,
            "guild": profile.guild,
        });
        let sharing = ask(&self.store, move |store| store.sharing_an_address(account, SHARING_MAX as u32 + 1))?;
        let same_address = self.list(sharing, SHARING_MAX)?;
        Ok(json!({ "player": player, "record": record, "matches": matches, "same_address": same_address }))
    }

    fn existing(&self, account: AccountId) -> Result<Found, Refusal> {
        ask(&self.store, move |store| store.found(account))?.ok_or_else(no_such_player)
    }

    fn kick(&self, Kick { account, reason }: Kick) -> Result<Value, Refusal> {
        let (reason, Found { name, .. }) = (words("reason", &reason)?, self.existing(account)?);
        let was_here = self.host.act(move |host, sends| host.kick(account, &reason, sends))?;
        was_here.then(done).ok_or_else(|| failed(format!("{name} is not online.")))
    }

    fn impose(&self, kind: SanctionKind, Sentence { account, reason, seconds }: Sentence) -> Result<Value, Refusal> {
        if seconds.is_some_and(|seconds| !(1..=TERM_SECONDS_MAX).contains(&seconds)) {
            let reason = format!("`seconds` is from 1 to {TERM_SECONDS_MAX}. Leave it out for no end.");
            return Err(Refusal::new(Refusal::MALFORMED, reason));
        }
        let reason = words("reason", &reason)?;
        self.existing(account)?;
        let now = self.store.now();
        let sanction = Sanction { account, kind, reason, ends: seconds.map(|seconds| now.after(seconds.into())) };
        let sanction = ask(&self.store, move |store| store.impose(&sanction, now).map(|()| sanction))?;
        self.host.tell(move |host, sends| host.impose(sanction, sends));
        Ok(done())
    }

    fn lift(&self, kind: SanctionKind, Who { account }: Who) -> Result<Value, Refusal> {
        let (name, now) = (self.existing(account)?.name, self.store.now());
        let ended = ask(&self.store, move |store| store.lift(account, kind, now))?;
        if ended.is_empty() {
            let state = match kind {
                SanctionKind::Ban => "banned",
                SanctionKind::Mute => "muted",
                SanctionKind::Probation => "on probation",
            };
            return Err(failed(format!("{name} is not {state}.")));
        }
        self.host
            .tell(move |host, sends| ended.into_iter().for_each(|(account, kind)| host.lift(account, kind, sends)));
        Ok(done())
    }

    /// The server makes the password up, so that it is a strong one and in no request that the audit log keeps.
    fn reset_password(&self, Who { account }: Who) -> Result<Value, Refusal> {
        if self.existing(account)?.guest {
            return Err(failed("A guest has no password."));
        }
        let letter = |_| char::from(*PASSWORD_LETTERS.choose(&mut rand::rng()).expect("there are letters"));
        let password = [(); 4].map(|()| (0..4).map(letter).collect::<String>()).join("-");
        let hash = HashCost::STANDARD.hash(&password, &mut rand::rng())?;
        let reset = ask(&self.store, move |store| {
            store.transaction(|store| {
                store.set_password(account, &hash)?;
                store.revoke_tokens(account, 0)?;
                store.account(account)
            })
        });
        let last_session = reset?.ok_or_else(no_such_player)?.session;
        self.host.tell(move |host, sends| host.revoke(account, last_session, sends));
        Ok(json!({ "ok": true, "password": password }))
    }
}

fn no_such_player() -> Refusal {
    Refusal::new(Refusal::NOT_FOUND, "There is no such player.")
}
