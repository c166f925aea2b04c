//! One view as a bit-packed difference from an earlier one.

use std::sync::Arc;

use super::bits::{BitReader, BitWriter};
use super::{Field, FieldKind, Kind, Layout, Rejected, Table, View};
use crate::bytes::{Malformed, unzigzag, zigzag};
use crate::protocol::UnitId;

/// For all tables of a snapshot together. Bounds what a few bytes can make a client allocate.
pub(super) const WORDS_MAX: usize = 1 << 22;
const LIST_SKIP_ORDER: u32 = 2;
const ID_STEP_ORDER: u32 = 2;

/// When a view is from, and how many ticks older its baseline is.
#[derive(Debug, Clone, Copy)]
pub struct Span {
    /// The room tick that it shows.
    pub tick: u32,
    /// Ticks since the baseline; 0 without one.
    pub age: u32,
}

impl Span {
    /// What a single-word field is expected to hold, given what it held in the baseline.
    #[inline]
    fn predict(self, field: &Field, before: Option<i32>) -> i32 {
        match (field.kind, before) {
            (FieldKind::Counter, Some(before)) => before.wrapping_add(self.age as i32),
            (FieldKind::Tick, None) => self.tick as i32,
            _ => before.unwrap_or(0),
        }
    }
}

/// Appends `view` as a difference from `baseline`, or whole without one.
pub fn encode_view(
    layout: &Layout,
    baseline: Option<&View>,
    view: &View,
    span: Span,
    checked: bool,
    out: &mut Vec<u8>,
) {
    let mut bits = BitWriter::new(out);
    bits.flag(baseline.is_some());
    if bits.flag(checked) {
        bits.bits(view.checksum(), 32);
    }
    for (index, (kind, table)) in layout.0.iter().zip(&view.0).enumerate() {
        let before = baseline.map(|baseline| &baseline.0[index]);
        if bits.flag(before.map_or(!table.is_empty(), |before| before != table)) {
            encode_table(&mut bits, kind, before.map_or(&Table::new(table.width), |before| before), table, span);
        }
    }
    bits.finish();
}

fn encode_table(bits: &mut BitWriter, kind: &Kind, before: &Table, table: &Table, span: Span) {
    let counts = kind.fields.iter().any(|field| field.kind == FieldKind::Counter);
    let mut rows = table.rows().peekable();
    let (mut skipped, mut kept, mut last_id) = (0, 0, 0);
    for (id, old) in before.rows() {
        while rows.next_if(|row| row.0 < id).is_some() {}
        let new = rows.next_if(|row| row.0 == id).map(|row| row.1);
        kept += usize::from(new.is_some());
        last_id = id;
        if new.is_some_and(|new| if counts { is_as_predicted(kind, old, new, span) } else { old == new }) {
            skipped += 1;
            continue;
        }
        bits.golomb(std::mem::take(&mut skipped), 0);
        bits.flag(new.is_some());
        if let Some(new) = new {
            encode_row(bits, kind, Some(old), new, span);
        }
    }
    bits.golomb(skipped, 0);

    let added = table.len() - kept;
    bits.golomb(added as u32, 0);
    let mut old_ids = before.rows().map(|row| row.0).peekable();
    let is_new = |&(id, _): &(UnitId, &[i32])| {
        while old_ids.next_if(|old| *old < id).is_some() {}
        old_ids.peek() != Some(&id)
    };
    for (id, new) in table.rows().filter(is_new).take(added) {
        bits.golomb(zigzag(id.wrapping_sub(last_id) as i32), ID_STEP_ORDER);
        last_id = id;
        encode_row(bits, kind, None, new, span);
    }
}

/// About how many bits [`encode_view`] takes for one row, given the baseline's. It writes into `scratch`.
pub fn row_bits(kind: &Kind, old: Option<&[i32]>, new: &[i32], span: Span, scratch: &mut Vec<u8>) -> usize {
    if old.is_some_and(|old| is_as_predicted(kind, old, new, span)) {
        return 0;
    }
    scratch.clear();
    let mut bits = BitWriter::new(scratch);
    encode_row(&mut bits, kind, old, new, span);
    // Saying which row it is takes a few more.
    bits.written_bits() + if old.is_some() { 4 } else { 8 }
}

fn is_as_predicted(kind: &Kind, old: &[i32], new: &[i32], span: Span) -> bool {
    let mut words = old.iter().zip(new);
    kind.fields
        .iter()
        .all(|field| words.by_ref().take(field.len.into()).all(|(old, new)| span.predict(field, Some(*old)) == *new))
}

