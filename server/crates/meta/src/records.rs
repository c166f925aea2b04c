//! Reading and changing records. A transaction decodes each once, and writes back those that have changed.

use std::any::{Any, TypeId, type_name};
use std::collections::BTreeMap;
use std::fmt::Display;

use pulsegate_store::store::Sql;
use pulsegate_wire::protocol::player_data::{GetRecords, RecordChanged, Records};
use pulsegate_wire::protocol::{AccountId, Envelope, LOBBY, Refusal};
use rusqlite::params;
use serde_json::{Map, Value};

use crate::limits::{KEY_BYTES_MAX, RECORD_BYTES_MAX, RECORD_DEPTH_MAX, RECORDS_PER_TRANSACTION_MAX, at_most};
use crate::tx::Consequence;
use crate::{Meta, Record, RecordKind, Tx};

pub(crate) fn plugin(meta: &mut Meta) {
    meta.handle(get_records);
}

/// A record's kind, by its number, and whose it is.
pub(crate) type Place = (usize, Owner);

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Owner {
    Account(AccountId),
    Key(String),
}

pub(crate) struct Opened {
    value: Box<dyn Any>,
    stored: Stored,
    unknown_fields: Map<String, Value>,
    may_have_changed: bool,
}

/// What the database has in a record's place.
enum Stored {
    Nothing,
    /// Without the fields that this build does not know.
    Json(Value),
    /// Whatever it is, it is to be replaced.
    Outdated,
}

