//! The console's calls on what the meta game keeps: players' wallets, records and inboxes, boards, and games' own calls.

use std::collections::BTreeMap;

use pulsegate_gateway::gateway::http::Role;
use pulsegate_meta::{Mail, Tx};
use pulsegate_wire::protocol::boards::BoardView;
use pulsegate_wire::protocol::player_data::{ExportFrom, Ledger};
use pulsegate_wire::protocol::{AccountId, Refusal};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use super::calls::{Call, act, look};
use super::console::{done, failed, read, words};
use super::{MetaLine, Section};

const KEY_BYTES_MAX: usize = 256;

type Answer = Result<Value, Refusal>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Who {
    account: AccountId,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Page {
    account: AccountId,
    before: Option<u64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Export {
    account: AccountId,
    from: Option<ExportFrom>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Grant {
    account: AccountId,
    currency: String,
    /// Below 0, it takes away.
    amount: i64,
    key: String,
    reason: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Notify {
    account: AccountId,
    title: String,
    #[serde(default)]
    text: String,
    #[serde(default)]
    gift: BTreeMap<String, u64>,
    seconds: Option<u32>,
    key: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SetRecord {
    account: AccountId,
    name: String,
    value: Value,
    /// What the caller last read.
    seen: Option<Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Which {
    board: String,
    #[serde(default)]
    periods_ago: u8,
    account: Option<AccountId>,
}

/// Declares a call that reads in a transaction.
pub fn reads<B: DeserializeOwned + Send + 'static>(
    name: &'static str,
    run: fn(&mut Tx, B) -> Answer,
) -> Call<MetaLine> {
    look(name, move |line: &mut MetaLine, body| read(body).and_then(|body| line.read(move |tx| run(tx, body))))
}

/// Declares an audited call that is one transaction.
pub fn changes<B: DeserializeOwned + Send + 'static>(
    name: &'static str,
    run: fn(&mut Tx, B) -> Answer,
) -> Call<MetaLine> {
    act(name, move |line: &mut MetaLine, body| read(body).and_then(|body| line.change(move |tx| run(tx, body))))
}

pub fn sections(line: &MetaLine) -> Vec<Section> {
    let players = vec![
        reads("data", |tx, Who { account }| {
            let (records, wallet) = (tx.records_json(account)?, tx.wallet(account).balances()?);
            Ok(json!({ "records": records, "wallet": wallet, "inbox": tx.inbox(account, None)? }))
        }),
        reads("ledger", ledger),
        changes("export", |tx, Export { account, from }| match from {
            Some(from) => tx.export_lists(account, from),
            None => tx.export(account),
        }),
        changes("grant", grant),
        changes("notify", notify),
        changes("set_record", set_record),
    ];
    let boards = vec![
        reads("list", |tx, _: Value| Ok(json!({ "boards": tx.boards(), "unsettled": tx.unsettled_periods()? }))),
        reads("show", |tx, it: Which| {
            Ok(json!(tx.board(&it.board, BoardView::AroundMe, it.account, it.periods_ago)?))
        }),
        changes("remove", |tx, Which { board, periods_ago, account }| {
            let account = account.ok_or_else(|| Refusal::new(Refusal::MALFORMED, "This needs an `account`."))?;
            tx.remove_score(&board, account, periods_ago)?
                .then(done)
                .ok_or_else(|| failed("They are not on that board."))
        }),
        changes("close", |tx, it: Which| match tx.close_periods(&it.board)? {
            0 => Err(failed("No open period of that board is over by the server's clock.")),
            _ => Ok(done()),
        }),
    ];
    let mut by_section = BTreeMap::from([("players", players), ("boards", boards)]);
    let paths = Vec::from_iter(line.game.meta().console_calls().map(|(section, name)| format!("{section}/{name}")));
    for ((section, name), path) in line.game.meta().console_calls().zip(paths.clone()) {
        by_section.entry(section).or_default().push(act(name, move |line: &mut MetaLine, body| {
            let (path, body) = (path.clone(), read(body)?);
            line.change(move |tx| tx.console(&path, body))
        }));
    }
    by_section.entry("game").or_default().push(look("calls", move |_, _| Ok(json!({ "calls": paths }))));
    by_section.into_iter().map(|(name, calls)| Section::new(name, Role::Operator, line.clone(), calls)).collect()
}

fn ledger(tx: &mut Tx, Page { account, before }: Page) -> Answer {
    let mut entries = tx.wallet(account).ledger(before, Ledger::LEN_MAX + 1)?;
    let more = entries.len() > Ledger::LEN_MAX;
    entries.truncate(Ledger::LEN_MAX);
    Ok(json!(Ledger { entries, more }))
}

/// A repeat gets the first answer, with `repeated`. The same key with another `request` is a mistake, and is refused.
fn once(tx: &mut Tx, call: &str, key: &str, request: impl Serialize, work: impl FnOnce(&mut Tx) -> Answer) -> Answer {
    if !(1..=KEY_BYTES_MAX).contains(&key.len()) {
        return Err(Refusal::new(Refusal::MALFORMED, format!("A key has 1 to {KEY_BYTES_MAX} bytes.")));
    }
    // Only a hash is kept, since a key outlives its account.
    let (hash, mut repeated) = (xxh3_64(json!(request).to_string().as_bytes()), true);
    let (first_hash, mut answer): (u64, Value) = tx.once(&format!("console/{call}/{key}"), |tx| {
        repeated = false;
        Ok((hash, work(tx)?))
    })?;
    if first_hash != hash {
        return Err(Refusal::new("key_reused", "That key has been used for something else. Nothing was done."));
    }
    answer["repeated"] = repeated.into();
    Ok(answer)
}

fn grant(tx: &mut Tx, Grant { account, currency, amount, key, reason }: Grant) -> Answer {
    let reason = words("reason", reason.as_deref().unwrap_or("grant"))?;
    once(tx, "grant", &key, (account, &currency, amount), |tx| {
        let balance = match amount {
            0 => return Err(Refusal::new(Refusal::MALFORMED, "The amount cannot be 0.")),
            1.. => tx.wallet(account).earn(&currency, amount.unsigned_abs(), &reason)?,
            _ => tx.wallet(account).spend(&currency, amount.unsigned_abs(), &reason)?,
        };
        Ok(json!({ "ok": true, "balance": balance }))
    })
}

fn notify(tx: &mut Tx, Notify { account, title, text, gift, seconds, key }: Notify) -> Answer {
    let mail = Mail::new(words("title", &title)?).text(&text);
    let mail = gift.iter().fold(mail, |mail, (currency, amount)| mail.currency(currency, *amount));
    let mail = seconds.into_iter().fold(mail, Mail::lasts);
    once(tx, "notify", &key, (account, title, text, gift), |tx| {
        Ok(json!({ "ok": true, "notice": tx.notify(account, mail)? }))
    })
}

fn set_record(tx: &mut Tx, SetRecord { account, name, value, seen }: SetRecord) -> Answer {
    if let Some(seen) = seen
        && tx.records_json(account)?.get(&name).is_some_and(|held| !is_same(held, &seen))
    {
        return Err(Refusal::new("changed", "The record has changed since it was read. Nothing was done."));
    }
    tx.set_record_json(account, &name, value).map(|()| done())
}

/// JavaScript writes 1.0 as 1.
fn is_same(held: &Value, seen: &Value) -> bool {
    match (held, seen) {
        (Value::Number(held), Value::Number(seen)) if held.is_f64() => held.as_f64() == seen.as_f64(),
        (Value::Array(held), Value::Array(seen)) => {
            held.len() == seen.len() && held.iter().zip(seen).all(|(held, seen)| is_same(held, seen))
        }
        (Value::Object(held), Value::Object(seen)) => {
            held.len() == seen.len()
                && held.iter().all(|(name, held)| seen.get(name).is_some_and(|it| is_same(held, it)))
        }
        _ => held == seen,
    }
}
