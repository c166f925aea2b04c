//! Notices that wait for a player, and the gifts that come with them.

use std::collections::BTreeMap;
use std::sync::Arc;

use pulsegate_store::store::Sql;
use pulsegate_store::store::calls::SocialNotice;
use pulsegate_wire::protocol::inbox::{
    ClaimGift, DeleteNotice, GetInbox, Gift, Inbox, InboxChanged, InboxNotice, ReadInbox,
};
use pulsegate_wire::protocol::login::Empty;
use pulsegate_wire::protocol::{AccountId, Refusal};
use rusqlite::{Row, params};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::limits::BALANCE_MAX;
use crate::outside::{Json, read_stored};
use crate::{Meta, Tx};

/// In one inbox. One more pushes out the oldest that has no unclaimed gift, and is refused if all have one.
const NOTICES_MAX: u32 = 200;
const TITLE_CHARS_MAX: usize = 100;
const TEXT_CHARS_MAX: usize = 2000;
/// As JSON.
const GIFT_BYTES_MAX: usize = 4096;
const EXPIRED_PER_ROUND_MAX: u32 = 1000;
/// A notice's whole title.
const TITLE: &str = "coalesce((SELECT name || ' ' FROM accounts WHERE accounts.id = about), '') || title";
/// With the account as `?1` and running time as `?2`.
const LIVE: &str = "account = ?1 AND (expires_run IS NULL OR expires_run > ?2)";

pub(crate) type OnGift = Arc<dyn Fn(&mut Tx, AccountId, Value) -> Result<(), Refusal> + Send + Sync>;

/// A notice to be sent with [`Tx::notify`].
#[derive(Debug, Clone, Default)]
pub struct Mail {
    title: String,
    text: String,
    parcel: Parcel,
    lasts_s: Option<u32>,
    /// The player whose name goes before the title.
    about: Option<AccountId>,
}

/// A gift as it is stored.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
struct Parcel {
    currencies: BTreeMap<String, u64>,
    items: Vec<Item>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Item {
    kind: String,
    label: String,
    value: Value,
}

impl Mail {
    /// With a title of 1 to 100 characters.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// Up to 2,000 characters.
    pub fn text(self, text: impl Into<String>) -> Self {
        Self { text: text.into(), ..self }
    }

    /// Adds to the gift an amount that goes to the wallet. 0 adds nothing.
    pub fn currency(mut self, currency: &str, amount: u64) -> Self {
        if amount > 0 {
            let sum = self.parcel.currencies.entry(currency.into()).or_default();
            *sum = sum.saturating_add(amount);
        }
        self
    }

    /// Adds to the gift a thing of the game's own. Players see `label`, and [`Meta::on_gift`] of `kind` gets `value`.
    pub fn item(mut self, kind: &str, label: impl Into<String>, value: &impl Serialize) -> Self {
        self.parcel.items.push(Item { kind: kind.into(), label: label.into(), value: json!(value) });
        self
    }

    /// Deletes it, with its gift, after this much running time. Otherwise it stays.
    pub fn lasts(self, seconds: u32) -> Self {
        Self { lasts_s: Some(seconds), ..self }
    }
}

impl From<Parcel> for Gift {
    fn from(Parcel { currencies, items }: Parcel) -> Self {
        Self { currencies, items: items.into_iter().map(|item| item.label).collect() }
    }
}

impl Meta {
    /// Says how a [`Mail::item`] of this kind is handed over. A refusal leaves the whole gift unclaimed.
    ///
    /// # Panics
    /// If the kind has been declared before.
    pub fn on_gift<T: DeserializeOwned>(
        &mut self,
        kind: &'static str,
        give: impl Fn(&mut Tx, AccountId, T) -> Result<(), Refusal> + Send + Sync + 'static,
    ) {
        let give: OnGift = Arc::new(move |tx, account, value| give(tx, account, read_stored(value)?));
        assert!(self.gifts.insert(kind, give).is_none(), "two kinds of gift are named {kind}");
    }

