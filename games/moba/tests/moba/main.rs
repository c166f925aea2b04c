//! The MOBA's rules, played in scenarios. Numbers in assertions are worked out from the data files.

mod bad_data;
mod bots;
mod combat;
mod ending;
mod fog;
mod impossible_orders;
mod lanes;
mod newcomer;
mod practice;
mod served;
mod shop;
mod skills;
mod vectors;
mod walking;
mod yard;
