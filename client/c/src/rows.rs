//! Rows into a caller's structs, by the names of their fields.

use std::f64::consts::TAU;
use std::ops::Range;

use pulsegate_net::PolledClient;
use pulsegate_net::timeline::Between;
use pulsegate_wire::protocol::UnitId;
use pulsegate_wire::snapshot::{Field, FieldKind, Frame, Shape};

use crate::guard::{Out, Result, bad};
use crate::shape::{ID_BYTES, Member, Struct};
use crate::types::*;

/// One kind of row at one moment.
pub struct Rows<'a> {
    between: Between<'a>,
    /// Of its tables in a view.
    position: usize,
    bindings: Vec<Binding<'a>>,
    /// One struct. What no field is bound to stays zero.
    scratch: Vec<u8>,
}

struct Binding<'a> {
    member: &'a Member<'a>,
    field: &'a Field,
    words: Range<usize>,
    /// What a word of 1 is worth.
    unit: f64,
}

impl<'a> Rows<'a> {
    /// `None` without a snapshot, or if the mode has no such kind.
    pub fn new(client: &'a PolledClient, target: &'a Struct, when: u32) -> Result<Option<Self>> {
        let name = target.name.ok_or_else(|| bad("a row's shape needs a name"))?;
        let (playhead, still) =
            (client.timeline().between(), |frame| Between { before: frame, after: frame, share: 0.0 });
        let between = match when {
            PG_NEWEST => client.session().frame().map(still),
            PG_INTERPOLATED => playhead,
            PG_BEFORE => playhead.map(|between| still(between.before)),
            PG_AFTER => playhead.map(|between| still(between.after)),
            other => return Err(bad(format!("{other} is no value of `when`"))),
        };
        let Some(rows) = between.and_then(|between| Self::bind(between, name, target)) else { return Ok(None) };
        let mut single = rows.bindings.iter().filter(|binding| binding.words.len() == binding.field.shape.words());
        single.try_for_each(|binding| binding.member.expect_one_value())?;
        Ok(Some(rows))
    }

    fn bind(between: Between<'a>, name: &str, target: &'a Struct) -> Option<Self> {
        let (position, kind) = between.before.layout.0.iter().enumerate().find(|(_, kind)| kind.name == name)?;
        let (mut bindings, mut start) = (Vec::new(), 0);
        for field in kind.fields.iter() {
            let words = start..start + usize::from(field.len);
            start = words.end;
            let unit = match field.kind {
                FieldKind::Fixed => field.step.into(),
                FieldKind::Angle => TAU / 2f64.powi(field.angle_bits.into()),
                _ => 1.0,
            };
            let members = target.members.iter().filter(|member| member.name == field.name);
            bindings.extend(members.map(|member| Binding { member, field, words: words.clone(), unit }));
        }
        Some(Self { between, position, bindings, scratch: vec![0; target.size] })
    }

    /// Writes as many as fit, by ascending id, and gives how many there are.
    pub fn write_all(&mut self, out: &mut Out<u8>) -> usize {
        let rows = merged(self.between.before, self.position);
        let later = if self.between.share > 0.0 { merged(self.between.after, self.position) } else { Vec::new() };
        let mut later = later.into_iter().peekable();
        for (index, (id, words)) in rows.iter().copied().enumerate() {
            while later.next_if(|row| row.0 < id).is_some() {}
            self.fill(id, words, later.next_if(|row| row.0 == id).map(|row| row.1));
            if !out.write(index * self.scratch.len(), &self.scratch) {
                break;
            }
        }
        rows.len()
    }

    pub fn write_one(&mut self, id: UnitId, out: &mut Out<u8>) -> bool {
        let find = |frame: &'a Frame| frame.views.iter().find_map(|(_, view)| view.0[self.position].get(id));
        let (Some(words), later) = (find(self.between.before), find(self.between.after)) else { return false };
        self.fill(id, words, later);
        out.write(0, &self.scratch)
    }

    fn fill(&mut self, id: UnitId, words: &[i32], later: Option<&[i32]>) {
        self.scratch[..ID_BYTES].copy_from_slice(&id.to_ne_bytes());
        for binding in &self.bindings {
            let [words, later] = [words, later.unwrap_or(words)].map(|row| &row[binding.words.clone()]);
            binding.fill(words, later, self.between.share, &mut self.scratch[binding.member.bytes.clone()]);
        }
    }
}

/// A row is the same in every view that has it.
fn merged(frame: &Frame, position: usize) -> Vec<(UnitId, &[i32])> {
    let mut rows = Vec::new();
    frame.views.iter().for_each(|(_, view)| rows.extend(view.0[position].rows()));
    rows.sort_by_key(|row| row.0);
    rows.dedup_by_key(|row| row.0);
    rows
}

impl Binding<'_> {
    #[inline]
    fn fill(&self, words: &[i32], later: &[i32], share: f64, out: &mut [u8]) {
        let Self { member, field, .. } = self;
        if member.kind == PG_TEXT {
            return put_text(words, out);
        }
        if let ([word], [later], true) = (words, later, out.len() == member.width) {
            return self.put(*word, *later, share, out);
        }
        let [values, later] = [words, later].map(|words| words.chunks_exact(field.shape.words()));
        for ((value, later), out) in values.zip(later).zip(out.chunks_exact_mut(member.width * member.axes)) {
            if let Shape::I64 | Shape::U64 = field.shape {
                let (long, out) = (i64::from(value[1]) << 32 | i64::from(value[0] as u32), &mut out[..member.width]);
                if member.is_float() { member.put(long as f64, out) } else { member.put_integer(long, out) }
            } else {
                let axes = value.iter().zip(later).zip(out.chunks_exact_mut(member.width));
                axes.for_each(|((word, later), out)| self.put(*word, *later, share, out));
            }
        }
    }

    #[inline]
    fn put(&self, word: i32, later: i32, share: f64, out: &mut [u8]) {
        if self.member.is_float() {
            let change = f64::from(self.field.wrap(later.wrapping_sub(word)));
            self.member.put((f64::from(word) + change * share) * self.unit, out);
        } else if self.unit != 1.0 {
            self.member.put(f64::from(word) * self.unit, out);
        } else {
            self.member.put_integer(if self.member.kind == PG_U64 { (word as u32).into() } else { word.into() }, out);
        }
    }
}

fn put_text(words: &[i32], out: &mut [u8]) {
    out.fill(0);
    let mut len = 0;
    for word in words.iter().take_while(|word| **word != 0) {
        let letter = char::from_u32(*word as u32).unwrap_or(char::REPLACEMENT_CHARACTER);
        if len + letter.len_utf8() >= out.len() {
            break;
        }
        len += letter.encode_utf8(&mut out[len..]).len();
    }
}
