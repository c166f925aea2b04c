use std::sync::Arc;

use proptest::collection::vec;
use proptest::prelude::*;
use pulsegate_wire::row;
use pulsegate_wire::snapshot::{
    Field, FieldKind, Kind, Layout, Rejected, Row, Span, Table, View, decode_view, encode_view,
};

use crate::varints::number;

row! {
    pub struct Unit = "unit" {
        x: i32 = Number(2),
        steps: u32 = Counter(0),
        born: u32 = Tick(1),
        name: String = Text(6, 3),
    }
}

pub fn unit_layout() -> Layout {
    Layout(vec![Kind::of::<Unit>()])
}

pub fn view_of(units: impl IntoIterator<Item = (u32, Unit)>) -> View {
    let mut table = Table::new(Kind::of::<Unit>().width());
    for (id, unit) in units {
        let mut words = [0; 6];
        unit.write(&mut words);
        table.set(id, &words);
    }
    View(vec![Arc::new(table)])
}

pub fn encode(layout: &Layout, baseline: Option<&View>, view: &View, span: Span, checked: bool) -> Vec<u8> {
    let mut out = Vec::new();
    encode_view(layout, baseline, view, span, checked, &mut out);
    out
}

/// Packs a string of bits, first bit lowest, as a view does.
fn packed(bits: &str) -> Vec<u8> {
    let bits: Vec<u8> = bits.bytes().filter(|bit| *bit != b' ').map(|bit| bit - b'0').collect();
    bits.chunks(8).map(|byte| byte.iter().rfold(0, |packed, bit| packed << 1 | bit)).collect()
}

#[test]
fn a_whole_view_has_these_bits() {
    let view = view_of([(1, Unit { x: -2, steps: 0, born: 10, name: "!".into() })]);
    let expected = [
        "0 0 1",                // no baseline, no checksum, the table follows
        "1 010",                // no old rows skipped, one added
        "101",                  // its id is 1 more
        "1 101",                // x is 2 less than 0
        "0 0",                  // steps is 0 and born is now
        "1 100 01 1000000 101", // name: the first word is 33, two more are unchanged
    ];
    assert_eq!(encode(&unit_layout(), None, &view, Span { tick: 10, age: 0 }, false), packed(&expected.concat()));
}

#[test]
fn a_delta_has_these_bits() {
    let unit = |x, steps| Unit { x, steps, ..Default::default() };
    let before = view_of([(1, unit(0, 5)), (2, unit(0, 5)), (3, unit(0, 5))]);
    let after = view_of([(1, unit(0, 7)), (3, unit(1, 7))]);
    let expected = [
        "1 0 1",           // a baseline, no checksum, the table follows
        "010 0",           // skip a row, whose counter kept pace; the next is gone
        "1 1 1 110 0 0 0", // skip none; the next stays, with x 1 more
        "1 1",             // no rows left to skip, none added
    ];
    let bytes = encode(&unit_layout(), Some(&before), &after, Span { tick: 10, age: 2 }, false);
    assert_eq!(bytes, packed(&expected.concat()));
}

#[test]
fn the_checksum_is_fnv_1a_over_words() {
    assert_eq!(view_of([]).checksum(), 0x050c_5d1f);
    assert_eq!(view_of([(1, Unit { x: -2, ..Default::default() })]).checksum(), 0x8d2a_90c1);
}

#[test]
fn a_checked_delta_on_the_wrong_baseline_is_a_mismatch() {
    let at = |x| view_of([(1, Unit { x, ..Default::default() })]);
    let span = Span { tick: 10, age: 1 };
    let bytes = encode(&unit_layout(), Some(&at(1)), &at(2), span, true);
    assert_eq!(decode_view(&unit_layout(), Some(&at(0)), span, &bytes), Err(Rejected::Mismatch));
    assert_eq!(decode_view(&unit_layout(), None, span, &bytes), Err(Rejected::NoBaseline));
}

#[test]
fn a_few_bytes_cannot_ask_for_a_billion_rows() {
    let bytes = packed(&format!("001 1 {0}1{0}", "0".repeat(30)));
    let rejected = decode_view(&unit_layout(), None, Span { tick: 1, age: 0 }, &bytes).unwrap_err();
    assert_eq!(rejected.to_string(), "malformed row count");
}

