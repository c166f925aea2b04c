//! The kinds of number in the MOBA's files. Each is turned into fixed point as it is read.

use std::borrow::Cow;

use pulsegate_heroes::{Milli, milli};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

use crate::wire::RANKS;

/// A number that may be fractional. The field that holds it states its range.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(from = "f64")]
pub struct Fixed(pub Milli);

impl From<f64> for Fixed {
    fn from(number: f64) -> Self {
        Self(milli(number))
    }
}

impl JsonSchema for Fixed {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Fixed".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "number" })
    }
}

/// A skill's number from `MIN` to `MAX`: one for all ranks, or a list with one for each.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(from = "Written")]
pub struct Ranked<const MIN: i32, const MAX: i32>(pub [Milli; RANKS]);

pub type Amount = Ranked<0, 100_000>;
pub type Change = Ranked<-10_000, 10_000>;
pub type Seconds = Ranked<0, 600>;
pub type Distance = Ranked<0, 5000>;
pub type Speed = Ranked<200, 10_000>;

#[derive(Deserialize)]
#[serde(untagged)]
enum Written {
    Same(Fixed),
    ByRank([Fixed; RANKS]),
}

impl<const MIN: i32, const MAX: i32> Ranked<MIN, MAX> {
    /// Ranks count from 1.
    pub fn at(&self, rank: u8) -> Milli {
        self.0[usize::from(rank) - 1]
    }

    pub fn is_ever_zero(&self) -> bool {
        self.0.contains(&0)
    }
}

impl<const MIN: i32, const MAX: i32> From<Written> for Ranked<MIN, MAX> {
    fn from(written: Written) -> Self {
        match written {
            Written::Same(number) => Self([number.0; RANKS]),
            Written::ByRank(numbers) => Self(numbers.map(|number| number.0)),
        }
    }
}

impl<const MIN: i32, const MAX: i32> JsonSchema for Ranked<MIN, MAX> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("Ranked{MIN}To{MAX}").into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let number = json_schema!({ "type": "number", "minimum": MIN, "maximum": MAX });
        json_schema!({ "anyOf": [number, { "type": "array", "items": number, "minItems": RANKS, "maxItems": RANKS }] })
    }
}

/// What an item or a skill can change. `attack_speed` and `skill_power` are in percent; speeds and regeneration are
/// per second.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "with documented variants, the schema of a map keyed by this no longer lists its keys")]
pub enum Stat {
    Attack,
    Defense,
    Hp,
    Mana,
    MoveSpeed,
    AttackSpeed,
    AttackRange,
    HpRegen,
    ManaRegen,
    SkillPower,
}

/// `percent` of `amount`, both in fixed point.
#[inline]
pub fn percent_of(percent: Milli, amount: Milli) -> Milli {
    amount * percent / HUNDRED
}

/// 100 percent, in fixed point.
pub const HUNDRED: Milli = 100 * pulsegate_heroes::ONE;
