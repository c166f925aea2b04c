//! Many matches between bots, and what they say about the heroes.

mod charts;
mod page;
mod report;
mod series;
mod statistics;
#[cfg(test)]
mod tests;

pub use report::Report;
pub use series::{MATCHES_MAX, Plan, Progress, Series, Version, cores, playable};
