//! Inputs of several named fields, and the macro that declares them.

use glam::{Vec2, Vec3};

use super::{InputField, InputKind, Packed};

/// A struct that a mode takes as its controls. Made by [`input!`](crate::input).
pub trait TypedInput: Copy + 'static {
    /// In the order of their bits, lowest first.
    const FIELDS: &'static [InputField];

    /// Rounds each field, and brings it within its limits. NaN counts as 0.
    fn pack(&self) -> Packed;

    /// The inverse of [`TypedInput::pack`]. Any bits give fields within their limits.
    fn unpack(packed: Packed) -> Self;

    /// Reads an input that was packed with other fields, such as a newer server's, by name and with no more rounding.
    fn unpack_from(packed: Packed, fields: &[InputField]) -> Self;

    /// Exactly what the server's rules see when this is sent, and so what to predict with.
    fn quantised(&self) -> Self {
        Self::unpack(self.pack())
    }

    /// Fails unless these are its fields.
    fn check(declared: &[InputField]) -> Result<(), WrongInput> {
        if declared == Self::FIELDS { Ok(()) } else { Err(WrongInput(std::any::type_name::<Self>())) }
    }
}

/// The named type is not the input that the room's mode has declared.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` does not have the fields of the input that this mode declares with `app.input`")]
pub struct WrongInput(pub &'static str);

/// How many bits the packed controls have in a mode with these fields. Without any, they are one word.
pub const fn input_bits(mut fields: &[InputField]) -> u32 {
    let mut bits = if fields.is_empty() { u32::BITS } else { 0 };
    while let [field, rest @ ..] = fields {
        (bits, fields) = (bits + field.axes as u32 * field.bits as u32, rest);
    }
    bits
}

/// A type that a field of a [`TypedInput`] can have.
#[diagnostic::on_unimplemented(
    message = "an input cannot hold `{Self}`",
    note = "its fields are `bool`, integers of up to 32 bits, `f32`, `Vec2` and `Vec3`"
)]
pub trait InputValue: Copy {
    /// 1, or 2 or 3 for a vector.
    const AXES: u8 = 1;
    /// Its kind, and its least and greatest values. `None` for a type that must be quantised.
    const EXACT: Option<(InputKind, i64, i64)> = None;
    /// Its axes, then zeros. An `f64` holds each of these types exactly.
    fn to_axes(self) -> [f64; 3];
    /// The inverse of [`InputValue::to_axes`].
    fn from_axes(axes: [f64; 3]) -> Self;
}

macro_rules! scalar_values {
    ($($type:ty: $exact:expr),*) => {$(
        impl InputValue for $type {
            const EXACT: Option<(InputKind, i64, i64)> = $exact;

            #[inline]
            fn to_axes(self) -> [f64; 3] {
                [self.into(), 0.0, 0.0]
            }

            #[inline]
            fn from_axes([value, ..]: [f64; 3]) -> Self {
                value as Self
            }
        }
    )*};
    ($($type:ty)*) => {
        scalar_values!($($type: Some((InputKind::Number, <$type>::MIN as i64, <$type>::MAX as i64))),*);
    };
}
scalar_values!(u8 u16 u32 i8 i16 i32);
scalar_values!(f32: None);

impl InputValue for bool {
    const EXACT: Option<(InputKind, i64, i64)> = Some((InputKind::Flag, 0, 1));

    #[inline]
    fn to_axes(self) -> [f64; 3] {
        [self.into(), 0.0, 0.0]
    }

    #[inline]
    fn from_axes([value, ..]: [f64; 3]) -> Self {
        value != 0.0
    }
}

impl InputValue for Vec2 {
    const AXES: u8 = 2;

    #[inline]
    fn to_axes(self) -> [f64; 3] {
        self.extend(0.0).to_axes()
    }

    #[inline]
    fn from_axes(axes: [f64; 3]) -> Self {
        Vec3::from_axes(axes).truncate()
    }
}

impl InputValue for Vec3 {
    const AXES: u8 = 3;

    #[inline]
    fn to_axes(self) -> [f64; 3] {
        self.to_array().map(f64::from)
    }

