//! What an xlsx file says of itself, which the reader of its cells does not tell.

use std::error::Error;
use std::io::{self, BufRead, BufReader, Cursor, Read};

use quick_xml::events::Event;
use zip::ZipArchive;

const UNPACKED_BYTES_MAX: u64 = 128 << 20;

/// Unpacks every part to count its bytes, since a zip may leave its sizes out or misstate them.
pub fn check_size(bytes: &[u8]) -> Result<(), Box<dyn Error>> {
    let (mut zip, mut unpacked) = (ZipArchive::new(Cursor::new(bytes))?, 0);
    for index in 0..zip.len() {
        unpacked += io::copy(&mut zip.by_index(index)?.take(UNPACKED_BYTES_MAX + 1 - unpacked), &mut io::sink())?;
        if unpacked > UNPACKED_BYTES_MAX {
            return Err(format!("it unpacks to more than {} MiB", UNPACKED_BYTES_MAX >> 20).into());
        }
    }
    Ok(())
}

/// Whether the values beside its formulas are not their results. Libraries put 0 there, and leave the calculation to
/// whichever program opens the file.
pub fn awaits_calculation(bytes: &[u8]) -> Result<bool, Box<dyn Error>> {
    let mut zip = ZipArchive::new(Cursor::new(bytes))?;
    for index in 0..zip.len() {
        let part = zip.by_index(index)?;
        if part.name_raw().to_ascii_lowercase().ends_with(b"workbook.xml") {
            return asks_for_calculation(BufReader::new(part));
        }
    }
    Ok(false)
}

fn asks_for_calculation(xml: impl BufRead) -> Result<bool, Box<dyn Error>> {
    let (mut reader, mut buffer) = (quick_xml::Reader::from_reader(xml), Vec::new());
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer)? {
            Event::Start(tag) | Event::Empty(tag) if tag.local_name().as_ref() == "calcPr" => {
                let is = |name, values: &[&str]| {
                    tag.try_get_attribute(name).ok().flatten().is_some_and(|it| values.contains(&&*it.value))
                };
                let (yes, no) = (["1", "true"], ["0", "false"]);
                let is_put_off = is("calcMode", &["manual"]) && is("calcOnSave", &no);
                return Ok(is("fullCalcOnLoad", &yes) || is("calcCompleted", &no) || is_put_off);
            }
            Event::Eof => return Ok(false),
            _ => {}
        }
    }
}
