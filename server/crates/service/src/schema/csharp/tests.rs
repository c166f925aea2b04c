//! Names and shapes that no built-in game has.

use std::collections::BTreeMap;
use std::path::Path;

use pulsegate_wire::schema::Probe;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::*;
use crate::schema::check_file;
use crate::schema::trace::Sender;

#[derive(Serialize, Deserialize)]
struct Order {
    order: u64,
    class: Option<String>,
    #[serde(rename = "2nd")]
    second: Option<(f32, [u8; 2])>,
    to_string: f64,
    pair: (bool, i64),
    colours: BTreeMap<u16, Option<Colour>>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    urgent: bool,
    steps: Vec<Step>,
    plan: Plan,
    loose: serde_json::Value,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Colour {
    DeepRed,
    Blue,
}

#[derive(Serialize, Deserialize)]
enum Step {
    Wait,
    Say(String),
    Go(i8, u16),
    Paint { colour: Colour },
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "is")]
enum Plan {
    Idle,
    Busy { until: u32 },
}

/// `tests/engines/run` compiles this file, and has it read and write the samples.
#[test]
fn awkward_names_and_shapes_are_written_as_the_engines_suite_expects() {
    let mut mode = Mode { name: "odd", ..Mode::default() };
    mode.trace(Probe::of::<Order>(), Sender::Server);
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../tests/engines/csharp");
    check_file(&folder.join("Odd.cs"), &csharp(&[mode]));

    let full = Order {
        order: u64::MAX,
        class: Some("\"é\"".into()),
        second: Some((-0.5, [1, 255])),
        to_string: 0.25,
        pair: (true, i64::MIN),
        colours: [(7, Some(Colour::DeepRed)), (8, None)].into(),
        urgent: true,
        steps: vec![Step::Wait, Step::Say("hi".into()), Step::Go(-1, 2), Step::Paint { colour: Colour::Blue }],
        plan: Plan::Busy { until: 9 },
        loose: json!({ "any": [null] }),
    };
    let first = json!(full);
    let bare = Order { class: None, second: None, urgent: false, steps: Vec::new(), plan: Plan::Idle, ..full };
    check_file(&folder.join("odd.json"), &format!("[\n{first},\n{}\n]\n", json!(bare)));
}