#[inline]
fn encode_row(bits: &mut BitWriter, kind: &Kind, old: Option<&[i32]>, new: &[i32], span: Span) {
    let mut start = 0;
    for field in kind.fields.iter() {
        let change = |at: usize| zigzag(field.wrap(new[at].wrapping_sub(span.predict(field, old.map(|old| old[at])))));
        let end = start + usize::from(field.len);
        if !field.is_list() {
            for change in (start..end).map(change) {
                if bits.flag(change != 0) {
                    bits.golomb(change - 1, field.bits.into());
                }
            }
        } else if bits.flag((start..end).any(|at| change(at) != 0)) {
            let mut next = start;
            for at in (start..end).filter(|at| change(*at) != 0) {
                bits.golomb((at - next) as u32, LIST_SKIP_ORDER);
                bits.golomb(change(at) - 1, field.bits.into());
                next = at + 1;
            }
            bits.golomb((end - next) as u32, LIST_SKIP_ORDER);
        }
        start = end;
    }
}

/// The inverse of [`encode_view`]. `baseline` is used only if the bytes ask for one.
pub fn decode_view(layout: &Layout, baseline: Option<&View>, span: Span, bytes: &[u8]) -> Result<View, Rejected> {
    let mut bits = BitReader::new(bytes);
    let mut view = if bits.flag()? { baseline.ok_or(Rejected::NoBaseline)?.clone() } else { View::empty(layout) };
    let checksum = if bits.flag()? { Some(bits.bits(32)?) } else { None };
    let mut words_left = WORDS_MAX;
    for (kind, table) in layout.0.iter().zip(&mut view.0) {
        if bits.flag()? {
            *table = Arc::new(decode_table(&mut bits, kind, table, span)?);
        }
        words_left = words_left.checked_sub(table.words.len()).ok_or(Malformed("row count"))?;
    }
    if checksum.is_some_and(|checksum| checksum != view.checksum()) {
        return Err(Rejected::Mismatch);
    }
    Ok(view)
}

fn decode_table(bits: &mut BitReader, kind: &Kind, before: &Table, span: Span) -> Result<Table, Malformed> {
    let width = before.width;
    let mut words = Vec::with_capacity(before.words.len() + 2 * width);
    let mut skip = bits.golomb(0)?;
    for (id, old) in before.rows() {
        if skip > 0 {
            skip -= 1;
            push_prediction(&mut words, kind, id, Some(old), span);
            continue;
        }
        if bits.flag()? {
            decode_changes(bits, kind, push_prediction(&mut words, kind, id, Some(old), span))?;
        }
        skip = bits.golomb(0)?;
    }
    let added = bits.golomb(0)? as usize;
    if skip > 0 || added.saturating_mul(width).saturating_add(words.len()) > WORDS_MAX {
        return Err(Malformed("row count"));
    }
    let mut id = before.rows().last().map_or(0, |row| row.0);
    for _ in 0..added {
        id = id.wrapping_add(unzigzag(bits.golomb(ID_STEP_ORDER)?) as u32);
        decode_changes(bits, kind, push_prediction(&mut words, kind, id, None, span))?;
    }
    let ascending = |a: &&[i32], b: &&[i32]| (a[0] as UnitId) < b[0] as UnitId;
    if !words.chunks_exact(width).is_sorted_by(ascending) {
        let mut rows: Vec<_> = words.chunks_exact(width).collect();
        rows.sort_by_key(|row| row[0] as UnitId);
        if !rows.is_sorted_by(ascending) {
            return Err(Malformed("repeated row"));
        }
        words = rows.concat();
    }
    Ok(Table { width, words })
}

/// Appends a row as it is expected to be, and returns its fields.
#[inline]
fn push_prediction<'a>(
    words: &'a mut Vec<i32>,
    kind: &Kind,
    id: UnitId,
    old: Option<&[i32]>,
    span: Span,
) -> &'a mut [i32] {
    words.push(id as i32);
    let start = words.len();
    for field in kind.fields.iter() {
        let at = words.len() - start;
        words.extend((at..at + usize::from(field.len)).map(|at| span.predict(field, old.map(|old| old[at]))));
    }
    &mut words[start..]
}

fn decode_changes(bits: &mut BitReader, kind: &Kind, mut row: &mut [i32]) -> Result<(), Malformed> {
    for field in kind.fields.iter() {
        let words = row.split_off_mut(..field.len.into()).expect("a whole row");
        let change = |bits: &mut BitReader, word: &mut i32| {
            *word = field.wrap(word.wrapping_add(unzigzag(bits.golomb(field.bits.into())?.wrapping_add(1))));
            Ok::<_, Malformed>(())
        };
        if !field.is_list() {
            for word in words {
                if bits.flag()? {
                    change(bits, word)?;
                }
            }
            continue;
        }
        if !bits.flag()? {
            continue;
        }
        let mut at = bits.golomb(LIST_SKIP_ORDER)? as usize;
        while at != words.len() {
            change(bits, words.get_mut(at).ok_or(Malformed("list position"))?)?;
            at = (at + 1).saturating_add(bits.golomb(LIST_SKIP_ORDER)? as usize);
        }
    }
    Ok(())
}
