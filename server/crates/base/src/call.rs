//! What a room or the lobby asks of the store, and how that travels.

use std::collections::BTreeMap;

use pulsegate_wire::protocol::{Refusal, decode, encode};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

/// A message from a room to the handler that `Meta::on_effect` has registered for it. Declare one with `effect!`.
pub trait StoreCall: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// Unique within a build. Checkpoints name the call by it, so keep it stable.
    const NAME: &'static str;
    /// Whether its handler may change anything. The lobby's reads wait for no sync of the journal.
    const WRITES: bool = true;
    /// What the handler gives back to the room.
    type Reply: Serialize + DeserializeOwned + Send + Sync + 'static;
}

/// Declares a type as a [`StoreCall`]: `effect!(Banked, "banked", Empty)`.
#[macro_export]
macro_rules! effect {
    ($type:ty, $name:literal, $reply:ty $(, writes: $writes:literal)?) => {
        impl $crate::call::StoreCall for $type {
            const NAME: &'static str = $name;
            $(const WRITES: bool = $writes;)?
            type Reply = $reply;
        }
    };
}

/// Checkpoints hold this form, and the store knows a repeated write by a hash of it.
#[derive(Serialize, Deserialize)]
struct Asked<Call, Context> {
    /// One entry: the call under its name.
    question: BTreeMap<String, Call>,
    context: Context,
}

/// `context` is the asker's own, and comes back to it with the reply.
pub fn encode_call<C: StoreCall>(call: &C, context: &impl Serialize) -> Vec<u8> {
    encode(&Asked { question: [(C::NAME.into(), call)].into(), context })
}

/// The call and the context that [`encode_call`] was given.
pub fn decode_call<C: DeserializeOwned, Context: DeserializeOwned>(bytes: &[u8]) -> Result<(C, Context), Refusal> {
    let Asked { mut question, context } = decode(bytes)?;
    let (_, call) = question.pop_first().ok_or_else(|| Refusal::new(Refusal::MALFORMED, "The call is empty."))?;
    Ok((call, context))
}

/// The [`StoreCall::NAME`] of an encoded call. `None` if the bytes are something else.
pub fn name_of_call(bytes: &[u8]) -> Option<String> {
    decode::<Asked<IgnoredAny, IgnoredAny>>(bytes).ok()?.question.into_keys().next()
}
