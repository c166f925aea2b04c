//! A table that changes some fields of another.

use std::borrow::Cow;
use std::marker::PhantomData;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// Any of the fields of the struct `T`, each checked as it is in `T`.
#[derive(Debug, Deserialize)]
#[serde(transparent)]
pub struct Overrides<T> {
    fields: Map<String, Value>,
    #[serde(skip)]
    of: PhantomData<T>,
}

impl<T: Serialize + DeserializeOwned> Overrides<T> {
    /// Fails only for a `T` that refuses something which its schema allows.
    pub fn apply(&self, base: &T) -> serde_json::Result<T> {
        let mut merged: Map<String, Value> = serde_json::from_value(serde_json::to_value(base)?)?;
        merged.extend(self.fields.clone());
        serde_json::from_value(merged.into())
    }
}

impl<T> Default for Overrides<T> {
    fn default() -> Self {
        Self { fields: Map::new(), of: PhantomData }
    }
}

impl<T: JsonSchema> JsonSchema for Overrides<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("{}Overrides", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut schema = T::json_schema(generator);
        schema.remove("required");
        schema
    }
}
