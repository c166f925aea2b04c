//! A caller's struct as an input, packed by the fields that the server has declared.

use pulsegate_net::session::Room;
use pulsegate_wire::inputs::{Axes, InputField, Packed, can_pack};

use crate::PG_NOT_NOW;
use crate::guard::{Error, Out, Result, bad};
use crate::shape::{Member, Struct};

/// A mode without a typed input has this one field.
const ONE_WORD: &[InputField] = &[InputField::whole::<u32>("controls")];

/// Each of the server's fields, with the member of its name.
fn bind<'a>(room: &'a Room, input: &'a Struct) -> Result<Vec<(&'a InputField, Option<&'a Member<'a>>)>> {
    let declared = &room.entered().input;
    let fields = if declared.is_empty() { ONE_WORD } else { declared };
    if !can_pack(fields) {
        return Err(Error(PG_NOT_NOW, "the server has declared an input that cannot be packed".into()));
    }
    let member = |field: &InputField| input.members.iter().find(|member| member.name == field.name);
    let bound: Vec<_> = fields.iter().map(|field| (field, member(field))).collect();
    if bound.iter().all(|(_, member)| member.is_none()) {
        let names: Vec<_> = fields.iter().map(|field| &*field.name).collect();
        return Err(bad(format!("the shape has no field of this mode's input: {}", names.join(", "))));
    }
    bound.iter().filter_map(|(_, member)| *member).try_for_each(Member::expect_one_value)?;
    Ok(bound)
}

/// Fields that the struct lacks are zero, or the nearest to it that they can be.
pub fn pack(room: &Room, input: &Struct, read: impl Fn(&Member) -> Result<Vec<u8>>) -> Result<Packed> {
    let (mut packed, mut at) = (0, 0);
    for (field, member) in bind(room, input)? {
        let mut value = Axes::default();
        if let Some(member) = member {
            let bytes = read(member)?;
            value
                .0
                .iter_mut()
                .zip(bytes.chunks_exact(member.width))
                .for_each(|(axis, bytes)| *axis = member.get(bytes));
        }
        field.pack(value, &mut packed, &mut at);
    }
    Ok(packed)
}

/// Writes as many of the unconfirmed inputs as fit, and gives how many there are.
pub fn write_pending(room: &Room, input: &Struct, out: &mut Out<u8>) -> Result<usize> {
    let (bound, mut scratch) = (bind(room, input)?, vec![0; input.size]);
    for (index, word) in room.pending().iter().enumerate() {
        let mut packed = room.pending_packed().get(index).map_or(word.controls.into(), |typed| typed.controls);
        for (field, member) in &bound {
            let Axes(axes) = field.unpack(&mut packed);
            if let Some(member) = member {
                let numbers = scratch[member.bytes.clone()].chunks_exact_mut(member.width);
                numbers.zip(axes).for_each(|(out, axis)| member.put(axis, out));
            }
        }
        out.write(index * input.size, &scratch);
    }
    Ok(room.pending().len())
}