    #[inline]
    fn from_axes(axes: [f64; 3]) -> Self {
        Self::from_array(axes.map(|axis| axis as f32))
    }
}

/// Declares a struct as a [`TypedInput`], of at most 128 bits.
///
/// | A field of | Is declared as | And holds |
/// |---|---|---|
/// | `bool`, or an integer of up to 32 bits | Nothing | Any value of its type |
/// | An integer | `Range(0..=4)` | That range |
/// | `f32`, `Vec2` or `Vec3` | `Fixed(step)` | -1 to 1 on each axis |
/// | | `Fixed(step, 0.0..=800.0)` | That range on each axis |
/// | | `Angle(bits)` | Radians, from -π up to π |
///
/// ```
/// use pulsegate_wire::glam::Vec2;
/// use pulsegate_wire::inputs::TypedInput;
///
/// pulsegate_wire::input! {
///     pub struct Pad { stick: Vec2 = Fixed(0.25), aim: f32 = Angle(12), buttons: u8 }
/// }
/// let pad = Pad { stick: Vec2::new(0.3, 9.0), aim: f32::NAN, buttons: 5 };
/// assert_eq!(pad.quantised(), Pad { stick: Vec2::new(0.25, 1.0), aim: 0.0, buttons: 5 });
/// ```
///
/// More bits than that do not compile:
///
/// ```compile_fail,E0080
/// pulsegate_wire::input! {
///     pub struct Wide { a: u32, b: u32, c: u32, d: u32, e: bool }
/// }
/// ```
#[macro_export]
macro_rules! input {
    (
        $(#[$meta:meta])*
        $vis:vis struct $input:ident {
            $($(#[$field_meta:meta])* $field:ident: $type:ty $(= $kind:ident $arguments:tt)?),+ $(,)?
        }
    ) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, Default, PartialEq)]
        $vis struct $input {
            $($(#[$field_meta])* pub $field: $type,)+
        }

        impl $crate::inputs::TypedInput for $input {
            const FIELDS: &'static [$crate::inputs::InputField] =
                &[$($crate::input!(@field $field: $type = $($kind $arguments)?),)+];

            fn pack(&self) -> $crate::inputs::Packed {
                let (mut fields, mut packed, mut at) = (Self::FIELDS.iter(), 0, 0);
                $(fields.next().expect("a field").pack(self.$field, &mut packed, &mut at);)+
                packed
            }

            fn unpack(mut packed: $crate::inputs::Packed) -> Self {
                let mut fields = Self::FIELDS.iter();
                Self { $($field: fields.next().expect("a field").unpack(&mut packed),)+ }
            }

            fn unpack_from(packed: $crate::inputs::Packed, fields: &[$crate::inputs::InputField]) -> Self {
                Self { $($field: $crate::inputs::value_named(packed, fields, stringify!($field)),)+ }
            }
        }

        const _: () = assert!(
            $crate::inputs::input_bits(<$input as $crate::inputs::TypedInput>::FIELDS) <= $crate::inputs::Packed::BITS,
            "an input has at most 128 bits. Use coarser steps or narrower ranges",
        );
    };
    (@field $field:ident: $type:ty =) => { $crate::inputs::InputField::whole::<$type>(stringify!($field)) };
    (@field $field:ident: $type:ty = Range($range:expr)) => {
        $crate::inputs::InputField::range::<$type>(stringify!($field), {
            let range: ::std::ops::RangeInclusive<$type> = $range;
            *range.start() as i64..=*range.end() as i64
        })
    };
    (@field $field:ident: $type:ty = Fixed($step:expr)) => {
        $crate::input!(@field $field: $type = Fixed($step, -1.0..=1.0))
    };
    (@field $field:ident: $type:ty = Fixed($step:expr, $range:expr)) => {
        $crate::inputs::InputField::fixed::<$type>(stringify!($field), $step, $range)
    };
    (@field $field:ident: $type:ty = Angle($bits:expr)) => {
        $crate::inputs::InputField::angle::<$type>(stringify!($field), $bits)
    };
}