    fn gift_named(&self, kind: &str) -> Result<&OnGift, Refusal> {
        self.gifts.get(kind).ok_or_else(|| Refusal::new(Refusal::NOT_FOUND, format!("No game here gives a {kind}.")))
    }
}

pub(crate) fn plugin(meta: &mut Meta) {
    meta.handle(|tx, me, GetInbox { before }| tx.inbox(me, before));
    meta.handle(mark_read);
    meta.handle(claim);
    meta.handle(delete);
    meta.every(5, |tx| {
        let sql = "DELETE FROM notices WHERE id IN (SELECT id FROM notices WHERE expires_run <= ? LIMIT ?)";
        let run_s = tx.now.run_s;
        tx.sql(|db| db.run(sql, params![run_s, EXPIRED_PER_ROUND_MAX])).map(drop)
    });
    meta.on_export("inbox", |tx, account| Ok(json!(tx.notices(account, None, NOTICES_MAX)?)));
}

impl Tx<'_> {
    /// Puts a notice in an inbox, and gives its id. Refuses an unknown account, currency or kind of item, a notice
    /// past its limits, and with `full` an inbox that holds 200 unclaimed gifts.
    pub fn notify(&mut self, to: AccountId, mail: Mail) -> Result<i64, Refusal> {
        let Mail { title, text, parcel, lasts_s, about } = mail;
        let gift = (!parcel.currencies.is_empty() || !parcel.items.is_empty()).then(|| json!(parcel).to_string());
        if !(1..=TITLE_CHARS_MAX).contains(&title.chars().count()) || text.chars().count() > TEXT_CHARS_MAX {
            let reason = format!(
                "A notice has a title of 1 to {TITLE_CHARS_MAX} characters, and a text of up to {TEXT_CHARS_MAX}."
            );
            return Err(Refusal::new(Refusal::MALFORMED, reason));
        }
        if gift.as_ref().is_some_and(|gift| gift.len() > GIFT_BYTES_MAX) {
            return Err(Refusal::new(Refusal::TOO_BIG, format!("A gift has at most {GIFT_BYTES_MAX} bytes of JSON.")));
        }
        self.require(to)?;
        for (currency, amount) in &parcel.currencies {
            self.wallet(to).balance(currency)?;
            if *amount > BALANCE_MAX {
                return Err(Refusal::new(Refusal::TOO_BIG, format!("No wallet holds over {BALANCE_MAX} {currency}.")));
            }
        }
        parcel.items.iter().try_for_each(|item| self.meta().gift_named(&item.kind).map(drop))?;
        self.make_room(to)?;
        let now = self.now;
        let expires_run = lasts_s.map(|seconds| now.run_s + i64::from(seconds));
        let sql = "INSERT INTO notices VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, 0, ?4 NOT NULL, ?7) RETURNING id";
        let id = self.sql(|db| db.value(sql, params![to, title, text, gift, now.unix_s, expires_run, about]))?;
        let title = self.sql(|db| db.value(&format!("SELECT {TITLE} FROM notices WHERE id = ?"), [id]))?;
        self.tell_of_inbox(to, Some(title)).map(|()| id)
    }

    /// It replaces an earlier notice of the same words, so that nobody can fill another's inbox by repeating a deed.
    /// The deed stands even if its notice is refused.
    pub(crate) fn notify_socially(&mut self, SocialNotice { to, about, title }: SocialNotice) {
        _ = self.attempt(|tx| {
            about.map(|about| tx.require(about)).transpose()?;
            let sql = "DELETE FROM notices WHERE account = ? AND about IS ? AND title = ? AND gift IS NULL";
            tx.sql(|db| db.run(sql, params![to, about, title]))?;
            tx.notify(to, Mail { about, ..Mail::new(title).lasts(SocialNotice::LIFE_SECONDS) })
        });
    }

    /// A page of an inbox, the newest first. `before` is the last id of the page before.
    pub fn inbox(&mut self, account: AccountId, before: Option<i64>) -> Result<Inbox, Refusal> {
        let mut notices = self.notices(account, before, Inbox::LEN_MAX as u32 + 1)?;
        let more = notices.len() > Inbox::LEN_MAX;
        notices.truncate(Inbox::LEN_MAX);
        Ok(Inbox { notices, more, waiting: self.waiting(account)? })
    }

    fn make_room(&mut self, account: AccountId) -> Result<(), Refusal> {
        let run_s = self.now.run_s;
        let sql = "DELETE FROM notices WHERE id =
                   (SELECT min(id) FROM notices WHERE account = ? AND (NOT unclaimed OR expires_run <= ?))";
        let has_room = self.sql(|db| {
            let count: u32 = db.value("SELECT count(*) FROM notices WHERE account = ?", [account])?;
            Ok(count < NOTICES_MAX || db.run(sql, params![account, run_s])? > 0)
        })?;
        let full = || Refusal::new(Refusal::FULL, format!("That inbox holds {NOTICES_MAX} unclaimed gifts."));
        has_room.then_some(()).ok_or_else(full)
    }

