//! A caller's struct, checked, and how numbers lie in its members.

use std::ops::Range;

use crate::guard::{Result, bad, items, optional_text, text};
use crate::types::*;

const FIELDS_MAX: u32 = 1024;
const STRUCT_BYTES_MAX: u32 = 1 << 24;
/// A row's struct begins with its unit's id.
pub const ID_BYTES: usize = 4;

pub struct Struct<'a> {
    /// The kind of row. An input has none.
    pub name: Option<&'a str>,
    pub members: Vec<Member<'a>>,
    pub size: usize,
}

pub struct Member<'a> {
    pub name: &'a str,
    pub kind: u32,
    /// Within the struct.
    pub bytes: Range<usize>,
    /// Of one number.
    pub width: usize,
    /// The numbers in one value.
    pub axes: usize,
}

impl Struct<'_> {
    /// # Safety
    /// `shape` is null, or leads to a shape whose pointers are null or valid.
    pub unsafe fn new(shape: *const PgShape) -> Result<Self> {
        let shape = unsafe { items(shape, 1, "shape") }?[0];
        let name = unsafe { optional_text(shape.name, "shape.name") }?;
        let (start, size) = (name.map_or(0, |_| ID_BYTES), shape.size as usize);
        if shape.field_count > FIELDS_MAX || size < start.max(1) || shape.size > STRUCT_BYTES_MAX {
            return Err(bad(format!(
                "a shape has up to {FIELDS_MAX} fields and {STRUCT_BYTES_MAX} bytes, and a row's an id"
            )));
        }
        let member = |field: &PgField| {
            let name = unsafe { text(field.name, "field.name") }?;
            let (width, axes) = match field.kind {
                PG_BOOL | PG_I8 | PG_U8 | PG_TEXT => (1, 1),
                PG_I16 | PG_U16 => (2, 1),
                PG_I32 | PG_U32 | PG_F32 => (4, 1),
                PG_I64 | PG_U64 | PG_F64 => (8, 1),
                PG_VEC2 => (4, 2),
                PG_VEC3 => (4, 3),
                PG_DVEC2 => (8, 2),
                PG_DVEC3 => (8, 3),
                other => return Err(bad(format!("`{name}` has the kind {other}, which does not exist"))),
            };
            let bytes = field.offset as usize..field.offset.saturating_add(field.size) as usize;
            if bytes.start < start || bytes.end > size {
                return Err(bad(format!("`{name}` lies outside its struct, or where a row has its id")));
            }
            if bytes.is_empty() || !bytes.len().is_multiple_of(width * axes) {
                return Err(bad(format!("`{name}` has {} bytes, which does not fit its kind", bytes.len())));
            }
            Ok(Member { name, kind: field.kind, bytes, width, axes })
        };
        let fields = unsafe { items(shape.fields, shape.field_count as usize, "shape.fields") }?;
        Ok(Self { name, members: fields.iter().map(member).collect::<Result<_>>()?, size })
    }

    /// The bytes of `count` of them.
    pub fn array_bytes(&self, count: u32) -> Result<usize> {
        self.size.checked_mul(count as usize).ok_or_else(|| bad("`capacity` is more than memory holds"))
    }
}

impl Member<'_> {
    pub fn is_float(&self) -> bool {
        matches!(self.kind, PG_F32 | PG_VEC2 | PG_VEC3 | PG_F64 | PG_DVEC2 | PG_DVEC3)
    }

    /// For a field that is no list. It catches a `double` that was declared as a `float`, which looks like two.
    pub fn expect_one_value(&self) -> Result<()> {
        let (name, len, fits) = (self.name, self.bytes.len(), self.width * self.axes);
        if len == fits || self.kind == PG_TEXT {
            return Ok(());
        }
        Err(bad(format!("`{name}` has {len} bytes, but its kind has {fits} and the field is no list")))
    }

    /// Fills one number's bytes. An integer that does not fit keeps its low bits.
    #[inline]
    pub fn put_integer(&self, value: i64, out: &mut [u8]) {
        match self.width {
            1 if self.kind == PG_BOOL => out[0] = (value != 0).into(),
            1 => out[0] = value as u8,
            2 => out.copy_from_slice(&(value as u16).to_ne_bytes()),
            4 => out.copy_from_slice(&(value as u32).to_ne_bytes()),
            _ => out.copy_from_slice(&value.to_ne_bytes()),
        }
    }

    #[inline]
    pub fn put(&self, value: f64, out: &mut [u8]) {
        match (self.is_float(), self.width) {
            (true, 4) => out.copy_from_slice(&(value as f32).to_ne_bytes()),
            (true, _) => out.copy_from_slice(&value.to_ne_bytes()),
            (false, _) => self.put_integer(value.round() as i64, out),
        }
    }

    /// Reads one number's bytes.
    pub fn get(&self, bytes: &[u8]) -> f64 {
        macro_rules! read {
            ($type:ty) => {
                <$type>::from_ne_bytes(bytes.try_into().expect("one number")) as f64
            };
        }
        match self.kind {
            PG_BOOL | PG_U8 | PG_TEXT => read!(u8),
            PG_I8 => read!(i8),
            PG_I16 => read!(i16),
            PG_U16 => read!(u16),
            PG_I32 => read!(i32),
            PG_U32 => read!(u32),
            PG_I64 => read!(i64),
            PG_U64 => read!(u64),
            PG_F64 | PG_DVEC2 | PG_DVEC3 => read!(f64),
            _ => read!(f32),
        }
    }
}
