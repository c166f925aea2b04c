//! Turns byte ranges of a file into lines and columns.

use std::ops::Range;

use super::Place;
use super::fault::{QUOTE_CHARS_MAX, shortened};

#[derive(Debug)]
pub struct Source<'a> {
    pub path: String,
    pub text: &'a str,
    line_starts: Vec<usize>,
}

impl<'a> Source<'a> {
    pub fn new(path: &str, text: &'a str) -> Self {
        let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { path: path.to_owned(), text, line_starts }
    }

    /// The number of the line that holds a byte, and that line's bytes without its end.
    pub fn line_at(&self, byte: usize) -> (usize, Range<usize>) {
        let number = self.line_starts.partition_point(|start| *start <= byte);
        (number, self.line_starts[number - 1]..self.line_starts.get(number).map_or(self.text.len(), |next| next - 1))
    }

    pub fn place(&self, span: Range<usize>) -> Place {
        let start = self.text.floor_char_boundary(span.start);
        let (number, line) = self.line_at(start);
        let end = self.text.ceil_char_boundary(span.end).clamp(start, line.end);
        let before = &self.text[line.start..start];
        let shown = match before.char_indices().nth_back(QUOTE_CHARS_MAX) {
            Some((cut, _)) => format!("…{}", &before[cut..]),
            None => before.to_owned(),
        };
        Place {
            file: self.path.clone(),
            line: Some(number),
            column: Some(before.chars().count() + 1),
            value: Some(shortened(&self.text[start..end])),
            field: None,
            rival: None,
            around: (shown, shortened(&self.text[end..line.end])),
        }
    }
}
