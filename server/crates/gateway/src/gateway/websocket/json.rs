//! Envelopes between a browser's JSON and the logic's MessagePack.

use pulsegate_wire::lenient_json;
use pulsegate_wire::protocol::{REQUEST_BYTES_MAX, Refusal, decode, encode};
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

/// Leaves room for JSON being wordier than the MessagePack that it becomes.
pub const TEXT_BYTES_MAX: usize = 4 * REQUEST_BYTES_MAX;

pub fn to_message_pack(text: &str) -> Result<Vec<u8>, Refusal> {
    let mut envelope = lenient_json::value(text.as_bytes()).map_err(|error| {
        // The parser's depth limit has no error code.
        if error.to_string().contains("recursion limit") {
            return Refusal::too_deep();
        }
        lenient_json::not_json(error).into()
    })?;
    if let Value::Object(fields) = &mut envelope {
        fields.entry("message").or_insert_with(|| Map::new().into());
    }
    let packed = encode(&envelope);
    if packed.len() > REQUEST_BYTES_MAX {
        return Err(Refusal::new(
            Refusal::TOO_BIG,
            format!("A message may be at most {REQUEST_BYTES_MAX} bytes long."),
        ));
    }
    decode::<IgnoredAny>(&packed)?;
    Ok(packed)
}

/// Replaces `text`.
pub fn from_message_pack(packed: &[u8], text: &mut Vec<u8>) -> serde_json::Result<()> {
    text.clear();
    let mut packed = rmp_serde::Deserializer::from_read_ref(packed);
    serde_transcode::transcode(&mut packed, &mut serde_json::Serializer::new(text))
}

/// The last envelope that was turned into JSON, so that one for many clients is turned once.
#[derive(Default)]
pub struct LastText {
    packed: Option<Vec<u8>>,
    text: Vec<u8>,
}

impl LastText {
    pub fn of(&mut self, packed: &[u8]) -> serde_json::Result<&[u8]> {
        if self.packed.as_deref() != Some(packed) {
            self.packed = None;
            from_message_pack(packed, &mut self.text)?;
            self.packed = Some(packed.to_vec());
        }
        Ok(&self.text)
    }
}
