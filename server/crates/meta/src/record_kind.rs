//! The types of records, and how a stored one becomes a value of today's type.

use std::any::{Any, TypeId, type_name};

use pulsegate_wire::misfit::Misfit;
use pulsegate_wire::schema::Probe;
use serde::de::{DeserializeOwned, Visitor};
use serde::{Deserializer, Serialize, forward_to_deserialize_any};
use serde_json::{Map, Value};

use crate::Meta;
use crate::registry::assert_plain_name;

/// What can be kept as a record. Declare its type with `record!`, so that a new field gets its default.
pub trait Record: Clone + Default + Serialize + DeserializeOwned + 'static {}

impl<T: Clone + Default + Serialize + DeserializeOwned + 'static> Record for T {}

/// A registered type of record.
#[derive(Clone)]
pub struct RecordKind {
    pub(crate) name: &'static str,
    pub(crate) is_shared: bool,
    pub(crate) is_hidden: bool,
    steps: Vec<fn(&mut Value)>,
    /// `None` unless the type is a struct with named fields.
    fields: Option<&'static [&'static str]>,
    pub(crate) default: fn() -> Box<dyn Any>,
    pub(crate) decode: fn(&Value) -> Result<Box<dyn Any>, Misfit>,
    pub(crate) encode: fn(&dyn Any) -> serde_json::Result<Value>,
}

impl Meta {
    /// Gives each account a `T`, under a name that must never change. Its owner's client can read it, and is told
    /// when it changes. It is deleted with the account.
    pub fn record<T: Record>(&mut self, name: &'static str) -> &mut RecordKind {
        self.declaring().records.push((name, Probe::of::<T>()));
        self.add_record(TypeId::of::<T>(), type_name::<T>(), RecordKind::of::<T>(name, false))
    }

    /// Keeps a `T` for each key, which belongs to no account. Clients see it only through handlers.
    pub fn shared<T: Record>(&mut self, name: &'static str) -> &mut RecordKind {
        self.add_record(TypeId::of::<T>(), type_name::<T>(), RecordKind::of::<T>(name, true))
    }

    fn add_record(&mut self, of_type: TypeId, type_name: &str, kind: RecordKind) -> &mut RecordKind {
        assert_plain_name(kind.name);
        assert!(self.records.iter().all(|other| other.name != kind.name), "two records are named {}", kind.name);
        assert!(self.record_of_type.insert(of_type, self.records.len()).is_none(), "{type_name} is a record twice");
        self.records.push_mut(kind)
    }
}

impl RecordKind {
    fn of<T: Record>(name: &'static str, is_shared: bool) -> Self {
        let mut fields = None;
        _ = T::deserialize(FieldNames(&mut fields));
        Self {
            name,
            is_shared,
            is_hidden: false,
            steps: Vec::new(),
            fields,
            default: || Box::new(T::default()),
            // Only a failure pays for finding its field.
            decode: |json| Ok(Box::new(T::deserialize(json).or_else(|_| Misfit::read::<T>(json))?)),
            encode: |value| serde_json::to_value(value.downcast_ref::<T>().expect("this kind's type")),
        }
    }

    /// Keeps it from its owner's client, as for the odds of their next draw. An export still has it.
    pub fn hidden(&mut self) -> &mut Self {
        self.is_hidden = true;
        self
    }

    /// For a change that a default cannot make, such as renaming a field: `step` edits the JSON of a record that
    /// was written before it. Each record has each step once, in order, so add steps at the end and remove none.
    pub fn step(&mut self, step: fn(&mut Value)) -> &mut Self {
        self.steps.push(step);
        self
    }

    pub(crate) fn version(&self) -> u32 {
        self.steps.len() as u32
    }

    /// Brings stored JSON up to date.
    pub(crate) fn upgrade(&self, version: u32, text: &str) -> Result<Value, String> {
        let steps = self.steps.get(version as usize..).ok_or("a newer build has written it")?;
        let mut json = serde_json::from_str(text).map_err(|error| error.to_string())?;
        steps.iter().for_each(|step| step(&mut json));
        Ok(json)
    }

    /// Takes out the fields that this build does not know, so that they can be written back.
    pub(crate) fn take_unknown_fields(&self, json: &mut Value) -> Map<String, Value> {
        let (Some(known), Value::Object(all)) = (self.fields, json) else { return Map::new() };
        let unknown: Vec<String> = all.keys().filter(|field| !known.contains(&field.as_str())).cloned().collect();
        unknown.iter().filter_map(|field| all.remove_entry(field)).collect()
    }
}

/// Reads nothing, but learns from a struct which fields it asks for.
struct FieldNames<'a>(&'a mut Option<&'static [&'static str]>);

impl<'de> Deserializer<'de> for FieldNames<'_> {
    type Error = serde::de::value::Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
        Err(serde::de::Error::custom("there is no value"))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        *self.0 = Some(fields);
        self.deserialize_any(visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}
