//! Makes the files in `tests/vectors`, and reads them back. `tests/browser/vectors.test.js` is the other side.

mod datagrams;
mod fields;
mod galaxy;
mod messages;
mod snapshots;
mod tanks;
