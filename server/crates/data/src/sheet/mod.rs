//! Tables as spreadsheets: CSV and xlsx, out and in.

mod cell;
mod columns;
mod export;
mod header;
mod import;
mod lines;
mod matching;
mod number;
mod read;
mod report;
mod spelling;
mod workbook;

pub use export::Export;
pub use import::{ImportOptions, import};
pub use number::Decimal;
pub use report::Report;