#[test]
fn text_is_cut_to_whole_characters() {
    let view = view_of([(1, Unit { name: "é🎮ßx".into(), ..Default::default() })]);
    assert_eq!(Unit::read(view.0[0].get(1).unwrap()).name, "é🎮ß");
}

fn layout() -> impl Strategy<Value = Layout> {
    use FieldKind::*;
    let single = (prop::sample::select(&[Number, Counter, Tick][..]), Just(1));
    let shape = prop_oneof![3 => single, 1 => (prop::sample::select(&[List, Text][..]), 1..9u16)];
    let field = (shape, 0..=32u8).prop_map(|((kind, len), bits)| Field {
        name: "field".into(),
        kind,
        bits,
        len,
        ..Field::default()
    });
    vec(vec(field, 0..5).prop_map(|fields| Kind { name: "kind".into(), fields: fields.into() }), 1..4).prop_map(Layout)
}

/// One change to a view. Ids and steps are mostly small, so that rows meet again and counters keep pace.
#[derive(Debug, Clone)]
struct Edit {
    table: prop::sample::Index,
    id: u32,
    /// What to add to each word of the row, or `None` to remove it.
    steps: Option<Vec<i32>>,
}

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    let step = prop_oneof![4 => Just(0), 4 => -2..3, 1 => any::<i32>(), 1 => Just(i32::MIN)];
    let id = prop_oneof![4 => 0..8u32, 1 => number()];
    let edit = (any::<prop::sample::Index>(), id, prop::option::weighted(0.8, vec(step, 1..7)));
    vec(edit.prop_map(|(table, id, steps)| Edit { table, id, steps }), 0..20)
}

fn edited(layout: &Layout, mut view: View, edits: &[Edit]) -> View {
    for Edit { table, id, steps } in edits {
        let blank = vec![0; table.get(&layout.0).width() - 1];
        let table = Arc::make_mut(table.get_mut(&mut view.0));
        let Some(steps) = steps else {
            table.remove(*id);
            continue;
        };
        let words = table.get(*id).unwrap_or(&blank).iter().zip(steps.iter().cycle());
        table.set(*id, &words.map(|(word, step)| word.wrapping_add(*step)).collect::<Vec<_>>());
    }
    view
}

prop_compose! {
    /// A layout, a baseline, a later view and their span.
    fn history()(layout in layout(), old in edits(), new in edits(), tick in number(), age in 0..3u32)
        -> (Layout, View, View, Span)
    {
        let before = edited(&layout, View::empty(&layout), &old);
        let after = edited(&layout, before.clone(), &new);
        (layout, before, after, Span { tick, age })
    }
}

proptest! {
    #[test]
    fn views_round_trip((layout, before, after, span) in history(), whole: bool, checked: bool) {
        let bytes = encode(&layout, (!whole).then_some(&before), &after, span, checked);
        prop_assert_eq!(decode_view(&layout, Some(&before), span, &bytes), Ok(after));
        prop_assert!(decode_view(&layout, Some(&before), span, &bytes[..bytes.len() - 1]).is_err());
    }

    #[test]
    fn an_unchanged_view_costs_one_byte((layout, before, _, span) in history()) {
        prop_assert_eq!(encode(&layout, Some(&before), &before, span, false), [1]);
    }

    #[test]
    fn damaged_bytes_are_rejected_or_give_well_formed_tables(
        (layout, before, after, span) in history(),
        flips in vec((any::<prop::sample::Index>(), 0..8u8), 1..4),
        tail: Vec<u8>,
    ) {
        let mut bytes = encode(&layout, Some(&before), &after, span, false);
        for (place, bit) in flips {
            *place.get_mut(&mut bytes) ^= 1u8 << bit;
        }
        bytes.extend(tail);
        for table in decode_view(&layout, Some(&before), span, &bytes).unwrap_or_default().0 {
            prop_assert!(table.rows().is_sorted_by(|a, b| a.0 < b.0), "ids must be unique and in order");
        }
    }
}