impl Tx<'_> {
    /// A copy of an account's record, or its default if it has never been written. Refuses if there is no such
    /// account. Panics unless [`Meta::record`] has registered `T`.
    pub fn get<T: Record>(&mut self, account: AccountId) -> Result<T, Refusal> {
        self.typed(Owner::Account(account), false).cloned()
    }

    /// Like [`Tx::get`], to change it. It is written when the handler succeeds.
    pub fn get_mut<T: Record>(&mut self, account: AccountId) -> Result<&mut T, Refusal> {
        self.typed(Owner::Account(account), true)
    }

    /// A copy of the shared record under a key, or its default. For one of a kind, use the key `""`. Panics unless
    /// [`Meta::shared`] has registered `T`.
    pub fn shared<T: Record>(&mut self, key: &str) -> Result<T, Refusal> {
        self.typed(Owner::Key(key.into()), false).cloned()
    }

    /// Like [`Tx::shared`], to change it.
    pub fn shared_mut<T: Record>(&mut self, key: &str) -> Result<&mut T, Refusal> {
        self.typed(Owner::Key(key.into()), true)
    }

    /// Deletes the shared record under a key, so that it has its default again.
    pub fn remove_shared<T: Record>(&mut self, key: &str) -> Result<(), Refusal> {
        let kind = self.kind_of(TypeId::of::<T>(), type_name::<T>(), true);
        self.records.remove(&(kind, Owner::Key(key.into())));
        let name = self.meta().records[kind].name;
        self.sql(|db| db.run("DELETE FROM shared_records WHERE name = ? AND key = ?", [name, key])).map(drop)
    }

    /// The keys of the shared `T`s that have been written, ascending from `from`: at most `count`, and at most
    /// [`RECORDS_PER_TRANSACTION_MAX`].
    pub fn shared_keys<T: Record>(&mut self, from: &str, count: usize) -> Result<Vec<String>, Refusal> {
        let name = self.meta().records[self.kind_of(TypeId::of::<T>(), type_name::<T>(), true)].name;
        self.write_records()?;
        let sql = "SELECT key FROM shared_records WHERE name = ? AND key >= ? ORDER BY key LIMIT ?";
        self.sql(|db| {
            db.rows(sql, params![name, from, count.min(RECORDS_PER_TRANSACTION_MAX) as u32], |row| row.get(0))
        })
    }

    /// Every record of an account as JSON, by name, the hidden ones too. One that this build does not know or cannot
    /// read is given as it is stored.
    pub fn records_json(&mut self, account: AccountId) -> Result<BTreeMap<String, Value>, Refusal> {
        self.require(account)?;
        self.write_records()?;
        let sql = "SELECT name, value FROM records WHERE account = ?";
        let rows: Vec<(String, String)> = self.sql(|db| db.rows(sql, [account], |row| row.try_into()))?;
        let parse = |text: String| serde_json::from_str(&text).unwrap_or(Value::String(text));
        let mut all: BTreeMap<_, _> = rows.into_iter().map(|(name, text)| (name, parse(text))).collect();
        for (number, kind) in self.meta().records.iter().enumerate().filter(|(_, kind)| !kind.is_shared) {
            if let Ok(opened) = self.open((number, Owner::Account(account))) {
                all.insert(kind.name.into(), with_fields(to_json(kind, &*opened.value)?, &opened.unknown_fields));
            }
        }
        Ok(all)
    }

    /// Replaces an account's record, even one that could not be read. Refuses JSON that does not fit its type.
    pub fn set_record_json(&mut self, account: AccountId, name: &str, mut json: Value) -> Result<(), Refusal> {
        let mut kinds = self.meta().records.iter().enumerate();
        let (number, kind) = kinds.find(|(_, kind)| kind.name == name && !kind.is_shared).ok_or_else(no_such_record)?;
        self.require(account)?;
        let (place, unknown_fields) = ((number, Owner::Account(account)), kind.take_unknown_fields(&mut json));
        let misfit = |why: &dyn Display| Refusal::new(Refusal::MALFORMED, format!("That is no `{name}`: {why}."));
        // A field that another build has written may stay. Any other is a slip of the pen.
        let kept = self.open(place.clone()).map(|old| old.unknown_fields.clone()).unwrap_or_default();
        if let Some(field) = unknown_fields.keys().find(|field| !kept.contains_key(*field)) {
            return Err(misfit(&format_args!("it has no field `{field:.40}`")));
        }
        let value = (kind.decode)(&json).map_err(|error| misfit(&error))?;
        self.records.insert(place, Opened { value, stored: Stored::Outdated, unknown_fields, may_have_changed: true });
        self.write_records()
    }

    fn typed<T: Record>(&mut self, owner: Owner, changes: bool) -> Result<&mut T, Refusal> {
        let kind = self.kind_of(TypeId::of::<T>(), type_name::<T>(), matches!(owner, Owner::Key(_)));
        let opened = self.open((kind, owner))?;
        opened.may_have_changed |= changes;
        Ok(opened.value.downcast_mut().expect("this kind's type"))
    }

    fn kind_of(&self, of_type: TypeId, type_name: &str, is_shared: bool) -> usize {
        let (meta, call) = (self.meta(), if is_shared { "shared" } else { "record" });
        let kind = meta.record_of_type.get(&of_type).filter(|kind| meta.records[**kind].is_shared == is_shared);
        *kind.unwrap_or_else(|| panic!("register {type_name} with `meta.{call}` first"))
    }

    fn open(&mut self, place: Place) -> Result<&mut Opened, Refusal> {
        if !self.records.contains_key(&place) {
            at_most(self.records.len() + 1, RECORDS_PER_TRANSACTION_MAX, "records in a transaction")?;
            let opened = self.read(&self.meta().records[place.0], &place.1)?;
            return Ok(self.records.entry(place).or_insert(opened));
        }
        Ok(self.records.get_mut(&place).expect("just seen"))
    }

    fn read(&self, kind: &RecordKind, owner: &Owner) -> Result<Opened, Refusal> {
        let row: Option<(u32, String)> = match owner {
            Owner::Account(account) => {
                let sql = "SELECT version, value FROM records WHERE account = ? AND name = ?";
                let row = self.sql(|db| db.row(sql, params![account, kind.name], |row| row.try_into()))?;
                row.map_or_else(|| self.require(*account).map(|()| None), |row| Ok(Some(row)))?
            }
            Owner::Key(key) => {
                at_most(key.len(), KEY_BYTES_MAX, "bytes in a key")?;
                let sql = "SELECT version, value FROM shared_records WHERE name = ? AND key = ?";
                self.sql(|db| db.row(sql, [kind.name, key], |row| row.try_into()))?
            }
        };
        let Some((version, text)) = row else {
            let value = (kind.default)();
            return Ok(Opened { value, stored: Stored::Nothing, unknown_fields: Map::new(), may_have_changed: false });
        };
        // A default in its place would be written back, and the player's own be lost.
        let unreadable = |why: String| {
            tracing::error!("the record `{}` of {owner:?} cannot be read, and is left as it is: {why}", kind.name);
            Refusal::new(Refusal::UNAVAILABLE, format!("This server cannot read the record `{}`.", kind.name))
        };
        let mut json = kind.upgrade(version, &text).map_err(unreadable)?;
        let unknown_fields = kind.take_unknown_fields(&mut json);
        let value = (kind.decode)(&json).map_err(|error| unreadable(error.to_string()))?;
        Ok(Opened { value, stored: Stored::Json(json), unknown_fields, may_have_changed: false })
    }

    pub(crate) fn write_records(&mut self) -> Result<(), Refusal> {
        self.refuse_excess()?;
        let mut records = std::mem::take(&mut self.records);
        let mut changed = records.iter_mut().filter(|(_, opened)| opened.may_have_changed);
        let outcome = changed.try_for_each(|((kind, owner), it)| self.write(&self.meta().records[*kind], owner, it));
        self.records = records;
        outcome
    }

    fn write(&mut self, kind: &RecordKind, owner: &Owner, opened: &mut Opened) -> Result<(), Refusal> {
        let json = to_json(kind, &*opened.value)?;
        let is_unchanged = match &opened.stored {
            Stored::Nothing => to_json(kind, &*(kind.default)())? == json,
            Stored::Json(stored) => *stored == json,
            Stored::Outdated => false,
        };
        if !is_unchanged {
            at_most(depth(&json), RECORD_DEPTH_MAX, "levels in a record")?;
            // JSON has no NaN, for one, and a record that cannot be read would shut its owner out.
            (kind.decode)(&json).map_err(|error| unwritable(kind, &error))?;
            let text = match opened.unknown_fields.is_empty() {
                true => json.to_string(),
                false => with_fields(json.clone(), &opened.unknown_fields).to_string(),
            };
            at_most(text.len(), RECORD_BYTES_MAX, "bytes in a record")?;
            let (name, version) = (kind.name, kind.version());
            self.sql(|db| match owner {
                Owner::Account(account) => {
                    let sql = "INSERT INTO records VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET version = ?3, value = ?4";
                    db.run(sql, params![account, name, version, text])
                }
                Owner::Key(key) => {
                    db.run("REPLACE INTO shared_records VALUES (?, ?, ?, ?)", params![name, key, version, text])
                }
            })?;
            let changed = RecordChanged { name: name.into(), value: json };
            if let (Owner::Account(account), false) = (owner, kind.is_hidden) {
                self.consequences.push(Consequence::Event(*account, Envelope::event(LOBBY, &changed)));
            }
            opened.stored = Stored::Json(changed.value);
        }
        opened.may_have_changed = false;
        Ok(())
    }
}

