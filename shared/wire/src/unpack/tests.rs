//! `rmp-serde` is the reference: it wrote and read everything that is stored.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::Duration;

use proptest::prelude::*;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{unpack, unpack_within};
use crate::protocol::encode;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Marker;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Id(u16);

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Order {
    Stop,
    Follow(Id),
    Move(i8, i64),
    Cast {
        #[serde(alias = "ability")]
        skill: char,
        at: Option<(f32, f64)>,
    },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Tagged {
    Plain,
    Holding { orders: Vec<Order> },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Sample {
    name: String,
    empty: (Marker, (), bool),
    wide: (u64, i128, u128),
    orders: BTreeMap<u32, Order>,
    tagged: [Tagged; 2],
    bytes: Vec<u8>,
    address: SocketAddr,
    wait: Duration,
}

fn samples() -> impl Strategy<Value = Sample> {
    let order = || {
        prop_oneof![
            Just(()).prop_map(|()| Order::Stop),
            any::<u16>().prop_map(|id| Order::Follow(Id(id))),
            any::<(i8, i64, u8)>().prop_map(|(x, y, shift)| Order::Move(x, y >> (shift % 64))),
            any::<(char, Option<(f32, f64)>)>().prop_map(|(skill, at)| Order::Cast { skill, at }),
        ]
    };
    let orders = prop::collection::btree_map(any::<u32>(), order(), 0..20);
    (".{0,300}", any::<(bool, (u64, i128, u128), Vec<u8>, [u8; 4], u16, Duration)>(), orders, order()).prop_map(
        |(name, rest, orders, order)| {
            let (flag, wide, bytes, ip, port, wait) = rest;
            let tagged = [Tagged::Plain, Tagged::Holding { orders: vec![order] }];
            Sample { name, empty: (Marker, (), flag), wide, orders, tagged, bytes, address: (ip, port).into(), wait }
        },
    )
}

proptest! {
    #[test]
    fn every_shape_of_type_comes_back_with_its_fields_named_or_in_order(sample in samples()) {
        prop_assert_eq!(&unpack::<Sample>(&encode(&sample))?, &sample);
        prop_assert_eq!(&unpack::<Sample>(&rmp_serde::to_vec(&sample)?)?, &sample);
    }

    #[test]
    fn bytes_that_are_cut_short_are_refused(sample in samples(), end: prop::sample::Index) {
        let bytes = encode(&sample);
        let start = &bytes[..end.index(bytes.len())];
        prop_assert!(unpack::<Sample>(start).is_err() && unpack::<IgnoredAny>(start).is_err());
    }

    #[test]
    fn damaged_bytes_that_the_reference_reads_give_the_same(sample in samples(), at: prop::sample::Index, byte: u8) {
        let mut bytes = encode(&sample);
        *at.get_mut(&mut bytes) = byte;
        if let (Ok(ours), Ok(theirs)) = (unpack::<Sample>(&bytes), rmp_serde::from_slice::<Sample>(&bytes)) {
            prop_assert_eq!(encode(&ours), encode(&theirs));
        }
        prop_assert_eq!(unpack::<IgnoredAny>(&bytes).is_ok(), rmp_serde::from_slice::<IgnoredAny>(&bytes).is_ok());
    }
}

#[test]
fn every_marker_reads_as_it_does_in_the_reference() {
    for marker in 0..=u8::MAX {
        for filling in [&[0, 0, 0, 1][..], &[0, 1], &[1], &[0xff], &[0xa1, b'a']] {
            let bytes = [&[marker][..], &filling.repeat(40)].concat();
            assert_eq!(unpack::<Value>(&bytes).ok(), rmp_serde::from_slice(&bytes).ok(), "{bytes:x?}");
            // The second value shows where the first was taken to end.
            let pair = [&[0x92][..], &bytes].concat();
            assert_eq!(unpack::<(IgnoredAny, Value)>(&pair).ok(), rmp_serde::from_slice(&pair).ok(), "{pair:x?}");
        }
    }
}

#[test]
fn a_list_of_numbers_may_come_as_bytes() {
    assert_eq!(unpack::<(Vec<u8>, [u16; 1])>(&[0x92, 0xc4, 2, 0xc0, 0xff, 0xc4, 1, 7]).unwrap(), (vec![192, 255], [7]));
}

#[test]
fn integer_keys_may_come_as_text_as_they_do_from_json() {
    let read = |value: Value| unpack::<BTreeMap<i16, u8>>(&encode(&value)).ok();
    assert_eq!(read(json!({"7": 1, "-2": 3})), Some([(7, 1), (-2, 3)].into()));
    assert_eq!([json!({"seven": 1}), json!({"7": "1"}), json!({"70000": 1})].map(read), [None, None, None]);
    assert_eq!(unpack::<BTreeMap<String, u8>>(&encode(&json!({"7": 1}))).unwrap(), [("7".into(), 1)].into());
}

#[test]
fn what_does_not_fit_its_type_is_refused_with_the_reason() {
    let reason = |value: Value| unpack::<Order>(&encode(&value)).unwrap_err().to_string();
    assert_eq!(reason(json!({"Follow": "me"})), "invalid type: string \"me\", expected u16");
    assert_eq!(reason(json!({"Follow": -1})), "invalid value: integer `-1`, expected u16");
    assert_eq!(reason(json!({"Move": [1, 2, 3]})), "invalid length 3, expected fewer entries");
    assert_eq!(reason(json!({"Cast": {}})), "missing field `skill`");
    assert_eq!(reason(json!("Follow")), "a variant lacks its content");
    assert_eq!(reason(json!({"Stop": null, "Follow": 1})), "invalid type: map, expected variant identifier");
}

#[test]
fn depth_is_limited_whether_a_value_is_read_or_skipped() {
    let bytes = encode(&json!([{"a": []}, [[]]]));
    assert!(unpack_within::<Value>(&bytes, 3).is_ok() && unpack_within::<IgnoredAny>(&bytes, 3).is_ok());
    assert!(unpack_within::<Value>(&bytes, 2).unwrap_err().is_too_deep());
    assert!(unpack_within::<IgnoredAny>(&bytes, 2).unwrap_err().is_too_deep());
}
