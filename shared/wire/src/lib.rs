//! What both ends of a Pulsegate connection need: messages, the link, the snapshot codec and the bot trait.

#![warn(missing_docs)]

pub mod brain;
pub mod bytes;
pub mod inputs;
pub mod lenient_json;
pub mod link;
pub mod misfit;
pub mod pad;
pub mod protocol;
pub mod quantise;
pub mod schema;
pub mod snapshot;
pub mod unpack;

pub use {glam, libm};
