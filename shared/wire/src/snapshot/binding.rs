//! Reading rows by the names of their fields, so that a client outlasts a server's changes to them.

use super::{Field, FieldKind, Kind, Row, Shape};

impl Kind {
    /// What reads this kind's words as an `R`. Fields that `R` lacks are skipped, and those that only it has are zero
    /// or empty. Another precision, width or capacity is converted.
    #[inline]
    pub fn reader<R: Row>(&self) -> impl Fn(&[i32]) -> R + Copy {
        let is_same = *self.fields == *R::FIELDS;
        move |words| if is_same { R::read(words) } else { R::read(&self.rebind(words, R::FIELDS)) }
    }

    /// A row's words as they would be under other fields.
    pub fn rebind(&self, words: &[i32], fields: &[Field]) -> Vec<i32> {
        let mut bound = Vec::new();
        for wanted in fields {
            let end = bound.len() + usize::from(wanted.len);
            let mut rest = words;
            let mut sent =
                self.fields.iter().map(|field| (field, rest.split_off(..field.len.into()).unwrap_or_default()));
            if let Some((field, words)) = sent.find(|(field, _)| field.name == wanted.name) {
                words.chunks_exact(field.shape.words()).for_each(|value| convert(value, field, wanted, &mut bound));
            }
            bound.resize(end, 0);
        }
        bound
    }
}

/// Appends one value.
fn convert(value: &[i32], from: &Field, to: &Field, out: &mut Vec<i32>) {
    let ratio = unit(from) / unit(to);
    let scaled = |word: i32| if ratio == 1.0 { word } else { (f64::from(word) * ratio).round() as i32 };
    let missing = if (from.shape, to.shape) == (Shape::Word, Shape::I64) { value[0] >> 31 } else { 0 };
    out.extend((0..to.shape.words()).map(|at| value.get(at).copied().map_or(missing, scaled)));
}

/// What a word of 1 is worth.
fn unit(field: &Field) -> f64 {
    match field.kind {
        FieldKind::Fixed => field.step.into(),
        FieldKind::Angle => std::f64::consts::TAU / (1u64 << field.angle_bits.min(32)) as f64,
        _ => 1.0,
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::FRAC_PI_2;
    use std::sync::Arc;

    use glam::{Vec2, Vec3};

    use crate::row;
    use crate::snapshot::{Frame, Kind, Layout, Row, View};

    row! {
        struct Old = "ship" { hp: i32, at: Vec2 = Fixed(0.5), turn: f32 = Angle(4), gone: u8, name: String = Text(7, 3) }
    }
    row! {
        struct New = "ship" { added: u8, name: String = Text(7, 9), at: Vec3 = Fixed(0.125), turn: f32 = Angle(10), hp: i64 }
    }

    fn frame_of<R: Row>(row: &R) -> Frame {
        let layout = Layout(vec![Kind::of::<R>()]);
        let (mut view, mut words) = (View::empty(&layout), vec![0; layout.0[0].width() - 1]);
        row.write(&mut words);
        Arc::make_mut(&mut view.0[0]).set(7, &words);
        Frame { layout: layout.into(), views: vec![(0, view)], ..Frame::default() }
    }

    #[test]
    fn fields_are_read_by_name_whichever_end_is_newer() {
        let new = New { added: 9, name: "Heron".into(), at: Vec3::new(1.5, -2.0, 8.0), turn: FRAC_PI_2, hp: -40 };
        let old = Old { hp: -40, at: Vec2::new(1.5, -2.0), turn: FRAC_PI_2, gone: 0, name: "Her".into() };
        assert_eq!(frame_of(&new).rows().collect::<Vec<_>>(), [(7, old.clone())]);
        assert_eq!(frame_of(&old).row(7), Some(New { added: 0, name: "Her".into(), at: new.at.with_z(0.0), ..new }));
    }
}
