//! Each way of serde's to shape a value, as TypeScript shows it.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU8;

use pulsegate_wire::glam::Vec2;
use pulsegate_wire::schema::Probe;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::model::Mode;
use super::trace::Sender;

fn types<T: Serialize + DeserializeOwned>(sender: Sender) -> Vec<String> {
    let mut mode = Mode::default();
    mode.trace(Probe::of::<T>(), sender);
    let text = super::typescript(&[mode]).replace("\n  |", " |");
    text.lines().filter_map(|line| line.strip_prefix("export type ")).map(String::from).collect()
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Order {
    #[serde(alias = "at")]
    aim_at: Vec2,
    count: NonZeroU8,
    target: Option<u32>,
    #[serde(default)]
    tags: BTreeSet<char>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    prices: BTreeMap<u16, (bool, [Option<i64>; 2])>,
}

#[test]
fn a_client_may_leave_out_what_has_a_default_and_the_server_what_it_skips() {
    let rest = "prices?: { [key: string]: [boolean, [number | null, number | null]] } };";
    let start = "Order = { aimAt: [number, number], count: number,";
    assert_eq!(types::<Order>(Sender::Client), [format!("{start} target?: number | null, tags?: string[], {rest}")]);
    assert_eq!(types::<Order>(Sender::Server), [format!("{start} target: number | null, tags: string[], {rest}")]);
}

#[test]
fn a_struct_is_the_same_within_a_tagged_enum() {
    #[derive(Serialize, Deserialize)]
    #[serde(tag = "is")]
    enum Plan {
        Idle,
        Busy { orders: Vec<Order> },
    }
    for sender in [Sender::Client, Sender::Server] {
        let plan = r#"Plan = | { is: "Idle" } | { is: "Busy", orders: Order[] };"#;
        assert_eq!(types::<Plan>(sender), [&types::<Order>(sender)[0], plan]);
    }
}

#[test]
fn variants_have_their_content_and_a_type_within_itself_is_loose() {
    #[derive(Serialize, Deserialize)]
    enum Step {
        Wait,
        Say(String),
        Go(i8, i8),
        Repeat { times: u8, steps: Vec<Step> },
    }
    let step = r#"Step = "Wait" | { Say: string } | { Go: [number, number] } | { Repeat: StepRepeat };"#;
    assert_eq!(types::<Step>(Sender::Client), ["StepRepeat = { times: number, steps: any[] };", step]);
}

#[test]
fn what_cannot_be_found_is_loose_and_spoils_no_neighbour() {
    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum Either {
        Number(u8),
        Text(String),
    }
    #[derive(Serialize, Deserialize)]
    struct Odd {
        either: Either,
        json: serde_json::Value,
        address: std::net::Ipv4Addr,
        last: bool,
    }
    assert_eq!(types::<Odd>(Sender::Client), ["Odd = { either: any, json: any, address: string, last: boolean };"]);
}

#[test]
fn flattened_fields_stand_beside_the_others() {
    #[derive(Serialize, Deserialize)]
    struct Stats {
        hp: u8,
    }
    #[derive(Serialize, Deserialize)]
    struct Unit {
        name: String,
        note: Option<String>,
        #[serde(flatten)]
        stats: Stats,
    }
    assert_eq!(types::<Unit>(Sender::Server), ["Unit = { name: string, hp: number, note?: any };"]);
}