fn get_records(tx: &mut Tx, me: AccountId, GetRecords { names }: GetRecords) -> Result<Records, Refusal> {
    let is_wanted = |kind: &RecordKind| names.as_ref().is_none_or(|names| names.iter().any(|name| name == kind.name));
    let mut records = BTreeMap::new();
    for (number, kind) in tx.meta().records.iter().enumerate() {
        if !kind.is_shared && !kind.is_hidden && is_wanted(kind) {
            match tx.open((number, Owner::Account(me))) {
                Ok(opened) => _ = records.insert(kind.name.into(), to_json(kind, &*opened.value)?),
                // One that this build cannot read must not hide the others.
                Err(refusal) if names.is_none() && refusal.code == Refusal::UNAVAILABLE => {}
                Err(refusal) => return Err(refusal),
            }
        }
    }
    match names.iter().flatten().all(|name| records.contains_key(name)) {
        true => Ok(Records { records }),
        false => Err(no_such_record()),
    }
}

fn no_such_record() -> Refusal {
    Refusal::new(Refusal::NOT_FOUND, "There is no such record.")
}

fn to_json(kind: &RecordKind, value: &dyn Any) -> Result<Value, Refusal> {
    (kind.encode)(value).map_err(|error| unwritable(kind, &error))
}

fn unwritable(kind: &RecordKind, error: &dyn Display) -> Refusal {
    tracing::error!("a value of the record `{}` cannot be kept as JSON: {error}", kind.name);
    Refusal::new(Refusal::FAILED, format!("The record `{}` cannot hold that.", kind.name))
}

fn with_fields(mut json: Value, more: &Map<String, Value>) -> Value {
    if let Value::Object(fields) = &mut json {
        more.iter().for_each(|(name, value)| _ = fields.entry(name).or_insert_with(|| value.clone()));
    }
    json
}

pub(crate) fn depth(json: &Value) -> usize {
    match json {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}