    fn notices(&mut self, account: AccountId, before: Option<i64>, count: u32) -> Result<Vec<InboxNotice>, Refusal> {
        let now = self.now;
        let read = |row: &Row| {
            let gift = row.get::<_, Option<Json<Parcel>>>("gift")?.map(|Json(parcel)| Gift::from(parcel));
            Ok(InboxNotice {
                id: row.get("id")?,
                title: row.get("whole_title")?,
                text: row.get("text")?,
                sent_unix_s: row.get("sent_at")?,
                expires_unix_s: row.get::<_, Option<i64>>("expires_run")?.map(|run_s| now.unix_s + run_s - now.run_s),
                read: row.get("read")?,
                claimed: gift.is_some() && !row.get::<_, bool>("unclaimed")?,
                gift,
            })
        };
        let sql =
            format!("SELECT *, {TITLE} AS whole_title FROM notices WHERE {LIVE} AND id < ?3 ORDER BY id DESC LIMIT ?4");
        self.sql(|db| db.rows(&sql, params![account, now.run_s, before.unwrap_or(i64::MAX), count], read))
    }

    /// Its gift, while that is unclaimed.
    fn unclaimed(&mut self, account: AccountId, notice: i64) -> Result<Option<Parcel>, Refusal> {
        let (sql, run_s) =
            (format!("SELECT iif(unclaimed, gift, NULL) FROM notices WHERE {LIVE} AND id = ?3"), self.now.run_s);
        let found: Option<Option<Json<Parcel>>> =
            self.sql(|db| db.row(&sql, params![account, run_s, notice], |row| row.get(0)))?;
        let gift = found.ok_or_else(|| Refusal::new(Refusal::NOT_FOUND, "That notice is not in your inbox."))?;
        Ok(gift.map(|Json(parcel)| parcel))
    }

    fn waiting(&mut self, account: AccountId) -> Result<u32, Refusal> {
        let (sql, run_s) =
            (format!("SELECT count(*) FROM notices WHERE {LIVE} AND (unclaimed OR NOT read)"), self.now.run_s);
        self.sql(|db| db.value(&sql, params![account, run_s]))
    }

    fn tell_of_inbox(&mut self, account: AccountId, arrived: Option<String>) -> Result<(), Refusal> {
        let waiting = self.waiting(account)?;
        self.tell(account, &InboxChanged { waiting, arrived });
        Ok(())
    }
}

fn mark_read(tx: &mut Tx, me: AccountId, ReadInbox { through }: ReadInbox) -> Result<Empty, Refusal> {
    let sql = "UPDATE notices SET read = 1 WHERE account = ? AND id <= ? AND NOT read";
    if tx.sql(|db| db.run(sql, params![me, through]))? > 0 {
        tx.tell_of_inbox(me, None)?;
    }
    Ok(Empty {})
}

fn claim(tx: &mut Tx, me: AccountId, ClaimGift { notice }: ClaimGift) -> Result<Gift, Refusal> {
    let taken = || Refusal::new(ClaimGift::ALREADY_CLAIMED, "That notice has no gift left to claim.");
    let parcel = tx.unclaimed(me, notice)?.ok_or_else(taken)?;
    tx.sql(|db| db.run("UPDATE notices SET unclaimed = 0, read = 1 WHERE id = ?", [notice]))?;
    for (currency, amount) in &parcel.currencies {
        tx.wallet(me).earn(currency, *amount, "gift")?;
    }
    for Item { kind, value, .. } in &parcel.items {
        tx.meta().gift_named(kind)?(tx, me, value.clone())?;
    }
    tx.tell_of_inbox(me, None).map(|()| parcel.into())
}

fn delete(tx: &mut Tx, me: AccountId, DeleteNotice { notice }: DeleteNotice) -> Result<Empty, Refusal> {
    if tx.unclaimed(me, notice)?.is_some() {
        return Err(Refusal::new(DeleteNotice::UNCLAIMED, "Claim its gift first."));
    }
    tx.sql(|db| db.run("DELETE FROM notices WHERE id = ?", [notice]))?;
    tx.tell_of_inbox(me, None).map(|()| Empty {})
}
