//! What both ends of a Pulsegate connection need: messages, the link, the snapshot codec and predicted rules.

pub mod bytes;
pub mod galaxy;
pub mod gems;
pub mod inputs;
pub mod link;
pub mod moba;
pub mod pad;
pub mod protocol;
pub mod snapshot;
pub mod tanks;
